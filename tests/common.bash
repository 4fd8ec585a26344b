# Loaded by every suite. Each test runs in its own empty directory, with the tools on PATH.
# shellcheck disable=SC2154  # Bats sets $stderr and $stderr_lines

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
CORPUS=$ROOT/../shared/corpus
PYTHON=${PYTHON:-/usr/bin/python3}
PATH=$BUILD/bin:$PATH

# Open MPI 4 and 5: allow root and more ranks than cores, and end a failed job without a delay.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_odls_base_sigkill_timeout=0 OMPI_MCA_orte_execute_quiet=1
# MPICH: let a waiting rank yield its core.
export MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=10

# The sanitizers' default status is 1, which a test would mistake for a reported error.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# run_mpi RANK_COUNT COMMAND...
run_mpi() {
    timeout 120 mpirun -np "$@"
}

# run_numpy CODE [ARGUMENT...]: runs Python with np, sys and save(name, array), which adds no suffix.
run_numpy() {
    "$PYTHON" -c "import sys, numpy as np
def save(name, array):
    with open(name, 'wb') as file:
        np.save(file, array)
$1" "${@:2}"
}

is_open_mpi() {
    mpirun --version 2>&1 | grep -qE 'Open ?(MPI|RTE)'
}

require_corpus() {
    [ -d "$CORPUS" ] || skip "no corpus beside the checkout"
}

# assert_fails STATUS TEXT COMMAND...: the command prints no data, and one error line that has TEXT.
assert_fails() {
    run "-$1" --separate-stderr "${@:3}"
    assert_output ""
    assert_equal "${#stderr_lines[@]}" 1
    [[ $stderr == *"$2"* ]] || fail "expected '$2' in: $stderr"
}

# assert_usage_error TEXT COMMAND...: status 2, the usage line first, and TEXT after it.
assert_usage_error() {
    run -2 --separate-stderr "${@:2}"
    [[ $stderr == "Usage: "*"$1"* ]] || fail "expected the usage line and '$1' in: $stderr"
}
