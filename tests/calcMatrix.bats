#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "calcMatrix agrees with NumPy and Python's integers for every type, order and shape" {
    check_property calc 0 700
}

@test "calcMatrix widens to int64 only when a value needs it, even the very last" {
    run_numpy 'a = np.ones((600, 600), "i4"); a[-1, -1] = 2**31 - 1
save("A", a); save("wide", a.astype("i8") + 1); save("narrow", a - 1)'
    calcMatrix add A 1 | cmp - wide
    calcMatrix add A 1 -o C
    cmp C wide
    calcMatrix sub A 1 | cmp - narrow
}

@test "calcMatrix is exact at the ends of int64, and names the entry beyond them" {
    save_matrices A '[[5, -2**63]]' i8 B '[[2**63 - 1, 2**62]]' i8
    assert_matrix "int64 0,0" calcMatrix mod A -1
    assert_matrix "int64 -9223372036854775807,-4611686018427387904" calcMatrix mul B -1
    assert_fails 1 "A: entry [1][2]: -9223372036854775808 * -1 does not fit int64" calcMatrix mul A -1
    assert_fails 1 "entry [1][2]: -9223372036854775808 / -1" calcMatrix div --type int64 A -1
    assert_fails 1 "entry [1][1]: 9223372036854775807 + 1" calcMatrix add B 1
    assert_matrix "float64 -5.0,9.223372036854776e+18" calcMatrix mul --type float64 A -1
}

@test "calcMatrix mod has the divisor's sign" {
    save_matrices A '[[7, -7, 7, -7]]' i4 B '[[3, 3, -3, -3]]' i4 F '[[7.5, -7.5, 6, -6]]' f8
    assert_matrix "int32 1,2,-2,-1" calcMatrix mod A B
    assert_matrix "float64 1.5,1.5,-0.0,-0.0" calcMatrix mod F B
    assert_fails 1 "entry [1][1]: 7 mod 0 divides by zero" calcMatrix mod A 0
}

@test "calcMatrix mod on floats is exact where the quotient rounds up or is huge" {
    run_numpy 'rng = np.random.default_rng(1)
b = rng.normal(size=(60, 200))
a = b * np.round(rng.normal(size=b.shape) * 2.0 ** np.arange(60)[:, None])
save("A", a); save("B", b); save("expected", a % b)'
    calcMatrix mod A B | cmp - expected
}

@test "calcMatrix div gives floats, or exact integers if asked" {
    save_matrices A '[[6, -3, 0]]' i4
    assert_matrix "float64 3.0,-1.5,0.0" calcMatrix div A 2
    assert_matrix "float64 inf,-inf,nan" calcMatrix div A 0
    assert_matrix "int32 2,-1,0" calcMatrix div --type int32 A 3
    assert_fails 1 "entry [1][2]: -3 / 2 is not an integer" calcMatrix div --type int32 A 2
}

@test "calcMatrix takes a 1-D array as a row beside a matrix, and otherwise as a column" {
    save_matrices A '[[1, 2], [3, 4]]' i4 v '[10, 20]' i4
    assert_matrix "int32 11,22 13,24" calcMatrix add A v
    assert_matrix "int32 11 21" calcMatrix add v 1
    assert_matrix "int32 9,18 7,16" calcMatrix sub v A
    assert_matrix "int32 20 40" calcMatrix add v <(catMatrix v)
    assert_matrix "int32 20 40" calcMatrix add v v
    assert_fails 1 "catMatrix makes a 1-D array a column" calcMatrix add <(catMatrix v) v
}

@test "calcMatrix keeps float32 beside a number, unless that would change the number too much" {
    save_matrices A '[[1]]' f4
    assert_matrix "float32 1.100000023841858" calcMatrix add A 0.1
    assert_matrix "float32 -inf" calcMatrix min A -inf
    assert_matrix "float64 16777217.0" calcMatrix mul A 16777217
    assert_matrix "float64 1e+300" calcMatrix mul A 1e300
    assert_matrix "float64 1e-300" calcMatrix mul A 1e-300
    assert_fails 1 "cannot hold 9007199254740993" calcMatrix mul A 9007199254740993
}

