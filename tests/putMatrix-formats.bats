# Formats that declare themselves, compressed text and binary input.
# bats file_tags=sanitize
# shellcheck disable=SC2154

load common
load text

@test "Octave's real matrices are read as their type declares" {
    local name='# Created by Octave\n# name: A\n# type:'
    assert_imports "$name matrix\n# rows: 4\n# columns: 2\n 3 2\n 1 NaN\n 0 1\n 5 5\n\n" \
        "3.0,2.0 1.0,nan 0.0,1.0 5.0,5.0"
    assert_imports "$name int32 matrix\n# ndims: 2\n 2 3\n 1\n 4\n 2\n 5\n 3\n 6" "1,2,3 4,5,6"
    assert_imports "$name bool matrix\n# ndims: 2\n 1 2\n 1\n 0" 1,0
    assert_imports "$name sparse matrix\n# nnz: 2\n# rows: 2\n# columns: 3\n2 1 5\n1 3 0.5" \
        "0.0,0.0,0.5 5.0,0.0,0.0"
    assert_imports "$name diagonal matrix\n# rows: 2\n# columns: 3\n7\n8" "7,0,0 0,8,0"
    assert_imports "$name global scalar\n5" 5
    assert_imports "$name matrix\n# rows: 1\n# columns: 2\n 1 NA" 1,0 --missing 0
}

@test "Octave's other types, a second variable and a truncated one are refused by name" {
    local name='# name: A\n# type:'
    assert_import_fails "$name double_range\n# base, limit, increment\n1 5 1" "Octave type 'double_range'"
    assert_import_fails "$name permutation matrix\n# size: 2\n# orient: c\n2\n1" "Octave type"
    assert_import_fails "$name matrix\n# ndims: 3\n 1 1 2\n 1\n 2" "Octave variable does not have 2"
    assert_import_fails "$name scalar\n1\n\n# name: B\n# type: string\nabc" "second variable, 'B'"
    assert_import_fails "$name matrix\n# rows: 2\n# columns: 1\n 1" "Octave header declares 2 rows"
    { printf '# name: A\n# type: matrix\n# rows: 200000\n# columns: 1\n' && seq 200000 &&
        printf '# name: B\n# type: scalar\n1\n'; } >input
    assert_fails 1 "line 200005: this Octave file has a second variable" putMatrix input
}

@test "matrix literals are read as languages print them" {
    local text
    for text in '[[1, 2], [3, 4]]' '[[1 2]\n [3 4]]' '[1 2]\n[3 4]' '[1, 2],\n[3, 4],' '[1 2; 3 4]' \
        'A = [1 2\n3 4];' '[\n1 2\n3 4\n]' '{{1,2},{3,4}}' '(1, 2)\n(3, 4)' \
        'array([[1, 2],\n       [3, 4]], dtype=int32)' '[\n [\n  1,\n  2\n ],\n [\n  3,\n  4\n ]\n]' \
        '     [,1] [,2]\n[1,]    1    2\n[2,]    3    4' '(0,5] 1 2\n(5,9] 3 4'; do
        assert_imports "$text" "1,2 3,4"
    done
    run_numpy '
import json
a = np.arange(150000, dtype=np.int32).reshape(-1, 50)
save("expected", a)
open("printed", "w").write(np.array2string(a, threshold=a.size))
json.dump(a.tolist(), open("json", "w"))'
    putMatrix printed | cmp - expected
    putMatrix json | cmp - expected
}

@test "a JSON array may quote its numbers, and null needs --missing" {
    assert_imports '[["1", "2.5"], ["3", "4"]]' "1.0,2.5 3.0,4.0"
    assert_import_fails '[[1, null]]' "line 1, column 2: the entry is 'null'; --missing"
    assert_imports '[[1, null]]' 1,0 --missing 0
    assert_import_fails '[["x", 2]]' "'x' is not a number"
}

