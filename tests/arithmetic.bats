# The values that products have: which are exact, which are rounded, and which are refused.
# bats file_tags=sanitize
load common
load filters
load multiply

# check_arithmetic PROPERTY: a property of tests/arithmetic.py, on one rank and on three.
check_arithmetic() {
    "$PYTHON" -B "$ROOT/tests/arithmetic.py" "$1" 120
    "$PYTHON" -B "$ROOT/tests/arithmetic.py" "$1" 8 timeout 60 mpirun -np 3
}

@test "integer operands are multiplied exactly, and a float --type rounds the result once" {
    save_matrices A '[[2000000000, 1, 2000000000]]' i4 B '[[2000000000], [1], [-2000000000]]' i4
    assert_matrix "float64 1.0" prr --type float64 A B -
    assert_matrix "float32 1.0" run_mpi 2 prr --type float32 A B -
    # 2^100 + 2^76 + 1 is just above a tie of float32, and would be that tie in float64.
    save_matrices A '[[2**50, 2**38, 1]]' i8 B '[[2**50], [2**38], [1]]' i8
    prr --type float32 A B C
    run_numpy 'assert int(np.load("C")[0, 0]) == 2**100 + 2**77'
    check_arithmetic integers_round_once
}

@test "float operands with an integer --type give the true value or an error" {
    save_matrices A '[[1e17, 1, -1e17]]' f8 ones '[[1], [1], [1]]' f8 big '[[94906267]]' f8 \
        half '[[0.5, 3]]' f8 even '[[2], [4]]' f8 tenth '[[0.1, 0]]' f8 ten '[[10], [1]]' f8 \
        mixed '[[2.0**60, 0.5, -2.0**60]]' f8
    assert_matrix "int64 1" prr --type int64 A ones -
    assert_matrix "int64 9007199515875289" prr --type int64 big big -
    assert_matrix "int64 9007199515875289" powMatrix --type int64 2 big
    assert_matrix "int32 13" prr --type int32 half even -
    assert_product_fails "entry [1][1] is 9.25, which int64 cannot hold" prr --type int64 --transpose-b half half C
    assert_product_fails "cannot be computed exactly" prr --type int64 tenth ten C
    assert_product_fails "cannot be computed exactly" prr --type int64 mixed ones C
    check_arithmetic integer_type_is_true_or_fails
}

@test "a finite result that overflows float32 is an error" {
    save_matrices A '[[1e150]]' f8 B '[[2**63 - 1] * 8]' i8
    assert_product_fails "entry [1][1] is 9.99" prr --type float32 A A C
    assert_product_fails "float32" prr --type float32 --transpose-b B B C
    assert_product_fails "float32" run_mpi 2 prr --type float32 --transpose-b B B C
}

@test "float32 arithmetic overflows to infinity on either back end" {
    save_matrices A 'np.full((32, 32), 2.0**62)' f4 expected 'np.full((32, 32), inf)' f4
    for kernel in portable blas; do
        RINGMAT_KERNEL=$kernel prr A A - | cmp expected -
    done
}

@test "NaN and infinities propagate as IEEE 754 says" {
    check_arithmetic non_finite_entries_propagate
}

@test "floats that hold only integers go to the faster back end, and keep their type" {
    make_operands 300 300 300
    catMatrix --type float64 A -o F
    catMatrix --type float64 expected -o expected
    run -0 prr -v F B C
    assert_output --partial "kernel "
    cmp expected C
    RINGMAT_KERNEL=blas run -0 prr -v F B C
    assert_output --partial "float64 in "
    cmp expected C
}

@test "--transpose-a and --transpose-b use the transposes" {
    check_arithmetic transposes
    save_matrices A '[[1, 2, 3], [4, 5, 6]]' i4 vector '[1, 2]' i4 big '[[1, 2**53 + 1]]' i8 one '[[0.5]]' f8
    assert_matrix "int32 14,32 32,77" prr --transpose-b - - - < <(cat A)
    assert_matrix "int32 1,2 2,4" prr --transpose-a --transpose-b vector vector -
    assert_product_fails "the transpose of A is 3x2 and the transpose of A is 3x2" \
        prr --transpose-a --transpose-b A A C
    assert_product_fails "big: entry [1][2]" prr --transpose-a big one C
}
