# shellcheck disable=SC2016  # the stubs expand their own arguments
load common

setup() {
    cd "$BATS_TEST_TMPDIR" && mkdir stubs 'odd %s tmp' || return
    export TMPDIR="$PWD/odd %s tmp"
}

# stub_tool TOOL SCRIPT: puts a stub first on PATH.
stub_tool() {
    printf '#!/bin/sh\n%s\n' "$2" >"stubs/$1"
    chmod +x "stubs/$1"
    PATH=$PWD/stubs:$PATH
}

@test "check-identity asks for a size, finds six agreements and leaves no file" {
    run -0 --separate-stderr "$ROOT/share/check-identity" <<<$' 3\r'
    assert_output "$(printf 'R and %s agree\n' IRrc RIrc IRrr RIrr IRcannon RIcannon)"
    assert_equal "$(find "$TMPDIR" -name R)" ""
}

@test "check-identity uses one rank per row, up to 16" {
    stub_tool mpirun 'echo "$2" >>ranks; shift 2; exec "$@"'
    "$ROOT/share/check-identity" 09
    "$ROOT/share/check-identity" 100
    assert_equal "$(uniq ranks)" $'9\n16'
}

@test "check-identity fails when a product differs" {
    stub_tool mpirun 'shift 2; exec "$@"'
    stub_tool prr 'cp "$1" "$3"'
    run -1 "$ROOT/share/check-identity" 2
    assert_line "R and IRrr differ"
    assert_line "R and RIrr agree"
}

@test "check-identity fails when a tool fails, even after writing the right product" {
    stub_tool mpirun 'shift 2; exec "$@"'
    stub_tool cannon 'prr "$@"; exit 1'
    run -1 "$ROOT/share/check-identity" 2
    assert_line "check-identity: cannon failed on I * R"
}

@test "check-identity refuses a size that is not a positive number" {
    for size in 0 -3 4x ''; do
        assert_usage_error "whole number" "$ROOT/share/check-identity" "$size"
    done
}
