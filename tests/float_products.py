"""Seeded property tests of checkProduct on floats, against exact rational arithmetic.

Usage: float_products.py PROPERTY [SEED [CASES]]. Works in the current directory, with the tools on
PATH.
"""

import random
import re
import subprocess
import sys
from fractions import Fraction

import numpy as np


def run_check(a, b, c):
    """Returns None if C is accepted, or else the reported (row, column) and message."""
    for name, array in zip("ABC", (a, b, c)):
        with open(name, "wb") as file:
            np.save(file, np.array(array, order=random.choice("CF")))
    result = subprocess.run(["checkProduct", *"ABC"], capture_output=True, text=True)
    assert result.returncode in (0, 1) and not result.stderr, result
    if result.returncode == 0:
        return None
    row, col, text = re.fullmatch(r"C: entry \[(\d+)]\[(\d+)] (.*)\n", result.stdout).groups()
    return (int(row) - 1, int(col) - 1), text


def get_exact_terms(row, column):
    return [Fraction(float(x)) * Fraction(float(y)) for x, y in zip(row, column)]


def round_exact(value, dtype):
    """Rounds a rational to the nearest float of dtype, ties to even."""
    info = np.finfo(dtype)
    exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    ulp = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    rounded = round(value / ulp) * ulp
    if abs(rounded) > Fraction(float(info.max)):
        return dtype(np.inf if value > 0 else -np.inf)
    return dtype(float(rounded))