@test "calcMatrix reports a number that is also a file's name" {
    save_matrices A '[[5]]' i4 2 '[[100]]' i4
    assert_matrix "int32 500" calcMatrix mul A ./2
    assert_matrix "int32 10" calcMatrix mul A 2 2>errors
    grep -q "write ./2" errors
}

@test "calcMatrix refuses a left operand that is both a number and a file" {
    save_matrices A '[[5]]' i4 2 '[[100]]' i4
    assert_usage_error "write ./2 for the file, or 02 for the number" calcMatrix sub 2 A
    assert_matrix "int32 95" calcMatrix sub ./2 A
    assert_matrix "int32 -3" calcMatrix sub 02 A
    assert_matrix "int32 97" calcMatrix sub 2 3
    assert_matrix "float64 10.0" calcMatrix sqrt 2
}

@test "calcMatrix repeats a number, a row or a column on either side" {
    save_matrices A '[[1, 2], [4, 8]]' i4 row '[[10, 20]]' i4 column '[[1], [2], [3]]' i4
    assert_matrix "float64 1.0,0.5 0.25,0.125" calcMatrix div 1 A
    assert_matrix "int32 2,4 16,256" calcMatrix pow 2 A
    assert_matrix "int32 9,18 6,12" calcMatrix sub row A
    assert_matrix "int32 10,20 20,40 30,60" calcMatrix mul column row
    assert_fails 1 "column is 3x1 and A is 2x2: each dimension" calcMatrix add column A
}

@test "calcMatrix takes -nan and -inf as numbers" {
    save_matrices A '[[1, nan]]' f8
    assert_matrix "float64 nan,nan" calcMatrix add A -nan
    assert_matrix "float64 nan,nan" calcMatrix add -NaN A
    assert_matrix "float64 1.0,-inf" calcMatrix fillnan A -inf
}

@test "calcMatrix with one operand reads standard input, and rounds ties to even" {
    save_matrices A '[[0.5, 1.5, 2.5, -0.5, nan]]' f4 B '[[-2**31, 4]]' i4
    assert_matrix "float32 0.0,2.0,2.0,-0.0,nan" calcMatrix round <A
    assert_matrix "int32 0,0,0,0,1" calcMatrix isnan <A
    assert_matrix "int64 2147483648,4" calcMatrix abs <B
    assert_matrix "float64 nan,2.0" calcMatrix sqrt <B
}

@test "calcMatrix gives equal entries equal functions, wherever they are in a row" {
    run_numpy 'save("A", np.repeat(np.random.default_rng(1).random((200, 1)) * 9, 1003, axis=1))'
    for command in "log A" "exp A" "pow A 1.7"; do
        # shellcheck disable=SC2086  # several arguments
        calcMatrix $command -o B
        run_numpy 'b = np.load("B"); assert (b == b[:, :1]).all()'
    done
}

@test "calcMatrix compares an integer with a float exactly" {
    save_matrices A '[[2**53 + 1, 2**63 - 1, 3]]' i8 B '[[2**53, 2**63, nan]]' f8 F '[[0.1]]' f4
    assert_matrix "int32 1,0,0" calcMatrix gt A B
    assert_matrix "int32 1,1,1" calcMatrix ne A B
    assert_matrix "int32 1,0,0" calcMatrix lt B 9007199254740993
    assert_matrix "int32 1" calcMatrix eq F 0.1
}

