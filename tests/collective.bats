#!/usr/bin/env bats
# The Communicator, the algorithms of lib/collective, and collective-demo.
# shellcheck disable=SC2154  # Bats sets $stderr

load common

# Rounds on these rank counts, derived from each algorithm's published rules. The pipelines have
# four blocks, and the root is the last rank.
print_expected_rounds() {
    cat <<'END'
p                   1 2 3 4 5 6 7  8  9  13 16 20
log                 0 1 2 2 3 3 3  3  4  4  4  5
butterfly           0 1 3 2 4 4 4  3  5  5  4  6
hypercube           0 1 3 2 4 4 4  3  5  5  4  6
pipelined-binary    0 7 8 8 9 9 10 10 10 11 12 12
pipelined-fibonacci 0 7 8 8 9 9 9  10 10 11 11 11
pipelined-hypercube 0 4 5 5 6 6 6  6  7  7  7  8
two-tree            0 4 6 7 7 8 8  9  9  9  11 13
dynamic-binomial    0 2 5 5 8 8 8  8  11 11 11 14
in-order            0 1 2 3 4 5 6  7  8  12 15 19
one-factor          0 1 3 3 5 5 7  7  9  13 15 19
END
}

# assert_algorithms SIZE...: one launch tries every algorithm on communicators of these sizes.
assert_algorithms() {
    local size ranks=0
    for size; do ranks=$((ranks + size)); done
    run_mpi "$ranks" "$BUILD/unit/collective_mpi" "$@" >actual
    for size; do
        awk -v p="$size" '
            NR == 1 { for (i = 2; i <= NF; i++) if ($i == p) column = i }
            NR == FNR { rounds[$1] = $column; next }
            { print $0, p, rounds[$2 in rounds ? $2 : "log"] }
        ' <(print_expected_rounds) <(collective-demo --list)
    done | sort >expected
    sort actual | diff expected -
}

# bats test_tags=sanitize
@test "the Communicator reduces, scans and shifts, and shares the lowest failing rank's error" {
    run -0 --separate-stderr run_mpi 3 "$BUILD/unit/communicator_mpi"
    assert_equal "$(sort <<<"$output" | xargs)" "rank 0 passed rank 1 passed rank 2 passed"
}

# bats test_tags=sanitize
@test "all algorithms agree with MPI and take the known rounds on 1 to 6 ranks" {
    assert_algorithms 1 2 3 4 5 6
}

@test "all algorithms agree with MPI and take the known rounds on 7 and 13 ranks" {
    assert_algorithms 7 13
}

@test "all algorithms agree with MPI and take the known rounds on 8 and 9 ranks" {
    assert_algorithms 8 9
}

@test "all algorithms agree with MPI and take the known rounds on 16 ranks" {
    assert_algorithms 16
}

@test "all algorithms agree with MPI and take the known rounds on 20 ranks" {
    assert_algorithms 20
}

@test "--list names 25 algorithms of 11 operations, once however many ranks run" {
    run -0 collective-demo --list
    assert_equal "$(sort -u <<<"$output" | wc -l)" 25
    assert_equal "$(cut -d' ' -f1 <<<"$output" | uniq | wc -l)" 11
    assert_line "reduce-scatter butterfly"
    assert_equal "$(run_mpi 2 collective-demo --list)" "$output"
    assert_equal "$(collective-demo --list scan)" "scan hillis-steele"
}

@test "each of an operation's algorithms runs, and its messages are counted" {
    # A tree has p - 1 edges of 10 values. The two trees each send 3 blocks on as many edges.
    run -0 run_mpi 7 collective-demo --count 10 --root 3 --blocks 3 reduce
    assert_output "reduce binomial p=7 rounds=3 messages=6 bytes=480 ok
reduce divide-conquer p=7 rounds=3 messages=6 bytes=480 ok
reduce halving p=7 rounds=3 messages=6 bytes=480 ok
reduce two-tree p=7 rounds=10 messages=36 bytes=480 ok"
}

# bats test_tags=sanitize
@test "--trace lists the halving tree that courses draw" {
    run -0 run_mpi 8 collective-demo --trace --count 1 --algorithm halving reduce
    assert_output "round 0: P4 -> P0, 8 bytes
round 0: P5 -> P1, 8 bytes
round 0: P6 -> P2, 8 bytes
round 0: P7 -> P3, 8 bytes
round 1: P2 -> P0, 8 bytes
round 1: P3 -> P1, 8 bytes
round 2: P1 -> P0, 8 bytes
reduce halving p=8 rounds=3 messages=7 bytes=56 ok"
}

