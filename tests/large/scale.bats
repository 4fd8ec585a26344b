# What is too large or too slow for every change: `make check-large`. It needs about 12 GiB of
# memory and 20 GiB under TMPDIR.
load ../common
load ../multiply

teardown() {
    rm -f A B C expected
}

# Shows a passing test's figures.
show_output() {
    run -0 "$@"
    echo "# $output" >&3
}

run_mpi() {
    timeout 900 mpirun -np "$@"
}

@test "a rank's memory stays within twice its share at n = 8192, on 4, 9 and 16 ranks" {
    for type in int32 float64; do
        mkRandomMatrix -q --type "$type" A 8192
        mkRandomMatrix -q --type "$type" B 8192
        for ranks in 4 9 16; do
            for tool in "${MULTIPLIERS[@]}"; do
                show_output check_memory "$ranks" "$tool"
                checkProduct -q A B C
            done
        done
    done
}

@test "a rank's memory stays within twice its share when sums are wider than 64 bits" {
    run_numpy 'random = np.random.default_rng(1)
a, b = (random.integers(-2**40, 2**40, shape) for shape in ((6000, 1), (1, 6000)))
save("A", np.hstack([a, a, a >> 20])), save("B", np.vstack([b, -b, b]))
save("expected", (a >> 20) * b)'
    for tool in "${MULTIPLIERS[@]}"; do
        show_output check_memory 4 "$tool"
        cmp expected C
    done
}

@test "the bytes sent are those of the cost model, up to 64 ranks" {
    make_operands 509 521 499
    for grid in 2x1 2x2 4x3 4x4 6x6 8x8; do
        check_traffic $((${grid/x/*})) "${grid%x*}"
    done
}

@test "a result of more than 2^31 entries and 8 GiB" {
    mkRandomMatrix -q A 46500 2
    mkRandomMatrix -q B 2 46500
    for launcher in "" "run_mpi 4"; do
        $launcher cannon A B C
        run_numpy 'a, b, c = (np.load(name, mmap_mode="r") for name in "ABC")
assert c.size > 2**31 and c.dtype == "i4"
for row in range(0, len(c), 500):
    assert (c[row:row + 500] == a[row:row + 500] @ b).all()'
        rm C
    done
}

@test "an operand of more than 2^31 entries and 8 GiB, whose blocks exceed 4 GiB" {
    mkRandomMatrix -q A 2 46500
    mkRandomMatrix -q --min -2000000000 --max 2000000000 B 46500
    run_numpy 'a, b = np.load("A").astype("i8"), np.load("B", mmap_mode="r")
save("expected", sum(a[:, k:k + 100] @ b[k:k + 100] for k in range(0, len(b), 100)))'
    prr A B C
    cmp expected C
    for tool in prc prr; do
        run -0 run_mpi 2 "$tool" -v A B C
        assert_line --partial "sent $((4 * 46500 * 46500)) bytes of panels"
        cmp expected C
    done
}

@test "rank 0 streams more than 4 GiB to and from another host" {
    require_namespaces
    local hosts=("$ROOT/tests/cluster" 2 mpirun -host "host1,host2")
    mkRandomMatrix -q --type float64 host1/A 33000
    mkRandomMatrix -q --type float64 B 33000 1
    "${hosts[@]}" prr local/A B C
    run_numpy 'assert np.allclose(np.load("C"), np.load("host1/A", mmap_mode="r") @ np.load("B"), 1e-12, 0)'
    rm host1/A
    transposeMatrix B -o A
    "${hosts[@]}" prr B A C
    checkProduct -q B A C
}

@test "200 kills at random moments leave no partial output" {
    make_operands 2000 2000 2000
    show_output "$PYTHON" "$ROOT/tests/kills.py" 200
}