@test "a literal that is ragged, elided, cut short or not 2-dimensional is an error" {
    assert_import_fails '[[1, 2], [3]]' "the row has 1 number, but the first has 2"
    assert_import_fails '[[1], [], [3]]' "a number is missing"
    assert_import_fails '[[0 1 ... 8 9]]' "'...' is not a number"
    assert_import_fails '[[1, 2], [3, 4]' "ends inside a bracket"
    assert_import_fails '[[[1], [2]], [[3], [4]]]' "2 dimensions"
    assert_import_fails '[1 2\n 3 4]' "may end a row or continue it"
    assert_import_fails '[1,5 2,5]' "both commas and blanks"
}

@test "KONECT's symmetry, sizes and parallel edges are honoured" {
    assert_imports '%% sym unweighted\n%% 1 3 3\n1 2' "0,1,0 1,0,0 0,0,0" --edges
    assert_imports '%% bip weighted\n%% 1 2 3\n1 2 5' "0,5,0 0,0,0" --edges
    assert_imports '%% asym positive\n1\t2 1 1082008561\n1\t2 2 1082123439' "0,3 0,0" --edges
    assert_imports '%% asym positive\n1 2\n1 2' "0,1 0,0" --edges --simple
    assert_hint '%% sym unweighted\n1 2' --edges "0,1 1,0"
    assert_hint '%% sym unweighted\n1 2' '--skip 1' 1,2
    assert_import_fails '%% bip unweighted\n1 2' "--undirected does not apply" --edges --undirected
}

@test "SNAP's node count is a minimum, so sparse IDs still work" {
    assert_imports '# Undirected graph: x\n# Nodes: 3 Edges: 1\n0\t1' "0,1,0 1,0,0 0,0,0" --edges
    assert_imports '# Directed graph\n# Nodes: 2 Edges: 1\n1\t3' "0,0,1 0,0,0 0,0,0" --edges
    assert_imports '# Nodes: 2 Edges: 1\n# FromNodeId\tToNodeId\n70\t900' "0,1 0,0" --edges --relabel map
    assert_hint '# Directed graph\n# Nodes: 2 Edges: 1\n1\t3' '--skip 2' 1,3
}

@test "DIMACS graphs are read, and other DIMACS problems refused by name" {
    assert_hint 'c roads\np sp 3 1\nc\na 1 2 7' --edges "0,7,0 0,0,0 0,0,0"
    assert_imports 'p edge 2 1\ne 1 2' "0,1 1,0" --edges
    assert_imports 'p max 2 1\nn 1 s\nn 2 t\na 1 2 4' "0,4 0,0" --edges
    assert_import_fails 'p sp 2 2\na 1 2 7' "DIMACS graph that declares 2 edges, but it has 1" --edges
    assert_import_fails 'p sp 2 1\na 1 3 7' "line 2: vertex 3 is outside the 2 declared" --edges
    assert_import_fails 'p cnf 2 1\n1 2 0' "DIMACS problem 'cnf'"
    assert_imports 'c 1 2\np 3 4' "1,2 3,4"
}

@test "NetworkX's attribute dictionaries give the weights" {
    assert_imports "0 1 {'note': \"'weight': 9\", 'weight': 3}\n1 0 {}" "0,3 1,0" --edges
    assert_imports "a,b,{'weight': np.float64(0.5), 'k': 1}" "0.0,0.5 0.0,0.0" --edges --relabel map
    assert_import_fails "0 1 {'weight': 3}\n1 0 {'weight': 4" "line 2, column 3: expected a NetworkX" --edges
}

@test "--vertices, --bipartite and --sum-duplicates shape an edge list" {
    assert_imports '1 2' "0,1,0 0,0,0 0,0,0" --edges --vertices 3
    assert_import_fails '1 2\n0 2' "vertex 2 is outside the 2 declared vertices" --edges --vertices 2
    assert_imports '1 1\n2 3' "1,0,0 0,0,1" --edges --bipartite --simple
    assert_imports '1 1' "1,0,0 0,0,0" --edges --bipartite --vertices 2,3
    assert_hint '1 2 5\n1 2 3' --sum-duplicates "0,8 0,0" --edges
    assert_imports '1 2\n2 1\n2 2' "0,2 2,1" --edges --undirected --sum-duplicates
    assert_imports 'ann tea\nbob ann\nann jam' "1,0,1 0,1,0" --edges --bipartite --relabel map --col-names cols
    assert_equal "$(getMatrix -q --row-names map --col-names map --format csv M)" \
        $',tea,ann,jam\nann,1,0,1\nbob,0,1,0'
    assert_equal "$(<cols)" $'tea\nann\njam'
}

