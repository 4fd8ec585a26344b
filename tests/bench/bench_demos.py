"""The demos against vectorised NumPy on the same cores, and our collectives against MPI's own."""

import math
import multiprocessing
import subprocess
import time

import numpy as np

from harness import CORES, time_best, print_row

CHUNK = 1 << 15  # arrays this long stay in cache, which is where NumPy is fastest


def get_output(*words):
    return subprocess.run([str(word) for word in words], check=True, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout


def compare_with_numpy(work, ours, task, task_arguments, check, target):
    """Our whole command, against a task that is timed on a warm pool with a process per core."""
    results = {}

    def run_ours():
        results["ours"] = get_output(*ours)

    def run_peer():
        start = time.perf_counter()
        results["peer"] = sum(pool.starmap(task, task_arguments, chunksize=1))
        return time.perf_counter() - start

    with multiprocessing.Pool(CORES) as pool:
        our_time, peer_time = time_best(run_ours, run_peer, rounds=3)
    check(results["ours"], results["peer"])
    print_row(work, our_time, f"NumPy, {CORES} processes", peer_time, target)


def count_hits(seed, darts):
    """With NumPy's fastest generator, single precision, and no temporary arrays."""
    generator = np.random.Generator(np.random.SFC64(seed))
    points, inside = np.empty((2, CHUNK), np.float32), np.empty(CHUNK, bool)
    hits = 0
    for _ in range(darts // CHUNK):
        generator.random(out=points, dtype=np.float32)
        points *= points
        points[0] += points[1]
        hits += np.count_nonzero(np.less(points[0], 1, out=inside))
    return hits


def bench_pi():
    darts_per_core = CHUNK * (8192 // CORES)
    darts = darts_per_core * CORES

    def check(line, peer_hits):
        for hits in int(line.split()[4]), peer_hits:
            assert abs(4 * hits / darts - math.pi) < 10 / math.sqrt(darts)

    compare_with_numpy(f"pi-demo, {darts:.2g} darts", ["pi-demo", darts],
                       count_hits, [(seed, darts_per_core) for seed in range(CORES)],
                       check, 4)


def compute_histogram(rows, size, centre, width, limit):
    """With our shortcut for the cardioid and its disc, and dropping pixels as they escape."""
    pixel = width / size[0]
    cx, cy = (grid.ravel() for grid in np.meshgrid(
        centre[0] + (np.arange(size[0]) + 0.5 - size[0] / 2) * pixel,
        centre[1] - (np.array(rows) + 0.5 - size[1] / 2) * pixel))
    q = (cx - 0.25) ** 2 + cy * cy
    live = ~((q * (q + (cx - 0.25)) < 0.25 * (cy * cy)) | ((cx + 1) ** 2 + cy * cy < 0.0625))
    histogram = np.zeros(limit + 1, np.int64)
    pixels, cx, cy = cx.size, cx[live], cy[live]
    x, y, xx, yy = np.zeros((4, cx.size))
    running = cx.size
    with np.errstate(all="ignore"):
        for step in range(1, limit):
            y *= x
            y += y
            y += cy
            np.subtract(xx, yy, out=x)
            x += cx
            np.multiply(x, x, out=xx)
            np.multiply(y, y, out=yy)
            live = xx + yy <= 4
            histogram[step] = running - np.count_nonzero(live)
            running -= histogram[step]
            if running == 0:
                break
            if running < 0.75 * live.size:
                x, y, xx, yy, cx, cy = (array[live] for array in (x, y, xx, yy, cx, cy))
    histogram[limit] = pixels - histogram.sum()
    return histogram


def bench_mandelbrot(name, size, centre, width, limit):
    def check(lines, histogram):
        assert lines == "".join(f"{step}\t{n}\n" for step, n in enumerate(histogram) if n)

    parts = CORES * math.ceil(size[0] * size[1] / (2 * CHUNK * CORES))
    task_arguments = [(range(part, size[1], parts), size, centre, width, limit)
                      for part in range(parts)]
    compare_with_numpy(f"mandelbrot-demo, {name}, {size[0]}×{size[1]}, {limit} iterations",
                       ["mandelbrot-demo", "--size", "{}x{}".format(*size), "--centre",
                        "{},{}".format(*centre), "--width", width, "--iterations", limit],
                       compute_histogram, task_arguments, check, 10)


def bench_collective(operation):
    """Reports the size from 64 KiB up at which our best algorithm does worst beside MPI's."""
    times = {}
    for _ in range(3):
        table = get_output("mpirun", "-np", 2, "collective-demo", "--bench", operation)
        for line in table.splitlines()[2:]:
            algorithm, size, _, _, ours, theirs = line.split()
            if int(size) >= 64 << 10:
                runs = times.setdefault(int(size), {}).setdefault(algorithm, [])
                runs.append((float(ours) / float(theirs), float(ours), float(theirs)))
    (_, ours, theirs), algorithm, size = max(
        min((sorted(runs)[1], algorithm, size) for algorithm, runs in algorithms.items())
        for size, algorithms in times.items())
    print_row(f"{operation} {algorithm}, 2 ranks, worst size: {size >> 10} KiB", ours / 1e6,
              "MPI's own", theirs / 1e6, round(1 / 1.1, 2))


if __name__ == "__main__":
    bench_pi()
    bench_mandelbrot("whole set", (4000, 3000), (-0.75, 0), 3.5, 1000)
    bench_mandelbrot("seahorse valley", (1600, 1200), (-0.7453, 0.1127), 0.0065, 2000)
    if CORES >= 2:
        for name in dict.fromkeys(get_output("collective-demo", "--list").split()[::2]):
            bench_collective(name)
