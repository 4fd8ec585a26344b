# For the suites of putMatrix and getMatrix. TEXT is a format for printf, and a matrix is written as
# CSV with a space in place of each line end.
# shellcheck disable=SC2059,SC2154

# assert_imports TEXT MATRIX [OPTION...]: leaves the matrix in M, and putMatrix's note in $stderr.
assert_imports() {
    printf -- "$1" >input
    run --separate-stderr putMatrix input -o M "${@:3}"
    [ "$status" -eq 0 ] || fail "$1: $stderr"
    assert_equal "$(getMatrix --format csv <M | paste -sd ' ')" "$2"
}

# assert_import_fails TEXT CAUSE [OPTION...]
assert_import_fails() {
    printf -- "$1" >input
    assert_fails 1 "$2" putMatrix input "${@:3}"
}

assert_dtype() {
    [[ $(head -c 64 M | tail -c 54) == *"'<$1'"* ]] || fail "the type is not $1"
}

# run_limited COMMAND...: with little memory and time, as input past a limit must be refused.
run_limited() {
    (ulimit -v 100000 && exec timeout 10 "$@")
}

# assert_hint TEXT HINT MATRIX [OPTION...]: the import fails with the options HINT in its message,
# and gives the matrix once they are added.
assert_hint() {
    local options
    mapfile -t options < <(xargs -n 1 printf '%s\n' <<<"$2")
    assert_import_fails "$1" "$2" "${@:4}"
    assert_imports "$1" "$3" "${@:4}" "${options[@]}"
}
