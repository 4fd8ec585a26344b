"""putMatrix, getMatrix and plotMatrix, file to file, beside the fastest of the current peers.

The peers run in this process, so their times leave out the interpreter's start-up and imports.
They are told the type and the shape, and may save an array in either memory order.

For a part: bench_text.py csv|mtx|coordinate|pipes|edges|plot|growth ...
"""

import filecmp
import os
import subprocess
import sys
import time

import matplotlib
import numpy as np
import polars as pl
import scipy.io
import scipy.sparse
from harness import make_command, make_shell, print_row, save_array, time_best, with_new_output
from matplotlib.image import imsave

N = int(os.environ.get("N", 4096))
RANDOM = np.random.default_rng(1)
POLARS, SCIPY = f"Polars {pl.__version__}", f"SciPy {scipy.__version__}"

GENERATORS = {
    "integers": lambda shape: RANDOM.integers(0, 2148, shape, dtype=np.int32),
    "floats": RANDOM.standard_normal,
    "short decimals": lambda shape: RANDOM.integers(0, 10000, shape) / 100,
    "float32": lambda shape: RANDOM.standard_normal(shape, dtype=np.float32),
    "signed integers": lambda shape: RANDOM.integers(-10**6, 10**6, shape, dtype=np.int32),
    "wide integers": lambda shape: (RANDOM.integers(-2**62, 2**62, shape)
                                    >> RANDOM.integers(0, 40, shape)),
}
MAIN_KINDS = ["integers", "floats"]


def compare_with_fastest(work, ours, peers, check):
    """Contenders write the files "ours" and "theirs", and `check` takes either name."""
    contenders = [with_new_output("ours", ours)]
    for peer in peers.values():
        contenders.append(with_new_output("theirs", peer))
        contenders[-1]()
        check("theirs")
    our_time, *peer_times = time_best(*contenders, rounds=3)
    check("ours")
    their_time, name = min(zip(peer_times, peers))
    print_row(work, our_time, name, their_time, 2)


def load_input():
    return np.load("A", mmap_mode="r")


def get_polars_type(dtype):
    return pl.Series(np.empty(0, dtype)).dtype


def read_table(source, types, **options):
    schema = {str(index): data_type for index, data_type in enumerate(types)}
    return pl.read_csv(source, has_header=False, schema=schema, quote_char=None, **options)


def read_csv(source, like):
    return read_table(source, [get_polars_type(like.dtype)] * like.shape[1]).to_numpy()


