# prc, prr and cannon on several hosts, which tests/cluster makes out of namespaces.
load common
load multiply

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    mkdir host2 host3 host4
    make_operands 1100 1000 1200
}

# run_on_hosts COMMAND...: one rank on each of four hosts, unless HOSTS says otherwise.
run_on_hosts() {
    timeout 60 "$ROOT/tests/cluster" 4 mpirun -host "${HOSTS:-host1,host2,host3,host4}" "$@"
}

@test "with a shared directory every host reads for itself, and rank 0 writes" {
    for tool in "${MULTIPLIERS[@]}"; do
        run -0 run_on_hosts "$tool" -v A B C
        assert_line "$tool: of 4 ranks, 4 read A, 4 read B and 1 write C for themselves"
        cmp expected C
    done
}

@test "the network carries the bytes that -v counts, and little more" {
    run -0 run_on_hosts cannon -v A B C
    [[ $output =~ sent\ ([0-9]+)\ bytes\ of\ panels\ and\ ([0-9]+) ]]
    counted=$((BASH_REMATCH[1] + BASH_REMATCH[2]))
    ((counted <= $(<network-bytes) && $(<network-bytes) <= counted * 11 / 10))
}

@test "with no shared directory rank 0 streams the operands and the result" {
    mv A B host1
    for tool in "${MULTIPLIERS[@]}"; do
        run -0 run_on_hosts "$tool" -v local/A local/B local/C
        assert_line "$tool: of 4 ranks, 1 read A, 1 read B and 1 write C for themselves"
        cmp expected host1/C
    done
    assert_equal "$(find host2 host3 host4 -type f)" ""
}

@test "a symmetric product's mirrored blocks reach rank 0 from other hosts" {
    prr --transpose-b A A expected
    checkProduct --transpose-b A A expected
    catMatrix --type float64 A -o host1/F
    catMatrix --type float64 expected -o expected
    for tool in "${MULTIPLIERS[@]}"; do
        run -0 run_on_hosts "$tool" -v --transpose-b local/F local/F C
        assert_output --partial "one triangle"
        cmp expected C
    done
}

@test "another host's file of the same name, size and time is never used" {
    cp A host1
    for host in host2 host3; do
        mkRandomMatrix -q "$host/A" 1100 1000
        touch -r host1/A "$host/A"
    done
    mkfifo host4/A
    run -0 run_on_hosts cannon -v local/A B C
    assert_line "cannon: of 4 ranks, 1 read A, 4 read B and 1 write C for themselves"
    cmp expected C
}

@test "ranks beside rank 0 use its files while the others are served" {
    mv A B host1
    HOSTS=host1:2,host2:2,host3:2 run -0 run_on_hosts -np 6 cannon -v local/A local/B C
    assert_line "cannon: of 6 ranks, 2 read A, 2 read B and 2 write C for themselves"
    cmp expected C
}

@test "powMatrix passes its lower powers between hosts" {
    mkRandomMatrix -q --max 9 host1/A 300
    powMatrix 5 host1/A -o expected
    run_on_hosts powMatrix 5 local/A -o local/C
    cmp expected host1/C
}

@test "an operand that rank 0 lacks is an error, whoever else has it" {
    cp A host2
    assert_product_fails "local/A: No such file" run_on_hosts prr local/A B C
}

@test "an entry that does not fit on a remote host is named once" {
    run_numpy 'a = np.ones((8, 8), "i4"); a[7, 7] = 50000; save("A", a)'
    assert_product_fails "C: entry [8][8] is 2500000007" run_on_hosts cannon --type int32 A A C
}
