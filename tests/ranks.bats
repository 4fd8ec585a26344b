# prc, prr and cannon under mpirun, on one host.
# shellcheck disable=SC2154  # Bats sets $stderr
load common
load multiply

setup_file() {
    make_cases
}

# Open MPI's own probing of networks would take most of these tests' time.
run_cases() {
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMP_NUM_THREADS=1 run_mpi "$@" cases/*
}

@test "products of all shapes and types are those of Python's integers, on any rank count" {
    for ranks in 1 2 3 4 5 6 9 16; do
        echo "$ranks ranks"
        copy_cases
        run_cases "$ranks" "$BUILD/unit/driver_mpi" 0
        check_cases
        rm -r cases
    done
}

@test "products that are split into rounds give the same bytes" {
    for ranks in 1 4 6; do
        copy_cases
        RINGMAT_KERNEL=blas run -0 run_cases "$ranks" "$BUILD/unit/driver_mpi" $((6000 / ranks))
        ((output >= 8))
        check_cases
        rm -r cases
    done
}

@test "ranks that cannot open the operands are served by rank 0, round by round" {
    copy_cases
    mkdir elsewhere
    run_cases 1 "$BUILD/unit/driver_mpi" 1500 cases/* : -np 3 -wdir elsewhere "$BUILD/unit/driver_mpi" 1500
    check_cases
}

@test "the identity on either side gives the other operand, with one rank per row" {
    mkIdentityMatrix -q I 4
    mkRandomMatrix -q R 4
    for tool in "${MULTIPLIERS[@]}"; do
        run -0 run_mpi 4 "$tool" I R IR 4
        assert_output ""
        run_mpi 4 "$tool" R I RI 4
        diff R IR
        diff R RI
    done
}

@test "prc's trace: B's columns go to the next rank up, and each step completes a block" {
    make_operands 3 3 3
    run -0 run_mpi 3 prc --trace A B C
    assert_equal "$(grep P1: <<<"$output")" "start P1: reads A(1,0) and B(0,1)
step 1 P1: A(1,0) * B(0,1)
step 1 P1: passes B(0,1) to P2
step 2 P1: A(1,0) * B(0,0)
step 2 P1: passes B(0,0) to P2
step 3 P1: A(1,0) * B(0,2)"
}

@test "prr's trace: B's rows go to the next rank up, and each step adds to the same rows" {
    make_operands 3 3 3
    run -0 run_mpi 3 prr --trace A B C
    assert_equal "$(grep P2: <<<"$output")" "start P2: reads A(2,0..2) and B(2,0)
step 1 P2: A(2,2) * B(2,0)
step 1 P2: passes B(2,0) to P0
step 2 P2: A(2,1) * B(1,0)
step 2 P2: passes B(1,0) to P0
step 3 P2: A(2,0) * B(0,0)"
}

@test "cannon's trace on a 4x4 grid has the textbook's skew and shifts, by step and rank" {
    make_operands 4 4 4
    run -0 run_mpi 16 cannon --trace A B C
    assert_equal "$(grep -F ' * ' <<<"$output")" "$(
        for step in 1 2 3 4; do for i in 0 1 2 3; do for j in 0 1 2 3; do
            k=$(((i + j + step - 1) % 4))
            echo "step $step P($i,$j): A($i,$k) * B($k,$j)"
        done; done; done
    )"
    assert_line "step 1 P(1,2): A(1,3) * B(3,2)"
    assert_line "step 1 P(1,2): passes A(1,3) to P(1,1)"
    assert_line "step 1 P(1,2): passes B(3,2) to P(0,2)"
}

@test "the bytes sent are those of the cost model" {
    make_operands 61 59 53
    check_traffic 6 3
    check_traffic 9 3
}

@test "cannon leaves a tall operand where it is" {
    make_operands 400 8 8
    run -0 run_mpi 4 cannon -v A B C
    assert_line --partial "grid 4x1"
}

@test "panels are sent in the narrowest type that holds them" {
    run_numpy 'save("A", np.eye(8, dtype="i8")), save("B", np.full((8, 8), 70000))'
    run -0 run_mpi 4 cannon -v A B C
    assert_line "cannon: sent $((64 * 1 + 64 * 4)) bytes of panels and 0 bytes of files"
    assert_line --regexp 'reading [0-9.]+ s, computing [0-9.]+ s, waiting [0-9.]+ s, writing '
}

@test "bool and int8 operands are sent as one byte per entry" {
    run_numpy 'save("A", np.eye(8, dtype="?")), save("B", np.full((8, 8), -128, "i1"))
save("expected", np.full((8, 8), -128, "i4"))'
    run -0 run_mpi 4 cannon -v A B C
    assert_line "cannon: sent $((64 + 64)) bytes of panels and 0 bytes of files"
    cmp expected C
}

@test "ranks with different kernels work together" {
    make_operands 301 1203 299
    for tool in "${MULTIPLIERS[@]}"; do
        run -0 run_mpi 1 env RINGMAT_KERNEL=portable "$tool" -v A B C : -np 3 "$tool" -v A B C
        assert_line --regexp "rank 0: .*portable"
        cmp expected C
    done
    assert_product_fails "no-such" run_mpi 1 prr A B C : -np 1 env RINGMAT_KERNEL=no-such prr A B C
}

@test "ranks with different back ends work together" {
    make_operands 301 1203 299
    catMatrix --type float64 A -o A
    catMatrix --type float64 expected -o expected
    for tool in "${MULTIPLIERS[@]}"; do
        run_mpi 1 env RINGMAT_KERNEL=blas "$tool" A B C : -np 2 env RINGMAT_KERNEL=portable "$tool" A B C
        cmp expected C
    done
}

@test "the result is promoted when a late row panel of one rank needs int64" {
    run_numpy 'a = np.ones((3000, 4), "i4"); a[2990] = 2**30
b = np.ones((4, 1000), "i4"); b[:, :999] = np.eye(4, 999)
save("A", a), save("B", b), save("expected", a.astype("i8") @ b)'
    for tool in "${MULTIPLIERS[@]}"; do
        run_mpi 2 "$tool" A B C
        cmp expected C
    done
}

@test "a rank's memory stays within twice its share, even where it has all the rows" {
    run_numpy 'save("A", np.full((1, 30_000_000), 0.5)), save("B", np.full((30_000_000, 1), 0.5))'
    check_memory 9 prc
    assert_equal "$(run_numpy 'print(np.load("C")[0, 0])')" 7500000.0
    make_operands 4000 2 6000
    check_memory 4 cannon
    cmp expected C
}

@test "rank 0 serves standard input, FIFOs and standard output" {
    make_operands 40 50 60
    mkfifo fifo
    cat B >fifo &
    run_mpi 4 cannon - fifo C <A
    cmp expected C
    run_mpi 3 prc A B - | cmp expected -
}

@test "a process substitution is refused by name" {
    make_operands 3 4 5
    assert_product_fails "process substitution" run_mpi 2 prr <(cat A) B C
}

@test "headerless operands and --type follow the same rules as without a launcher" {
    run_numpy 'a = np.diag([1, 2, 3, 50000]).astype("i4")
a.tofile("A"), np.eye(4, dtype="i4").tofile("I"), save("expected", a.astype("i8") @ a)
save("big", np.array([[1], [2**53 + 1]])), save("one", np.ones((1, 1)))'
    run_mpi 4 cannon A I C 4
    cmp A C
    assert_product_fails "entry [4][4] is 2500000000" run_mpi 4 cannon A A C 4
    [[ $stderr == *"--type int64"* ]]
    run_mpi 4 cannon --type int64 A A C 4
    cmp expected C
    assert_product_fails "big: entry [2][1]" run_mpi 2 prr big one C
}

@test "errors and the usage line come once, however many ranks run" {
    make_operands 3 4 5
    head -c 150 A >short
    assert_product_fails "B is 4x5 and A is 3x4" run_mpi 4 prc B A C
    assert_product_fails "short: truncated" run_mpi 4 prr short B C
    assert_product_fails "nowhere/C: No such file" run_mpi 4 cannon A B nowhere/C
    run -2 run_mpi 4 prc
    assert_equal "$(grep -c '^Usage: ' <<<"$output")" 1
}

@test "RINGMAT_MPI=off keeps each rank on its own" {
    make_operands 3 4 5
    run -0 run_mpi 2 env RINGMAT_MPI=off prr --trace A B C
    assert_output $'step 1 P0: A(0,0) * B(0,0)\nstep 1 P0: A(0,0) * B(0,0)'
}

@test "a launcher that MPI does not recognise is refused" {
    make_operands 3 4 5
    assert_product_fails "started 3 ranks, but MPI sees 2" run_mpi 2 env OMPI_COMM_WORLD_SIZE=3 prr A B C
}

@test "a launcher's terminal is sent no matrix, but its redirected output is" {
    is_open_mpi || skip "other launchers hide their terminal"
    mkIdentityMatrix -q I 2
    run -1 script -qec 'mpirun -np 2 prr I I -' /dev/null </dev/null
    assert_output --partial "standard output is a terminal"
    script -qec 'mpirun -np 2 prr I I - >C' /dev/null </dev/null
    cmp I C
    RINGMAT_MPI=off run_mpi 1 prr I I - | cmp I -
}
