"""Draws arrays with plotMatrix and decodes the images, for plotMatrix.bats."""

import io
import struct
import subprocess
import zlib

import numpy as np

LEGEND_HEIGHT = 50  # pixels below the map


def draw_heatmap(array):
    """The map's pixels as RGB, without the legend, and plotMatrix's note."""
    file = io.BytesIO()
    np.save(file, array)
    run = subprocess.run(["plotMatrix"], input=file.getvalue(), capture_output=True, check=True)
    assert run.stdout.startswith(b"\x89PNG\r\n\x1a\n")
    chunks, rest = {}, run.stdout[8:]
    while rest:
        length, name = struct.unpack(">I4s", rest[:8])
        chunks[name] = chunks.get(name, b"") + rest[8:8 + length]
        rest = rest[12 + length:]
    width, height, depth, kind = struct.unpack(">IIBB", chunks[b"IHDR"][:10])
    lines = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, width + 1)
    assert (depth, kind) == (8, 3) and not lines[:, 0].any(), "not an unfiltered palette image"
    palette = np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3).astype(int)
    return palette[lines[:-LEGEND_HEIGHT, 1:]], run.stderr.decode().strip()


def get_cell_colours(array):
    """One colour for each entry of an array that is not reduced."""
    pixels, _ = draw_heatmap(array)
    return pixels[::len(pixels) // len(array), ::pixels.shape[1] // array.shape[1]]


def compute_lightness(colours):
    """CIE L*, which is not the space that the scales were made in."""
    level = colours / 255
    light = np.where(level > 0.04045, ((level + 0.055) / 1.055) ** 2.4, level / 12.92)
    return 116 * np.cbrt(light @ [0.2126, 0.7152, 0.0722]) - 16


def find_outliers(array):
    """The pixels whose colour is not that of the top left one."""
    pixels, _ = draw_heatmap(array)
    return np.argwhere((pixels != pixels[0, 0]).any(axis=2)).tolist()
