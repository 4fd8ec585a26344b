#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "catMatrix agrees with NumPy for every type, order and shape" {
    check_property cat
}

@test "catMatrix takes 1-D arrays as columns" {
    save_matrices u '[1, 2]' i4 v '[3, 4]' i8
    assert_matrix "int64 1,3 2,4" catMatrix --beside u v
    assert_matrix "int64 1 2 3 4" catMatrix u v
}

@test "catMatrix names both shapes when they do not fit" {
    mkRandomMatrix -q A 2 3
    mkRandomMatrix -q B 3 2
    assert_fails 1 "A is 2x3 and B is 3x2: joining them one below" catMatrix A A B
    assert_fails 1 "A is 2x3 and B is 3x2: joining them side by side" catMatrix --beside A B
}

@test "catMatrix rounds an integer only if --type asks for floats" {
    save_matrices A '[[0.5]]' f4 B '[[2**53 + 1]]' i8 C '[[2.0]]' f8
    assert_fails 1 "B: entry [1][1] is 9007199254740993" catMatrix A B
    assert_matrix "float64 0.5 9007199254740992.0" catMatrix --type float64 A B
    assert_matrix "int64 2 9007199254740993" catMatrix --type int64 C B
}

@test "catMatrix joins more files than the soft limit on open files" {
    run_numpy 'for i in range(300): save(f"part{i:03}", np.full((400, 1), i, "i4"))
save("expected", np.tile(np.arange(300, dtype="i4"), (400, 1)))'
    (ulimit -Sn 64 && catMatrix --beside part* -o joined)
    cmp joined expected
}

@test "catMatrix refuses a result with too many rows" {
    mkRandomMatrix -q A 2147483647 0
    assert_fails 1 "beyond the limit of 2147483647" catMatrix A A
}
