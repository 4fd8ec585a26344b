"""Whole jobs: the example scripts beside Polars with NumPy, from text to text.

The peers run in this process, so their times leave out the interpreter's start-up and imports.
"""

import sys
import time

import numpy as np
import polars as pl
from harness import ROOT, make_shell, print_row, time_best, with_new_output

EXAMPLES = ROOT / "share" / "examples"
PEER = f"Polars {pl.__version__} and NumPy {np.__version__}"
rng = np.random.default_rng(1)


def read_names(path, separator):
    with open(path, encoding="ascii") as file:
        return file.readline().rstrip().split(separator)


def run_relatedness_peer():
    """It gets the schema, and float32 for the product."""
    names = read_names("genotypes.raw", " ")
    schema = {name: pl.String if index < 6 else pl.Float32 for index, name in enumerate(names)}
    table = pl.read_csv("genotypes.raw", separator=" ", null_values="NA", schema=schema)
    z = table.drop(names[:6]).to_numpy(writable=True)
    is_missing = np.isnan(z)
    np.copyto(z, 0, where=is_missing)
    z -= z.sum(0) / (len(z) - is_missing.sum(0)).astype("f4")
    np.copyto(z, 0, where=is_missing)
    k = z @ z.T
    k /= z.shape[1]
    ids = table["IID"]
    pl.from_numpy(k.T, ids.to_list()).insert_column(0, ids).write_csv("theirs.csv")
    upper = np.triu(k, 1).ravel()
    top = np.argpartition(upper, -10)[-10:]
    with open("their-pairs", "w", encoding="ascii") as file:
        for row, col in zip(*np.divmod(top[np.argsort(-upper[top])], len(k))):
            print(ids[int(row)], ids[int(col)], k[row, col], sep="\t", file=file)


def run_correlation_peer():
    """It gets the schema. The transpose of the symmetric result has Polars' memory order."""
    names = read_names("table.csv", ",")
    z = pl.read_csv("table.csv", schema=dict.fromkeys(names, pl.Float64)).to_numpy(writable=True)
    z -= z.mean(0)
    c = z.T @ z
    norms = np.sqrt(c.diagonal())
    c /= np.outer(norms, norms)
    pl.from_numpy(c.T, names).insert_column(0, pl.Series("name", names)).write_csv("theirs.csv")


def wait_until_idle():
    """OpenBLAS's threads spin for about 0.1 s after a product, on a core that our run needs."""
    for _ in range(100):
        start = time.process_time()
        time.sleep(0.02)
        if time.process_time() - start < 0.002:
            return


def time_job(example, peer):
    ours = with_new_output("ours.csv", make_shell(f"'{EXAMPLES}'/{example}"))
    return time_best(wait_until_idle, ours, with_new_output("theirs.csv", peer), rounds=6)[1:]


def assert_same_tables(tolerance):
    ours, theirs = pl.read_csv("ours.csv"), pl.read_csv("theirs.csv")
    assert ours.columns[1:] == theirs.columns[1:] == ours.to_series().to_list()
    np.testing.assert_allclose(ours[:, 1:].to_numpy(), theirs[:, 1:].to_numpy(), atol=tolerance)


def write_genotypes(sample_count, snp_count):
    """1% are missing, and the first ten pairs of samples share decreasing parts of their SNPs."""
    genotypes = rng.binomial(2, rng.uniform(0.05, 0.5, snp_count), (sample_count, snp_count))
    for pair in range(10):
        shared = slice(snp_count * (12 - pair) // 12)
        genotypes[2 * pair + 1, shared] = genotypes[2 * pair, shared]
    text = np.full((sample_count, snp_count, 2), ord(" "), "u1")
    text[:, :, 1] = np.where(rng.random(genotypes.shape) < 0.01, ord("?"), genotypes + ord("0"))
    with open("genotypes.raw", "w") as file:
        print("FID IID PAT MAT SEX PHENOTYPE", *(f"rs{j}_A" for j in range(snp_count)), file=file)
        for index, row in enumerate(text):
            cells = row.tobytes().decode().replace("?", "NA")
            print(f"F{index} S{index} 0 0 1 -9{cells}", file=file)


def time_relatedness(sample_count, snp_count):
    write_genotypes(sample_count, snp_count)
    ours, theirs = time_job("relatedness genotypes.raw ours.csv >our-pairs", run_relatedness_peer)
    assert_same_tables(1e-5)
    assert np.array_equal(*(np.loadtxt(name, str)[:, :2] for name in ["our-pairs", "their-pairs"]))
    print_row(f"relatedness, {sample_count} samples × {snp_count} SNPs", ours, PEER, theirs, 2)


def time_correlation(rows, cols):
    values = rng.normal(100, 15, (rows, cols)) + rng.normal(0, 10, (rows, 1))
    pl.from_numpy(values, [f"x{j}" for j in range(cols)]).write_csv("table.csv", float_precision=4)
    ours, theirs = time_job("correlation table.csv -q >ours.csv", run_correlation_peer)
    assert_same_tables(1e-9)
    print_row(f"correlation, {rows} rows × {cols} columns", ours, PEER, theirs, 2)


if __name__ == "__main__":
    # For a part: bench_jobs.py relatedness|correlation
    parts = sys.argv[1:] or ["relatedness", "correlation"]
    if "relatedness" in parts:
        time_relatedness(2000, 20000)
    if "correlation" in parts:
        for shape in [(1000, 20), (100000, 100), (1000000, 20), (5000, 2000)]:
            time_correlation(*shape)
