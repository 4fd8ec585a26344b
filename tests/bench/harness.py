"""What the benchmarks share: fair timing and one row format."""

import os
import pathlib
import subprocess
import sys
import time

import numpy as np

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("BUILD", ROOT / "build"))
CORES = len(os.sched_getaffinity(0))


def save_array(name, array):
    with open(name, "wb") as file:
        np.save(file, array)


def make_command(*words):
    """A contender that runs a program. Our tools are on PATH."""
    words = [str(word) for word in words]
    return lambda: subprocess.run(words, check=True, stdin=subprocess.DEVNULL)


def make_shell(line):
    return make_command("bash", "-o", "pipefail", "-c", line)


def make_script(code):
    """A contender that runs a NumPy script in a fresh interpreter."""
    return make_command(sys.executable, "-c", "import numpy as np\n" + code)


def with_new_output(output, contender):
    """Times the contender after removing its output. Replacing a file would also time the disk."""
    def time_contender():
        pathlib.Path(output).unlink(missing_ok=True)
        return time_best(contender, rounds=1)[0]
    return time_contender


def time_best(*contenders, rounds=5):
    """Each contender's best time in seconds, over interleaved rounds.

    A contender that times itself, to leave out its start-up, returns its seconds as a float.
    """
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            start = time.perf_counter()
            result = contender()
            elapsed = result if isinstance(result, float) else time.perf_counter() - start
            best[index] = min(best[index], elapsed)
    return best


def print_row(work, ours, peer, theirs, target=None):
    """Prints one row of a Markdown table. Check both results before calling this."""
    ratio = theirs / ours
    verdict = "" if target is None else f"{target}×" + ("" if ratio >= target else ", missed")
    print(f"| {work} | {ours * 1e3:.4g} ms | {peer} | {theirs * 1e3:.4g} ms "
          f"| {ratio:.2f}× | {verdict} |", flush=True)
