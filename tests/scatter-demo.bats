#!/usr/bin/env bats
# shellcheck disable=SC2154  # Bats sets $stderr

load common

PATTERNS=(equal uneven column columns diagonal blocks)

# assert_matches_numpy RANKS FILE PATTERN...
assert_matches_numpy() {
    local pattern
    for pattern in "${@:3}"; do
        run_mpi "$1" scatter-demo "$pattern" -- "$2" >actual
        "$PYTHON" "$ROOT/tests/scatter.py" "$1" "$pattern" "$2" | diff - actual
    done
}

# run_on_terminal COMMAND: what a shell command shows on a terminal.
run_on_terminal() {
    env -u NO_COLOR script -qec "$1" /dev/null </dev/null
}

# bats test_tags=sanitize
@test "the tour gives the textbook results, each on its own rank count" {
    run_mpi 7 scatter-demo >tour
    run grep '^P' tour
    assert_output "P0: 0 1 2 3 4 5 6 7 8
P1: 9 10 11 12 13 14 15 16 17
P2: 18 19 20 21 22 23 24 25 26
P3: 27 28 29 30 31 32 33 34 35
P0: 0 1 2 3 4 5 6 7 8 9
P1: 10 11 12 13 14 15 16 17 18
P2: 19 20 21 22 23 24 25 26
P3: 27 28 29 30 31 32 33 34 35
P6: 0 6 12 18 24 30
P0: 0 6 12 18 24 30
P1: 1 7 13 19 25 31
P2: 2 8 14 20 26 32
P3: 3 9 15 21 27 33
P4: 4 10 16 22 28 34
P5: 5 11 17 23 29 35
P0: 0 1 6 7
P1: 14 15 20 21
P2: 28 29 34 35
P0: 0 1 2 6 7 8 12 13 14
P1: 3 4 5 9 10 11 15 16 17
P2: 18 19 20 24 25 26 30 31 32
P3: 21 22 23 27 28 29 33 34 35"

    run cat tour
    assert_output --partial "MPI_Scatter(matrix, 9, MPI_INT32_T, mine, 9,"
    assert_output --partial "counts = {10, 9, 8, 9}, displs = {0, 10, 19, 27}"
    assert_output --partial "MPI_Type_vector(6, 1, 6, MPI_INT32_T"
    assert_output --partial "vector has size 24 and extent 124 bytes"
    assert_output --partial "resized has size 24 and extent 4 bytes"
    assert_output --partial "offsets 31 37 43 49 55 61,"
    assert_output --partial "resized has size 16 and extent 56 bytes"
    assert_output --partial "displs = {0, 1, 6, 7}"
    assert_line "     .  . P1 P1  .  ."
    refute_output --partial $'\e'
}

@test "the tour uses all ranks when there are fewer than it prefers" {
    run -0 run_mpi 2 scatter-demo
    assert_equal "$(grep -c '^[a-z]*, on 2 ranks' <<<"$output")" 6
}

@test "every pattern splits a matrix that the ranks do not divide" {
    run_numpy "save('-a b', np.asfortranarray(np.arange(77).reshape(7, 11) * 10**12 - 5))"
    assert_matches_numpy 6 "-a b" "${PATTERNS[@]}"
}

@test "every pattern splits a float matrix that the ranks divide" {
    run_numpy "save('A', (np.arange(96).reshape(8, 12) / 10).astype('>f4'))"
    assert_matches_numpy 4 A "${PATTERNS[@]}"
}

@test "ranks that receive no entries print an empty line" {
    run_numpy "save('A', np.array([[1, 2]], 'i1')); save('E', np.zeros((3, 0)))"
    assert_matches_numpy 4 A "${PATTERNS[@]}"
    assert_matches_numpy 2 E uneven column blocks
}

@test "one rank gets the same with and without a launcher" {
    run -0 run_mpi 1 scatter-demo --explain column
    assert_line --partial "vector has size 24 and extent 124 bytes"
    run_numpy "save('A', np.arange(30000).reshape(10000, 3) / 4)"
    for pattern in "${PATTERNS[@]}"; do
        assert_matches_numpy 1 A "$pattern"
        scatter-demo "$pattern" - <A | cmp - actual
    done
}

# bats test_tags=sanitize
@test "--counts sets each rank's count, and need not cover all entries" {
    run -0 run_mpi 3 scatter-demo --counts 2,0,3 uneven
    assert_output $'P0: 0 1\nP1:\nP2: 2 3 4'
}

@test "the map is coloured when mpirun's own output is a terminal, and only then" {
    is_open_mpi || skip "other launchers hide their terminal"
    run -0 run_on_terminal "mpirun -np 2 scatter-demo --explain blocks"
    assert_output --partial $'\e[30;42m P1'
    run -0 run_on_terminal "mpirun -np 2 scatter-demo --explain blocks | cat"
    assert_output --partial " P1 P1"
    refute_output --partial $'\e[30'
}

@test "explaining without a launcher names the command to type" {
    assert_fails 1 "mpirun -np 6 --oversubscribe scatter-demo" scatter-demo
    assert_fails 1 "scatter-demo --explain blocks" scatter-demo --explain blocks
}

@test "bad arguments are usage errors that name the cause" {
    assert_usage_error "diagonal or blocks, not 'rows'" scatter-demo rows
    assert_usage_error "a count must be" scatter-demo --counts 1,,2 uneven
    assert_usage_error "goes with the pattern uneven" scatter-demo --counts 36 equal
    assert_usage_error "adds up to 37" scatter-demo --counts 37 uneven
    assert_usage_error "one for each rank" run_mpi 3 scatter-demo --counts 1,2 uneven
}

# bats test_tags=sanitize
@test "a file that rank 0 cannot read ends all ranks with one error" {
    run -1 run_mpi 3 scatter-demo equal missing
    assert_equal "$(grep -c '^scatter-demo: missing: No such file' <<<"$output")" 1
}

@test "a matrix with more entries than MPI can count is refused from its header" {
    run_numpy "np.lib.format.write_array_header_1_0(open('H', 'wb'),
        dict(descr='<i4', fortran_order=False, shape=(50000, 50000)))"
    assert_fails 1 "which MPI cannot count" bash -c 'cat H | scatter-demo equal -'
}
