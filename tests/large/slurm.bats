# The tools under a real srun. Needs root, and on Debian: apt install slurmctld slurmd slurm-client
# shellcheck disable=SC2016,SC2154  # inner shells expand their own words; Bats sets $stderr
load ../common

setup() {
    [[ $EUID == 0 && -x /usr/sbin/slurmctld && -x /usr/sbin/slurmd ]] || skip "needs root and Slurm"
    is_open_mpi || skip "needs Open MPI, for --mpi=pmix"
    cd "$BATS_TEST_TMPDIR" || return
    mkRandomMatrix -q --seed 1 A 100
    mkIdentityMatrix -q I 100
}

run_srun() {
    timeout 120 "$ROOT/tests/slurm" srun "$@"
}

# assert_one_error TEXT: apart from srun's own messages, the last run printed one line, with TEXT.
assert_one_error() {
    run grep -v '^srun: ' <<<"$output"
    assert_equal "${#lines[@]}" 1
    assert_output --partial "$1"
}

@test "four tasks compute one product" {
    run -0 run_srun -n4 --mpi=pmix cannon -v A I C
    assert_line --partial "grid 2x2"
    cmp A C
}

@test "one task's script runs several multipliers, in sequence and in a pipeline" {
    run_srun -n1 --mpi=pmix sh -c 'prr A I B && prc B I - | cannon - I C'
    cmp A C
}

@test "a filter on several tasks is refused once, with or without MPI support" {
    cp A Q
    for mpi in pmix pmi2 none; do
        run -1 run_srun -n3 --mpi=$mpi calcMatrix add Q 1 -o Q
        assert_line --regexp "tasks 0-2: Exited with exit code 1|task 0: Exited with exit code 1"
        assert_one_error "not an MPI program"
    done
    cmp A Q
}

@test "a filter in each task's script runs" {
    for shell in sh bash; do
        run_srun -n2 --mpi=pmix $shell -c 'catMatrix A -o "B$SLURM_PROCID"'
        cmp A B0
        cmp A B1
        rm B0 B1
    done
}

@test "tasks with different arguments are refused, and all exit non-zero" {
    run -0 run_srun -n2 --mpi=pmix sh -c 'prr A I "C$SLURM_PROCID"; echo $? >>statuses'
    assert_one_error "rank 1 runs 'prr A I C1'"
    assert_equal "$(xargs <statuses)" "1 1"
}

@test "tasks that MPI cannot connect are refused once" {
    run -1 run_srun -n2 --mpi=none prr A I C
    assert_one_error "add --mpi=pmix"
    run ! run_srun -n2 --mpi=cray_shasta prr A I C
    [ ! -e C ]
}
