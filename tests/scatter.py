"""scatter.py RANKS PATTERN FILE: what scatter-demo must print, by the rules in its manual."""

import sys
from collections.abc import Iterable

import numpy as np


def split_range(count: int, parts: int) -> list[slice]:
    return [slice(count * i // parts, count * (i + 1) // parts) for i in range(parts)]


def compute_shares(matrix: np.ndarray, pattern: str, p: int) -> Iterable[tuple[int, np.ndarray]]:
    rows, cols = matrix.shape
    if pattern in ("equal", "uneven"):
        counts = [part.stop - part.start for part in split_range(matrix.size, p)]
        if pattern == "uneven" and counts[p // 2]:
            counts[p // 2] -= 1
            counts[0] += 1
        return enumerate(np.split(matrix.ravel(), np.cumsum(counts)[:-1]))
    if pattern == "column":
        return [(p - 1, matrix[:, :1])]
    if pattern == "columns":
        return enumerate(matrix[:, part].T for part in split_range(cols, p))
    if pattern == "diagonal":
        blocks = zip(split_range(rows, p), split_range(cols, p))
        return enumerate(matrix[block] for block in blocks)
    grid_cols = max(d for d in range(1, p + 1) if p % d == 0 and d * d <= p)
    return enumerate(matrix[i, j] for i in split_range(rows, p // grid_cols)
                     for j in split_range(cols, grid_cols))


for rank, share in compute_shares(np.load(sys.argv[3]), sys.argv[2], int(sys.argv[1])):
    print(f"P{rank}:", *share.ravel())
