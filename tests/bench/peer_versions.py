"""Prints the CPU, and the version of each peer in the running interpreter's environment."""

import json
import pathlib
import sys

import numpy  # noqa: F401  (loads the BLAS that threadpoolctl describes)
import threadpoolctl

from harness import CORES

PEERS = "numpy", "scipy", "polars", "libopenblas", "onednn", "libflint", "eigen", "matplotlib-base"

cpu = next((line.split(":")[1].strip() for line in open("/proc/cpuinfo")
            if line.startswith("model name")), "unknown CPU")
print(f"{cpu}, {CORES} cores; OpenBLAS core {threadpoolctl.threadpool_info()[0]['architecture']}")
records = (json.loads(path.read_text())
           for path in pathlib.Path(sys.prefix).glob("conda-meta/*.json"))
versions = {record["name"]: record["version"] for record in records}
print(", ".join(f"{name} {versions.get(name, 'unknown')}" for name in PEERS))
