"""kills.py COUNT: kills that many multiplier runs at random moments, and checks what is left.

The current directory has A, B and their product, "expected". The signals go in turn to a serial
run, to mpirun and to one rank.
"""

import collections
import itertools
import os
import pathlib
import random
import signal
import subprocess
import sys
import time

OUTPUT = pathlib.Path("C")
OLD = b"old\n"
NEW = pathlib.Path("expected").read_bytes()


def start_run(tool, target):
    OUTPUT.write_bytes(OLD)
    launcher = [] if target == "serial" else ["mpirun", "-np", "2"]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(["env", "--default-signal=INT", *launcher, tool, "A", "B", "C"],
                            stdin=quiet, stdout=quiet, stderr=quiet)


def find_processes(tool):
    """The live processes of a tool in this directory."""
    found = []
    for process in pathlib.Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").samefile(".") and (process / "comm").read_text() == tool + "\n":
                found.append(int(process.name))
        except OSError:
            continue
    return found


def time_run(target):
    start = time.monotonic()
    assert start_run("prr", target).wait() == 0
    return time.monotonic() - start


def send_signal(run, tool, target, number):
    """Whether the target was there to be signalled."""
    targets = find_processes(tool) if target == "rank" else [run.pid] * (run.poll() is None)
    try:
        os.kill(random.choice(targets), number)
    except (IndexError, ProcessLookupError):
        return False
    return True


def classify_outcome(run, tool):
    try:
        status = run.wait(20)
    except subprocess.TimeoutExpired:
        run.kill()
        return "hung"
    deadline = time.monotonic() + 20
    while find_processes(tool):
        if time.monotonic() > deadline:
            return "process left"
        time.sleep(0.02)
    content = OUTPUT.read_bytes()
    if content not in (OLD, NEW) or (status == 0 and content == OLD):
        return "partial output"
    # No system call replaces a file with an unnamed one, so SIGKILL can fall between the link and
    # the rename. What that leaves must be whole.
    for leftover in pathlib.Path().glob(".ringmat-*"):
        whole = leftover.read_bytes() == NEW
        leftover.unlink()
        return "whole temporary file" if whole else "partial temporary file"
    return "old output" if content == OLD else "new output"


durations = {target: time_run(target) for target in ("serial", "mpirun", "rank")}
kinds = itertools.product(("prc", "prr", "cannon"),
                          (signal.SIGINT, signal.SIGTERM, signal.SIGKILL), durations)
outcomes = collections.Counter()
for tool, number, target in itertools.islice(itertools.cycle(kinds), int(sys.argv[1])):
    is_signalled = False
    while not is_signalled:
        run = start_run(tool, target)
        time.sleep(random.uniform(0, durations[target]))
        is_signalled = send_signal(run, tool, target, number)
        outcome = classify_outcome(run, tool)
    outcomes[outcome] += 1

print(", ".join(f"{outcome}: {count}" for outcome, count in sorted(outcomes.items())))
sys.exit(not set(outcomes) <= {"old output", "new output", "whole temporary file"})
