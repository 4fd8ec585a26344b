"""Properties of calcMatrix and sumMatrix. filters.py runs them."""

import math
import operator
import random
from fractions import Fraction

import numpy as np
from properties import (FLOAT_RESULTS, FLOATS, INTEGER_RESULTS, INTEGERS, REFUSED, assert_result,
                        draw_array, draw_result_type, draw_shape, fit_values, is_exact_in_float64,
                        is_float, promote_array, rng, round_quotients)

ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "mod": operator.mod,
              "div": operator.truediv, "pow": operator.pow, "neg": operator.neg, "abs": abs}
SELECTIONS = {"min": np.minimum, "max": np.maximum, "fillnan": lambda a, b: np.where(a != a, b, a),
              "round": lambda a: np.rint(a) if is_float(a) else a}
FUNCTIONS = {"sqrt": np.sqrt, "log": np.log, "exp": np.exp}
PREDICATES = {name: getattr(operator, name) for name in ["eq", "ne", "lt", "le", "gt", "ge"]}
PREDICATES["isnan"] = lambda a: a != a
OPERATIONS = ARITHMETIC | SELECTIONS | FUNCTIONS | PREDICATES
UNARY = ["neg", "abs", "sqrt", "log", "exp", "round", "isnan"]


def is_true_value(name, result, a, b=0):
    """Whether an integer that float arithmetic gave is the result in exact arithmetic."""
    if name in ("log", "exp"):
        return a in ((1,) if name == "log" else (0, -math.inf))
    if name == "pow" and (a in (0, 1) or b == 0):
        return True
    if not math.isfinite(a) or not math.isfinite(b):
        return name == "mod" or (name == "div" and a == 0)
    result, a, b = map(Fraction, (result, a, b))
    if name == "sqrt":
        return result * result == a
    if name == "pow":
        is_simple = b.denominator <= 64 and abs(b) <= 64
        return is_simple and result**b.denominator == a**b.numerator or a == -1
    return result == OPERATIONS[name](*[a, b][:1 if name in UNARY else 2])


def calculate_floats(name, operands, default_type, requested_type):
    if requested_type not in FLOAT_RESULTS and not all(map(is_exact_in_float64, operands)):
        return REFUSED
    operands = [operand.astype("f8") for operand in operands]
    values = OPERATIONS[name](*operands)
    expected = fit_values(values, default_type, requested_type)
    if expected is REFUSED or requested_type not in INTEGER_RESULTS or name in SELECTIONS:
        return expected
    cases = set(zip(*(array.ravel().tolist() for array in (values, *operands))))
    return expected if all(is_true_value(name, *case) for case in cases) else REFUSED


def calculate_integers(name, operands, default_type, requested_type):
    operands = [operand.astype(object) for operand in operands]
    a, b = operands[0], operands[-1]
    if name == "div" and requested_type not in INTEGER_RESULTS:
        dtype = requested_type or "f8"
        quotients = round_quotients(a, np.where(b == 0, 1, b), dtype)
        return np.where(b == 0, a.astype(dtype) / 0, quotients)
    if name in ("div", "mod") and (b == 0).any() or name == "div" and (a % b != 0).any():
        return REFUSED
    if name == "pow":
        if ((b < 0) & (abs(a) != 1)).any() or ((abs(a) > 1) & (b > 200)).any():
            return REFUSED
        operands[1] = abs(b)
    values = a // b if name == "div" else OPERATIONS[name](*operands)
    return fit_values(values, default_type, requested_type)


def draw_number(matrix, name, requested_type):
    """The argument, its value and the common type with the matrix."""
    number = random.choice([1, -1, 2, 7, -3, 0, 2**31, -2**40, 0.5, -1e-3])
    value = np.array(number)
    common_type = np.result_type(promote_array(matrix).dtype, "f4" if is_float(value) else "i1")
    if common_type == "f4" and (name in PREDICATES or requested_type in (None, "float32")):
        value = value.astype("f4")
    return number, value, common_type


def draw_operands(name, requested_type):
    """The arguments, their values as they are broadcast, and their common type."""
    types = random.choice([INTEGERS, INTEGERS, FLOATS, INTEGERS + FLOATS])
    rows, cols = draw_shape(0.05)
    arguments = [draw_array((rows, cols), types)]
    values = [promote_array(arguments[0])]
    common_type = values[0].dtype
    if name in UNARY:
        return arguments, values, common_type
    if random.random() < 0.25:
        b, value, common_type = draw_number(arguments[0], name, requested_type)
    else:
        b = draw_array(random.choice([(rows, cols)] * 3 + [(1, cols), (rows, 1), (cols,)]), types)
        if name == "mod" and random.random() < 0.8:
            b[b == 0] = 3
        if b.shape == (1, cols) and rows * cols < 10**4 and random.random() < 0.5:
            arguments[0], values[0] = arguments[0][:, :1], values[0][:, :1]
        value = promote_array(b)
        common_type = np.result_type(common_type, value.dtype)
    step = random.choice([1, 1, -1])
    return (arguments + [b])[::step], np.broadcast_arrays(values[0], value)[::step], common_type


