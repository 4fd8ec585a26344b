# What every tool has in common, and whether the manual describes it correctly.
# shellcheck disable=SC2154  # Bats sets $stderr and $stderr_lines
load common

list_tools() {
    ls "$BUILD/bin"
}

# Sorts a list of options, without those that ringmat(7) documents for all tools.
drop_common_options() {
    grep -vxE -e '--(help|version|quiet|verbose|progress|output)' | sort -u
}

# list_manual_options TOOL
list_manual_options() {
    grep -E '^\.It ' "$ROOT/man/$1.1" | grep -oE 'Fl -[a-z-]+' | sed 's/Fl /-/' | drop_common_options
}

# list_completions TOOL WORD [PREVIOUS_WORD]: calls the function that is registered for TOOL.
list_completions() {
    # shellcheck source=/dev/null
    source "$ROOT/share/ringmat.bash"
    "$(complete -p "$1" | sed -E 's/.* -F ([^ ]+).*/\1/')" "$1" "$2" "${3:-$1}"
    printf '%s\n' "${COMPREPLY[@]}"
}

@test "every tool has --help, --version, -q and -v, and refuses an unknown option" {
    for tool in $(list_tools); do
        run -0 --separate-stderr "$tool" -q -v --help
        assert_line --index 0 --regexp "^Usage: $tool "
        assert_equal "$stderr" ""
        run -0 "$tool" --version
        assert_output --regexp "^$tool \(ringmat\) [0-9]+\.[0-9]+\.[0-9]+$"
        assert_usage_error "--no-such-option" "$tool" --no-such-option
        run ! bash -c "$tool --help >/dev/full"
        assert_output "$tool: standard output: No space left on device"
    done
}

@test "no tool loads MPI or BLAS before it needs them" {
    run -0 ldd "$BUILD"/bin/*
    refute_output --regexp 'libmpi|blas'
}

@test "each man page lists the options that --help does, and no others" {
    for tool in $(list_tools); do
        "$tool" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p' | drop_common_options |
            diff - <(list_manual_options "$tool") || fail "$tool"
        grep -q "Xr $tool 1" "$ROOT/man/ringmat.7"
    done
}

@test "the man pages pass mandoc" {
    command -v mandoc || skip "no mandoc"
    cd "$ROOT/man"
    run --separate-stderr mandoc -T lint ./*
    ((status <= 1)) || fail "$output$stderr" # 1: only remarks on style
    # Pages of other packages, such as mpirun(1), need not be installed.
    run -1 grep -v -e 'referenced manual not found' -e '^$' <<<"$output"
}

@test "the examples in the man pages and the README print the documented output" {
    local failed=0
    for page in "$ROOT"/man/* "$ROOT/README.md"; do
        is_open_mpi || ! grep -q '^\$ .*--oversubscribe' "$page" || continue
        mkdir "${page##*/}"
        (cd "${page##*/}" && "$PYTHON" "$ROOT/tests/run_examples.py" "$page") || failed=1
    done
    ((!failed))
}

@test "completion offers every option in each tool's man page, and the common ones" {
    for tool in $(list_tools); do
        list_completions "$tool" -- | drop_common_options |
            diff - <(list_manual_options "$tool") || fail "$tool"
        run -0 list_completions "$tool" --
        for option in help version quiet verbose progress; do assert_line -- "--$option"; done
        assert_equal "$(list_completions "$tool" --verb | xargs)" --verbose
    done
}

@test "completion offers option values that the tools accept" {
    mkIdentityMatrix -q I 2
    assert_equal "$(list_completions prr int --type | xargs)" "int8 int16 int32 int64"
    for command in 'catMatrix --type' 'getMatrix --format' 'statMatrix --key'; do
        read -r tool option <<<"$command"
        mapfile -t values < <(list_completions "$tool" '' "$option")
        ((${#values[@]} >= 4))
        for value in "${values[@]}"; do "$tool" "$option" "$value" I >/dev/null; done
    done
}

@test "the demo runs the workflow and checks a large product" {
    run -0 "$ROOT/share/demo"
    assert_line "Finished reading R"
    assert_line "C is exactly A times B"
}
