# Shared by the filters' suites, which load it after common.

# save_matrices [NAME EXPRESSION DTYPE]...: saves each Python expression with NumPy.
save_matrices() {
    run_numpy 'from numpy import nan, inf
for name, literal, dtype in zip(*[iter(sys.argv[1:])] * 3):
    save(name, np.asarray(eval(literal), dtype))' "$@"
}

# assert_matrix EXPECTED COMMAND...: the command writes a matrix of this type and these rows, as in
# "int32 1,2 3,4".
assert_matrix() {
    "${@:2}" >result
    assert_equal "$(statMatrix --key type result) $(getMatrix -q --format csv result | paste -sd ' ')" "$1"
}

# check_property PROPERTY [SEED CASES]: a property of tests/filters.py.
check_property() {
    "$PYTHON" -B "$ROOT/tests/filters.py" "$@"
}
