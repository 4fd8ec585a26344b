"""The harness of the seeded property tests, which compare tools with NumPy and Python's integers.

Each case draws its shapes, stored types, orders, thread count and kind of input at random.
"""

import io
import os
import random
import subprocess
import sys

import numpy as np

INTEGERS = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
FLOATS = ["f2", "f4", "f8"]
INTEGER_RESULTS = ["int8", "int16", "int32", "int64"]
FLOAT_RESULTS = ["float32", "float64"]
SPECIAL = [0.0, -0.0, np.nan, np.inf, -np.inf, 1e-7, 6e4]
SMALL = [0, 1, 1, 2, 3, 5, 17, 33, 70]
# These span several blocks of 2^17 entries: as whole rows, and as parts of rows.
LARGE = [(410, 360), (2, 131101), (66001, 2), (1, 131101), (131101, 1)]
REFUSED = None

rng = np.random.default_rng()
history = []


def draw_shape(large_share=0.1):
    is_large = random.random() < large_share
    return random.choice(LARGE) if is_large else tuple(random.choices(SMALL, k=2))


def draw_array(shape, types=INTEGERS + FLOATS):
    dtype = np.dtype(random.choice(types))
    if dtype.kind == "f":
        array = rng.normal(size=shape) * random.choice([1, 1000])
        array = array.round() if random.random() < 0.3 else array
        extremes = SPECIAL + [1e300]
    else:
        info = np.iinfo(dtype if dtype.kind != "b" else "u1")
        low, high = info.min, 1 if dtype.kind == "b" else min(info.max, 2**63 - 1)
        limit = 2 ** random.choice([2, 11, 31, 52, 63])
        array = rng.integers(max(low, -limit), min(high, limit), shape, endpoint=True)
        extremes = [low, high, 0, max(low, -1)]
    if array.size and random.random() < 0.3:
        for _ in range(3):
            array.flat[random.randrange(array.size)] = random.choice(extremes)
    return array.astype(dtype)


def draw_result_type():
    return random.choice(INTEGER_RESULTS + FLOAT_RESULTS * 2) if random.random() < 0.35 else None


def is_float(array):
    return array.dtype.kind == "f"


def promote_array(array):
    """The array in the type that the tools read it as."""
    if is_float(array):
        return array.astype(np.result_type(array.dtype, "f4"))
    return array.astype("i4" if np.can_cast(array.dtype, "i4") else "i8")


def is_exact_in_float64(array):
    return is_float(array) or (array.astype("f8").astype(object) == array.astype(object)).all()


def round_quotients(dividends, divisors, dtype):
    """Quotients of Python integers, rounded once. No divisor is 0."""
    dividends, divisors = np.broadcast_arrays(dividends.astype(object), np.array(divisors, object))
    quotients = (dividends / divisors).astype("f8", order="C")
    if np.dtype(dtype) == "f4":  # move a tie that the first rounding made towards the true value
        for index in map(tuple, np.argwhere(quotients.view("i8") % 2**29 == 2**28)):
            numerator, denominator = quotients[index].item().as_integer_ratio()
            error = (dividends[index] * denominator - numerator * divisors[index]) * divisors[index]
            if error:
                quotients[index] = np.nextafter(quotients[index], np.inf if error > 0 else -np.inf)
    return quotients.astype(dtype)


def fit_values(values, default_type, requested_type):
    """Exact values in the type that a result should have; REFUSED if it cannot hold them."""
    dtype = np.dtype(requested_type or default_type)
    if dtype.kind == "f":
        rounded = values.astype(dtype) if values.dtype != "O" else round_quotients(values, 1, dtype)
        overflows = is_float(values) and (np.isinf(rounded) & np.isfinite(values)).any()
        return REFUSED if overflows else rounded
    if is_float(values) and not (np.isfinite(values) & (values == values.round())).all():
        return REFUSED
    low, high = (int(values.min()), int(values.max())) if values.size else (0, 0)
    for choice in [dtype] if requested_type else [dtype, np.dtype("i8")]:
        if np.iinfo(choice).min <= low and high <= np.iinfo(choice).max:
            return values.astype(choice)
    return REFUSED


def encode_npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def run_tool(*arguments):
    """Arrays among the arguments become files, or one of them a pipe."""
    command, piped = [], None
    for index, argument in enumerate(arguments):
        if isinstance(argument, np.ndarray):
            order, dtype = random.choice("CF"), argument.dtype.newbyteorder(random.choice("<<>"))
            data = encode_npy(np.array(argument, dtype, order=order))
            if piped is None and random.random() < 0.3:
                argument, piped = "-", data
            else:
                argument = f"in{index}"
                with open(argument, "wb") as file:
                    file.write(data)
        command.append(str(argument))
    threads = {"OMP_NUM_THREADS": str(random.choice([1, 2, 3]))}
    process = subprocess.run(command, input=piped or b"", capture_output=True,
                             env=os.environ | threads)
    history.append((command, process.returncode, process.stdout[:200], process.stderr))
    return process


def assert_result(expected, requested_type, *arguments, tolerance=None, ulps=2):
    """The tool writes the bytes that numpy.save would, or refuses in one line."""
    to_file = random.random() < 0.5
    process = run_tool(*arguments, *(["--type", requested_type] if requested_type else []),
                       *(["-o", "out"] if to_file else []))
    if expected is REFUSED:
        assert process.returncode == 1 and process.stderr.count(b"\n") == 1
        assert not os.path.exists("out")
        return
    assert process.returncode == 0 and process.stderr == b""
    data = process.stdout
    if to_file:
        with open("out", "rb") as file:
            data = file.read()
        os.remove("out")
    actual = np.load(io.BytesIO(data))
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), actual.dtype
    if tolerance is not None:
        np.testing.assert_allclose(actual, expected, ulps * np.finfo(actual.dtype).eps, tolerance)
    else:
        np.testing.assert_array_equal(actual, expected)
        assert data == encode_npy(np.ascontiguousarray(actual))


def check_property(test, first_seed=0, case_count=150):
    np.seterr(all="ignore")
    for seed in range(first_seed, first_seed + case_count):
        random.seed(seed)
        rng.bit_generator.state = np.random.PCG64(seed).state
        history.clear()
        try:
            test()
        except AssertionError:
            print("seed", seed, *history, sep="\n", file=sys.stderr)
            raise
