# mkRandomMatrix and mkIdentityMatrix.
# bats file_tags=sanitize
# shellcheck disable=SC2154  # Bats sets $stderr
load common

@test "the identity is what numpy.save writes, in every type, to files and pipes" {
    for type in int8 int16 int32 int64 float32 float64; do
        for size in 0 1 7 700; do
            mkIdentityMatrix -q --type "$type" "$type-$size" "$size"
            mkIdentityMatrix --type "$type" - "$size" | cmp - "$type-$size"
        done
    done
    run_numpy 'for type in "int8", "int16", "int32", "int64", "float32", "float64":
    for size in 0, 1, 7, 700:
        save("expected", np.eye(size, dtype=type))
        assert open("expected", "rb").read() == open(f"{type}-{size}", "rb").read(), (type, size)'
}

@test "the Finished line goes to standard error, for named files, unless -q" {
    for tool in mkIdentityMatrix mkRandomMatrix; do
        run -0 --separate-stderr "$tool" R 4
        assert_output ""
        assert_equal "$stderr" "Finished writing R"
        run -0 "$tool" -q R 4
        assert_output ""
        "$tool" - 4 2>errors >R
        [ ! -s errors ]
    done
}

@test "--raw writes the entries and nothing else" {
    mkRandomMatrix -q --seed 3 R 50
    mkRandomMatrix --seed 3 --raw - 50 | cmp - <(tail -c +129 R)
    mkIdentityMatrix -q --raw I 2
    printf '\1\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0' | cmp - I
    assert_usage_error "square int32" mkRandomMatrix --raw R 2 3
    assert_usage_error "square int32" mkIdentityMatrix --raw --type int64 R 2
}

@test "a seed gives one file for any thread count, and no seed a new one each time" {
    for threads in 1 2 5; do
        OMP_NUM_THREADS=$threads mkRandomMatrix -q --seed 9 "R$threads" 1001 997
    done
    cmp R1 R2
    cmp R1 R5
    run -1 cmp -s R1 <(mkRandomMatrix --seed 10 - 1001 997)
    run -1 cmp -s <(mkRandomMatrix - 4) <(mkRandomMatrix - 4)
}

@test "seed 0 starts with Threefry's published answer for a zero key and counter" {
    mkRandomMatrix -q --seed 0 --type float64 R 1 2
    run_numpy 'words = 0xc2b6e3a8c2c69865, 0x6f81ed42f350084d
assert np.load("R")[0].tolist() == [(word >> 11) / 2**53 for word in words]'
}

@test "entries are uniform over the whole range, both ends included" {
    mkRandomMatrix -q --seed 1 default 1000
    mkRandomMatrix -q --seed 2 --min -3 --max -1 negative 3 200000
    mkRandomMatrix -q --seed 3 --min -9223372036854775808 --max 4611686018427387903 huge 1000
    run_numpy 'from scipy.stats import chisquare
default, negative, huge = map(np.load, ("default", "negative", "huge"))
assert (default.dtype, negative.dtype, huge.dtype) == ("i4", "i4", "i8")
for values, bins in (default, 2148), (negative + 3, 3), ((huge >> 60) + 8, 12), (huge % 3, 3):
    counts = np.bincount(values.ravel())
    assert len(counts) == bins and chisquare(counts).pvalue > 1e-4
assert abs(np.corrcoef(default[:-1].ravel(), default[1:].ravel())[0, 1]) < 0.005'
}

@test "floats stay below their maximum, even where rounding would reach it" {
    mkRandomMatrix -q --seed 1 --type float32 --min 16777214 --max 16777216 tight 100
    mkRandomMatrix -q --seed 1 --type float64 --min -1e308 --max 1e308 vast 100
    mkRandomMatrix -q --seed 1 --type float32 unit 300
    run_numpy 'tight, vast, unit = map(np.load, ("tight", "vast", "unit"))
assert set(tight.flat) == {16777214, 16777215}
assert np.isfinite(vast).all() and vast.min() < -9e307 and vast.max() > 9e307
assert 0 <= unit.min() and unit.max() < 1 and abs(unit.mean() - 0.5) < 0.005'
}

@test "a float32 range is refused exactly when it contains no float32 value" {
    assert_usage_error "float32 has no value from --min 1.00000001 up to --max 1.0000001" \
        mkRandomMatrix --type float32 --min 1.00000001 --max 1.0000001 R 2
    mkRandomMatrix -q --type float32 --min 0.99999999 --max 1.00000001 R 20
    run_numpy 'assert (np.load("R") == 1).all()'
}

@test "int8 and int16 entries span the range that the type allows" {
    mkRandomMatrix -q --seed 1 --type int8 bytes 100
    mkRandomMatrix -q --seed 1 --type int16 --min -32768 --max 32767 shorts 1000
    run_numpy 'ranges = [(a.dtype, a.min(), a.max()) for a in map(np.load, ("bytes", "shorts"))]
assert ranges == [("i1", 0, 127), ("i2", -32768, 32767)]'
    assert_usage_error "from -128 to 127" mkRandomMatrix --type int8 --max 128 R 2
}

@test "a count may have an exponent, and is never rounded" {
    mkRandomMatrix --seed 1e18 - 1e2 2.5e1 | cmp - <(mkRandomMatrix --seed 1000000000000000000 - 100 25)
    mkRandomMatrix -q --min 9.007199254740993e15 --max 9007199254740993 R 1
    assert_equal "$(statMatrix --key max R)" 9007199254740993
    for count in 1.5 1e-1 1e19 1.0000000000000000001e18 1e999999999999 inf nan e3 "" " 1"; do
        assert_usage_error "--seed must be a whole number" mkRandomMatrix --seed "$count" R 1
    done
    assert_usage_error "not 'R', which is a file: check the order" mkIdentityMatrix 1e3 R
}

@test "bad sizes and ranges are usage errors" {
    assert_usage_error "M must be" mkRandomMatrix R 4x
    assert_usage_error "not '-4'" mkRandomMatrix R -4
    assert_usage_error "2147483647" mkIdentityMatrix R 2147483648
    assert_usage_error "./4" mkRandomMatrix 4 4
    assert_usage_error "above --max" mkRandomMatrix --min 5 --max 4 R 4
    assert_usage_error "--max must be" mkRandomMatrix --type int32 --max 2147483648 R 4
    assert_usage_error "not below" mkRandomMatrix --type float64 --min 1 R 4
    assert_usage_error "float32 or float64" mkRandomMatrix --type uint8 R 4
    [ ! -e R ]
}

@test "a matrix larger than the disk is refused at once" {
    assert_fails 1 "the matrix needs 3.6 PiB" timeout 20 mkRandomMatrix R 31622777
}
