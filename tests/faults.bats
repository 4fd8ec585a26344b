# Whatever goes wrong, a multiplier says why once, keeps the old output and leaves nothing behind.
# shellcheck disable=SC2016,SC2154  # inner shells expand their own words; Bats sets $stderr
load common
load multiply

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "${CC:-cc}" -D_GNU_SOURCE -U_FORTIFY_SOURCE -shared -fPIC -o fault.so "$ROOT/tests/fault.c"
    make_operands 1200 1200 1200
}

setup() {
    mkdir "$BATS_TEST_TMPDIR/work" && cd "$BATS_TEST_TMPDIR/work" || return
    cp "$BATS_FILE_TMPDIR"/{A,B,expected} .
    FAULTY=(env "LD_PRELOAD=$BATS_FILE_TMPDIR/fault.so")
}

# run_on_tmpfs OPTIONS COMMAND...: with a tmpfs on ./disk. Fails with 3 unless its old C is all it has.
run_on_tmpfs() {
    unshare --map-root-user --mount sh -c '
        mount -t tmpfs disk disk && echo old >disk/C &&
            mount --options-mode ignore -o "remount,$0" disk || exit 3
        timeout 120 "$@"
        status=$?
        [ "$(ls -A disk; cat disk/C)" = "$(printf "C\nold")" ] || exit 3
        exit $status' "$@"
}

# LIMITED OPTION VALUE COMMAND...: under that ulimit.
LIMITED=(bash -c 'ulimit "$0" "$1" && exec "${@:2}"')

wait_until() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.05
    done
    fail "still not true: $*"
}

has_lines() {
    [ "$(wc -l <"$2")" = "$1" ]
}

have_all_ended() {
    ! ps -o stat= -p "$(paste -sd, ../stalled)" | grep -qv Z
}

# assert_clean_interrupt SIGNAL TARGET PROCESSES COMMAND...: once that many processes have begun to write, signals
# the command itself, or the first or last of them.
assert_clean_interrupt() {
    echo old >C
    : >../stalled
    env --default-signal=INT "${@:4}" >/dev/null 2>&1 3>&- &
    local command=$!
    wait_until has_lines "$3" ../stalled
    local -A targets=([command]=$command [first]=$(sort -n ../stalled | head -1)
        [last]=$(sort -n ../stalled | tail -1))
    kill "-$1" "${targets[$2]}"
    if wait "$command"; then fail "status 0 after SIG$1 to the $2"; fi
    wait_until have_all_ended
    assert_equal "$(cat C)" old
    assert_equal "$(ls -A)" "$(ls -d A B C expected)"
}

@test "a full disk, found when space is reserved or in the middle of writing" {
    require_namespaces
    mkdir disk
    assert_product_fails "disk/C: No space left on device" run_on_tmpfs size=1m prr A B disk/C
    assert_product_fails "disk/C: No space left on device" run_on_tmpfs size=1m mpirun -np 4 cannon A B disk/C
    make_operands 400 20 400
    assert_product_fails "disk/C: No space left on device" run_on_tmpfs size=400k prr A B disk/C
    assert_product_fails "disk/C: No space left on device" run_on_tmpfs size=400k mpirun -np 4 cannon A B disk/C
}

@test "a disk that holds the product as int32 but not as int64" {
    require_namespaces
    mkdir disk
    mkRandomMatrix -q --max 9999 A 1200
    assert_product_fails "No space left on device" run_on_tmpfs size=8m mpirun -np 2 prr A B disk/C
}

@test "a read-only directory" {
    require_namespaces
    mkdir disk
    assert_product_fails "disk/C: Read-only file system" run_on_tmpfs ro prr A B disk/C
    assert_product_fails "disk/C: Read-only file system" run_on_tmpfs ro mpirun -np 2 prc A B disk/C
}

@test "a file size limit, in a serial run or on one rank only" {
    assert_product_fails "C: File too large" "${LIMITED[@]}" -f 100 prr A B C
    # MPI itself needs some MiB for its shared memory.
    make_operands 4000 2 4000
    assert_product_fails "C: File too large" run_mpi 1 prr A B C : -np 1 "${LIMITED[@]}" -f 40000 prr A B C
}

@test "a failed close, in a serial run or on one rank only" {
    assert_product_fails "C: Disk quota exceeded" "${FAULTY[@]}" FAULT=close prr A B C
    assert_product_fails "C: Disk quota exceeded" "${FAULTY[@]}" FAULT=close,named prr A B C
    assert_product_fails "C: Disk quota exceeded" run_mpi 1 prr A B C : -np 1 "${FAULTY[@]}" FAULT=close prr A B C
}

