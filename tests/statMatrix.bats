#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "statMatrix agrees with NumPy and Python's exact sums for every type, order and shape" {
    check_property stat
}

@test "statMatrix prints sums beyond 64 bits exactly" {
    save_matrices A 'np.full((3, 3), -2**63)' i8
    run -0 statMatrix A
    assert_line "sum       -83010348331692982272"
    assert_line "trace     -27670116110564327424"
}

@test "statMatrix finds one asymmetric entry anywhere in a large matrix" {
    run_numpy 'a = np.random.default_rng(1).integers(0, 99, (1100, 1100), "i2"); a += a.T.copy()
save("0", a)
for name, index in enumerate([(1, 0), (1023, 1024), (1099, 3), (1098, 1099)], 1):
    b = a.copy(); b[index] += 1; save(str(name), b)'
    run -0 statMatrix --key symmetric 0 1 2 3 4
    assert_equal "${lines[*]}" "yes no no no no"
}

@test "statMatrix heads each of several files with its name, on one line" {
    mkIdentityMatrix -q A 1
    mkIdentityMatrix -q $'two\nlines' 2
    run -0 statMatrix A $'two\nlines'
    assert_line -n 0 "file      A"
    assert_line -n 10 "file      two?lines"
    assert_line -n 11 "rows      2"
}

@test "statMatrix notices a truncated pipe even when the header has the answer" {
    mkRandomMatrix - 2000000000 2000 | head -c 128 >header
    for key in rows cols type sum; do
        assert_fails 1 truncated statMatrix --key $key <(cat header)
    done
    assert_equal "$(mkRandomMatrix - 3000 200 | statMatrix --key rows)" 3000
}

@test "statMatrix gives the corpus's facts" {
    require_corpus
    while read -r file rows cols _ sum _; do
        run -0 statMatrix "$CORPUS/$file"
        assert_line "rows      $rows"
        assert_line "cols      $cols"
        assert_line "sum       $sum"
    done < <(grep '^npy/[^/]*\.npy' "$CORPUS/FACTS.tsv")
}

@test "statMatrix lists its keys when given another" {
    assert_usage_error "rows, cols, type, min, max, sum, trace, nonzeros or symmetric" statMatrix --key mean
}
