"""arithmetic.py PROPERTY CASE_COUNT [LAUNCHER...]: seeded properties of the multipliers' values.

Expected values come from Python's integers and fractions.
"""

import random
import subprocess
import sys
from fractions import Fraction

import numpy as np

LAUNCHER = sys.argv[3:]
generator = random.Random(11)


def multiply(a, b, *options):
    """The product, or the error message."""
    for name, matrix in ("A", a), ("B", b):
        with open(name, "wb") as file:
            np.save(file, np.asfortranarray(matrix) if generator.random() < 0.3 else matrix)
    tool = generator.choice(["prc", "prr", "cannon"])
    run = subprocess.run([*LAUNCHER, tool, *options, "A", "B", "C"], stdin=subprocess.DEVNULL,
                         capture_output=True, text=True)
    assert run.returncode in (0, 1), run.stderr
    return run.stderr if run.returncode else np.load("C")


def make_matrix(rows, cols, draw_entry, dtype):
    return np.array([[draw_entry() for _ in range(cols)] for _ in range(rows)], dtype)


def multiply_exactly(a, b):
    convert = np.vectorize(lambda entry: Fraction(entry), otypes=[object])
    return convert(a.astype(object)) @ convert(b.astype(object))


def round_integer(value, precision):
    """To nearest, ties to even."""
    unit = 1 << max(0, abs(value).bit_length() - precision)
    return round(Fraction(value, unit)) * unit


def draw_shape():
    return (generator.randint(1, 6) for _ in range(3))


def check_integers_round_once():
    """Sums lie near ties of the result type, where a second rounding would show."""
    dtype, precision = generator.choice([("float32", 24), ("float64", 53)])
    m, k, n = draw_shape()
    bits = generator.choice([12, 25, 31, 55, 62])

    def draw_entry():
        high = generator.randint(0, bits)
        tie = (1 << high) + (1 << max(0, high - precision))
        return generator.choice([1, -1]) * generator.choice([0, 1, 1 << high, tie, tie - 1])

    a, b = make_matrix(m, k, draw_entry, "i8"), make_matrix(k, n, draw_entry, "i8")
    c = multiply(a, b, "--type", dtype)
    expected = [[round_integer(int(entry), precision) for entry in row]
                for row in multiply_exactly(a, b)]
    assert c.dtype == dtype and [[int(entry) for entry in row] for row in c] == expected, (a, b, c)


def check_integer_type_is_true_or_fails():
    m, k, n = draw_shape()
    entries = generator.choice([[0, 1, -3, 7], [1, -1, 1e17, -1e17], [2, 4, -8, 0.5], [10, 0.1, 1],
                                [2, 0.5, 2.0**60, -2.0**60], [1, 0, 1e-300, 1e300], [1, 0, np.inf]])
    a = make_matrix(m, k, lambda: generator.choice(entries), "f8")
    b = make_matrix(k, n, lambda: generator.choice([0, 2, -2, 10]), generator.choice(["f4", "i8"]))
    c = multiply(a, b, "--type", "int64")
    if not np.isfinite(a).all():
        assert "cannot be computed exactly" in c, (a, b, c)
        return
    expected = multiply_exactly(a, b)
    if isinstance(c, str):
        is_representable = all(x.denominator == 1 and abs(x) < 2**63 for x in expected.flat)
        is_easy = all(x in (0.5, -0.5) or x == int(x) for x in a.flat) and (
            abs(a).max() < 100 or (a == np.floor(a)).all() and abs(a).max() < 2**63)
        assert not (is_representable and is_easy), (a, b, c)
    else:
        assert c.dtype == "i8" and (c.astype(object) == expected).all(), (a, b, c)


def check_non_finite_entries_propagate():
    m, k, n = draw_shape()
    dtype = generator.choice(["f4", "f8"])
    entries = [0, 1, -2, 0.5, 3, 4, 5, np.nan, np.inf, -np.inf]
    a, b = (make_matrix(*shape, lambda: generator.choice(entries), dtype)
            for shape in ((m, k), (k, n)))
    with np.errstate(invalid="ignore"):
        expected = (a[:, :, None] * b[None, :, :]).sum(axis=1)
    c = multiply(a, b)
    assert c.dtype == dtype and np.array_equal(c, expected, equal_nan=True), (a, b, c)


def check_transposes():
    m, k, n = (generator.choice([1, 2, 7, 200]) for _ in range(3))
    dtype = generator.choice(["i1", ">i4", "i8", "f8"])
    scale = 0.5 if dtype == "f8" else 1
    a, b = (make_matrix(*shape, lambda: scale * generator.randint(-99, 99), dtype)
            for shape in ((m, k), (k, n)))
    options = generator.sample(["--transpose-a", "--transpose-b"], generator.randint(1, 2))
    c = multiply(a.T.copy() if "--transpose-a" in options else a,
                 b.T.copy() if "--transpose-b" in options else b, *options)
    assert np.array_equal(c, a.astype("f8") @ b.astype("f8")), (m, k, n, dtype, options, c)


for _ in range(int(sys.argv[2])):
    globals()["check_" + sys.argv[1]]()