@test "an input that other ranks can open, but not rank 0" {
    mkdir elsewhere
    assert_product_fails "A: No such file" run_mpi 1 -wdir elsewhere prr A B C : -np 3 prr A B C
}

@test "an input that shrinks during the run" {
    mkdir elsewhere
    local shrinking=("${FAULTY[@]}" FAULT=shrink cannon A B C)
    assert_product_fails "A: the file shrank" "${shrinking[@]}"
    cp B A
    assert_product_fails "A: the file shrank" run_mpi 4 "${shrinking[@]}"
    cp B A
    assert_product_fails "A: the file shrank" run_mpi 1 "${shrinking[@]}" : -np 3 -wdir elsewhere cannon A B C
}

@test "overflow on one rank only" {
    run_numpy 'a = np.ones((8, 8), "i8"); a[5, 5] = 2**32; save("A", a)'
    for tool in "${MULTIPLIERS[@]}"; do
        assert_product_fails "entry [6][6]" run_mpi 4 "$tool" A A C
    done
}

@test "a failed allocation on one rank only" {
    mkRandomMatrix -q --type float64 A 50
    assert_product_fails "of memory for BLAS" \
        run_mpi 1 prr A A C : -np 1 "${LIMITED[@]}" -d 150000 prr A A C
}

@test "floats are refused when ulimit -v leaves no address space for BLAS" {
    mkRandomMatrix -q --type float64 A 50
    assert_product_fails "cannot allocate 184.0 MiB of memory for BLAS" \
        "${LIMITED[@]}" -v 150000 timeout 20 prr A A C
}

@test "a product too large for the disk is refused at once, with its size" {
    mkRandomMatrix -q A 5000000 1
    mkRandomMatrix -q B 1 5000000
    local cause="No space left on device: the matrix needs 90.9 TiB"
    assert_product_fails "C: $cause" timeout 20 prr A B C
    assert_product_fails "C: $cause" run_mpi 4 cannon A B C
    TMPDIR=$PWD assert_product_fails "$PWD: $cause" run_mpi 2 cannon A B -
}

@test "a signal to a serial run" {
    for signal in INT TERM KILL; do
        assert_clean_interrupt "$signal" command 1 "${FAULTY[@]}" FAULT=stall prr A B C
    done
}

@test "a signal to mpirun or to one rank" {
    for signal in INT TERM KILL; do
        for target in command first last; do
            assert_clean_interrupt "$signal" "$target" 2 mpirun -np 2 "${FAULTY[@]}" FAULT=stall prr A B C
        done
    done
}

@test "a temporary file that must have a name is removed too, even if its owner is killed" {
    assert_clean_interrupt TERM command 1 "${FAULTY[@]}" FAULT=stall,named prr A B C
    # The launcher's usual pause between SIGTERM and SIGKILL.
    export OMPI_MCA_odls_base_sigkill_timeout=1
    assert_clean_interrupt TERM first 2 mpirun -np 2 "${FAULTY[@]}" FAULT=stall,named prr A B C
    run_mpi 2 "${FAULTY[@]}" FAULT=named prr A B C
    cmp expected C
}

@test "kills at random moments leave the old output or the whole new one" {
    "$PYTHON" "$ROOT/tests/kills.py" 18
}

@test "the output may be an input" {
    cp A C
    prr C B C
    cmp expected C
    run_mpi 4 cannon A B B
    cmp expected B
}

@test "when two runs write one output, one whole result stays" {
    prr B A other
    run_mpi 2 prr A B C 3>&- &
    run_mpi 2 prc B A C
    wait $!
    cmp -s expected C || cmp other C
}

@test "a closed pipe ends the tool quietly" {
    run -0 bash -c 'prr A B - | head -c 6 | tail -c 5'
    assert_output NUMPY
}

@test "a run of over two seconds shows progress with a time estimate" {
    run -0 prr --progress - B C < <(sleep 2.1 && cat A)
    assert_line --regexp '^prr: [0-9]+% done, about [0-9]+:[0-9]{2} left$'
}

@test "progress is shown by default when mpirun is on a terminal" {
    is_open_mpi || skip "this launcher is not its ranks' parent"
    run -0 "$PYTHON" -c 'import pty, sys; pty.spawn(sys.argv[1:])' \
        sh -c '(sleep 3 && cat A) | mpirun -np 2 prr - B C' </dev/null
    assert_line --regexp '^prr: [0-9]+% done, about [0-9]+:[0-9]{2} left'
}