def write_csv(target):
    """NumPy transposes faster than Polars, whose default batch is too large for a wide table."""
    table = pl.from_numpy(np.asfortranarray(load_input()), orient="row")
    table.write_csv(target, include_header=False, batch_size=min(2**19 // table.width + 1, 2**14))


def read_market_array(name, like):
    column = read_table(name, [get_polars_type(like.dtype)], comment_prefix="%", skip_rows=1)
    return column.to_numpy().reshape(like.shape, order="F")


def write_market_array(name):
    matrix = load_input()
    field = "real" if matrix.dtype.kind == "f" else "integer"
    with open(name, "w", encoding="utf-8") as file:
        print(f"%%MatrixMarket matrix array {field} general", file=file)
        print(*matrix.shape, file=file, flush=True)
        pl.DataFrame(matrix.ravel("F")).write_csv(file, include_header=False)


def read_coordinates(name, like, **options):
    table = read_table(name, [pl.Int32, pl.Int32, get_polars_type(like.dtype)], **options)
    rows, cols, values = (column.to_numpy() for column in table)
    matrix = np.zeros_like(like)
    matrix[rows - 1, cols - 1] = values
    return matrix


def write_coordinates(name):
    entries = scipy.sparse.coo_array(load_input())
    table = pl.DataFrame([entries.row + 1, entries.col + 1, entries.data])
    table.write_csv(name, include_header=False, separator="\t")


def save_input(kind, shape, density=1):
    """Saves a matrix as the file "A", and returns it with its description."""
    matrix = GENERATORS[kind](shape)
    if density < 1:
        matrix[RANDOM.random(shape) >= density] = 0
    save_array("A", matrix)
    return matrix, f"{shape[0]}×{shape[1]} {kind}"


def bench_export(work, matrix, ours, writers, read):
    compare_with_fastest(f"getMatrix {work}", ours, writers,
                         lambda name: np.testing.assert_array_equal(read(name), matrix))


def bench_import(work, matrix, ours, readers):
    peers = {name: lambda read=read: save_array("theirs", read()) for name, read in readers.items()}
    compare_with_fastest(f"putMatrix {work}", ours, peers,
                         lambda name: np.testing.assert_array_equal(np.load(name), matrix))


def make_export(form):
    return make_command("getMatrix", "-q", "--format", form, "A", "-o", "ours")


def make_import(matrix):
    options = ["--type", "float32"] if matrix.dtype == np.float32 else []
    return make_command("putMatrix", "-q", *options, "text", "-o", "ours")


def bench_csv():
    cases = [(kind, (N, N)) for kind in GENERATORS]
    cases += [(kind, shape) for shape in [(N * N // 4, 4), (N // 16, N * 4), (100, 100)]
              for kind in MAIN_KINDS]
    for kind, shape in cases:
        matrix, description = save_input(kind, shape)
        bench_export(f"csv, {description}", matrix, make_export("csv"),
                     {POLARS: lambda: write_csv("theirs")}, lambda name: read_csv(name, matrix))
        os.replace("theirs", "text")
        bench_import(f"csv, {description}", matrix, make_import(matrix),
                     {POLARS: lambda: read_csv("text", matrix)})


def bench_pipes():
    def read_pipe():
        with subprocess.Popen(["cat", "text"], stdout=subprocess.PIPE) as process:
            return read_csv(process.stdout.read(), matrix)

    def write_pipe():
        with subprocess.Popen("cat >theirs", shell=True, stdin=subprocess.PIPE) as process:
            write_csv(process.stdin)

    for kind in MAIN_KINDS:
        matrix, description = save_input(kind, (N, N))
        bench_export(f"csv to a pipe, {description}", matrix,
                     make_shell("getMatrix -q --format csv A | cat >ours"), {POLARS: write_pipe},
                     lambda name: read_csv(name, matrix))
        os.replace("theirs", "text")
        bench_import(f"csv from a pipe, {description}", matrix,
                     make_shell("cat text | putMatrix -q -o ours"), {POLARS: read_pipe})


def write_market(name, matrix):
    """SciPy is fastest with a path, to which it adds this suffix."""
    scipy.io.mmwrite(name + ".mtx", matrix, symmetry="general")
    os.replace(name + ".mtx", name)


def bench_market_array():
    for kind in MAIN_KINDS:
        matrix, description = save_input(kind, (N, N))
        bench_export(f"mtx, {description}", matrix, make_export("mtx"),
                     {SCIPY: lambda: write_market("theirs", load_input()),
                      POLARS: lambda: write_market_array("theirs")}, scipy.io.mmread)
        write_market("text", matrix)
        bench_import(f"mtx, {description}", matrix, make_import(matrix),
                     {SCIPY: lambda: scipy.io.mmread("text"),
                      POLARS: lambda: read_market_array("text", matrix)})


def bench_coordinates():
    """A quarter of the entries are not zero. getMatrix lists them without the banner."""
    for kind in MAIN_KINDS:
        matrix, description = save_input(kind, (N, N), density=0.25)
        bench_export(f"edges, {description}", matrix, make_export("edges"),
                     {POLARS: lambda: write_coordinates("theirs")},
                     lambda name: read_coordinates(name, matrix, separator="\t"))
        write_market("text", scipy.sparse.coo_array(matrix))
        bench_import(f"mtx coordinate, {description}", matrix, make_import(matrix), {
            SCIPY: lambda: scipy.io.mmread("text", spmatrix=False).toarray(),
            POLARS: lambda: read_coordinates("text", matrix, separator=" ", skip_lines=3)})


def bench_edges():
    def build_adjacency(sources, targets):
        matrix = np.zeros((N, N), np.int32)
        matrix[sources, targets] = 1
        return matrix

    ends = RANDOM.integers(0, N, (2, N * N // 8))
    pl.DataFrame(list(ends)).write_csv("text", include_header=False, separator=" ")
    bench_import(f"--edges, {ends.shape[1]} edges", build_adjacency(*ends),
                 make_command("putMatrix", "-q", "--edges", "text", "-o", "ours"),
                 {POLARS: lambda: build_adjacency(
                     *read_table("text", [pl.Int32] * 2, separator=" ").to_numpy().T)})


def bench_plot():
    def plot_maxima():
        starts = np.arange(0, N, -(-N // 1024))
        maxima = np.maximum.reduceat(np.maximum.reduceat(load_input(), starts, 1), starts, 0)
        imsave("theirs", maxima, format="png")

    def assert_png(name):
        with open(name, "rb") as file:
            assert file.read(4) == b"\x89PNG"

    for kind in MAIN_KINDS:
        compare_with_fastest(f"plotMatrix, {save_input(kind, (N, N))[1]}",
                             make_command("plotMatrix", "-q", "A", "-o", "ours"),
                             {f"Matplotlib {matplotlib.__version__}": plot_maxima}, assert_png)


def measure_cost(*words):
    """The best seconds of three runs, and the peak memory in MiB."""
    seconds = float("inf")
    for _ in range(3):
        start = time.perf_counter()
        # A child of this process would start with its memory, so time(1) is the parent.
        subprocess.run(["time", "-f", "%M", "-o", "peak", *words], check=True)
        seconds = min(seconds, time.perf_counter() - start)
    with open("peak", encoding="ascii") as file:
        return seconds, int(file.read()) / 1024


def bench_growth():
    """Ten times the entries may take up to 15 times the time and memory, to allow for caches."""
    print("\n| work | entries | time | memory | ten times as many | memory | growth |")
    print("| --- | --: | --: | --: | --: | --: | --- |")
    count = N * N
    shapes = {"square": (N, N), "one row": (1, count), "one column": (count, 1)}
    jobs = {
        "getMatrix": ["getMatrix", "-q", "--format", "csv", "A", "-o", "text"],
        "putMatrix": ["putMatrix", "text", "-o", "ours"],
        "plotMatrix": ["plotMatrix", "-q", "A", "-o", "image"],
    }
    for name, (rows, cols) in shapes.items():
        costs = []
        for scale in 1, 10:
            shape = (rows, cols * scale) if rows == 1 else (rows * scale, cols)
            make_command("mkRandomMatrix", "-q", "A", *shape)()
            costs.append({tool: measure_cost(*words) for tool, words in jobs.items()})
            assert filecmp.cmp("ours", "A", shallow=False)
        for tool in jobs:
            small, large = costs[0][tool], costs[1][tool]
            is_linear = all(b <= 15 * a for a, b in zip(small, large))
            print(f"| {tool}, {name} | {count} | {small[0] * 1e3:.0f} ms | {small[1]:.0f} MiB "
                  f"| {large[0] * 1e3:.0f} ms | {large[1]:.0f} MiB "
                  f"| {'linear' if is_linear else 'missed'} |", flush=True)


PARTS = {"csv": bench_csv, "mtx": bench_market_array, "coordinate": bench_coordinates,
         "pipes": bench_pipes, "edges": bench_edges, "plot": bench_plot, "growth": bench_growth}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
