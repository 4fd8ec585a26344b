"""Seeded property tests of the filters.

Usage: filters.py PROPERTY [SEED [CASES]]. Works in the current directory, with the tools on PATH.
"""

import random
import sys

import filters_arithmetic
import numpy as np
from filters_arithmetic import sum_exactly
from properties import (FLOATS, INTEGERS, REFUSED, SMALL, assert_result, check_property, draw_array,
                        draw_result_type, draw_shape, fit_values, is_exact_in_float64, is_float,
                        promote_array, rng, run_tool)


def convert_array(array, requested_type):
    array = promote_array(array)
    return fit_values(array, array.dtype, requested_type)


def test_transpose():
    a, requested_type = draw_array(draw_shape()), draw_result_type()
    assert_result(convert_array(a.T, requested_type), requested_type, "transposeMatrix", a)


def draw_list(extent):
    """A list as cut(1) takes it, and the indices that it means."""
    items, chosen = [], set()
    for _ in range(random.choice([1, 2, 9])):
        first = random.randint(1, extent)
        last = min(extent, first + random.choice([0, 1, 7, extent // 2]))
        item, first, last = random.choice(
            [(f"{first}", first, first), (f"{first}-{last}", first, last)] * 4
            + [(f"{first}-", first, extent), (f"-{last}", 1, last)])
        items.append(item)
        chosen.update(range(first - 1, last))
    return ",".join(items), sorted(chosen)


def test_cut():
    a, requested_type = draw_array([max(1, extent) for extent in draw_shape()]), draw_result_type()
    expected, options = a, []
    for axis in random.choice([[0], [1], [0, 1]]):
        text, indices = draw_list(a.shape[axis])
        if random.random() < 0.3:
            with open(f"list{axis}", "w", newline="") as file:
                file.write(text.replace(",", random.choice(["\n", "\r\n", ", "])) + "\n")
            text = f"@list{axis}"
        options += [["--rows", "--cols"][axis], text]
        expected = expected.take(indices, axis)
    assert_result(convert_array(expected, requested_type), requested_type, "cutMatrix", *options, a)


def test_diagonal():
    a, requested_type = draw_array(draw_shape(0.3)), draw_result_type()
    expected = convert_array(a.diagonal()[:, None], requested_type)
    assert_result(expected, requested_type, "cutMatrix", "--diagonal", a)


def test_top():
    a, k = draw_array(draw_shape(0.15)), random.choice([0, 1, 1, 2, 10, 17, 300, 140000, 10**18])
    if random.random() < 0.2:
        a = np.sort(a, None)[::random.choice([1, -1])].reshape(a.shape)
    options = [option for option in ["--smallest", "--per-row", "--upper", "--off-diagonal"]
               if random.random() < 0.35]
    rows, cols = np.indices(a.shape)
    is_eligible = ((a == a) & ((cols > rows) | ("--upper" not in options))
                   & ((cols != rows) | ("--off-diagonal" not in options)))
    rows, cols, values = rows[is_eligible], cols[is_eligible], promote_array(a)[is_eligible]
    keys = values if "--smallest" in options else -values if is_float(a) else ~values
    groups = rows if "--per-row" in options else 0 * rows
    order = np.lexsort((keys, groups))  # stable, so ties stay in row-major order
    order = order[np.arange(len(order)) - np.searchsorted(groups, groups) < k]

    process = run_tool("topMatrix", *options, k, a)
    assert process.returncode == 0 and process.stderr == b""
    fields = process.stdout.decode().replace("\n", "\t").split("\t")[:-1]
    assert len(fields) == 3 * len(order) == 3 * process.stdout.count(b"\n")
    for column, expected in enumerate([rows[order] + 1, cols[order] + 1, values[order]]):
        assert np.array(fields[column::3], expected.dtype).tobytes() == expected.tobytes()


def test_cat():
    axis, shape, requested_type = random.randrange(2), list(draw_shape()), draw_result_type()
    types = random.choice([INTEGERS, FLOATS, INTEGERS + FLOATS])
    parts = [draw_array(shape, types)]
    for _ in range(random.randrange(4)):
        shape[axis] = random.choice([0, 1, 2, shape[axis]])
        parts.append(draw_array(shape, types))
    default_type = np.result_type(*(promote_array(part).dtype for part in parts))
    blocks = [convert_array(part, requested_type or default_type.name) for part in parts]
    rounds = (not requested_type and default_type.kind == "f"
              and not all(map(is_exact_in_float64, parts)))
    refused = rounds or any(block is REFUSED for block in blocks)
    expected = REFUSED if refused else np.concatenate(blocks, axis)
    assert_result(expected, requested_type, "catMatrix", *["--beside"] * axis, *parts)


def test_stat():
    dimension = random.choice(SMALL + [400])
    a = draw_array(random.choice([draw_shape(), (dimension, dimension)]))
    is_square = a.shape[0] == a.shape[1]
    if is_square and random.random() < 0.6:
        a = np.where(np.tri(len(a), dtype=bool), a, a.T)
    promoted = promote_array(a)
    wide = promoted.astype("f8") if is_float(a) else promoted
    symmetric = is_square and np.array_equal(promoted, promoted.T, equal_nan=True)
    statistics = {
        "rows": a.shape[0], "cols": a.shape[1], "type": promoted.dtype.name,
        "min": promoted.min() if a.size else "-", "max": promoted.max() if a.size else "-",
        "sum": sum_exactly(wide), "trace": sum_exactly(wide.diagonal()) if is_square else "-",
        "nonzeros": np.count_nonzero(a), "symmetric": "yes" if symmetric else "no"}
    printed = dict(line.split() for line in run_tool("statMatrix", a).stdout.decode().splitlines())
    assert list(printed) == list(statistics)
    for key, value in statistics.items():
        if isinstance(value, (float, np.floating)):
            np.testing.assert_allclose(type(value)(printed[key]), value, rtol=2**-52, err_msg=key)
        else:
            assert printed[key] == str(value), key
    key = random.choice([k for k in statistics if k not in ("sum", "trace") or not is_float(a)])
    assert run_tool("statMatrix", "--key", key, a).stdout.decode() == printed[key] + "\n"


def test_cmp():
    a = draw_array(draw_shape())
    b = a.astype(random.choice([a.dtype, "f8", "f4"] + ([] if is_float(a) else ["i8"])))
    for _ in range(random.choice([0, 1, 5]) if a.size else 0):
        b.flat[random.randrange(a.size)] = random.choice([0, 1, 100])
    a, b = random.sample([a, b], 2)
    x, y = promote_array(a).astype(object), promote_array(b).astype(object)
    differs, options = (x != y) & ((x == x) | (y == y)), []
    if random.random() < 0.3:
        options = ["--rtol", 2**-10, "--atol", 1.5]
        differs = ~np.isclose(a.astype("f8"), b.astype("f8"), 2**-10, 1.5, equal_nan=True)
    process = run_tool("cmpMatrix", *options, a, b)
    assert process.returncode == differs.any() and process.stderr == b""
    if differs.any():
        row, col = np.argwhere(differs)[0] + 1
        report = process.stdout.decode()
        assert report.startswith(f"entry [{row}][{col}] is ")
        assert report.endswith(f"; {differs.sum()} of {a.size} entries differ\n")


def test_pow():
    n, k = random.choice(SMALL[:7]), random.choice([0, 1, 2, 3, 4, 5, 6, 7, 10, 13])
    if random.random() < 0.3:
        a = rng.random((n, n)).astype(random.choice(FLOATS)) / max(1, n // 2)
        expected = np.linalg.matrix_power(a.astype("f8"), k).astype(promote_array(a).dtype)
        scale = expected.max(initial=0) * np.finfo(expected.dtype).eps
        assert_result(expected, None, "powMatrix", k, a, tolerance=4 * k * scale)
        return
    a, requested_type = draw_array((n, n), INTEGERS), random.choice([None, None, "int32", "int64"])
    exact = promote_array(a).astype(object)
    exponents = {power for shift in range(4) for power in (k >> shift, k >> shift & ~1)}
    powers = {power: np.linalg.matrix_power(exact, power) for power in exponents}
    refused = any(fit_values(power, "i8", None) is REFUSED for power in powers.values())
    default_type = promote_array(a).dtype
    expected = REFUSED if refused else fit_values(powers[k], default_type, requested_type)
    assert_result(expected, requested_type, "powMatrix", k, a)


def assert_check_result(a, b, c, wrong_entry):
    process = run_tool("checkProduct", a, b, c)
    assert process.returncode == (wrong_entry is not None) and process.stderr == b""
    if wrong_entry:
        assert f"entry [{wrong_entry[0] + 1}][{wrong_entry[1] + 1}] is " in str(process.stdout)
    return process.stdout.decode()


def draw_product_shapes():
    sizes = random.choices(SMALL[:8], k=3)
    if random.random() < 0.2:
        sizes = random.sample([1, 3, 9000], 3)
    return sizes[:2], sizes[1:]


def test_check_integers():
    a, b = (draw_array(shape, INTEGERS) for shape in draw_product_shapes())
    exact = promote_array(a).astype(object) @ promote_array(b).astype(object)
    c = a.astype("i8") @ b.astype("i8")  # wraps where the product is too large
    if c.size and random.random() < 0.5:
        c.flat[random.randrange(c.size)] ^= random.choice([1, 2**32, -2**63])
    wrong = [tuple(index) for index in np.argwhere(c.astype(object) != exact)]
    report = assert_check_result(a, b, c, wrong[0] if wrong else None)
    if wrong:
        truth = exact[wrong[0]]
        assert report.endswith(f"has {truth}\n" if -2**127 <= truth < 2**127 else "128 bits\n")


def test_check_floats():
    types = random.choice([["f4"], ["f8"], ["f2"], ["f4", "f8", "i1"]])
    a, b = (draw_array(shape, types) for shape in draw_product_shapes())
    if not is_float(a):
        b = b.astype("f8")
    if a.dtype != "f2" and is_float(b):
        b = b * (10 ** rng.uniform(-9, 9, b.shape[1])).astype(b.dtype)
    c = a @ b
    assert_check_result(a, b, c, None)
    size = abs(a.astype("f8")) @ abs(b.astype("f8"))
    candidates = np.argwhere((size > 0) & (size < np.finfo(c.dtype).max / 2))
    if len(candidates) and np.isfinite(c).all():
        entry = tuple(random.choice(candidates))
        c[entry] += random.choice([size[entry] / 10, np.nan, np.inf])
        assert_check_result(a, b, c, entry)


if __name__ == "__main__":
    tests = vars(filters_arithmetic) | globals()
    check_property(tests["test_" + sys.argv[1]], *map(int, sys.argv[2:]))
