"""Checks one directory of the corpus against FACTS.tsv, through putMatrix and getMatrix.

Usage: corpus_facts.py CORPUS DIRECTORY
"""

import csv
import math
import pathlib
import re
import subprocess
import sys

import numpy as np


def read_matrix(path):
    """The matrix as Python's own numbers, or the failed process."""
    source = ["cat" if path.suffix == ".npy" else "putMatrix", path]
    imported = subprocess.run(source, capture_output=True, check=False)
    if imported.returncode != 0:
        return imported
    text = subprocess.run(["getMatrix", "--format", "csv"], input=imported.stdout,
                          capture_output=True, check=False)
    if text.returncode != 0:
        return text
    return np.array([[int(cell) if re.fullmatch(rb"-?\d+", cell) else float(cell)
                      for cell in line.split(b",")] for line in text.stdout.splitlines()],
                    dtype=object)


def check_refusal(process, path):
    assert isinstance(process, subprocess.CompletedProcess), "was accepted"
    assert process.returncode == 1 and process.stderr.count(b"\n") == 1, process.stderr
    assert path.suffix == ".npy" or re.search(rb": line \d+", process.stderr), process.stderr


def check_facts(matrix, facts):
    assert isinstance(matrix, np.ndarray), matrix.stderr
    assert matrix.shape == (int(facts["rows"]), int(facts["cols"])), matrix.shape
    is_float = facts["type"] == "real" or "f" in facts["type"]
    assert all(isinstance(value, float) == is_float for value in matrix.flat), "has another type"
    terms = {
        "sum": lambda: matrix,
        "trace": matrix.diagonal,
        "trace_a3": lambda: matrix.dot(matrix) * matrix.T,
        "row_weighted_sum": lambda: matrix * np.arange(1, len(matrix) + 1, dtype=object)[:, None],
    }
    if facts["type"] == "pattern":  # Python's integers would take minutes over the largest
        terms["trace_a3"] = lambda: (np.linalg.matrix_power(matrix.astype(float), 3)
                                     .diagonal().astype(int).astype(object))
    for key, get_terms in terms.items():
        if facts[key] == "-":
            continue
        values = get_terms().ravel().tolist()
        total = sum(values)
        if facts[key] == "nan":
            assert math.isnan(total), (key, total)
        elif is_float:
            assert abs(total - float(facts[key])) <= 1e-12 * sum(map(abs, values)), (key, total)
        else:
            assert total == int(facts[key]), (key, total)


def main(corpus, directory):
    with open(corpus / "FACTS.tsv", encoding="utf-8") as file:
        table = {corpus / line["file"]: line for line in csv.DictReader(file, delimiter="\t")}
    paths = [path for path in (corpus / directory).rglob("*") if path.is_file()]
    assert paths
    for path in paths:
        print(path.name)
        if path.parent.name == "refuse":
            check_refusal(read_matrix(path), path)
        else:
            check_facts(read_matrix(path), table[path])


main(pathlib.Path(sys.argv[1]), sys.argv[2])
