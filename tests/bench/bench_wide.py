"""Results near the int64 limit, against the libraries that also get them exactly."""

import ctypes
import pathlib
import subprocess
import sys

import numpy as np

from harness import CORES, time_best, print_row
from products import N, check_product, get_address, make_in_memory, save_operands, make_uniform


def build_eigen():
    source = pathlib.Path(__file__).with_name("eigen_peer.cc")
    subprocess.run(["c++", "-O3", "-march=native", "-fopenmp", "-DNDEBUG", "-shared", "-fPIC",
                    f"-I{sys.prefix}/include/eigen3", source, "-o", "eigen.so"], check=True)
    return ctypes.CDLL("./eigen.so")


def flint_matrix(array=None):
    """An fmpz_mat begins with the address of its entries, and a small fmpz is a plain int64."""
    matrix = (ctypes.c_void_p * 4)()
    flint.fmpz_mat_init(matrix, ctypes.c_long(N), ctypes.c_long(N))
    if array is not None:
        ctypes.memmove(matrix[0], get_address(array), array.nbytes)
    return matrix


eigen = build_eigen()
flint = ctypes.CDLL(f"{sys.prefix}/lib/libflint.so")
flint.fmpz_get_si.restype = ctypes.c_long
flint.flint_set_num_threads(CORES)
version = ctypes.string_at(ctypes.addressof(ctypes.c_char.in_dll(flint, "flint_version"))).decode()

for a_bits, b_bits in (26, 26), (40, 12):
    a, b = (x.astype(np.int64) for x in save_operands(make_uniform(N, N, 2**a_bits - 1),
                                                      make_uniform(N, N, 2**b_bits - 1)))
    c = np.zeros_like(a)
    fa, fb, fc = flint_matrix(a), flint_matrix(b), flint_matrix()
    ours, by_flint, by_eigen = time_best(
        make_in_memory(), lambda: flint.fmpz_mat_mul(fc, fa, fb),
        lambda: eigen.multiply(*map(get_address, (c, a, b)), ctypes.c_long(N)), rounds=2)
    check_product(a, b, c)
    assert np.array_equal(c, np.load("C"))
    for index in range(0, N * N, 1009):
        assert flint.fmpz_get_si(ctypes.c_void_p(fc[0] + 8 * index)) == c.flat[index]
    for matrix in fa, fb, fc:
        flint.fmpz_mat_clear(matrix)
    print_row(f"{a_bits} by {b_bits} bits", ours, f"FLINT {version}", by_flint, 2)
    print_row(f"{a_bits} by {b_bits} bits", ours, "Eigen int64", by_eigen, 2)
