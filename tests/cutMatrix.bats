#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "cutMatrix agrees with NumPy for every type, order and shape" {
    check_property cut
}

@test "cutMatrix keeps the matrix's order and repeats nothing, as cut does" {
    save_matrices A '[[1, 2, 3, 4], [5, 6, 7, 8]]' i4
    assert_matrix "int32 $(echo 5,6,7,8 | cut -d, -f 4,1,4,-2)" cutMatrix --rows 2 --cols 4,1,4,-2 A
}

@test "cutMatrix takes a list that starts with a dash" {
    save_matrices v '[1, 2, 3]' i4
    assert_matrix "int32 1 2" cutMatrix --rows -2 v
}

@test "cutMatrix selects rows of a matrix with no columns" {
    save_matrices A 'np.zeros((5, 0))' i4 expected 'np.zeros((2, 0))' i4
    cutMatrix --rows 2-3 A | cmp - expected
}

@test "cutMatrix refuses a row or column that is not there" {
    mkRandomMatrix -q A 2 4
    assert_fails 1 "A: has 2 rows, so there is no row 3" cutMatrix --rows 1-3 A
    assert_fails 1 "A: has 4 columns, so there is no column 5" cutMatrix --cols 5- A
}

@test "cutMatrix needs a well-formed list" {
    assert_usage_error "--rows, --cols or both" cutMatrix A
    assert_usage_error "--rows: " cutMatrix --rows 0 A
    assert_usage_error "--cols: " cutMatrix --cols 3-2 A
}

@test "cutMatrix --diagonal agrees with NumPy, and takes no list" {
    check_property diagonal 0 80
    assert_usage_error "or else --diagonal" cutMatrix --diagonal --rows 1 A
}

@test "cutMatrix reads a list from a file as editors save it, or from standard input" {
    save_matrices v '[10, 20, 30, 40, 50]' i4
    for list in '1\n3-4\n' '1\r\n3\r\n4' '\xef\xbb\xbf1,3 \n\n 4\n\n' '\n4\t3\t1\t1'; do
        printf '%b' "$list" >list
        assert_matrix "int32 10 30 40" cutMatrix --rows @list v
        assert_matrix "int32 10 30 40" cutMatrix --rows @- v <list
    done
    seq 1 2 1000000 >odd
    mkRandomMatrix - 1 1000000 | cutMatrix --cols @odd | statMatrix --key cols | grep -qx 500000
}

@test "cutMatrix names the file of a bad list, and does not write into it" {
    mkRandomMatrix -q A 3
    printf '1\nx\n' >list
    assert_fails 1 "list: 'x' is not a number" cutMatrix --rows @list A
    assert_fails 1 "missing: No such file" cutMatrix --rows @missing A
    assert_fails 1 ".: Is a directory" cutMatrix --rows @. A
    assert_fails 1 "the list is empty" cutMatrix --rows @/dev/null A
    assert_fails 1 "has NUL bytes" cutMatrix --rows @/dev/zero A
    assert_usage_error "standard input can be only one" cutMatrix --rows @- <A
    echo 1 >list
    assert_fails 1 "list: standard output is redirected" bash -c 'cutMatrix --rows @list A >>list'
}
