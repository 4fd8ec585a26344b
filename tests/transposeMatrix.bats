#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "transposeMatrix agrees with NumPy for every type, order and shape" {
    check_property transpose
}

@test "transposeMatrix makes a 1-D array one row" {
    save_matrices v '[1, 2, 3]' i2
    assert_matrix "int32 1,2,3" transposeMatrix v
}

@test "transposeMatrix twice gives the same bytes, also for rows longer than a block" {
    mkRandomMatrix -q --type float32 A 3 1100000
    transposeMatrix A | transposeMatrix | cmp - A
}

@test "transposeMatrix may replace its input" {
    save_matrices A '[[1, 2, 3], [4, 5, 6]]' i8
    transposeMatrix A -o A
    assert_matrix "int64 1,4 2,5 3,6" cat A
}
