# A matrix times its own transpose, of which one triangle is computed.
# bats file_tags=sanitize
load common
load multiply

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    run_numpy 'import os
random = np.random.default_rng(5)
late = random.integers(0, 9, (61, 900), "i4")
late[-1, :2] = late[3, 1] = 2**20
cases = {"genotypes": random.integers(0, 3, (131, 5000), "i1"),
         "promotes-late": late,
         "fortran": np.asfortranarray(random.integers(-2147, 2147, (47, 900), "i4")),
         "float32": random.standard_normal((101, 37), "f4"),
         "float64": random.standard_normal((3, 2000)),
         "float16": random.standard_normal((40, 1)).astype("f2")}
for name, x in cases.items():
    os.makedirs(f"cases/{name}")
    save(f"cases/{name}/A", x)'
}

# assert_gram X C...: each C is bitwise symmetric, and X times its transpose: exactly for integers,
# and for floats within the rounding error of any order of summation.
assert_gram() {
    run_numpy 'x = np.load(sys.argv[1])
wide = x.astype("f8")
for name in sys.argv[2:]:
    c = np.load(name)
    assert c.tobytes() == c.T.tobytes(), name
    unit = np.finfo(c.dtype).eps if c.dtype.kind == "f" else 0
    assert (abs(c - wide @ wide.T) <= unit * x.shape[1] * abs(wide) @ abs(wide).T).all(), name' "$@"
}

assert_triangle() {
    run -0 "$@"
    assert_output --partial "one triangle"
}

@test "one process computes one triangle, with either option, from a file or a stream" {
    for x in "$BATS_FILE_TMPDIR"/cases/*/A; do
        transposeMatrix "$x" -o T
        assert_triangle prr -v --transpose-b "$x" "$x" C
        cannon --transpose-a T ./T D
        prc --transpose-b - - - < <(cat "$x") | cat >E
        assert_gram "$x" C D E
    done
}

@test "any schedule, rank count and split into rounds gives a bitwise symmetric result" {
    for run in 1:30000 2:0 3:20000 6:0; do
        mkdir "$run"
        cp -r "$BATS_FILE_TMPDIR"/cases/* "$run"
        run -0 run_mpi "${run%:*}" "$BUILD/unit/driver_mpi" "${run#*:}" "$run"/*
        ((${run#*:} == 0 || output > 1))
    done
    for x in "$BATS_FILE_TMPDIR"/cases/*; do
        assert_gram "$x/A" ./*/"${x##*/}"/{prc,prr,cannon}
    done
}

@test "ranks compute one triangle, also of standard input to standard output" {
    local x=$BATS_FILE_TMPDIR/cases/float32/A
    assert_triangle run_mpi 4 cannon -v --transpose-b "$x" "$x" C
    run_mpi 3 prc --transpose-b - - - <"$x" | cat >D
    assert_gram "$x" C D
}

@test "a result of several row panels is mirrored, on any number of threads" {
    run_numpy 'random = np.random.default_rng(6)
save("F", random.standard_normal((2400, 9), "f4")), save("I", random.integers(0, 2148, (1100, 500), "i2"))'
    for x in F I; do
        OMP_NUM_THREADS=1 assert_triangle prr -v --transpose-b $x $x C
        OMP_NUM_THREADS=5 prr --transpose-b $x $x - | cat >D
        assert_gram $x C D
    done
}

@test "a result in memory is mirrored correctly within a small budget" {
    run -0 "$BUILD/unit/product" "symmetric product in rounds"
    assert_output --regexp '^ok '
}

@test "an overflow names its entry above the diagonal, and a float --type rounds 192-bit sums" {
    run_numpy 'x = np.ones((70, 900), "i8")
x[20, 5], x[50, 5] = 2**31, 2**33
save("X", x), save("expected", (x.astype(object) @ x.T.astype(object)).astype("f8"))'
    assert_product_fails "entry [21][51]" prr --transpose-b X X C
    assert_triangle prr -v --type float64 --transpose-b X X C
    cmp expected C
}

@test "two files, or one without a transposition, give a general product" {
    mkRandomMatrix -q --seed 1 --type float64 A 40
    mkRandomMatrix -q --seed 2 --type float64 B 40
    for arguments in "--transpose-b A B" "A A" "--transpose-a --transpose-b A A"; do
        read -ra words <<<"$arguments"
        run -0 prr -v "${words[@]}" C
        refute_output --partial "one triangle"
        checkProduct "${words[@]}" C
    done
}

@test "integers with a short inner dimension stream to a pipe, since mirroring would be slower" {
    mkRandomMatrix -q X 1500 4
    TMPDIR=/nonexistent prr --transpose-b X X - | cat >C
    assert_gram X C
}
