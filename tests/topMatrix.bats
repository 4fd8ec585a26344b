#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

# assert_top EXPECTED ARGUMENT...: the lines of topMatrix, as in "1,2,9 2,1,8".
assert_top() {
    topMatrix "${@:2}" >result
    assert_equal "$(tr '\t' , <result | paste -sd ' ')" "$1"
}

@test "topMatrix agrees with NumPy's stable sort for every type, order, shape and option" {
    check_property top 0 200
}

@test "topMatrix breaks ties in row-major order, across blocks and for any thread count" {
    run_numpy 'a = np.zeros((900, 900), "i4"); a[899, 1] = a[400, 7] = 1; save("A", a)'
    for threads in 1 2 7; do
        OMP_NUM_THREADS=$threads assert_top "401,8,1 900,2,1 1,1,0 1,2,0" 4 A
    done
}

@test "topMatrix leaves out NaN, ranks the two zeros alike, and orders the ends of int64" {
    save_matrices F '[[nan, -0.0, -inf], [0.0, inf, -nan]]' f4 I '[[-2**63, 2**63 - 1, 2**63 - 2]]' i8
    assert_top "2,2,inf 1,2,-0.0 2,1,0.0 1,3,-inf" 1e18 F
    assert_top "1,3,-inf 1,2,-0.0" --smallest 2 F
    assert_top "1,2,9223372036854775807 1,3,9223372036854775806 1,1,-9223372036854775808" 3 I
    assert_top "1,3,9223372036854775806 1,2,9223372036854775807" --smallest --upper 3 I
}

@test "topMatrix prints names from a list or a map, and they stay text" {
    save_matrices A '[[1, 4], [3, 2]]' i4
    printf '=1+1\r\nplain\r\n' >list
    printf 'x y\n' | putMatrix -q --edges --relabel map -o /dev/null
    assert_top "'=1+1,y,4 plain,x,3" --row-names list --col-names map 2 A
    printf 'a\tb\n\e[m\n' >odd
    assert_top '1,?[m,4 2,"a,b",3' --col-names odd 2 A
}

@test "topMatrix refuses a wrong number of names, and a k that is not a count" {
    mkIdentityMatrix -q A 2
    echo one >names
    assert_fails 1 "names: has 1 name, but the matrix has 2 rows" topMatrix --row-names names 1 A
    assert_usage_error "not 'A', which is a file: check the order" topMatrix A 10
    assert_usage_error "k must be a whole number" topMatrix -1 A
    assert_usage_error "standard input can be only one" topMatrix --row-names - 1 <A
}

@test "lines that end in a failure make their reader fail" {
    mkRandomMatrix -q --min 1 A 1000
    head -c 3000000 A | topMatrix --per-row 100 >partial 2>errors && fail "status 0"
    grep -q truncated errors
    [ "$(wc -l <partial)" -gt 10000 ]
    run -1 putMatrix --edges partial -o B
}