@test "a sum is exact in any order, and an error if its type cannot hold it" {
    local max=9223372036854775807 banner='%%%%MatrixMarket matrix coordinate real general\n1 1 2\n'
    assert_imports "1 1 $max\n1 1 $max\n1 1 -$max\n1 1 -5" 9223372036854775802 --edges --sum-duplicates
    assert_import_fails "1 1 $max\n1 1 1" "more than int64 holds" --edges --sum-duplicates
    assert_import_fails "${banner}1 1 1e308\n1 1 1e308" "line 4: the values given for this entry add up"
    assert_import_fails "${banner}1 1 3e38\n1 1 3e38" "more than float32 holds" --type float32
    assert_import_fails "${banner}1 1 100\n1 1 100" "int8" --type int8
    assert_imports "${banner}1 1 1e17\n1 1 1" 100000000000000001 --type int64
    assert_import_fails '1 2 1e39' "too large for float32" --edges --type float32
    assert_import_fails '1,128' "'128' is not an integer that int8 can hold" --type int8
}

@test "compressed text gives the same matrix, and a truncated or damaged one is an error" {
    mkRandomMatrix -q R 300
    getMatrix -q --format csv R -o text
    local tool
    for tool in gzip zstd xz bzip2; do
        $tool -1 -c text >packed
        putMatrix packed | cmp - R
        { head -100 text | $tool -1 && tail -n +101 text | $tool -1; } | putMatrix | cmp - R
        assert_fails 1 "truncated or damaged" putMatrix <(head -c -4 packed)
        assert_fails 1 "truncated or damaged" putMatrix <(head -c 20000 packed)
        assert_fails 1 "truncated or damaged" putMatrix <(cat packed && head -c 5 packed)
        assert_fails 1 "is empty" putMatrix <($tool -c </dev/null)
    done
    run_numpy 'import gzip; open("packed", "wb").write(gzip.compress(b"1,2\n", 0).replace(b"1,2", b"1,3"))'
    assert_fails 1 "incorrect data check" putMatrix packed
    assert_fails 1 "incorrect data check" putMatrix <(cat packed && echo 3,4 | gzip)
}

@test "--binary reads a shape and entries of any type, as getMatrix writes them" {
    run_numpy '
a = np.arange(-3, 3).reshape(2, 3)
for name, b in ("i2", a.astype("i2")), ("f8", a / 2), ("huge", a * 1e300):
    open(name, "wb").write(np.int32(b.shape).tobytes() + b.tobytes())'
    assert_equal "$(putMatrix --binary int16 <i2 | getMatrix --format csv)" $'-3,-2,-1\n0,1,2'
    putMatrix --binary float64 < <(cat f8) | getMatrix --format binary | cmp - f8
    assert_fails 1 "too few bytes for the 2x3 int32 matrix" putMatrix --binary int32 i2
    assert_fails 1 "too many bytes" putMatrix --binary int8 <(cat i2)
    assert_fails 1 "f8: entry [1][1] is -1.5" putMatrix --binary float64 --type int32 f8
    assert_fails 1 "huge: entry [1][1]" putMatrix --binary float64 --type float32 huge
    assert_fails 1 "too few bytes" putMatrix --binary int8 <(printf '\xff\xff\xff\x7f\xff\xff\xff\x7f')
}

@test "control characters reach neither messages nor the map, and merge no vertices" {
    assert_import_fails '1,2\n3,\xc2\x9b31m\x9b' "'?31m?'"
    assert_imports 'a\033[0m M\xfcller\nM\xfcller \xc2\x9b' "0,1,0 0,0,1 0,0,0" --edges --relabel map
    cmp map <(printf '1\ta?[0m\n2\tM\xfcller\n3\t?\n')
    assert_import_fails 'a\033 b\nb a?' "two vertices would both be 'a?'" --edges --relabel map
}
