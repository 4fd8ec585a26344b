# How the tools behave under mpirun, Hydra and srun. The variables of the launchers that are not
# installed are set directly; tests/large/slurm.bats runs a real Slurm.
# shellcheck disable=SC2016,SC2154  # inner shells expand their own words; Bats sets $stderr
load common

MPI_COMMANDS=("cannon A A -" "pi-demo --seed 1 10" "mandelbrot-demo --size 9x9"
    "collective-demo scan" "scatter-demo equal")

setup_file() {
    "${CC:-cc}" -std=c2x -include stdbool.h -D_GNU_SOURCE -shared -fPIC \
        -o "$BATS_FILE_TMPDIR/faults.so" "$ROOT/tests/launcher_faults.c" -ldl
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkRandomMatrix -q --seed 1 A 300
    mkIdentityMatrix -q I 300
    PRELOAD=(env "LD_PRELOAD=$BATS_FILE_TMPDIR/faults.so")
}

# assert_job_fails STATUS TEXT COMMAND...: apart from the launcher's own messages, there is one
# error line, and it contains TEXT.
assert_job_fails() {
    run "-$1" --separate-stderr "${@:3}"
    local errors
    errors=$(grep -E '^([a-z]+Matrix|mk[A-Za-z]+|checkProduct|pr[cr]|cannon|[a-z]+-demo): ' <<<"$stderr") || true
    [[ $errors == *"$2"* && $errors != *$'\n'* ]] || fail "expected one '$2' in: $stderr"
}

# redirect FILE COMMAND...
redirect() {
    "${@:2}" >"$1"
}

require_open_mpi() {
    is_open_mpi || skip "only Open MPI's mpirun is its ranks' parent"
}

# bats test_tags=sanitize
@test "a filter that is launched on several ranks is refused once, and changes nothing" {
    cp A Q
    assert_job_fails 1 "RINGMAT_MPI=off" run_mpi 3 calcMatrix add Q 1 -o Q
    cmp A Q
    assert_job_fails 1 "not an MPI program" run_mpi 2 env LC_ALL=C transposeMatrix A
    assert_output ""
    assert_job_fails 1 "not an MPI program" run_mpi 2 mkRandomMatrix R 3
    [ ! -e R ]
    assert_job_fails 2 "not an MPI program" run_mpi 2 cmpMatrix A A
}

@test "a filter is refused under srun, Hydra's -pmi-port and PALS too" {
    for variables in SLURM_STEP_NUM_TASKS=2 "PMIX_RANK=0 SLURM_STEP_NUM_TASKS=2" \
        "PALS_RANKID=0 SLURM_STEP_NUM_TASKS=2" "PMI_ID=0 MPI_LOCALNRANKS=2"; do
        # shellcheck disable=SC2086
        assert_fails 1 "not an MPI program" env $variables transposeMatrix A
    done
    run -1 env SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 transposeMatrix A
    assert_output ""
}

@test "a filter runs once per call in a launched script, on one rank, and with RINGMAT_MPI=off" {
    local script='r=${OMPI_COMM_WORLD_RANK-$PMI_RANK}; transposeMatrix A -o T$r; transposeMatrix T$r -o U$r'
    for shell in sh bash; do # Bash replaces itself with its last command
        run_mpi 2 "$shell" -c "$script"
        cmp A U0
        cmp A U1
        rm U0 U1
    done
    run_mpi 1 catMatrix A -o B
    cmp A B
    mkIdentityMatrix -q one 1
    assert_equal "$(run_mpi 2 env RINGMAT_MPI=off getMatrix --format csv one)" $'1\n1'
}

@test "a filter that a launched script starts with exec still runs" {
    require_open_mpi
    run_mpi 2 sh -c 'exec catMatrix A -o "B$OMPI_COMM_WORLD_RANK"'
    cmp A B0
    cmp A B1
}

# bats test_tags=sanitize
@test "ranks with different tools or arguments are refused" {
    assert_job_fails 1 "rank 0 runs 'prr A I C0', but rank 1 runs 'prr A I C1'" \
        run_mpi 2 sh -c 'prr A I "C${OMPI_COMM_WORLD_RANK-$PMI_RANK}"'
    [[ $stderr == *RINGMAT_MPI=off* ]]
    assert_job_fails 1 "rank 1 runs 'prc A I C'" run_mpi 1 prr A I C : -np 1 prc A I C
    assert_job_fails 1 "rank 2 runs 'pi-demo 0'" run_mpi 2 pi-demo 10 : -np 1 pi-demo 0
    assert_job_fails 1 "rank 1 runs 'pi-demo --help'" run_mpi 1 prr A I C : -np 1 pi-demo --help
    assert_equal "$(find . -name 'C*')" ""
}

