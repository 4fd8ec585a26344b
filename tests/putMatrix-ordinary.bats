# Matrices and edge lists that resemble a header, a size line or an index, and need no option.
# bats file_tags=sanitize
# shellcheck disable=SC2154

load common
load text

@test "textbook matrices read back from every table format" {
    run_numpy '
import scipy.linalg, subprocess
for n in 3, 4, 6:
    i, j = np.indices((n, n))
    fibonacci = np.array([0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55])
    for a in (scipy.linalg.pascal(n), np.eye(n), (i + 1) * (j + 1), i * j, i + j, (j - i) % n, i ^ j,
              j ** (i + 1), (j + 1) ** (i + 1), np.triu(j), np.gcd(i, j), fibonacci[i + j],
              n * i + j + 1, i + n * j, np.full((n + 1, 3), n), np.arange(n, -1, -1)[:, None]):
        save("expected", a.astype(np.int32))
        for name in "table", "csv", "tsv":
            subprocess.run(f"getMatrix -q --format {name} expected | putMatrix | cmp - expected",
                           shell=True, check=True)'
}

@test "a typed matrix may start with consecutive integers" {
    assert_imports '1 2 3\n4 5 6\n7 8 9' "1,2,3 4,5,6 7,8,9"
    assert_imports '1,2,3\n51,17,8\n12,40,77' "1,2,3 51,17,8 12,40,77"
    assert_imports '0 1 2\n1 0 3\n4 -3 8' "0,1,2 1,0,3 4,-3,8"
    assert_imports '0,1,2\n3,0,4\n5,6,0' "0,1,2 3,0,4 5,6,0"
    assert_imports '1,2,3,4,5\n2,3,5,7,11' "1,2,3,4,5 2,3,5,7,11"
    assert_imports '0,1\n1,1\n1,0\n0,0' "0,1 1,1 1,0 0,0"
    assert_imports '1 2\n3.0 4.0' "1.0,2.0 3.0,4.0"
    assert_imports '2 3\n3 5\n5 8\n8 13' "2,3 3,5 5,8 8,13"
}

@test "a vector may start with 0, and its entries may be equally long" {
    assert_imports '0\n5\n3\n7' "0 5 3 7"
    assert_imports '0\n1\n1\n2\n3\n5\n8\n13\n21\n34' "0 1 1 2 3 5 8 13 21 34"
    assert_imports '0\n0.25\n0.5\n0.75' "0.0 0.25 0.5 0.75"
    assert_imports '100\n101\n102' "100 101 102"
    assert_imports '31415\n92653\n58979\n32384\n62643' "31415 92653 58979 32384 62643"
}

@test "a small edge list needs no option" {
    assert_imports '1 2\n2 3\n3 1\n3 4' "0,1,0,0 0,0,1,0 1,0,0,1 0,0,0,0" --edges
    assert_imports '0 1 5\n1 2 7' "0,5,0 0,0,7 0,0,0" --edges
    assert_imports '0,1,5\n1,2,7\n2,0,3' "0,5,0 0,0,7 3,0,0" --edges
    assert_imports '0,2,1\n1,0,1\n2,1,1' "0,0,1 1,0,0 0,1,0" --edges
    assert_imports '0 1 2\n1 2 0.5' "0.0,2.0,0.0 0.0,0.0,0.5 0.0,0.0,0.0" --edges
    assert_imports '4 3\n3 2\n2 1\n1 4' "0,0,0,1 1,0,0,0 0,1,0,0 0,0,1,0" --edges
    assert_imports '# Nodes: 3 Edges: 3\n0\t2\t4\n1\t0\t5\n2\t0\t6' "0,0,4 5,0,0 6,0,0" --edges
}

@test "edges with one entry in each row, and floats beside nan, read back" {
    run_numpy '
save("permuted", np.diag(np.arange(1, 13, dtype=np.int32))[:, np.arange(12) * 5 % 12].copy())
save("floats", np.array([[1.125, np.nan], [2.375, 4.625]]))'
    local name
    for name in permuted floats; do
        getMatrix -q --format edges $name | putMatrix --edges | cmp - $name
        getMatrix -q --format tsv $name | putMatrix | cmp - $name
    done
}
