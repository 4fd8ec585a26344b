#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "cmpMatrix agrees with Python's exact comparison for every type, order and shape" {
    check_property cmp
}

@test "cmpMatrix names the first difference and counts them all" {
    save_matrices A '[[1, 2], [3, 4]]' i4 B '[[1, 2.5], [0, 4]]' f4
    run -1 cmpMatrix A B
    assert_output "entry [1][2] is 2 in A but 2.5 in B; 2 of 4 entries differ"
    run -1 cmpMatrix -q A B
    assert_output ""
}

@test "cmpMatrix tells an integer from the float that it would round to" {
    save_matrices A '[[2**53, 2**53 + 1, 2**63 - 1, -2**63, -1]]' i8 \
        B '[[2**53, 2**53, 2**63, -2**63, -1 - 2**-52]]' f8
    run -1 cmpMatrix A B
    assert_output --regexp '^entry \[1\]\[2\] .* 3 of 5 '
    cmpMatrix --atol 1 B A
}

@test "cmpMatrix matches the two zeros and NaNs, but an infinity only with itself" {
    save_matrices A '[0.0, nan, inf]' f8 B '[-0.0, -nan, inf]' f4 C '[0, inf, 1e308]' f8
    cmpMatrix A B
    run -1 cmpMatrix --rtol 1e300 C A
    assert_output --partial "2 of 3"
}

@test "cmpMatrix scales --rtol by the second matrix" {
    save_matrices A '[90]' i4 B '[100]' i4
    cmpMatrix --rtol 0.1 A B
    run -1 cmpMatrix --rtol 0.1 B A
    assert_usage_error "must not be negative" cmpMatrix --atol -1 A B
}

@test "cmpMatrix has status 1 for different shapes, and 2 for an error" {
    mkRandomMatrix -q A 0 3
    mkRandomMatrix -q B 3 0
    run -1 cmpMatrix A B
    assert_output "the shapes differ: A is 0x3 and B is 3x0"
    assert_fails 2 "missing: No such file" cmpMatrix A missing
}

@test "cmpMatrix compares a headerless file when given M" {
    mkIdentityMatrix -q --raw A 3
    mkIdentityMatrix -q --type float32 B 3
    cmpMatrix A B 3
    assert_fails 2 "needs its size M" cmpMatrix A B
}