@test "after a failure or a usage error every rank exits non-zero, and rank 0 reports it" {
    local record=(sh -c '"$@"; echo $? >>statuses' sh)
    assert_job_fails 0 "missing: No such file" run_mpi 3 "${record[@]}" prr A missing C
    assert_job_fails 0 "N must be" run_mpi 3 "${record[@]}" pi-demo 0
    assert_equal "$(grep -c '^Usage: ' <<<"$stderr")" 1
    assert_job_fails 0 "--root must be below" run_mpi 3 "${record[@]}" collective-demo --root 3 scan
    assert_job_fails 0 "standard output: No space" run_mpi 3 sh -c 'pi-demo 1 >/dev/full; echo $? >>statuses'
    assert_equal "$(xargs <statuses)" "1 1 1 2 2 2 2 2 2 1 1 1"
}

@test "one task needs no MPI, so its script may run several MPI tools" {
    run_mpi 1 bash -c 'prr A I B && prc <(cat B) I - | cannon - I C && pi-demo 1'
    cmp A C
    PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1 prr A I D
    cmp A D
}

@test "a task count that MPI does not see is refused, under every launcher" {
    assert_job_fails 1 "started 3 ranks, but MPI sees 1" env PALS_RANKID=0 SLURM_STEP_NUM_TASKS=3 prr A I C
    require_open_mpi
    assert_job_fails 1 "at least 2 ranks, but MPI sees 1" env PMI_ID=1 sh -c 'prr A I C; exit'
    assert_job_fails 1 "started 3 ranks, but MPI sees 2" \
        run_mpi 2 env -u OMPI_COMM_WORLD_RANK SLURM_STEP_NUM_TASKS=3 prr A I C
    [ ! -e C ]
}

@test "an MPI library without thread support is refused" {
    assert_job_fails 1 MPI_THREAD_FUNNELED \
        run_mpi 1 prr A I C : -np 1 "${PRELOAD[@]}" LAUNCHER_FAULT=threads prr A I C
}

@test "an unknown RINGMAT_MPI value is refused, even on one rank only" {
    assert_fails 1 "RINGMAT_MPI must be off or untuned, not 'OFF'" env RINGMAT_MPI=OFF prr A I C
    assert_fails 1 "not '0'" env RINGMAT_MPI=0 getMatrix A
    assert_job_fails 1 "not 'no'" run_mpi 1 prr A I C : -np 1 env RINGMAT_MPI=no prr A I C
    RINGMAT_MPI='' prr A I C
    cmp A C
}

@test "a process substitution is refused by name in the demos" {
    assert_job_fails 1 "process substitution" run_mpi 2 scatter-demo equal <(cat A)
    assert_job_fails 1 "process substitution" run_mpi 2 mandelbrot-demo -o /dev/fd/9
}

# bats test_tags=sanitize
@test "a failure to write mpirun's standard output fails every tool" {
    require_open_mpi
    for command in "${MPI_COMMANDS[@]}"; do
        # shellcheck disable=SC2086
        assert_job_fails 1 "standard output: No space left" redirect /dev/full run_mpi 2 $command
    done
    assert_job_fails 1 "standard output: No space left" redirect /dev/full run_mpi 1 getMatrix A
}

@test "mpirun's standard output keeps its offset and append mode, with or without pidfd_getfd" {
    (echo before && cat A && echo after) >expected
    for fault in none getfd; do
        local launch=(run_mpi 2 "${PRELOAD[@]}" "LAUNCHER_FAULT=$fault" cannon A I -)
        (echo before && "${launch[@]}" && echo after) >file
        cmp expected file
        echo before >file
        ("${launch[@]}" && echo after) >>file
        cmp expected file
        tr -c '' x <expected >file
        (echo before && "${launch[@]}" && echo after) 1<>file
        cmp expected file
        "${launch[@]}" | cmp A -
    done
}

@test "a failure to write is detected without pidfd_getfd too" {
    require_open_mpi
    local launch=(mpirun -np 2 "${PRELOAD[@]}" LAUNCHER_FAULT=getfd cannon A I -)
    assert_job_fails 1 "standard output: No space left" redirect /dev/full "${launch[@]}"
    unshare --map-root-user --mount true || skip "cannot make a user namespace here"
    mkdir disk
    assert_job_fails 1 "standard output: No space left" unshare --map-root-user --mount \
        sh -c 'mount -t tmpfs -o size=100k disk disk && timeout 120 "$@" >disk/C' sh "${launch[@]}"
}

@test "output that a script or an option of mpirun redirects or labels is still forwarded" {
    require_open_mpi
    run -0 run_mpi 2 --tag-output pi-demo --seed 1 10
    assert_output --regexp '^\[.*<stdout>: ?pi = '
    run -0 run_mpi 1 sh -c 'exec >file; exec pi-demo --seed 1 10'
    assert_output ""
    assert_equal "$(<file)" "$(pi-demo --seed 1 10)"
}
