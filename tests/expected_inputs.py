"""Checks putMatrix against each line of a directory's EXPECTED.tsv.

Usage: expected_inputs.py DIRECTORY
"""

import csv
import pathlib
import subprocess
import sys


def main(directory):
    with open(directory / "EXPECTED.tsv", encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert cases
    failures = []
    for case in cases:
        options = [] if case["options"] == "-" else case["options"].split()
        imported = subprocess.run(["putMatrix", *options], capture_output=True, check=False,
                                  input=(directory / case["file"]).read_bytes())
        if imported.returncode == 0:
            text = subprocess.run(["getMatrix", "--format", "csv"], input=imported.stdout,
                                  capture_output=True, check=True).stdout.decode()
            result = ";".join(text.split())
            is_right = result == case["matrix"]
        else:
            result = imported.stderr.decode()
            is_right = imported.returncode == 1 and case["error"] != "-" and case["error"] in result
        if not is_right:
            failures.append(f"{case['file']} {case['options']}: {result}")
    sys.exit("\n".join(failures) or None)


main(pathlib.Path(sys.argv[1]))
