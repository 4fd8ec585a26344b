#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "sumMatrix agrees with Python's exact sums for every type, order and shape" {
    check_property sum 0 250
}

@test "sumMatrix lets large terms cancel, and names a sum beyond int64" {
    save_matrices A '[[2**63 - 1, 2**63 - 1, -2**63], [0, 1, 0]]' i8
    assert_matrix "int64 9223372036854775806 1" sumMatrix --rows A
    assert_fails 1 "A: the sum of column 2 is 9223372036854775808" sumMatrix --cols A
}

@test "sumMatrix loses no small float beside large ones" {
    save_matrices A '[[1e100, 1, -1e100]]' f8 B 'np.ones((2**24 + 2, 1))' f2
    assert_matrix "float64 1.0" sumMatrix --rows A
    assert_matrix "float32 16777218.0" sumMatrix --cols B
}

@test "sumMatrix writes the true sum of floats as an integer, or fails" {
    save_matrices A '[[1e17, 1, -1e17], [1e17, 0.5, 0.5]]' f8 B '[[1e34, 1e17, 1, -1e34, -1e17]]' f8 \
        C '[[0.1] * 10]' f8 D '[[1, 1e-20]]' f8
    assert_matrix "int64 1 100000000000000001" sumMatrix --rows --type int64 A
    for matrix in B C D; do
        assert_fails 1 "$matrix: the sum of row 1 is about" sumMatrix --rows --type int64 $matrix
    done
}

@test "sumMatrix rounds a sum or a mean of integers only once" {
    save_matrices A '[[2**60 + 2**36, 1]]' i8 sum '[[2**60 + 2**37]]' f4 mean '[[2**59 + 2**36]]' f4
    sumMatrix --rows --type float32 A | cmp - sum
    sumMatrix --rows --mean --type float32 A | cmp - mean
}

@test "sumMatrix averages, with or without the NaNs" {
    save_matrices A '[[1, nan, nan], [2, 5, nan]]' f4 B '[[1, 2], [3, 5]]' i4
    assert_matrix "float32 1.5,nan,nan" sumMatrix --cols --mean A
    assert_matrix "float32 1.5,5.0,nan" sumMatrix --cols --mean --skip-nan A
    assert_matrix "float32 3.0,5.0,0.0" sumMatrix --cols --skip-nan A
    assert_matrix "float64 1.5 4.0" sumMatrix --rows --mean B
    assert_fails 1 "B: the mean of row 1 is 3/2, which is not an integer" \
        sumMatrix --rows --mean --type int32 B
}

@test "the mean of equal floats is that float" {
    run_numpy 'column = np.random.default_rng(1).random((500, 1))
save("column", column); save("A", np.repeat(column, 49, axis=1))'
    sumMatrix --rows --mean A | cmp - column
}

@test "sumMatrix gives more sums than one pass holds, from a file or a pipe" {
    run_numpy 'a = np.random.default_rng(1).integers(-99, 99, (2, 600000), "i4")
save("wide", a); save("row", a.sum(0, "i4", keepdims=True))
save("tall", a.T.copy()); save("column", a.sum(0, "i4")[:, None])'
    sumMatrix --cols wide | cmp - row
    sumMatrix --cols <(cat wide) | cmp - row
    sumMatrix --cols <(cat row) | cmp - row
    sumMatrix --rows <(cat tall) | cmp - column
}

@test "sumMatrix needs exactly one direction" {
    assert_usage_error "either --rows or --cols" sumMatrix A
    assert_usage_error "either --rows or --cols" sumMatrix --rows --cols A
}
