"""Runs the examples of a man page or a Markdown file, in order, in the current directory.

An example is a line "$ command" and then its output, where a line "..." matches any lines.
"""

import re
import subprocess
import sys

ROFF_ESCAPES = {r"\e": "\\", r"\&": "", r"\-": "-", r"\(aq": "'", r"\(ga": "`", r"\(ha": "^"}


def read_blocks(path):
    text = open(path, encoding="utf-8").read()
    if path.endswith(".md"):
        return re.findall(r"^```console\n(.*?)^```", text, re.M | re.S)
    found = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", text.partition(".Sh EXAMPLES")[2],
                       re.M | re.S)
    escape = re.compile("|".join(map(re.escape, ROFF_ESCAPES)))
    return [escape.sub(lambda match: ROFF_ESCAPES[match[0]], block) for block in found]


def read_examples(path):
    for block in read_blocks(path):
        yield from re.findall(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M)


def main(path):
    count = 0
    for count, (command, expected) in enumerate(read_examples(path), 1):
        output = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, timeout=120,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
        pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line + "\n")
                          for line in expected.splitlines())
        if not re.fullmatch(pattern, output):
            sys.exit(f"{path}: $ {command}\nshould print:\n{expected}but printed:\n{output}")
    if count == 0:
        sys.exit(f"{path}: no examples")


main(sys.argv[1])
