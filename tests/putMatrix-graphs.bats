# bats file_tags=sanitize
# shellcheck disable=SC2154

load common
load text

BANNER='%%%%MatrixMarket matrix'

@test "every Matrix Market file of the corpus gives its facts, or an error with its line" {
    require_corpus
    "$PYTHON" "$ROOT/tests/corpus_facts.py" "$CORPUS" mtx
}

@test "what SciPy writes reads back, in every form and symmetry" {
    run_numpy '
import scipy.io, scipy.sparse, subprocess
random = np.random.default_rng(1)
for a in random.integers(-9, 9, (300, 300), dtype=np.int32), random.integers(-9, 9, (9, 9)) / 8:
    for symmetry, b in ("general", a[1:]), ("symmetric", a + a.T), ("skew-symmetric", a - a.T):
        for form in np.asarray, scipy.sparse.coo_matrix:
            scipy.io.mmwrite("m.mtx", form(b), symmetry=symmetry)
            subprocess.run(["putMatrix", "m.mtx", "-o", "M"], check=True)
            assert np.load("M").dtype == b.dtype and np.array_equal(np.load("M"), b)'
}

@test "duplicates add, exactly or not at all" {
    assert_imports "$BANNER coordinate pattern general\n1 2 2\n1 2\n1 2" 0,2
    assert_imports "$BANNER coordinate integer general\n1 1 2\n1 1 2147483647\n1 1 1" 2147483648
    assert_imports "$BANNER coordinate integer general\n1 1 2\n1 1 5000000000\n1 1 -4999999999" 1
    assert_dtype i4
    assert_import_fails "$BANNER coordinate integer general\n1 1 2\n1 1 9223372036854775807\n1 1 1" \
        "line 4: the values given for this entry add up"
}

@test "--type applies to Matrix Market, and options for tables are refused" {
    assert_imports "$BANNER array real general\n1 2\n1\n2" 1.0,2.0
    assert_imports "$BANNER array real general\n1 2\n1.0\n2e0" 1,2 --type int32
    assert_imports "$BANNER coordinate pattern general\n1 2 1\n1 2" 0.0,1.0 --type float32
    assert_import_fails "$BANNER array real general\n1 1\n1" "so --cols does not apply" --cols 1
    assert_import_fails "$BANNER coordinate pattern general\n2 2 1\n1 2" "so --edges does not apply" --edges
}

@test "a banner below a comment is still a banner" {
    assert_imports "# from a friend\n$BANNER coordinate integer general\n1 2 1\n1 2 7" 0,7
}

@test "a faulty Matrix Market file is an error with its line and cause" {
    assert_import_fails "$BANNER array complex general\n" "line 1: the banner says 'complex'"
    assert_import_fails '%%%%MatrixMarket\xc2\xa0matrix coordinate real general\n1 1 0' "line 1: the banner"
    assert_import_fails "$BANNER array real\n" "line 1: the banner ends"
    assert_import_fails "$BANNER array real general\n" "ends before its size line"
    assert_import_fails "$BANNER coordinate real general\n2 2\n" "line 2: expected the size line"
    assert_import_fails "$BANNER array real symmetric\n2 3\n" "line 2: a 2x3 matrix cannot be symmetric"
    assert_import_fails "$BANNER array real general\n2 1\n1\n" "line 3: the file ends after 1 of the 2 entries"
    assert_import_fails "$BANNER array real general\n1 1\n1\n2\n" "line 4: more entries than the 1"
    assert_import_fails "$BANNER array integer general\n1 1\n1.5\n" "line 3, column 1: '1.5' is not an integer"
    assert_import_fails "$BANNER coordinate real general\n2 2 1\n1 3 1\n" "column index 3 is outside 1 to 2"
    assert_import_fails "$BANNER coordinate pattern general\n2 2 1\n1 1 5\n" "line 3, column 3"
    assert_import_fails "$BANNER coordinate real skew-symmetric\n2 2 1\n1 1 5\n" "only zeros on its diagonal"
    assert_import_fails "$BANNER coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n" "both sides of the diagonal"
    assert_import_fails "$BANNER array integer skew-symmetric\n2 2\n-9223372036854775808\n" "negative"
}

@test "vertices count from 0 if a 0 occurs, and else from 1" {
    assert_imports '# from to\n1\t2\n2\t3\n' "0,1,0 0,0,1 0,0,0" --edges
    assert_equal "$stderr" "putMatrix: 3 vertices counted from 1, 2 edges, 0 loops, no weights"
    assert_imports '1 0\r\n1 1\r\n' "0,0 1,1" --edges
    assert_equal "$stderr" "putMatrix: 2 vertices counted from 0, 2 edges, 1 loop, no weights"
}

@test "edge lists are read as collections publish them" {
    local text
    for text in 'node_1,node_2\n0,1\n' '%% asym\n%% 1 2 2\n1 2 \n' '"1";"2"\n;\n' '1.0 2.0' \
        'A graph\nu v\n1 2' '1 2\t1\n'; do
        assert_imports "$text" "0,1 0,0" --edges
    done
    assert_imports '1 2 7 1199145600' "0,7 0,0" --edges --cols 1-3
    assert_imports '1,2,\n2,1,5' "0,9 5,0" --edges --missing 9
    assert_imports '2 1\n1 2' "0,1 0,0" --edges --header
}

