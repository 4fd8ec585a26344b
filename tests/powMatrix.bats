#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "powMatrix agrees with NumPy and Python's integers for every type and order" {
    check_property pow
}

@test "powMatrix is exact up to the last power that fits, and refuses the next" {
    save_matrices A '[[1, 2], [1, 0]]' i4
    assert_matrix "int64 6148914691236517205,6148914691236517206 3074457345618258603,3074457345618258602" \
        powMatrix 63 A
    assert_fails 1 "A: power 64: overflow" powMatrix 64 A
}

@test "powMatrix says which lower power overflowed" {
    save_matrices A '[[1, 2], [1, 0]]' i4
    assert_fails 1 "A: power 64, on the way to 257: overflow" powMatrix 257 A
}

@test "powMatrix gives int32 again when only a lower power needs int64" {
    save_matrices A '[[0, 2**30, 0], [0, 0, 2**30], [0, 0, 0]]' i4
    assert_matrix "int32 0,0,0 0,0,0 0,0,0" powMatrix 3 A
}

@test "powMatrix takes the largest exponent" {
    save_matrices A '[[1, 1], [0, 1]]' i4
    assert_matrix "int64 1,9223372036854775807 0,1" powMatrix 9223372036854775807 A
}

@test "powMatrix with a float --type is exact while the powers fit int64, and continues in floats" {
    save_matrices A '[[2]]' i4 N '[[94906267, -94906266], [94906268, -94906267]]' i4
    assert_matrix "float64 1.2676506002282294e+30" powMatrix --type float64 100 A
    assert_matrix "float64 1.6069380442589903e+60" powMatrix --type float64 200 A
    assert_fails 1 "float32" powMatrix --type float32 200 A
    assert_fails 1 "power 1024: overflow: entry [1][1] of the product does not fit float64" \
        powMatrix --type float32 1024 A
    # N squares to the identity, through terms that float64 would round.
    assert_matrix "float64 1.0,0.0 0.0,1.0" powMatrix --type float64 1000000 N
}

@test "powMatrix with an integer --type keeps fractional lower powers exact, or fails" {
    save_matrices A '[[0, 0, 0.5], [0.5, 0, 0], [0, 4, 0]]' f8 B '[[0, 0.1], [10, 0]]' f8
    assert_matrix "int32 1,0,0 0,1,0 0,0,1" powMatrix --type int32 6 A
    assert_fails 1 "B: power 2, on the way to 4: the product" powMatrix --type int32 4 B
}

@test "powMatrix gives the same bytes and errors under mpirun" {
    mkRandomMatrix -q --seed 1 --max 3 A 37
    save_matrices F '[[1, 2], [1, 0]]' i4
    for exponent in 0 1 2 7; do
        powMatrix "$exponent" A -o expected
        run_mpi 4 powMatrix "$exponent" A -o C
        cmp expected C
    done
    run_mpi 3 powMatrix 7 <A | cmp expected -
    assert_matrix "float64 1.2676506002282294e+30" run_mpi 2 powMatrix --type float64 100 < <(echo 2 | putMatrix)
    run -1 run_mpi 2 powMatrix 257 F -o C
    assert_equal "$(grep -c '^powMatrix: F: power 64, on the way to 257: overflow' <<<"$output")" 1
}

@test "powMatrix 0 finds a truncated pipe before it writes" {
    run_numpy 'np.lib.format.write_array_header_1_0(
    sys.stdout.buffer, {"descr": "<i4", "fortran_order": False, "shape": (20000, 20000)})' >header
    assert_fails 1 "standard input: truncated" powMatrix 0 < <(cat header)
}

@test "powMatrix needs a square matrix and a whole exponent from 0 up" {
    mkRandomMatrix -q A 2 3
    assert_fails 1 "A is 2x3, but only a square matrix has powers" powMatrix 0 A
    assert_usage_error "k must be a whole number" powMatrix -1 A
    assert_usage_error "k must be a whole number" powMatrix 0.5 A
}
