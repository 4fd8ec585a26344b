# Products, powers and piped operands that are larger than the memory that a process may use.
# shellcheck disable=SC2016  # inner shells expand their own words
load common
load multiply

# run_within KIB COMMAND...: under `ulimit -v KIB`.
run_within() {
    (ulimit -v "$1" && exec timeout 120 "${@:2}")
}

# run_in_cgroup COMMAND...: in a mock cgroup, of either version, with 300 MB.
run_in_cgroup() {
    unshare --map-root-user --mount sh -c '
        groups=/sys/fs/cgroup
        mount -t tmpfs groups $groups && mkdir $groups/memory &&
            echo 300000000 | tee $groups/memory.max >$groups/memory/memory.limit_in_bytes &&
            exec timeout 120 "$@"' sh "$@"
}

# assert_rounds COMMAND...: the command succeeds, and its -v reports more than one round.
assert_rounds() {
    run -0 "$@"
    assert_output --regexp 'rounds ([2-9]|[1-9][0-9]+)[:,]'
}

@test "a result larger than memory goes to a file or a pipe, for integers and floats" {
    mkRandomMatrix -q --seed 1 A 6000 50
    mkRandomMatrix -q --seed 2 B 50 6000
    run_within 60000 prr A B C
    checkProduct A B C
    TMPDIR=/nonexistent run_within 60000 prr A B - | cmp C -
    mkRandomMatrix -q --type float64 A 7000 50
    run_within 300000 prr A B C
    checkProduct A B C
}

@test "operands larger than memory come from files or pipes, in either order" {
    mkRandomMatrix -q --seed 1 --type int64 A 200 40000
    mkRandomMatrix -q --seed 2 --type int64 B 40000 200
    prr A B expected
    checkProduct A B expected
    assert_rounds run_within 50000 prr -v A B C
    cmp expected C
    run_within 50000 prr <(cat A) <(cat B) - | cmp expected -
    transposeMatrix B -o T
    run_within 50000 prr --transpose-b A - - < <(cat T) | cmp expected -
}

@test "a stream whose result is tiled by columns, or promoted late, is spooled" {
    run_numpy 'b = np.ones((3, 4_000_000), "i4"); b[:, -1] = 2**30
a = np.array([[0, 0, 1], [1, 1, 1]], "i4")
save("A", a), save("B", b), save("expected", a.astype("i8") @ b)'
    run_within 50000 prr A B - | cmp expected -
    TMPDIR=/nonexistent assert_fails 1 "/nonexistent: No such file" run_within 50000 prr A B -
}

@test "a spooled operand is checked like any other" {
    mkRandomMatrix -q A 4000
    mkRandomMatrix -q B 4000 1
    assert_product_fails "standard input: truncated" run_within 50000 prr - B C < <(head -c 60000000 A)
    assert_product_fails "surplus bytes" run_within 50000 prr - B C < <(cat A B)
    TMPDIR=/nonexistent assert_product_fails "standard input: /nonexistent: No such file" \
        run_within 50000 prr - B C < <(cat A)
}

@test "ranks multiply within their own limits, and read a spooled operand for themselves" {
    mkRandomMatrix -q --seed 1 --type int64 A 9000 1000
    mkRandomMatrix -q --seed 2 --type int64 B 1000 9000
    mkRandomMatrix -q --seed 3 --type int64 X 1000 3
    local limited=(bash -c 'ulimit -d 150000 && exec "$@"' bash)
    assert_rounds run_mpi 1 prr -v A B C : -np 1 "${limited[@]}" prr -v A B C
    checkProduct A B C
    mkfifo fifo
    cat A >fifo &
    run -0 run_mpi 2 "${limited[@]}" cannon -v fifo X C
    assert_line "cannon: of 2 ranks, 2 read A, 2 read B and 2 write C for themselves"
    checkProduct A X C
}

@test "a container's limit counts for all of its ranks together" {
    require_namespaces
    mkRandomMatrix -q A 10000 8
    mkRandomMatrix -q B 8 10000
    run_in_cgroup mpirun -np 4 /usr/bin/time -a -o peaks -f %M prr A B C
    checkProduct A B C
    (($(paste -sd+ peaks) < 300000000 / 1024))
}

@test "operands larger than a container's limit are multiplied in rounds" {
    require_namespaces
    run_numpy 'save("A", np.full((8, 3_000_000), 0.5)), save("B", np.full((3_000_000, 8), 0.5))
save("expected", np.full((8, 8), 0.75e6))'
    run_in_cgroup mpirun -np 2 /usr/bin/time -a -o peaks -f %M prr A B C
    cmp expected C
    (($(paste -sd+ peaks) < 300000000 / 1024))
}

@test "lower powers that do not fit in memory are spooled" {
    mkRandomMatrix -q --max 1 A 1500
    powMatrix 3 A -o expected
    run_within 40000 powMatrix 3 A | cmp expected -
    TMPDIR=/nonexistent assert_fails 1 "/nonexistent" run_within 40000 powMatrix 3 A -o C
}

@test "at any limit near BLAS's own size, a float power completes or is refused, and never hangs" {
    mkRandomMatrix -q --type float64 A 700
    powMatrix 3 A -o expected
    local successes=0
    for limit in $(seq 186000 5000 236000); do
        run run_within "$limit" powMatrix 3 A -o C
        if ((status == 0)); then
            cmpMatrix --rtol 1e-12 expected C
            successes=$((successes + 1))
        else
            assert_failure 1
            assert_output --partial "of memory"
        fi
    done
    ((successes >= 4))
}

@test "floats that hold integers need no address space for BLAS" {
    mkRandomMatrix -q --max 1099511627776 --type int64 A 300
    prr --type float64 A A expected
    catMatrix --type float64 A -o A
    run_within 100000 prr A A - | cmp expected -
}