@test "--undirected is right whether one direction is listed or both" {
    assert_imports '1 2 5\n2 2 3\n' "0,5 5,3" --edges --undirected
    assert_imports '1 2 5\n2 1 5\n2 2 3\n1 2 5\n' "0,5 5,3" --edges --undirected
    assert_regex "$stderr" "2 edges, 1 loop, 2 repeats counted once, weights from 3 to 5$"
    assert_imports '1 2 5\n2 1 0.5\n' "0.0,5.0 0.5,0.0" --edges
}

@test "an edge with two weights is an error" {
    assert_import_fails '1 2 5\n2 1 6\n' "line 2: the edge has weight 6 here and 5 earlier" --edges --undirected
    assert_import_fails '1 2 0\n1 2 6\n' "line 2: the edge has weight 6 here and 0 earlier" --edges
}

@test "--simple drops loops and ignores further columns" {
    assert_imports "1 2 5 x\n1 2 6\n2 2\n2 1 {'a': 1, 'b': 2}\n" "0,1 1,0" --edges --simple
    assert_regex "$stderr" "2 edges, 1 loop dropped"
    assert_import_fails '1 2 5 6' "line 1, column 4: more columns than from, to and weight; --simple" --edges
    assert_import_fails '1 2\n2 1 5' "line 2, column 3" --edges
    assert_import_fails '1 2 5\n2 1' "the edge has no weight" --edges
    assert_import_fails '1 2\n3' "line 2, column 1: an edge needs two vertices" --edges
    assert_import_fails '""""' "'\"' is not a vertex number" --edges
    assert_import_fails '# nothing\n' "has no edges" --edges
}

@test "--relabel numbers IDs in ascending order, and writes the map" {
    assert_imports '900000000000 -5\n70 900000000000\n070 -5' "0,0,0 1,0,1 1,0,0" --edges --relabel map
    assert_equal "$(<map)" $'1\t-5\n2\t70\n3\t900000000000'
}

@test "--relabel numbers names as they appear, and they stay text in the map" {
    assert_imports 'Source,Target\nNew York,"a ""b"""\n=1+1,New York\n' "0,1,0 0,0,0 1,0,0" --edges --relabel map
    assert_equal "$(<map)" $'1\tNew York\n2\t"a ""b"""\n3\t\'=1+1'
    assert_imports 'ann bob\nbob ann' "0,1 1,0" --edges --relabel map
    assert_imports 'sep=;\nfrom;to\nx;y' "0,1 0,0" --edges --relabel map
    assert_imports 'a b w\nx y 2' "0,2 0,0" --edges --relabel map
    assert_imports '#from to\nann bob\n# so\n' "0,1 0,0" --edges --relabel map
    assert_import_fails 'ann #tag\n#tag bob' "line 2: this may be a comment or an edge" --edges --relabel map
    assert_import_fails 'ann bob' "'ann' is not a vertex number; --relabel" --edges
    assert_import_fails '1 -2' "'-2' is not a vertex number; --relabel" --edges
}

@test "a failure leaves the old map alone" {
    echo old >map
    assert_import_fails 'a b 1\na b 2' "weight" --edges --relabel map
    assert_equal "$(<map)" old
}

@test "a large list of sparse IDs gives NumPy's adjacency matrix" {
    run_numpy '
ends = np.random.default_rng(2).integers(0, 700, (60000, 2))
np.savetxt("input", ends * 1000003, fmt="%d")
a = np.zeros((700, 700), np.int32)
a[ends[:, 0], ends[:, 1]] = a[ends[:, 1], ends[:, 0]] = 1
save("N", a)'
    putMatrix --edges --undirected --relabel map input | cmp - N
    assert_fails 1 "700 distinct vertices occur, which --relabel" putMatrix --edges input
}

@test "a banner below a title is still a banner" {
    printf 'My graph\n%%%%MatrixMarket matrix coordinate integer general\n1 2 1\n1 2 7\n' >titled
    assert_equal "$(putMatrix titled | getMatrix --format csv)" 0,7
}

@test "the map replaces neither the edge list nor the matrix, by any name" {
    printf 'a b\nb c\n' | tee edges >kept
    ln -s X link
    assert_fails 1 "would replace the edge list" putMatrix --edges --relabel ./edges edges -o X
    assert_fails 1 "would replace the edge list" sh -c 'putMatrix --edges --relabel edges -o X <edges'
    assert_fails 1 "would replace the matrix" putMatrix --edges --relabel ./X edges -o X
    assert_fails 1 "would replace the matrix" putMatrix --edges --relabel link edges -o X
    [ ! -e X ]
    assert_fails 1 "would replace the matrix" sh -c 'putMatrix --edges --relabel X edges >X'
    cmp edges kept
}
