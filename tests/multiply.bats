# prc, prr and cannon without a launcher.
# bats file_tags=sanitize
# shellcheck disable=SC2154  # Bats sets $stderr and $stderr_lines
load common
load multiply

setup_file() {
    make_cases
}

@test "the identity on either side gives the other operand, silently" {
    mkIdentityMatrix -q I 4
    mkRandomMatrix -q R 4
    for tool in "${MULTIPLIERS[@]}"; do
        run -0 "$tool" I R IR 4
        assert_output ""
        "$tool" R I RI
        diff R IR
        diff R RI
    done
}

@test "products of all shapes and types are those of Python's integers, on either back end" {
    for kernel in portable blas; do
        copy_cases
        for case in cases/*; do
            local expected_status=0 status
            grep -qa '^entry' "$BATS_FILE_TMPDIR/expected/${case#*/}" && expected_status=1
            for tool in "${MULTIPLIERS[@]}"; do
                status=0
                RINGMAT_KERNEL=$kernel "$tool" "$case/A" "$case/B" "$case/$tool" \
                    2>"$case/$tool.error" || status=$?
                assert_equal "$case $status" "$case $expected_status"
            done
        done
        check_cases
        rm -r cases
    done
}

@test "results beyond 32 and 53 bits are exact, and one beyond 63 is refused" {
    run_numpy 'row = np.array([[0, 0, 175702, 173294]], "i4")
save("row", row), save("column", row.T), save("S", np.array([[94906267]], "i4"))
save("Q", np.array([[1, 1], [1, 0]])), save("F", np.array([7540113804746346429, 4660046610375530309]))'
    assert_equal "$(prr row column - | getMatrix --format table)" 60902003240
    assert_equal "$(prr S S - | getMatrix --format table)" 9007199515875289
    assert_product_fails "entry [1][1]" prr Q F C
}

@test "the usage line comes first, with status 2" {
    for tool in "${MULTIPLIERS[@]}"; do
        run -2 --separate-stderr "$tool"
        assert_equal "${stderr_lines[0]}" "Usage: $tool matrixA matrixB matrixC M"
    done
    assert_usage_error "./4" prr A B 4
    assert_usage_error "int7" prr --type int7 A B C
}

@test "--type fixes the result's type, or names the entry that does not fit" {
    make_operands 5 2000 3
    for type in int64 float32 float64; do
        prr --type "$type" A B C
        run_numpy 'c = np.load("C")
assert c.dtype == sys.argv[1] and np.allclose(c, np.load("expected"), rtol=1e-5, atol=0)' "$type"
    done
    assert_product_fails "which int32 cannot hold" prr --type int32 A B C
}

@test "an integer that float64 would change is refused beside floats, unless --type allows it" {
    run_numpy 'save("A", np.array([[1, 2**53 + 1]])), save("B", np.ones((2, 1)))'
    assert_product_fails "A: entry [1][2] is 9007199254740993" prr A B C
    prr --type float64 A B C
}

@test "headerless operands give a headerless product, unless one has a header" {
    mkRandomMatrix -q --raw A 6
    mkRandomMatrix -q --raw B 6
    run_numpy 'a, b = (np.fromfile(name, "i4").reshape(6, 6) for name in "AB")
(a @ b).tofile("raw"), save("npy", a @ b), save("B.npy", b)'
    prr A B C 6
    cmp raw C
    prr A B.npy C 6
    cmp npy C
    assert_product_fails "needs its size M" prr A B C
}

@test "a headerless product beyond 32 bits is refused, with both ways out" {
    run_numpy 'a = np.full((2, 2), 40000, "i4")
a.tofile("A"), save("expected", a.astype("i8") @ a)'
    assert_product_fails "--type int64" prr A A C 2
    [[ $stderr == *"mkRandomMatrix --max"* ]]
    prr --type int64 A A C 2
    cmp expected C
}

@test "bad operands each give one line with the cause, and the old output stays" {
    make_operands 3 4 5
    head -c 150 A >short
    echo 1 2 3 >text
    assert_product_fails "B is 4x5 and A is 3x4" prr B A C
    assert_product_fails "but M is 4" prr A B C 4
    assert_product_fails "short: truncated" prr short B C
    assert_product_fails "missing: No such file" prr A missing C
    assert_product_fails "putMatrix" prr text B C
    assert_product_fails "nowhere/C: No such file" prr A B nowhere/C
}

@test "pipes serve as operands and result, and one stream as both operands" {
    make_operands 300 300 300
    prr - <(cat B) - < <(cat A) | cmp expected -
    prr A A square
    prr - - - < <(cat A) | cmp square -
}

@test "odd file names work" {
    make_operands 3 4 5
    mv -- A '-a %s'
    mv B $'b\nb'
    prr -- '-a %s' $'b\nb' ' c'
    cmp expected ' c'
}

@test "--trace shows the one step of one process, and -v where the time went" {
    make_operands 3 4 5
    run -0 cannon --trace A B C
    assert_output "step 1 P(0,0): A(0,0) * B(0,0)"
    run -0 prr -v A B C
    assert_line --regexp '^prr: reading [0-9.]+ s, computing [0-9.]+ s, writing [0-9.]+ s '
}

@test "srun tasks with no MPI support are refused, unless RINGMAT_MPI is off" {
    make_operands 3 4 5
    assert_product_fails "--mpi=pmix" env SLURM_STEP_NUM_TASKS=2 prr A B C
    SLURM_STEP_NUM_TASKS=2 RINGMAT_MPI=off prr A B C
    cmp expected C
}

@test "rows too long to hold as 192-bit sums are computed in tiles" {
    run_numpy 'b = np.arange(2000000)[None]; b[0, 1500000] = 2**62
save("A", np.array([[1], [-2]])), save("twos", np.array([[1], [2]])), save("B", b)
save("expected", np.array([[1], [-2]]) @ b)'
    prr A B - | cmp expected -
    assert_fails 1 "entry [2][1500001]" prr twos B C
}

@test "a big-endian stream named twice is swapped once" {
    run_numpy 'a = np.arange(9).reshape(3, 3); save("A", a.astype(">i8")), save("expected", a @ a)'
    prr - - - < <(cat A) | cmp expected -
}
