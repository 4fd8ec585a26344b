"""The product in memory against BLAS and oneDNN, at each entry width."""

import ctypes
import os
import pathlib
import subprocess
import sys

import numpy as np
import threadpoolctl

from harness import ROOT, print_row, time_best
from products import (N, RNG, check_product, get_address, make_blas, make_in_memory, make_onednn,
                      make_uniform, save_operands)

HAS_VNNI = "vnni" in pathlib.Path("/proc/cpuinfo").read_text()


def make_square(max_entry):
    return make_uniform(N, N, max_entry)


def compare(work, a, b, **targets):
    """Each keyword names a peer, and has the ratio to reach or None."""
    peers = {"dgemm": make_blas("f8"), "sgemm": make_blas("f4"), "oneDNN": make_onednn()}
    save_operands(a, b)
    ours, *theirs = time_best(make_in_memory(repeats=3), *(peers[name] for name in targets),
                              rounds=3)
    check_product(a, b, np.load("C"))
    if "oneDNN" in targets:
        assert np.array_equal(np.load("C"), np.load("D"))
    for (name, target), seconds in zip(targets.items(), theirs):
        print_row(work, ours, name, seconds, target)


def compare_narrow_entries():
    for work, max_entry, sgemm, onednn in (("0/1", 1, 9, 2.5), ("0..2", 2, 5, 1.4),
                                           ("0..3", 3, None, None), ("4 bits", 15, 2.6, None),
                                           ("7 bits", 127, None, None)):
        compare(work, make_square(max_entry), make_square(max_entry), sgemm=sgemm, oneDNN=onednn)
    compare("0/1 as bool", make_square(1) > 0, make_square(1) > 0, sgemm=9, oneDNN=2.5)
    compare("0..2 as int8", make_square(2).astype("i1"), make_square(2).astype("i1"), sgemm=5,
            oneDNN=1.4)
    compare("0/1 by 4 bits", make_square(1), make_square(15), sgemm=None)
    compare("8 bits by 0..2", make_square(255), make_square(2), sgemm=None)


def compare_wide_entries():
    compare("0..2147", make_square(2147), make_square(2147), dgemm=4.5 if HAS_VNNI else 3.5)
    for a_bits, b_bits, target in (16, 16, None), (20, 20, 1.2), (26, 26, 0.9), (40, 12, None):
        compare(f"{a_bits} by {b_bits} bits", make_square(2**a_bits - 1),
                make_square(2**b_bits - 1), dgemm=target)
    compare("0..2147, triangular", np.tril(make_square(2147)), np.triu(make_square(2147)),
            dgemm=None)


def compare_with_plain(work, a, b, x, y, target, *options):
    """Our product of x and y against our own of a and b."""
    save_operands(a, b)
    save_operands(x, y, "XY")
    special, plain = time_best(make_in_memory("XYZ", 3, options), make_in_memory(repeats=3),
                               rounds=3)
    check_product(x, y, np.load("Z"))
    print_row(work, special, "ringmat, plain", plain, target)


def compare_special_operands():
    a, b = make_square(2147), make_square(2147)
    compare_with_plain("X·Xᵀ, 0..2147", a, a.T.copy(), a, a.T, 1.8, "--symmetric")
    compare_with_plain("0..2147 as float64", a, b, a.astype("f8"), b.astype("f8"), 0.85)
    x, y = a.copy(), b.copy()
    x[1234, 2345] = y[345, 3456] = 2**30
    compare_with_plain("0..2147, one entry of 2³⁰ in each", a, b, x, y, 0.67)


def compare_floats():
    for dtype, gemm in ("float32", "sgemm"), ("float64", "dgemm"):
        a = RNG.random((N, N), dtype)
        compare(dtype, a, RNG.random((N, N), dtype), **{gemm: 0.95})
        save_operands(a, a)
        ours, theirs = time_best(make_in_memory(options=["--symmetric"]),
                                 make_blas(dtype, is_symmetric=True), rounds=3)
        check_product(a, a.T, np.load("C"))
        print_row(f"X·Xᵀ, {dtype}", ours, gemm.replace("gemm", "syrk"), theirs, 0.95)


def compare_small_products():
    """BLAS is called from C, on one thread or on all, whichever is faster."""
    subprocess.run(["cc", "-std=c23", "-D_GNU_SOURCE", "-O2", "-shared", "-fPIC", f"-I{ROOT}/lib",
                    ROOT / "tests/bench/dgemm_peer.c", "-o", "dgemm.so"], check=True)
    time_dgemm = ctypes.CDLL("./dgemm.so").time_dgemm
    time_dgemm.restype = ctypes.c_double
    dgemm = ctypes.CDLL(os.path.join(sys.prefix, "lib/libopenblas.so.0")).cblas_dgemm
    for n in 32, 48, 64, 96, 128:
        a, b = save_operands(make_uniform(n, n, 2147), make_uniform(n, n, 2147))
        arrays = a.astype("f8"), b.astype("f8"), np.zeros((n, n))

        def run_dgemm(thread_count):
            with threadpoolctl.threadpool_limits(thread_count):
                return time_dgemm(dgemm, *map(get_address, arrays), n, 2000)

        ours, *theirs = time_best(make_in_memory(repeats=2000), lambda: run_dgemm(None),
                                  lambda: run_dgemm(1))
        assert np.array_equal(np.load("C"), arrays[2])
        print_row(f"n = {n}, 0..2147", ours, "dgemm", min(theirs), 1)


for comparison in (compare_narrow_entries, compare_wide_entries, compare_special_operands,
                   compare_floats, compare_small_products):
    if os.environ.get("ROWS", "") in comparison.__name__:
        comparison()
