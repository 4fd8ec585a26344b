# Float products respect what the BLAS library allows.
# shellcheck disable=SC2030,SC2031  # each test sets its own LD_LIBRARY_PATH
load common
load multiply

# build_blas DEFINITIONS: a library in ./mock with these functions, on top of the real OpenBLAS.
build_blas() {
    mkdir mock
    local real
    real=$(ldconfig -p | awk '$1 == "libopenblas.so.0" { print $NF; exit }')
    [ -n "$real" ] || skip "no OpenBLAS"
    sed 's/libopenblas\.so\.0/libopenblaz.so.0/g' "$real" >mock/libopenblaz.so.0
    printf '#include <stdlib.h>\n%s\n' "$1" |
        "${CC:-cc}" -shared -fPIC -x c - -x none -Wl,--no-as-needed mock/libopenblaz.so.0 \
            -o mock/libopenblas.so.0
}

# assert_blas_threads COUNT: of the four that the tool has, this many call the library.
assert_blas_threads() {
    mkRandomMatrix -q --type float64 A 300
    OMP_NUM_THREADS=4 run -0 prr -v A A C
    assert_line --regexp "float64 in .*, threads $1\$"
    checkProduct A A C
}

@test "all threads call a single-threaded, thread-safe BLAS" {
    OPENBLAS_NUM_THREADS=8 assert_blas_threads 4
}

@test "one thread calls an OpenBLAS that is not thread-safe, and a huge power is right" {
    local libraries=(/usr/lib/*/openblas-serial)
    [ -d "${libraries[0]}" ] || skip "no libopenblas0-serial"
    export LD_LIBRARY_PATH=${libraries[0]}
    assert_blas_threads 1
    run_numpy 'cycle = np.roll(np.eye(160), 1, axis=1)
save("P", cycle), save("expected", np.roll(np.eye(160), (2**63 - 1) % 160, axis=1))'
    for _ in {1..10}; do
        RINGMAT_KERNEL=blas OMP_NUM_THREADS=4 powMatrix 9223372036854775807 P | cmp expected -
    done
}

@test "MKL and BLIS are asked for one thread each, and get one caller if they use more" {
    build_blas 'int MKL_Get_Max_Threads(void) { return atoi(getenv("MKL_THREADS") ?: getenv("MKL_NUM_THREADS") ?: "8"); }
long bli_thread_get_num_threads(void) { return atoi(getenv("BLIS_THREADS") ?: getenv("BLIS_NUM_THREADS") ?: "8"); }'
    export LD_LIBRARY_PATH=$PWD/mock
    assert_blas_threads 4
    MKL_THREADS=2 assert_blas_threads 1
    BLIS_THREADS=2 assert_blas_threads 1
}
