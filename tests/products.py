"""Makes products to test: cases/NAME/{A,B}, and what each multiplier must give in expected/NAME.

Expected values come from Python's integers. Floats are small whole numbers, whose sums are exact in
any order. Where the product must be refused, the expected file is the cause.
"""

import pathlib

import numpy as np

random = np.random.default_rng(2147)


def make_entries(shape, low=-2147, high=2147, dtype="i4"):
    return random.integers(low, high, shape, endpoint=True).astype(dtype)


def make_pair(rows, k, cols, **options):
    return make_entries((rows, k), **options), make_entries((k, cols), **options)


def with_entry(matrix, index, value):
    matrix[index] = value
    return matrix


def make_cancelling_pair(rows, k, cols, bits, dtype):
    """Huge terms that cancel between the two halves of k, and small ones that remain."""
    a, b = make_pair(rows, k, cols, low=-2**bits, high=2**bits, dtype=dtype)
    small_a, small_b = make_pair(rows, 1, cols, dtype=dtype)
    return np.hstack([a, small_a, a]), np.vstack([b, small_b, -b])


def compute_product(a, b):
    if "f" in a.dtype.kind + b.dtype.kind:
        same = a.dtype == b.dtype
        return (a.astype("f8") @ b.astype("f8")).astype(a.dtype if same else "f8")
    a, b = np.atleast_2d(a), b[:, None] if b.ndim == 1 else b
    c = np.matmul(a.astype(object), b.astype(object)) if a.size else np.zeros((len(a), b.shape[1]))
    for (row, col), value in np.ndenumerate(c):
        if not -2**63 <= value < 2**63:
            return f"entry [{row + 1}][{col + 1}]"
    narrow = np.can_cast(a.dtype, "i4") and np.can_cast(b.dtype, "i4")
    return c.astype("i4" if narrow and all(-2**31 <= v < 2**31 for v in c.flat) else "i8")


CASES = {
    "empty": make_pair(0, 0, 0),
    "no-rows": make_pair(0, 3, 5),
    "no-inner-dimension": make_pair(5, 0, 3),
    "no-cols": make_pair(5, 3, 0),
    "one-entry": make_pair(1, 1, 1),
    "square": make_pair(16, 16, 16),
    "primes": make_pair(37, 29, 41),
    "tall": make_pair(211, 3, 2),
    "wide": make_pair(2, 3, 211),
    "deep": make_pair(3, 9001, 2, low=-99, high=99),
    "outer": make_pair(53, 1, 47),
    "vectors": (make_entries(23), make_entries(23)),
    "fortran": tuple(map(np.asfortranarray, make_pair(19, 23, 17))),
    "stored-types": (make_entries((7, 11), 0, 1, "?"), make_entries((11, 5), dtype=">i2")),
    "unsigned": (make_entries((7, 11), 0, 255, "u1"), make_entries((11, 5), 0, 2**32 - 1, "u4")),
    "int64": make_pair(13, 11, 7, low=-2**29, high=2**29, dtype="i8"),
    "only-the-last-entry-promotes": (with_entry(make_entries((40, 5), 0, 9), (-1, 2), 2**20),
                                     with_entry(make_entries((5, 40), 0, 9), (2, -1), 2**20)),
    "only-the-first-entry-promotes": (with_entry(make_entries((40, 5), 0, 9), (0, 2), -2**20),
                                      with_entry(make_entries((5, 40), 0, 9), (2, 0), 2**20)),
    "outliers": (with_entry(make_entries((300, 40)), (299, 7), 2**30),
                 with_entry(make_entries((40, 9)), (7, 3), 2**30)),
    "cancels-to-int32": make_cancelling_pair(9, 8, 7, 30, "i4"),
    "cancels-from-126-bits": make_cancelling_pair(9, 8, 7, 62, "i8"),
    "only-one-entry-overflows": (with_entry(make_entries((9, 5), dtype="i8"), (7, 2), 2**40),
                                 with_entry(make_entries((5, 9), dtype="i8"), (2, 5), 2**30)),
    "overflows-only-in-sum": (np.full((1, 600), 2**27, "i4"), np.full((600, 1), 2**27, "i4")),
    "float32": make_pair(13, 17, 11, low=-99, high=99, dtype="f4"),
    "float64": make_pair(13, 17, 11, dtype="f8"),
    "integer-by-float": (make_entries((13, 17)), make_entries((17, 11), dtype="f4")),
}


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        if isinstance(content, str):
            file.write(content.encode())
        else:
            np.save(file, np.ascontiguousarray(content) if path.parts[0] == "expected" else content)


for name, (a, b) in CASES.items():
    write_file(pathlib.Path("cases", name, "A"), a)
    write_file(pathlib.Path("cases", name, "B"), b)
    write_file(pathlib.Path("expected", name), compute_product(a, b))
