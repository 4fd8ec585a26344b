# Every integer kernel that this machine or an emulator can run. The others are named as skipped.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    run_numpy 'import random
random.seed(3)
def case(name, a, b):
    save(name + ".A", np.array(a, "i8")), save(name + ".B", np.array(b, "i8"))
    save(name + ".C", (np.array(a, object) @ np.array(b, object)).astype("i8"))
def entries(rows, cols, bits):
    ends = -2**(bits - 1), 2**(bits - 1) - 1
    return [[random.choice((*ends, random.randint(*ends))) for _ in range(cols)] for _ in range(rows)]
for a, b in (1, 1), (1, 4), (4, 4), (8, 8), (12, 12), (16, 16), (20, 20), (27, 27), (42, 12):
    case(f"bits-{a}-{b}", entries(7, 1031, a), entries(1031, 67, b))
for name, max_entry in ("ternary", 2), ("quaternary", 3):
    draw = np.random.default_rng(max_entry).integers
    case(name, draw(0, max_entry + 1, (7, 1031)).tolist(), draw(0, max_entry + 1, (1031, 67)).tolist())
case("min-int16", [[-2**15] * 4, [2**15 - 1] * 4], [[-2**15, 2**15 - 1]] * 4)
case("min-int32", [[-2**31, 2**31 - 1]], [[-2**31], [2**31 - 1]])
case("min-int64", [[-2**63, -2**63, -2**63]], [[2**63 - 1], [-2**63 + 1], [1]])'
}

# check_kernel NAME BUILD [EMULATOR...]: for a kernel that takes only narrow entries, $CASES is a
# pattern of the cases that it must take. Another kernel takes the rest.
check_kernel() {
    export RINGMAT_KERNEL=$1
    local description="kernel $1 "
    [[ $1 != *:* ]] || description="kernel ${1%:*} (${1#*:})"
    run "${@:3}" "$2/unit/product" ${CASES:+narrow}
    ((status != 77)) || skip "this CPU lacks it"
    assert_success
    for c in "$BATS_FILE_TMPDIR"/*.C; do
        run -0 "${@:3}" "$2/bin/prr" -v "${c%C}A" "${c%C}B" C
        [[ ! ${c##*/} =~ ^(${CASES:-.*})\.C$ ]] || assert_output --partial "$description"
        cmp "$c" C
    done
}

# check_neon_kernel NAME
check_neon_kernel() {
    if [ "$(uname -m)" = aarch64 ]; then
        check_kernel "$1" "$BUILD"
    elif [ -d "$BUILD/aarch64" ] && command -v qemu-aarch64; then
        check_kernel "$1" "$BUILD/aarch64" qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max
    else
        skip "no cross compiler or no QEMU"
    fi
}

# bats test_tags=sanitize
@test "the portable kernels are exact, each on its own" {
    check_kernel portable:int16 "$BUILD"
    check_kernel portable:int8 "$BUILD"
}

# bats test_tags=sanitize
@test "the avx2 kernels that multiply are exact, each on its own" {
    check_kernel avx2:vpmaddwd "$BUILD"
    check_kernel avx2:vpmaddubsw "$BUILD"
    check_kernel avx2:widening "$BUILD"
    check_kernel avx2:strassen "$BUILD"
}

# bats test_tags=sanitize
@test "the avx2 kernels that look up are exact, each on its own" {
    CASES='bits-1-[14]|quaternary' check_kernel avx2:binary "$BUILD"
    CASES='bits-1-1|ternary' check_kernel avx2:ternary "$BUILD"
    CASES='bits-[14]-4|quaternary' check_kernel avx2:quaternary "$BUILD"
}

@test "with AVX2, a large product gets the kernel for the width of its entries" {
    grep -qw avx2 /proc/cpuinfo || skip "this CPU lacks it"
    for choice in 1,1:binary 2,2:ternary 3,3:quaternary 1,3:binary 15,15:vpmaddubsw 255,2:vpmaddubsw \
        127,127:widening 2147,2147:strassen 8191,8191:vpmaddwd; do
        IFS=,: read -r max_a max_b kernel <<<"$choice"
        mkRandomMatrix -q --max "$max_a" A 2048
        mkRandomMatrix -q --max "$max_b" B 2048
        RINGMAT_KERNEL=avx2 run -0 prr -v A B C
        assert_output --partial "kernel avx2 ($kernel)"
        checkProduct A B C
    done
}

# bats test_tags=sanitize
@test "the avxvnni kernels are exact, each on its own" {
    check_kernel avxvnni:vpdpwssd "$BUILD"
    check_kernel avxvnni:vpdpbusd "$BUILD"
    check_kernel avxvnni "$BUILD"
}

# bats test_tags=sanitize
@test "the avx512vnni kernels are exact, each on its own" {
    check_kernel avx512vnni:vpdpwssd "$BUILD"
    check_kernel avx512vnni:vpdpbusd "$BUILD"
    check_kernel avx512vnni "$BUILD"
}

@test "the neon kernels are exact, under QEMU unless this is an Arm CPU" {
    check_neon_kernel neon:sdot
    CASES='bits-1-[14]|quaternary' check_neon_kernel neon:binary
    CASES='bits-1-1|ternary' check_neon_kernel neon:ternary
}

@test "one binary runs on older x86 CPUs, with the best kernel that each has" {
    [ "$(uname -m)" = x86_64 ] && command -v qemu-x86_64 || skip "no x86 build or no QEMU"
    local case=$BATS_FILE_TMPDIR/bits-20-20
    for pair in Haswell:avx2 Nehalem:portable; do
        run -0 qemu-x86_64 -cpu "${pair%:*}" "$BUILD/bin/prr" -v "$case.A" "$case.B" C
        assert_output --partial "kernel ${pair#*:} "
        cmp "$case.C" C
    done
}

# bats test_tags=sanitize
@test "any number of threads gives the same product" {
    OMP_NUM_THREADS=1 "$BUILD/unit/product"
    OMP_NUM_THREADS=7 "$BUILD/unit/product"
}

# bats test_tags=sanitize
@test "a product of several row panels and passes along k is exact" {
    mkRandomMatrix -q --seed 1 --max 50000 A 900 9100
    mkRandomMatrix -q --seed 2 --max 2147 B 9100 1100
    prr A B C
    checkProduct A B C
}

# bats test_tags=sanitize
@test "a kernel that the CPU lacks is an error that lists those it has" {
    mkIdentityMatrix -q I 2
    RINGMAT_KERNEL=abacus assert_fails 1 "no kernel 'abacus' on this CPU, which has " prr I I C
    RINGMAT_KERNEL=abacus assert_fails 1 "portable" prr I I C
}
