"""The filters beside the NumPy script for the same job, file to file, and how they scale.

The scripts run in this process, so their times leave out the interpreter's start-up and imports.
Each runs with its inputs read and with them mapped, and the faster counts. A small matrix measures
mostly start-up, so it has a second row with that of the interpreter.
"""

import os
import re
import subprocess
import sys
import time

import numpy as np
from harness import make_command, make_script, print_row, save_array, time_best, with_new_output

N = 4096
rng = np.random.default_rng(1)

STAT = """print(*a.shape, a.dtype, a.min(), a.max(), a.sum(), a.trace(), np.count_nonzero(a),
      np.array_equal(a, a.T), file=open('theirs', 'w'))"""
# Freivalds' check is the fastest that NumPy can do, though it is neither exact nor as sharp.
CHECK = """r = np.random.default_rng().random(len(a), 'f4' if a.dtype == 'f4' else 'f8')
assert np.allclose(a @ (b @ r), np.load('AB.npy', mode) @ r, rtol=1e-3)"""

# Partitioning finds the k-th value, and a stable sort then orders the entries that reach it.
TOP = """flat = {flat}
index = np.flatnonzero(flat >= np.partition(flat, -min({k}, flat.size))[-min({k}, flat.size)])
index = index[np.argsort(-flat[index], kind='stable')[:{k}]]
rows, cols = np.divmod(index, len(a))
"""
TOP_PER_ROW = """rows, cols = np.nonzero(a >= np.partition(a, -10)[:, [-10]])
order = np.lexsort((-a[rows, cols], rows))
order = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < 10]
rows, cols = rows[order], cols[order]
"""
PRINT_TOP = """lines = zip((rows + 1).tolist(), (cols + 1).tolist(), a[rows, cols].tolist())
open('theirs', 'w').write(''.join(['%d\\t%d\\t%r\\n' % line for line in lines]))"""
# `out` is the first operand unless that is mapped, and takes the result wherever the types allow.
IN_PLACE = "c = np.{}(a, out=out if a.dtype.kind == 'f' else None)"

# Our command, the inputs that the script loads, and its result or else its last statement.
JOBS = [
    ("statMatrix A.npy", "A", STAT),
    ("statMatrix S.npy", "S", STAT),
    ("cmpMatrix A.npy A2.npy", "A A2", "assert np.array_equal(a, b)"),
    ("checkProduct A.npy B.npy AB.npy", "A B", CHECK),
    ("transposeMatrix A.npy", "A", "c = np.ascontiguousarray(a.T)"),
    ("cutMatrix --rows 1001- --cols 1-2000,3001- A.npy", "A",
     "c = np.hstack([a[1000:, :2000], a[1000:, 3000:]])"),
    ("catMatrix A.npy B.npy", "A B", "c = np.vstack([a, b])"),
    ("catMatrix --beside A.npy B.npy", "A B", "c = np.hstack([a, b])"),
    ("calcMatrix add A.npy B.npy", "A B", "c = np.add(a, b, out=out)"),
    ("calcMatrix mul A.npy 3", "A", "c = np.multiply(a, 3, out=out)"),
    ("calcMatrix div A.npy 7", "A", "c = a / 7"),
    ("calcMatrix mod A.npy 7", "A", "c = np.mod(a, 7, out=out)"),
    ("sumMatrix --rows A.npy", "A", "c = a.sum(1, keepdims=True)"),
    ("sumMatrix --cols A.npy", "A", "c = a.sum(0, keepdims=True)"),
    ("powMatrix 3 A.npy", "A",
     "c = np.linalg.matrix_power(a if a.dtype.kind == 'f' else 1.0 * a, 3)"
     "\nc = c if a.dtype.kind == 'f' else c.astype('i8')"),
]
# These do not depend on N, and so also run on a small matrix.
ANY_SIZE_JOBS = [
    ("calcMatrix neg A.npy", "A", "c = np.negative(a, out=out)"),
    ("calcMatrix abs A.npy", "A", "c = np.abs(a, out=out)"),
    ("calcMatrix round A.npy", "A", "c = np.round(a, out=out)"),
    ("calcMatrix sqrt A.npy", "A", IN_PLACE.format("sqrt")),
    ("calcMatrix log A.npy", "A", "np.seterr(all='ignore')\n" + IN_PLACE.format("log")),
    ("calcMatrix exp small.npy", "small", IN_PLACE.format("exp")),
    ("calcMatrix isnan gaps.npy", "gaps", "c = np.isnan(a).astype('i4')"),
    ("calcMatrix eq A.npy B.npy", "A B", "c = (a == b).astype('i4')"),
    ("calcMatrix lt A.npy 0.5", "A", "c = (a < 0.5).astype('i4')"),
    ("calcMatrix gt --type int8 A.npy 0.5", "A", "c = (a > 0.5).view('i1')"),
    ("calcMatrix pow A.npy 2", "A", "c = np.square(a, out=out)"),
    ("calcMatrix pow small.npy 5", "small", "c = np.power(a, 5, out=out)"),
    ("calcMatrix pow A.npy 0.75", "A", "c = a ** 0.75"),
    ("calcMatrix fillnan gaps.npy row.npy", "gaps row",
     "c = a.copy() if out is None else out\nnp.copyto(c, b, where=np.isnan(c))"),
    ("calcMatrix sub 1 A.npy", "A", "c = np.subtract(1, a, out=out)"),
    ("calcMatrix mul column.npy A.npy", "A column", "c = np.multiply(b, a, out=out)"),
    ("sumMatrix --rows --mean A.npy", "A", "c = a.mean(1, keepdims=True)"),
    ("sumMatrix --cols --mean A.npy", "A", "c = a.mean(0, keepdims=True)"),
    ("sumMatrix --rows --skip-nan gaps.npy", "gaps", "c = np.nansum(a, 1, keepdims=True)"),
    ("sumMatrix --cols --mean --skip-nan gaps.npy", "gaps", "c = np.nanmean(a, 0, keepdims=True)"),
    ("cutMatrix --diagonal A.npy", "", "c = np.load('A.npy', 'r').diagonal()[:, None].copy()"),
    ("cutMatrix --rows @list A.npy", "", "c = np.load('A.npy', 'r')[np.loadtxt('list', int) - 1]"),
    ("cutMatrix --cols @list A.npy", "",
     "c = np.load('A.npy', 'r').take(np.loadtxt('list', int) - 1, 1)"),
    ("topMatrix 10 A.npy", "A", TOP.format(flat="a.ravel()", k=10) + PRINT_TOP),
    ("topMatrix 10 sorted.npy", "sorted", TOP.format(flat="a.ravel()", k=10) + PRINT_TOP),
    ("topMatrix 1000000 A.npy", "A", TOP.format(flat="a.ravel()", k=10**6) + PRINT_TOP),
    ("topMatrix --upper 10 A.npy", "A", TOP.format(flat="np.triu(a, 1).ravel()", k=10) + PRINT_TOP),
    ("topMatrix --per-row 10 A.npy", "A", TOP_PER_ROW + PRINT_TOP),
]


