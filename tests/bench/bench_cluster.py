"""The multipliers under mpirun, beside ScaLAPACK's pdgemm and beside our own serial run."""

import filecmp
import functools
import os
import pathlib
import re
import subprocess

from harness import ROOT, make_command, time_best, print_row, with_new_output

N = int(os.environ.get("N", 8192))
TOOLS = ("prc", "prr", "cannon")
BLOCKS = (64, 128, 256, 512, 1024)
MPICC = os.environ.get("MPICC", "mpicc")

# Everyone gets the quick start that ringmat gives itself, and one thread for each rank's core.
TWO_RANKS = ("env", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OPENBLAS_NUM_THREADS=1",
             "mpirun", "-np", 2)
FOUR_HOSTS = (ROOT / "tests/cluster", 4, "mpirun", "-host", "host1,host2,host3,host4")


def read_output(*words):
    return subprocess.run([str(word) for word in words], check=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def build_peers():
    read_output(MPICC, "-O2", "-D_GNU_SOURCE", "-o", "pdgemm", ROOT / "tests/bench/pdgemm.c",
                os.environ.get("SCALAPACK", "-lscalapack-openmpi"), "-lm")
    pathlib.Path("empty.c").write_text(
        "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n")
    read_output(MPICC, "-o", "empty", "empty.c")


def make_operands(n, kind):
    """Also leaves the serial run's product in "serial", which every pdgemm run checks."""
    for seed, name in enumerate("AB"):
        read_output("mkRandomMatrix", "--seed", seed, "--type", kind, name, n)
    read_output("prr", "A", "B", "serial")


def time_pdgemm(n, grid_rows, block, launcher=TWO_RANKS):
    lines = read_output(*launcher, "./pdgemm", "A", "B", "serial", n, grid_rows, block)
    return float(re.search(r"^[\d.]+$", lines, re.MULTILINE)[0])


def find_best_settings():
    """The two grids and block sizes that do best at half the size."""
    make_operands(N // 2, "int32")
    settings = [(grid_rows, block) for grid_rows in (1, 2) for block in BLOCKS]
    return sorted(settings, key=lambda setting: time_pdgemm(N // 2, *setting))[:2]


def with_warm_up(contender):
    """Times a second run. A virtual machine's host takes idle memory back, and the first contender
    to need it again would pay for all. pdgemm has touched its memory before its clock starts."""
    def second_run():
        contender()
        return time_best(contender, rounds=1)[0]
    return second_run


def time_multiplication(tool):
    pathlib.Path(tool).unlink(missing_ok=True)
    lines = read_output(*TWO_RANKS, tool, "-v", "A", "B", tool)
    return sum(map(float, re.search(r"computing (\S+) s, waiting (\S+) s", lines).groups()))


def compare_with_scalapack(kind, what, settings, target):
    make_operands(N, kind)
    times = time_best(
        *(with_warm_up(functools.partial(time_multiplication, tool)) for tool in TOOLS),
        *(functools.partial(time_pdgemm, N, *setting) for setting in settings), rounds=2)
    theirs, (grid_rows, block) = min(zip(times[len(TOOLS):], settings))
    for tool, ours in zip(TOOLS, times):
        read_output("cmpMatrix", "--rtol", 1e-12 if kind == "float64" else 0, "serial", tool)
        print_row(f"`{tool}`, 2 ranks, n = {N}, {what}, without start-up and files", ours,
                  f"`pdgemm`, {grid_rows}×{2 // grid_rows} grid, block {block}", theirs, target)


def compare_with_serial_run():
    make_operands(N, "int32")
    *times, serial, launch = time_best(
        *(with_warm_up(with_new_output(tool, make_command(*TWO_RANKS, tool, "A", "B", tool)))
          for tool in TOOLS),
        with_warm_up(with_new_output(
            "serial", make_command("env", "OMP_NUM_THREADS=2", "prr", "A", "B", "serial"))),
        make_command(*TWO_RANKS, "./empty"), rounds=3)
    for tool, ours in zip(TOOLS, times):
        assert filecmp.cmp("serial", tool, shallow=False)
        print_row(f"`{tool}`, 2 ranks, n = {N}, file to file", ours,
                  "our serial run and an empty launch", serial + launch, 0.95)


def read_network_bytes():
    return int(pathlib.Path("network-bytes").read_text())


def compare_network_bytes():
    if subprocess.run([ROOT / "tests/cluster", "1", "true"]).returncode != 0:
        print("| `cannon`, 4 hosts | not run: no namespaces | | | | |")
        return
    n = N // 4
    make_operands(n, "int32")
    lines = read_output(*FOUR_HOSTS, "cannon", "-v", "A", "B", "C")
    ours = read_network_bytes() - int(re.search(r"(\d+) bytes of files", lines)[1])
    assert filecmp.cmp("serial", "C", shallow=False)
    counts = []
    for grid_rows in (1, 2, 4):
        time_pdgemm(n, grid_rows, 256, FOUR_HOSTS)
        counts.append(read_network_bytes())
    theirs = min(counts)
    print(f"| `cannon`, 4 hosts, n = {n}, bytes on the network without file traffic "
          f"| {ours / 1e6:.1f} MB | `pdgemm` | {theirs / 1e6:.1f} MB | {theirs / ours:.2f}× "
          f"| 3×{'' if theirs >= 3 * ours else ', missed'} |", flush=True)


if __name__ == "__main__":
    build_peers()
    best = find_best_settings()
    compare_with_scalapack("int32", "entries 0..2147", best, 3)
    compare_with_scalapack("float64", "`float64`", best, 0.95)
    compare_with_serial_run()
    compare_network_bytes()