def draw_terms(count):
    """Values whose roundings are independent, or correlated in one of many ways."""
    index = np.arange(count)
    values = rng.choice(rng.uniform(0.1, 1, random.choice([1, 2, 3, 8, 50])), count)
    terms = random.choice([
        values, rng.normal(size=count), rng.integers(0, 9, count) + 0.1, np.sin(index / 99),
        0.1 + index * 10 ** rng.uniform(-12, -3), 10 ** rng.uniform(-9, 0, count),
        np.where(index % 2, values, rng.random(count)), values * (rng.random(count) < 0.2)])
    terms = terms * random.choice([1, (-1) ** index, rng.choice([-1, 1], count)])
    large_count = min(count // 2, random.choice([0, 0, 1, 1, 2, 10]))
    start = random.choice([0, count - 2 * large_count])
    terms[start:start + 2 * large_count] = [1, -1] * large_count
    terms[start:start + 2 * large_count] *= 10 ** rng.uniform(1, 17)
    return terms


def draw_operands(max_count):
    """At most four rows, so that checkProduct verifies every entry."""
    dtype = random.choice([np.float32, np.float64])
    info = np.finfo(dtype)
    count = min(max_count, random.choice([1, 2, 3, 9, 30, 200, 1000, 4096]))
    a = np.array([draw_terms(count) for _ in range(random.randint(1, 3))])
    b = np.array([np.ones(count), np.full(count, 0.7), rng.normal(size=count)]).T
    limit = random.choice([None, None, info.maxexp + rng.uniform(-4, 1),
                           info.minexp - rng.uniform(-9, 30)])
    if limit:
        a = a / max(1, abs(a).max()) * 2 ** (limit / 2)
        b = b * 2 ** (limit / 2)
    return a.astype(dtype), b.astype(dtype)


def draw_permutation(terms):
    by_magnitude = np.argsort(abs(terms), kind="stable")
    by_value = np.argsort(terms, kind="stable")
    edge = len(terms) // 10
    # The largest terms first and the most negative last keep the partial sums near their maximum.
    peak = np.r_[by_value[len(terms) - edge:], rng.permutation(by_value[edge:len(terms) - edge]),
                 by_value[:edge]]
    by_index = np.arange(len(terms))
    order = random.choice([by_index, by_index, rng.permutation(by_index), by_magnitude, by_value,
                           peak])
    return order[::random.choice([1, -1])]


def sum_sequentially(terms):
    return np.cumsum(terms)[-1]


def sum_in_lanes(terms):
    lane_count = min(len(terms), random.choice([2, 3, 4, 8, 16]))
    return sum_in_tree([sum_sequentially(terms[i::lane_count]) for i in range(lane_count)])


def sum_in_blocks(terms):
    size = random.choice([2, 32, 256])
    sum_block = random.choice([sum_sequentially, sum_in_lanes] if size > 2 else [sum_sequentially])
    return sum_sequentially([sum_block(terms[i:i + size]) for i in range(0, len(terms), size)])


def sum_in_tree(terms):
    if len(terms) == 1:
        return terms[0]
    middle = random.choice([len(terms) // 2, random.randrange(1, len(terms))])
    return sum_in_tree(terms[:middle]) + sum_in_tree(terms[middle:])


def compute_entry(row, column):
    """The dot product in a random order and bracketing, fused or not, or rounded only once."""
    order = draw_permutation(row * column)
    row, column, dtype = row[order], column[order], row.dtype.type
    if len(row) > 200 or random.random() < 0.7:
        methods = [sum_sequentially, sum_sequentially, sum_in_lanes, sum_in_blocks, sum_in_tree]
        return random.choice(methods)(row * column)
    if random.random() < 0.3:
        return round_exact(sum(get_exact_terms(row, column)), dtype)
    total = dtype(0)
    for term in get_exact_terms(row, column):
        total = round_exact(Fraction(float(total)) + term, dtype) if np.isfinite(total) else total
    return total


def compute_product(a, b):
    return np.array([[compute_entry(row, column) for column in b.T] for row in a], a.dtype)


def test_accepts_any_order():
    a, b = draw_operands(4096)
    report = run_check(a, b, compute_product(a, b))
    assert report is None, report


def test_rejects_beyond_bound():
    a, b = draw_operands(1000)
    c, info = compute_product(a, b), np.finfo(a.dtype)
    index = random.randrange(len(c)), random.randrange(3)
    terms = get_exact_terms(a[index[0]], b[:, index[1]])
    exact, magnitude = sum(terms), sum(map(abs, terms))
    epsilon, maximum = Fraction(float(info.eps)), Fraction(float(info.max))
    bound = 2 * (len(terms) + 2) * epsilon * (magnitude + Fraction(float(info.tiny)))
    finite_values = [round_exact(exact + error, a.dtype.type) for error in (bound, -bound)]
    finite_values += [info.max, -info.max]
    wrong_values = [value for value in finite_values
                    if np.isfinite(value) and abs(Fraction(float(value)) - exact) > bound * 3 / 4]
    for sign in 1, -1:
        if sum(max(0, term * sign) for term in terms) + bound < maximum:
            wrong_values += [sign * np.inf, np.nan]
    if not wrong_values:
        return
    c[index] = random.choice(wrong_values[:2] * 3 + wrong_values)
    report = run_check(a, b, c)
    assert report and report[0] == index, (report, index, c)
    printed = Fraction(re.search(r"has ([^,]+),", report[1])[1])
    assert abs(printed - exact) <= bound, (report, float(exact))


def draw_structured(shape, dtype):
    """A matrix with a pattern of zeros, and entries of very different magnitudes."""
    rows, cols = np.indices(shape)
    mask = random.choice([rows == cols, rows == rng.permutation(shape[1])[cols], rows >= cols,
                          abs(rows - cols) < 3, rows // 9 == cols // 9, rng.random(shape) < 0.05,
                          rng.random(shape) < 0.5, rows >= 0])
    limit = 17 if dtype == "f4" else 140
    exponents = random.choice([
        0, rng.uniform(-limit, limit, shape), limit * (rng.random(shape) < 0.02),
        -limit * (rng.random(shape) < 0.5), limit * (rows == cols), -limit * (rows != cols),
        rng.uniform(-limit, limit, shape[1]), rng.uniform(-limit, limit, (shape[0], 1))])
    return (rng.normal(size=shape) * 10.0 ** exponents * mask).astype(dtype)


def test_rejects_small_entry():
    m, k, n = random.choices([7, 40, 70, 150], k=3)
    dtype = random.choice(["f4", "f8"])
    a, b = draw_structured((m, k), dtype), draw_structured((k, n), dtype)
    c = a @ b
    assert run_check(a, b, c) is None
    magnitudes = abs(a.astype("f8")) @ abs(b.astype("f8"))
    candidates = np.argwhere(magnitudes > np.finfo(dtype).tiny)
    if len(candidates) == 0:
        return
    index = tuple(min(random.choices(candidates, k=random.choice([1, 9, 999])),
                      key=lambda candidate: magnitudes[tuple(candidate)]))
    terms = get_exact_terms(a[index[0]], b[:, index[1]])
    exact, error = sum(terms), sum(map(abs, terms)) / 10
    c[index] = float(random.choice([exact + error, 0 if abs(exact) > error else exact - error]))
    report = run_check(a, b, c)
    assert report and report[0] == index, (report, index)


def draw_kernel(row_points, col_points, dtype):
    """A Gaussian kernel matrix whose smallest entries are tiny, subnormal or zero."""
    max_exponent = -np.log(np.finfo(dtype).tiny) * random.choice([0.9, 3, 20])
    return np.exp(-(row_points[:, None] - col_points) ** 2 * max_exponent).astype(dtype)


def assert_finds_error(a, b, c, select_entries):
    """Checks C, and then C with an error just above the manual's bound for small entries."""
    assert run_check(a, b, c) is None
    info = np.finfo(c.dtype)
    a_extended, b_extended = a.astype(np.longdouble), b.astype(np.longdouble)
    row = random.choice([0, -1, random.randrange(len(c))]) % len(c)
    exact, magnitudes = a_extended[row] @ b_extended, abs(a_extended[row]) @ abs(b_extended)
    candidates = np.flatnonzero(select_entries(magnitudes))
    if len(candidates) == 0:
        return
    col = random.choice(candidates)
    bound = 4 * (len(b) + 2) * info.eps * (magnitudes[col] + 2 * info.tiny)
    c[row, col] = np.clip(exact[col] + random.choice([-1.1, 1.1]) * bound, -info.max, info.max)
    if abs(c[row, col] - exact[col]) <= bound:
        c[row, col] = 0
    report = run_check(a, b, c)
    assert report and report[0] == (row, col), (report, row, col)


def test_rejects_in_kernel_product():
    dtype = random.choice([np.float32, np.float64])
    arrange = random.choice([np.sort, np.sort, rng.permutation])
    x, y, z = (arrange(rng.random(count)) for count in random.choices([61, 130, 301], k=3))
    a, b = draw_kernel(x, y, dtype), draw_kernel(y, z, dtype)
    a *= random.choice([1, rng.choice([-1, 1], a.shape)]) * dtype(random.choice([1, 1e30]))
    if dtype == np.float64:
        a *= random.choice([1, 1e250])
    weights = 1 / np.maximum(abs(b).max(0), np.finfo(dtype).eps)
    assert_finds_error(a, b, a @ b, lambda magnitudes: (
        magnitudes * weights < np.finfo(dtype).eps * magnitudes.mean()) & (
            abs(b).max(0) > np.finfo(dtype).eps))


def test_rejects_in_overflowing_row():
    dtype = random.choice([np.float32, np.float64])
    m, k, n = random.choices([9, 130, 301], k=3)
    scale = np.sqrt(np.finfo(dtype).max) * random.choice([0.1, 1, 1e6])
    a = (rng.normal(size=(m, k)) * scale).astype(dtype)
    b = (rng.normal(size=(k, n)) * rng.choice([scale, 1, 1 / scale], n)).astype(dtype)
    a[:, 0], b[0], b[0, 0] = np.finfo(dtype).max / 2, 0, 8  # every row overflows
    if random.random() < 0.5:
        a[random.randrange(m), 1], b[2, random.randrange(1, n)] = np.nan, np.inf
    assert_finds_error(a, b, a @ b, np.isfinite)


if __name__ == "__main__":
    first_seed, case_count = map(int, sys.argv[2:] + ["0", "150"][len(sys.argv) - 2:])
    np.seterr(all="ignore")
    for seed in range(first_seed, first_seed + case_count):
        random.seed(seed)
        rng = np.random.default_rng(seed)
        try:
            globals()["test_" + sys.argv[1]]()
        except AssertionError:
            print("seed", seed, file=sys.stderr)
            raise