def draw_array(shape, dtype):
    if dtype == "int32":
        return rng.integers(0, 2148, shape, dtype)
    return rng.random(shape, dtype)


def check_agreement(line, dtype):
    if line.startswith("stat"):
        with open("ours") as ours, open("theirs") as theirs:
            got, expected = ours.read().split()[1::2], theirs.read().split()
        assert got[:3] == expected[:3] and (got[8] == "yes") == (expected[8] == "True")
        np.testing.assert_allclose(np.double(got[3:8]), np.double(expected[3:8]), rtol=1e-4)
    elif line.startswith("top"):
        assert np.array_equal(np.loadtxt("ours", dtype), np.loadtxt("theirs", dtype))
    elif os.path.exists("theirs.npy"):
        ours, theirs = np.load("ours"), np.load("theirs.npy")
        assert ours.shape == theirs.shape
        if line.startswith("pow") and dtype == "int32":  # the script rounds, so check rows exactly
            a = np.load("A.npy").astype("i8")
            assert np.array_equal(ours[::2000], a[::2000] @ a @ a)
        assert np.array_equal(ours, theirs) or (
            (line.startswith("pow") or ours.dtype.kind == "f")
            and np.allclose(ours, theirs, 1e-4 if dtype == "float32" else 1e-12))


def save_inputs(n, dtype, names):
    a, b = draw_array((n, n), dtype), draw_array((n, n), dtype)
    makers = {
        "A": lambda: a, "A2": lambda: a, "B": lambda: b, "S": lambda: a + a.T,
        "AB": lambda: (1.0 * a @ b).astype("i8") if dtype == "int32" else a @ b,
        "column": lambda: b[:, :1] + 1, "row": lambda: b[:1],
        "gaps": lambda: a if dtype == "int32" else np.where(b < 0.05, np.nan, a),
        "small": lambda: a % 7 if dtype == "int32" else a,
        "sorted": lambda: np.sort(a, None).reshape(n, n),
    }
    for name in names:
        save_array(name + ".npy", makers[name]())
    np.savetxt("list", np.sort(rng.choice(n, n // 2, replace=False)) + 1, "%d")
    os.sync()


def build_script(inputs, code, mode):
    """`mode` is np.load's mmap_mode."""
    loads = [f"{to} = np.load('{name}.npy', mode)" for to, name in zip("ab", inputs.split())]
    saves = ["np.save('theirs.npy', c)"] if re.search("^c = ", code, re.M) else []
    out = "out = a" if loads and not mode else "out = None"
    return "\n".join([f"mode = {mode!r}", *loads, out, code, *saves])


def make_in_process(script):
    """A contender whose time leaves out compiling the script and freeing its arrays."""
    compiled = compile(script, "peer", "exec")

    def time_script():
        variables = {"np": np}
        start = time.perf_counter()
        exec(compiled, variables)
        return time.perf_counter() - start
    return time_script


def compare_with_numpy(n, dtype, jobs):
    save_inputs(n, dtype, {name for line, _, _ in jobs for name in re.findall(r"(\w+)\.npy", line)})
    for line, inputs, code in jobs:
        scripts = [build_script(inputs, code, mode) for mode in [None, "r"]]
        peers = [make_in_process(script) for script in scripts]
        if n < N:
            peers.append(make_script(scripts[0]))
        is_power = line.startswith("pow")
        ours, read, mapped, *with_start_up = time_best(
            with_new_output("ours", make_command(*line.split(), "-o", "ours")),
            *(with_new_output("theirs", with_new_output("theirs.npy", peer)) for peer in peers),
            rounds=3 if is_power else 5)
        check_agreement(line, dtype)
        work = line.replace(".npy", "").replace(" S", " (symmetric)") + f", {n}² {dtype}"
        target = 0.95 if is_power and dtype != "int32" else 2
        print_row(work, ours, "NumPy", min(read, mapped), None if with_start_up else target)
        for theirs in with_start_up:
            print_row(work, ours, "NumPy with its start-up", theirs, target)


def measure_peak_memory(line):
    """In MiB, mapped files included. GNU time is small, and a child starts at its parent's peak."""
    process = subprocess.run(["time", "-f", "%M", *line.split(), "-o", "ours"], check=True,
                             stderr=subprocess.PIPE)
    return int(process.stderr) / 1024


def measure_scaling(jobs):
    """Time and peak memory, beside those for a matrix a tenth the size.

    Linear time gives a ratio near 1, and quadratic time 0.1. Memory is checked by an assertion.
    """
    square, length = 12953, 10 * N * N  # square^2 is ten times N^2
    lines = [line for line, _, _ in jobs if not line.startswith(("pow", "statMatrix S"))]
    lines = ["cutMatrix --rows 1- --cols 1- A.npy" if "cut" in line else line for line in lines]
    first = {}
    for rows, cols in [(N, N), (square, square), (1, length), (length, 1)]:
        # B is A, and for checkProduct an identity on A's shorter side, so that AB is A too.
        for name in ["A.npy", "A2.npy", "B.npy"]:
            if os.path.exists(name):
                os.remove(name)
        save_array("A.npy", draw_array((rows, cols), "int32"))
        os.link("A.npy", "A2.npy")
        os.link("A.npy", "B.npy")
        save_array("I.npy", np.eye(min(rows, cols), dtype="int32"))
        os.sync()
        for line in lines:
            operands = "I.npy A.npy" if rows < cols else "A.npy I.npy"
            actual = f"checkProduct {operands} A.npy" if line.startswith("check") else line
            contender = with_new_output("ours", make_command(*actual.split(), "-o", "ours"))
            [seconds] = time_best(contender, rounds=2)
            memory = measure_peak_memory(actual)
            if line not in first:
                first[line] = seconds, memory
                continue
            base_seconds, base_memory = first[line]
            maps_files = line.startswith(("check", "transpose"))
            assert memory <= (20 * base_memory if maps_files else base_memory + 20), line
            print_row(f"{line.replace('.npy', '')}, {rows}×{cols} int32, in {memory:.0f} MiB",
                      seconds,
                      f"10 times our {N}², in {base_memory:.0f} MiB", 10 * base_seconds, 0.25)


def select_jobs(jobs):
    return [job for job in jobs if job[0].startswith(tuple(sys.argv[2:]) or "")]


if __name__ == "__main__":
    # For a part: bench_filters.py int32|float32|float64|small|scaling [the start of a command...]
    for part in sys.argv[1:2] or ["int32", "float32", "float64", "small", "scaling"]:
        if part == "scaling":
            measure_scaling(select_jobs(JOBS))
        elif part == "small":
            compare_with_numpy(100, "float64", select_jobs(ANY_SIZE_JOBS))
        else:
            compare_with_numpy(N, part, select_jobs(JOBS + ANY_SIZE_JOBS))