def test_calc():
    name, requested_type = random.choice(list(OPERATIONS)), draw_result_type()
    arguments, operands, common_type = draw_operands(name, requested_type)
    in_floats = common_type.kind == "f" or name in FUNCTIONS
    if name == "pow" and not in_floats and requested_type in FLOAT_RESULTS:
        return  # test_integer_powers
    if name in PREDICATES:
        values = OPERATIONS[name](*(operand.astype(object) for operand in operands))
        expected = values.astype(requested_type or "i4")
    elif in_floats:
        default_type = common_type if common_type.kind == "f" else "f8"
        expected = calculate_floats(name, operands, default_type, requested_type)
    else:
        expected = calculate_integers(name, operands, common_type, requested_type)
    has_rounded_number = any(isinstance(x, float) and x == -1e-3 for x in arguments)
    if has_rounded_number and name in ARITHMETIC and requested_type in INTEGER_RESULTS:
        expected = REFUSED
    is_inexact = name in ("log", "exp", "pow") and expected is not REFUSED and is_float(expected)
    assert_result(expected, requested_type, "calcMatrix", name, *arguments,
                  tolerance=np.finfo(expected.dtype).tiny if is_inexact else None, ulps=5)


def test_integer_powers():
    shape, bits = draw_shape(0.02), random.choice([1, 2, 5, 11, 31, 62])
    a = rng.integers(-2**bits, 2**bits, shape, endpoint=True)
    b = rng.integers(0, random.choice([31, 62, 126]) // bits, shape, endpoint=True)
    requested_type = random.choice([None, None, "int32"] + FLOAT_RESULTS)
    expected = fit_values(a.astype(object) ** b.astype(object), "i8", requested_type)
    assert_result(expected, requested_type, "calcMatrix", "pow", a, b)


def test_integer_results_of_floats():
    """Small dyadic operands, for which many results are integers and a few only look so."""
    name = random.choice(list(ARITHMETIC | FUNCTIONS))
    pool = [0, 1, -1, 2, -2, 3, 4, 9, 16, 0.5, 0.25, -0.5, 1.5, 10, 0.1, 1 / 3, 1e17, 2.0**53,
            1e-20, -1e-20, 1e-200, 1 + 2.0**-52, 1 - 2.0**-53]
    operands = [np.array([[random.choice(pool)]], "f8") for _ in range(1 if name in UNARY else 2)]
    assert_result(calculate_floats(name, operands, "f8", "int64"), "int64", "calcMatrix", name,
                  *operands)


def sum_exactly(values):
    if not is_float(values):
        return sum(values.ravel().tolist())
    return math.fsum(values.ravel().tolist()) if np.isfinite(values).all() else float(values.sum())


def test_sum():
    a, axis, requested_type = draw_array(draw_shape()), random.randrange(2), draw_result_type()
    options = random.choice([[], [], ["--mean"], ["--skip-nan"], ["--mean", "--skip-nan"]])
    has_integer_type = requested_type in INTEGER_RESULTS
    if is_float(a) and has_integer_type:  # halves, whose sums float64 holds exactly
        a = (rng.integers(-3, 4, a.shape) * random.choice([0.5, a.shape[axis]])).astype("f8")
    if is_float(a) and "--skip-nan" in options:
        a[rng.random(a.shape) < 0.2] = np.nan
    terms = promote_array(a).astype("f8" if is_float(a) else object)
    is_skipped = np.isnan(a) & ("--skip-nan" in options)
    terms[is_skipped] = 0
    if is_float(a) and a.shape[axis] > 2:
        sums = np.array([sum_exactly(line) for line in (terms if axis else terms.T)], "f8")
    else:
        sums = terms.sum(axis)
    sums = np.expand_dims(sums, axis)
    divisors = (~is_skipped).sum(axis, keepdims=True) if "--mean" in options else 1

    if is_float(a) or "--mean" not in options:
        expected = fit_values(sums / divisors if is_float(a) else sums, promote_array(a).dtype,
                              requested_type)
    elif a.shape[axis] == 0:
        expected = fit_values(np.full(sums.shape, np.nan), "f8", requested_type)
    elif has_integer_type:
        is_whole = (sums % a.shape[axis] == 0).all()
        expected = fit_values(sums // a.shape[axis], None, requested_type) if is_whole else REFUSED
    else:
        expected = round_quotients(sums, a.shape[axis], requested_type or "f8")
    assert_result(expected, requested_type, "sumMatrix", ["--cols", "--rows"][axis], *options, a,
                  tolerance=1e-20 if is_float(a) and not has_integer_type else None)