@test "gatherv sends to the collector that has received more, or else to the root" {
    # Ranks 4 to 7 give 1, 2, 3 and 0 values. P4 has received 2 and P6 none, so P6 sends to P4.
    # P0 has received as much as P4, but its sibling is the root.
    run -0 run_mpi 8 collective-demo --trace --count 1 --root 2 gatherv
    assert_line "round 6: P6 -> P4, 24 bytes"
    assert_line "round 6: P0 -> P2, 24 bytes"
    assert_line "round 7: P4 -> P2, 48 bytes"
}

# bats test_tags=sanitize
@test "--show prints each rank's values before and after" {
    run -0 run_mpi 3 collective-demo --show --count 2 exscan
    assert_output "before P0: 10 11
before P1: 20 21
before P2: 30 31
after  P0:
after  P1: 10 11
after  P2: 30 32
exscan hillis-steele p=3 rounds=2 messages=3 bytes=48 ok"
}

@test "matmul multiplies in rank order" {
    run -0 run_mpi 2 collective-demo --show --count 1 --op matmul scan
    assert_line "before P0: [2 1; 1 1]"
    assert_line "before P1: [3 2; 1 1]"
    assert_line "after  P1: [7 5; 4 3]"
}

# bats test_tags=sanitize
@test "--dot is one graph for Graphviz, with an edge for each message" {
    run_mpi 4 collective-demo --dot allgather >graph.dot
    dot -Tsvg graph.dot >graph.svg
    assert_equal "$(grep -c '<svg' graph.svg)" 1
    # Two algorithms, in which 4 ranks each send in 2 rounds.
    assert_equal "$(grep -c 'class="edge"' graph.svg)" 16
}

# bats test_tags=sanitize
@test "an algorithm never runs with an operator that it does not support" {
    run -0 --separate-stderr run_mpi 3 collective-demo allreduce
    assert_equal "$(grep -c ' ok$' <<<"$output")" 3
    assert_regex "$stderr" "dissemination runs with --op max"

    run -0 --separate-stderr run_mpi 3 collective-demo --op matmul allreduce
    assert_output "allreduce butterfly p=3 rounds=3 messages=4 bytes=128 ok"
    assert_regex "$stderr" "two-sum is left out"

    assert_usage_error "must be idempotent" \
        run_mpi 3 collective-demo --op sum --algorithm dissemination allreduce
    assert_usage_error "must commute" collective-demo --op matmul --algorithm halving reduce
}

# bats test_tags=sanitize
@test "--bench prints the model's constants, and three times for each algorithm" {
    [ "$(nproc)" -ge 2 ] || skip "needs two CPUs"
    run -0 run_mpi 2 collective-demo --bench --count 1000 gather
    assert_line --index 0 --regexp '^# gather p=2 alpha=[0-9].* beta=[0-9].* gamma=[0-9]'
    assert_line --index 2 --regexp '^binomial +8000 +1( +[0-9]+\.[0-9]+){3}$'
    assert_line --index 3 --regexp '^divide-conquer +8000 '
}

@test "--bench refuses to time ranks that share a CPU" {
    local cpu
    cpu=$(taskset -cp $$ | grep -o '[0-9]*$')
    run -1 --separate-stderr run_mpi 2 taskset -c "$cpu" collective-demo --bench reduce
    assert_output ""
    assert_regex "$stderr" "needs a CPU for each of the 2 ranks"
}

# bats test_tags=sanitize
@test "without a launcher it gives the one-rank answer and the command to type" {
    for operation in $(collective-demo --list | cut -d' ' -f1 | uniq); do
        collective-demo -q "$operation"
    done >lines
    assert_equal "$(grep -c ' p=1 rounds=0 messages=0 bytes=0 ok$' lines)" 25
    run -0 --separate-stderr collective-demo scan
    assert_regex "$stderr" "mpirun .* collective-demo scan"
    assert_fails 1 "mpirun -np 2 collective-demo --bench scan" collective-demo --bench scan
}

@test "bad arguments are usage errors that name the cause" {
    assert_usage_error "name an operation" collective-demo
    assert_usage_error "reduce-scatter or alltoall, not 'sort'" collective-demo sort
    assert_usage_error "butterfly or circulant, not 'halving'" collective-demo --algorithm halving allgather
    assert_usage_error "--count" collective-demo --count -1 reduce
    assert_usage_error "--blocks" collective-demo --blocks 0 broadcast
    assert_usage_error "choose one of" collective-demo --dot --show reduce
    assert_usage_error "ranks, which is 2" run_mpi 2 collective-demo --root 2 reduce
}

@test "a count beyond MPI or memory is refused" {
    run -1 run_mpi 3 collective-demo --count 1000000000 alltoall
    assert_output --partial "3000000000 values on one rank"
    assert_fails 1 "of memory" bash -c 'ulimit -v 500000; collective-demo --count 100000000 reduce'
}
