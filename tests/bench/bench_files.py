"""File to file against a NumPy script that goes through float64."""

import subprocess

import numpy as np

from harness import (make_command, make_script, make_shell, print_row, save_array, time_best,
                     with_new_output)
from products import NUMPY_PRODUCT, NUMPY_SCRIPT, N, make_numpy_job, save_operands, make_uniform


def compare_with_numpy(work, ours, target, script=NUMPY_SCRIPT):
    times = time_best(with_new_output("C", ours), script)
    assert np.array_equal(np.load("C"), np.load("D"))
    print_row(work, times[0], "NumPy", times[1], target)


a, b = save_operands(make_uniform(N, N, 2147), make_uniform(N, N, 2147))
for tool in "prc", "prr", "cannon":
    compare_with_numpy(f"{tool}, n = {N}", make_command(tool, "A", "B", "C"), 3)
compare_with_numpy(f"n = {N}, through pipes", make_shell("prr <(cat A) <(cat B) - | cat >C"), None)
save_operands(np.asfortranarray(a), np.asfortranarray(b))
compare_with_numpy(f"n = {N}, Fortran order", make_command("prr", "A", "B", "C"), None)

for m, k, n in (10**6, 16, 16), (64, 10**6, 64), (8192, 8192, 1), (1009, 2003, 3001):
    save_operands(make_uniform(m, k, 2147), make_uniform(k, n, 2147))
    compare_with_numpy(f"{m}×{k} · {k}×{n}", make_command("prr", "A", "B", "C"), 2)
save_operands(make_uniform(4, 4, 2147), make_uniform(4, 4, 2147))
compare_with_numpy("4×4 · 4×4, with start-up", make_command("prr", "A", "B", "C"), 20,
                   with_new_output("D", make_script("output = open('D', 'wb')" + NUMPY_PRODUCT)))

genotypes = make_uniform(3000, 30000, 2).astype(np.int8)
save_array("X", genotypes)
ours, theirs = time_best(
    with_new_output("C", make_command("prr", "--transpose-b", "X", "X", "C")),
    with_new_output("D", make_numpy_job("""
x = np.load('X').astype(np.float32)
np.save(output, (x @ x.T).astype(np.int32))""")))
assert np.array_equal(np.load("C"), np.load("D"))
print_row("X·Xᵀ, 3000×30000 genotypes", ours, "NumPy in float32", theirs, 4.5)

save_operands(make_uniform(2 * N, 2 * N, 2147), make_uniform(2 * N, 2 * N, 2147))
peak_kib = int(subprocess.run(["/usr/bin/time", "-f", "%M", "prr", "A", "B", "D"], check=True,
                              stderr=subprocess.PIPE).stderr)
limited, unlimited = time_best(
    with_new_output("C", make_shell(f"ulimit -v {peak_kib // 4} && prr A B C")),
    with_new_output("D", make_command("prr", "A", "B", "D")), rounds=2)
subprocess.run(["cmp", "C", "D"], check=True)
print_row(f"n = {2 * N}, within {peak_kib // 4096} MiB", limited,
          f"ringmat with {peak_kib // 1024} MiB", unlimited, 0.8)

ours, theirs = time_best(with_new_output("C", make_command("mkRandomMatrix", "-q", "C", N)),
                         with_new_output("D", make_numpy_job(f"""
np.save(output, np.random.default_rng().integers(0, 2148, ({N}, {N}), np.int32))""")))
for made in np.load("C"), np.load("D"):
    assert (made.shape, made.min(), made.max()) == ((N, N), 0, 2147)
print_row(f"mkRandomMatrix, n = {N}", ours, "NumPy", theirs, 2)
