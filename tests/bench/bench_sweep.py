"""Speed against n, to show any cliff, and a serial run's peak memory. Draws build/speed.svg."""

import subprocess

import matplotlib.pyplot as plt
import numpy as np

from harness import BUILD, make_command, time_best, print_row, make_shell, with_new_output
from products import (NUMPY_SCRIPT, check_product, make_blas, make_in_memory, make_uniform,
                      save_operands)

SIZES = sorted({2**power + off for power in range(3, 14) for off in (-1, 0, 1)} - {7, 8193}
               | {3 * 2**power for power in range(2, 12)})


def check_peak_memory(a, b):
    run = subprocess.run(["/usr/bin/time", "-f", "%M", "prr", "A", "B", "C"], check=True,
                         stderr=subprocess.PIPE)
    matrices = a.nbytes + b.nbytes + np.load("C", mmap_mode="r").nbytes
    assert int(run.stderr) * 1024 <= 1.25 * matrices + 50 * 2**20


def measure_size(n):
    a, b = save_operands(make_uniform(n, n, 2147), make_uniform(n, n, 2147))
    save_operands(np.asfortranarray(a), np.asfortranarray(b), "XY")
    repeats, rounds = (1, 2) if n > 3000 else (min(200, 2 + 10**10 // n**3), 3)
    # BLAS has a first product before its clock starts, so we get one more too.
    ours, dgemm = time_best(make_in_memory(repeats=1 + repeats), make_blas("f8", repeats),
                            rounds=rounds)
    check_product(a, b, np.load("C"))
    files, fortran, pipes, numpy_time = time_best(
        with_new_output("C", make_command("prr", "A", "B", "C")),
        with_new_output("Z", make_command("prr", "X", "Y", "Z")),
        with_new_output("P", make_shell("prr <(cat A) <(cat B) - | cat >P")),
        NUMPY_SCRIPT, rounds=rounds)
    assert all(np.array_equal(np.load(name), np.load("D")) for name in "CZP")
    check_peak_memory(a, b)
    print_row(f"n = {n}, in memory", ours, "dgemm", dgemm)
    print_row(f"n = {n}, file to file", files, "NumPy", numpy_time)
    return ours, dgemm, files, fortran, pipes, numpy_time


ours, dgemm, files, fortran, pipes, numpy_time = np.array([measure_size(n) for n in SIZES]).T
operations = 2 * np.array(SIZES, float)**3 / 1e9

plt.rcParams["svg.fonttype"] = "none"
figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
left.set(title="In memory, entries 0..2147", ylabel="Gop/s")
left.plot(SIZES, operations / ours, label="ringmat")
left.plot(SIZES, operations / dgemm, "k", label="dgemm")
right.set(title="File to file", ylabel="seconds", yscale="log")
for times, label in (files, "ringmat"), (fortran, "Fortran order"), (pipes, "pipes"):
    right.plot(SIZES, times, label=label)
right.plot(SIZES, numpy_time, "k", label="NumPy through float64")
for axes in left, right:
    axes.set_xscale("log", base=2)
    axes.set_xlabel("n")
    axes.grid(alpha=0.3)
    axes.legend()
figure.savefig(BUILD / "speed.svg", metadata={"Date": None})
