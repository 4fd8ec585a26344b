#!/usr/bin/env bats
# The scripts in share/examples, and whole jobs as pipelines.

load common

EXAMPLES=$ROOT/share/examples
ODD=$'-odd %s\nname'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export PYTHON TMPDIR="$PWD/temporary files"
    mkdir "$TMPDIR"
}

teardown() {
    rmdir "$TMPDIR" # fails if a script left anything
}

# assert_close PRINTED EXPECTED: two lists of numbers with commas.
assert_close() {
    run_numpy 'np.testing.assert_allclose(*map(eval, sys.argv[1:]), atol=1e-12)' "$@"
}

@test "triangles counts those of a complete graph, whatever loops and repeats its list has" {
    printf '%s\n' "# K5 and a tail" {a,b,c,d,e}\ {a,b,c,d,e} "e f" >"./$ODD"
    run -0 "$EXAMPLES/triangles" "$ODD"
    assert_output 10
}

@test "triangles finds the karate club's 45" {
    require_corpus
    run -0 "$EXAMPLES/triangles" "$CORPUS/mtx/karate.mtx"
    assert_output 45
}

@test "markov finds the stationary distribution from counts, also of a chain that mixes slowly" {
    printf '9,1\n5,5\n' >"./$ODD"
    assert_close "$("$EXAMPLES/markov" "$ODD")" 5/6,1/6
    printf '1,1e-20\n3e-20,1\n' >slow
    assert_close "$("$EXAMPLES/markov" slow)" 3/4,1/4
}

@test "markov handles a cycle, and a gambler's ruin from any stake" {
    printf '0 1 0\n0 0 1\n1 0 0\n' >cycle
    assert_close "$("$EXAMPLES/markov" cycle)" 1/3,1/3,1/3
    printf '1 0 0 0\n1 0 1 0\n0 1 0 1\n0 0 0 1\n' >ruin
    assert_close "$("$EXAMPLES/markov" ruin 3)" 1/3,0,0,2/3
}

@test "markov refuses a table that is not a transition matrix" {
    for table in '1 1\n0 0\n' '2 -1\n1 1\n' '-1 -1\n1 1\n' '1 1 1\n1 1 1\n'; do
        printf '%b' "$table" >table
        assert_fails 1 "must be square, with no negative entry" "$EXAMPLES/markov" table
    done
}

@test "gram gives the exact dot products of the chosen columns" {
    printf 'id,x,y\n1,94906267,2\n2,0,-3\n' >"./$ODD"
    run -0 --separate-stderr "$EXAMPLES/gram" "$ODD" --cols 2-
    assert_output $'9007199515875289,189812534\n189812534,13'
}

@test "relatedness agrees with NumPy on genotypes with gaps, and finds the duplicated samples" {
    run_numpy 'rng = np.random.default_rng(1)
g = rng.binomial(2, rng.uniform(0.05, 0.5, 900), (60, 900)).astype(float)
g[41], g[17, :600] = g[7], g[3, :600]
g[rng.random(g.shape) < 0.05] = g[:, 5] = np.nan
with open(sys.argv[1], "w") as file:
    print("FID IID PAT MAT SEX PHENOTYPE", *(f"rs{j}_A" for j in range(900)), file=file)
    for i, row in enumerate(g):
        print(f"F{i} S{i} 0 0 1 -9", *("NA" if x != x else int(x) for x in row), file=file)
z = np.nan_to_num(g - np.nansum(g, 0) / np.maximum(1, (g == g).sum(0)))
save("expected", z @ z.T / 900)' "./$ODD"
    "$EXAMPLES/relatedness" "$ODD" matrix.csv >pairs
    run_numpy 'expected, ids = np.load("expected"), [f"S{i}" for i in range(60)]
table, pairs = np.loadtxt("matrix.csv", str, delimiter=","), np.loadtxt("pairs", str)
assert table[0, 1:].tolist() == ids == table[1:, 0].tolist()
np.testing.assert_allclose(table[1:, 1:].astype(float), expected, atol=1e-5)
rows, cols = np.divmod(np.argsort(-np.triu(expected, 1), None)[:10], 60)
assert pairs[:, :2].tolist() == [[ids[i], ids[j]] for i, j in zip(rows, cols)]
assert pairs[:2, :2].tolist() == [["S7", "S41"], ["S3", "S17"]]
np.testing.assert_allclose(pairs[:, 2].astype(float), expected[rows, cols], atol=1e-5)'
}