@test "calcMatrix pow agrees with Python's integers" {
    check_property integer_powers 0 60
    save_matrices A '[[-2, -1, 0, 1]]' i4
    assert_matrix "int64 -9223372036854775808,-1,0,1" calcMatrix pow A 63
    assert_fails 1 "entry [1][1]: -2 ^ 1000000000000000000 does not fit int64" \
        calcMatrix pow A 1000000000000000000
    assert_fails 1 "-2 ^ -1 is not an integer; --type float64 allows rounding" calcMatrix pow A -1
    assert_matrix "float64 -0.5,-1.0,inf,1.0" calcMatrix pow --type float64 A -1
    assert_matrix "float64 1.6069380442589903e+60,1.0,0.0,1.0" calcMatrix pow --type float64 A 200
    assert_fails 1 "-2 ^ 200 does not fit float32" calcMatrix pow --type float32 A 200
}

@test "calcMatrix writes the true value of floats as an integer, or fails" {
    check_property integer_results_of_floats 0 400
    save_matrices ten '[[10]]' f8 tenth '[[0.1]]' f8 big '[[1e17]]' f8 tiny '[[-1e-20]]' f8
    assert_fails 1 "entry [1][1]: 0.1 * 10 is not exact" calcMatrix mul --type int32 tenth ten
    assert_fails 1 "1e+17 + 1 is not exact" calcMatrix add --type int64 big 1
    assert_fails 1 "-1e-20 mod 1 is not exact" calcMatrix mod --type int32 tiny 1
    assert_fails 1 "exp(-1e-20) is not exact" calcMatrix exp --type int32 tiny
    assert_matrix "int64 100000000000000016" calcMatrix add --type int64 big 16
    assert_matrix "int32 5" calcMatrix mul --type int32 ten 0.5
}

@test "calcMatrix does not round a number on the way to an integer" {
    save_matrices A '[[10]]' i4
    for number in 0.1 0.5000000000000000001 5.000000000000000001d-1; do
        assert_fails 1 "float64 cannot hold $number exactly" calcMatrix mul --type int32 A $number
    done
    assert_fails 1 "cannot hold" calcMatrix min --type int32 A 1.0000000000000000001
    assert_matrix "int32 10" calcMatrix max --type int32 A 0.1
    assert_matrix "int64 9007199254741003" calcMatrix add --type int64 A 9007199254740993.0
}

@test "calcMatrix rounds a result of integers only once" {
    # Each true value is just above a float32 tie, to which float64 would round it.
    save_matrices A '[[2**62 + 2**38 + 1]]' i8 B '[[3 * (2**53 + 1)]]' i8 \
        C '[[(2**24 + 1) * (2**37 + 1) + 1]]' i8 \
        product '[[2**66 + 2**43]]' f4 quotient '[[2**24 + 2]]' f4
    calcMatrix mul --type float32 A 16 | cmp - product
    calcMatrix div --type float32 C $((2 ** 37 + 1)) | cmp - quotient
    assert_matrix "float64 9007199254740992.0" calcMatrix div B 3
}

@test "completion offers the operations of the usage line, and nothing else" {
    # shellcheck source=/dev/null
    source "$ROOT/share/ringmat.bash"
    _ringmat calcMatrix "" calcMatrix
    assert_equal "${COMPREPLY[*]}" "$(calcMatrix --help | grep -oE '[a-z]+(\|[a-z]+)+' | tr '|' ' ' | xargs)"
    save_matrices A '[[1]]' i4
    for operation in "${COMPREPLY[@]}"; do
        calcMatrix "$operation" A A -o B 2>errors || calcMatrix "$operation" A -o B
    done
}

@test "calcMatrix names an unknown operation and a misplaced, missing or extra operand" {
    assert_usage_error "unknown operation 'power'" calcMatrix power A 2
    assert_usage_error "the operation add must come before the operand A" calcMatrix A add B
    assert_usage_error "add needs two operands" calcMatrix add A
    assert_usage_error "extra operand B: sqrt takes one, and -o names" calcMatrix sqrt A B
    assert_usage_error "add needs a matrix, but 1 is a number" calcMatrix add 1 2
    assert_usage_error "too large" calcMatrix add A 9223372036854775808
}
