# What the suites of prc, prr and cannon share, on top of common.bash.
# shellcheck disable=SC2154  # Bats sets $stderr and $status

MULTIPLIERS=(prc prr cannon)

# Makes the cases of products.py, once for a suite.
make_cases() {
    (cd "$BATS_FILE_TMPDIR" && "$PYTHON" "$ROOT/tests/products.py")
}

copy_cases() {
    cp -r "$BATS_FILE_TMPDIR/cases" .
}

# Each case's directory has every multiplier's product or, in TOOL.error, the cause of its refusal.
check_cases() {
    local expected tool result
    for expected in "$BATS_FILE_TMPDIR"/expected/*; do
        for tool in "${MULTIPLIERS[@]}"; do
            result=cases/${expected##*/}/$tool
            if [ -s "$result.error" ]; then
                grep -qaFf "$expected" "$result.error" || fail "$result: $(cat "$result.error")"
                [ ! -e "$result" ]
            else
                cmp "$expected" "$result"
            fi
        done
    done
}

# make_operands M K N: random A and B, and NumPy's product in "expected". Doubles hold these
# sums exactly.
make_operands() {
    run_numpy 'm, k, n = map(int, sys.argv[1:])
random = np.random.default_rng(m)
a, b = (random.integers(0, 2148, shape, "i4") for shape in ((m, k), (k, n)))
c = a.astype("f8") @ b.astype("f8")
save("A", a), save("B", b), save("expected", c.astype("i4" if c.max() < 2**31 else "i8"))' "$@"
}

# assert_product_fails TEXT COMMAND...: with or without a launcher, the command fails by itself and leaves the
# old C and no other file. Beside what the launcher may add, it prints one error, which has TEXT.
assert_product_fails() {
    echo old >C
    local before ours
    before=$(ls -AI 'separate-stderr-*')
    run --separate-stderr "${@:2}"
    ours=$(grep -E '^(prc|prr|cannon): ' <<<"$stderr") || true
    [[ $status == 1 && $ours == *"$1"* && $ours != *$'\n'* ]] ||
        fail "expected status 1 and one '$1', but got $status and: $stderr"
    assert_equal "$(cat C)" old
    assert_equal "$(ls -AI 'separate-stderr-*')" "$before"
}

require_namespaces() {
    "$ROOT/tests/cluster" 1 true 2>/dev/null || skip "cannot make user and network namespaces here"
}

# check_traffic RANKS GRID_ROWS: with the operands above, each multiplier's count of bytes sent is
# what share/doc/cluster.md predicts for 2-byte entries.
check_traffic() {
    local a b
    a=$((($(wc -c <A) - 128) / 2)) b=$((($(wc -c <B) - 128) / 2))
    local -A model=([prc]=$((($1 - 1) * b)) [prr]=$((($1 - 1) * b))
        [cannon]=$((($1 / $2 - 1) * a + ($2 - 1) * b)))
    for tool in "${MULTIPLIERS[@]}"; do
        run -0 run_mpi "$1" "$tool" -v A B C
        assert_line "$tool: sent ${model[$tool]} bytes of panels and 0 bytes of files"
        cmp expected C
    done
}

# check_memory RANKS TOOL: no rank's peak is over twice its share of A, B and C and 100 MiB.
check_memory() {
    rm -f peaks
    run_mpi "$1" /usr/bin/time -a -o peaks -f %M "$2" A B C
    local peak limit
    limit=$((2 * ($(stat -c %s A B C | paste -sd+)) / $1 / 1024 + 100 * 1024))
    peak=$(sort -n peaks | tail -1)
    echo "$2 on $1 ranks: peak $((peak / 1024)) MiB, limit $((limit / 1024)) MiB"
    ((peak <= limit))
}