@test "correlation agrees with NumPy, also for large means, and its names stay text" {
    run_numpy 'rng = np.random.default_rng(1)
a = rng.normal(size=(500, 4)) @ rng.normal(size=(4, 4)) * [1, 1e-8, 1e8, 1] + [0, 0, 0, 1e6]
np.savetxt(sys.argv[1], a, delimiter=",", header="height,\"mass, kg\",=cost,year", comments="")
save("expected", np.corrcoef(a.T))' "./$ODD"
    "$EXAMPLES/correlation" "$ODD" >table.csv
    run_numpy 'import csv
table = np.array(list(csv.reader(open("table.csv"))))
assert table[0, 1:].tolist() == ["height", "mass, kg", "\x27=cost", "year"] == table[1:, 0].tolist()
np.testing.assert_allclose(table[1:, 1:].astype(float), np.load("expected"), atol=1e-9)'
}

@test "correlation is NaN for a constant column" {
    printf 'site,x,c,y\na,1,0.1,6\nb,2,0.1,4\nc,3,0.1,2\n' >table.csv
    run -0 --separate-stderr "$EXAMPLES/correlation" table.csv
    assert_output $',x,c,y\nx,1.0,nan,-1.0\nc,nan,nan,nan\ny,-1.0,nan,1.0'
}

@test "numpy-exchange shows the exact entry, which both of NumPy's answers miss" {
    run -0 "$EXAMPLES/numpy-exchange"
    assert_line -n 2 "ringmat, exact:   $((94906267 ** 2 + 4))"
    assert_equal "$(grep -c $((94906267 ** 2 + 4)) <<<"$output")" 1
}

# write_student_program EXPRESSION: writes a multiplier of headerless files.
write_student_program() {
    printf '%s\n' "#!$PYTHON" "import sys, numpy as np" \
        "a, b = (np.fromfile(f, 'i4').reshape(-1, int(sys.argv[4])) for f in sys.argv[1:3])" \
        "($1).tofile(sys.argv[3])" >"./$ODD"
    chmod +x "./$ODD"
}

@test "grade passes a correct multiplier" {
    write_student_program 'a @ b'
    run -0 "$EXAMPLES/grade" "./$ODD"
    assert_equal "${#lines[@]}" 6
    assert_equal "$(grep -c ': right$' <<<"$output")" 6
}

@test "grade fails a transposed operand, a crash and a missing result" {
    export SIZES="1 9"
    write_student_program 'a @ b.T'
    run -1 "$EXAMPLES/grade" "./$ODD"
    assert_line -n 0 "M = 1: right"
    assert_line -n 1 --regexp '^M = 9: entry .* in yours but .* in ours'
    run -1 "$EXAMPLES/grade" false
    assert_line "M = 9: the program failed with status 1"
    run -1 "$EXAMPLES/grade" true
    assert_line --partial "yours: No such file"
}

@test "grade is not fooled by a program that copies a file, or overwrites its operands" {
    # shellcheck disable=SC2016
    run -1 env SIZES="3 3" "$EXAMPLES/grade" sh -c 'cp "${3%/*}/ours" "$3"' cheat
    refute_output --partial right
    # shellcheck disable=SC2016
    run -1 env SIZES="3 3" "$EXAMPLES/grade" sh -c 'head -c 36 /dev/zero | tee "$1" "$2" >"$3"' cheat
    refute_output --partial right
}

@test "a script stops at a missing input, with one error" {
    for script in triangles markov gram correlation; do
        assert_fails 1 "missing: No such file" "$EXAMPLES/$script" missing
    done
    assert_fails 1 "missing: No such file" "$EXAMPLES/relatedness" missing matrix.csv
}

@test "a pipeline counts the karate club's closed walks of three steps" {
    require_corpus
    assert_equal "$(putMatrix "$CORPUS/mtx/karate.mtx" | powMatrix 3 | statMatrix --key trace)" 270
}

@test "a pipeline gives a spreadsheet's Gram matrix" {
    printf 'site,owls,bats\r\nnorth,1,2\r\nsouth,3,4\r\nwest,5,6\r\n' >counts.csv
    putMatrix counts.csv -o X
    assert_equal "$(transposeMatrix X | prr - X - | getMatrix --format csv)" $'35,44\n44,56'
}

@test "checkProduct accepts what prr makes, in every type" {
    for type in int32 int64 float32 float64; do
        mkRandomMatrix -q --type "$type" A 70 900
        mkRandomMatrix -q --type "$type" B 900 50
        prr A B C
        checkProduct A B C
    done
}

@test "a pipeline draws the football network" {
    require_corpus
    putMatrix "$CORPUS/mtx/football.mtx" | plotMatrix -o football.png
    run_numpy 'png = open("football.png", "rb").read()
width, height = np.frombuffer(png, ">u4", 2, 16)
assert png.startswith(b"\x89PNG") and min(width, height) >= 115'
}
