"""What the product benchmarks share: operands, contenders and the check."""

import ctypes
import subprocess
import sys

import numpy as np

from harness import BUILD, save_array, with_new_output

N = 4096
RNG = np.random.default_rng(1)

NUMPY_PRODUCT = """
c = np.load('A').astype(np.float64) @ np.load('B').astype(np.float64)
np.save(output, c.astype(np.int64))"""


def make_numpy_job(code):
    """A script that saves to `output`, the file D. Its time leaves out the interpreter's start."""
    code = (f"import time, numpy as np\nstart = time.perf_counter()\noutput = open('D', 'wb')\n"
            f"{code}\noutput.close()\nprint(time.perf_counter() - start)")
    return lambda: float(subprocess.check_output([sys.executable, "-c", code]))


NUMPY_SCRIPT = with_new_output("D", make_numpy_job(NUMPY_PRODUCT))


def get_address(array):
    return ctypes.c_void_p(array.ctypes.data)


def make_uniform(rows, cols, max_entry):
    dtype = np.int32 if max_entry < 2**31 else np.int64
    return RNG.integers(0, max_entry, (rows, cols), dtype, endpoint=True)


def save_operands(a, b, names="AB"):
    save_array(names[0], a)
    save_array(names[1], b)
    return a, b


def make_in_memory(names="ABC", repeats=2, options=()):
    """Our product of two files' matrices, timed after they are read."""
    words = [BUILD / "bench/in_memory", *options, *names, str(repeats)]
    return lambda: float(subprocess.check_output(words))


def make_peer(setup, statement, repeats, epilogue=""):
    """Times a statement after a first run. Its own process leaves no threads behind to spin."""
    code = (f"import ctypes, sys, timeit, numpy as np\n{setup}\n{statement}\n"
            f"print(min(timeit.repeat(lambda: {statement}, number=1, repeat={repeats})))\n"
            + epilogue)
    return lambda: float(subprocess.check_output([sys.executable, "-c", code]))


def make_blas(dtype, repeats=2, is_symmetric=False):
    """BLAS on A and B, timed after they are converted, into memory that it has used before."""
    return make_peer(f"""
a = np.load('A').astype('{dtype}')
b = a.T if {is_symmetric} else np.load('B').astype('{dtype}')
c = np.empty((len(a), b.shape[1]), '{dtype}')""", "np.matmul(a, b, out=c)", repeats)


def make_onednn(repeats=3):
    """The same for oneDNN's product of uint8 and int8. Its result is saved as D."""
    return make_peer("""
from ctypes import c_char, c_float, c_int32, c_int64, c_void_p
gemm = ctypes.CDLL(sys.prefix + '/lib/libdnnl.so').dnnl_gemm_u8s8s32
gemm.argtypes = [c_char] * 3 + [c_int64] * 3 + [c_float] + [c_void_p, c_int64, ctypes.c_int8] * 2 \\
    + [c_float, c_void_p, c_int64, c_void_p]
a, b = np.load('A').astype('u1'), np.load('B').astype('i1')
(m, k), n = a.shape, b.shape[1]
c = np.empty((m, n), 'i4')
arguments = (b'N', b'N', b'F', m, n, k, 1, a.ctypes.data, k, 0, b.ctypes.data, n, 0, 0,
             c.ctypes.data, n, ctypes.byref(c_int32(0)))""", "gemm(*arguments)", repeats,
                     "np.save(open('D', 'wb'), c)")


def check_product(a, b, c):
    """Freivalds' test: exact modulo 2^64 for integers, and in floats for the magnitude."""
    x = RNG.random(b.shape[1])
    assert np.allclose(a @ (b @ x), c @ x, rtol=1e-4 if c.dtype == np.float32 else 1e-9)
    if c.dtype.kind == "i":
        x = RNG.integers(0, 2**63, b.shape[1]) | 1
        assert np.array_equal(a @ (b @ x), c @ x)
