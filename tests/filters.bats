#!/usr/bin/env bats
# What all the filters have in common.
# shellcheck disable=SC2086  # each command in the lists below is several arguments

load common
load filters

# Each takes one more input as its last operand.
WRITERS=(transposeMatrix "cutMatrix --rows 2-" "catMatrix A" "catMatrix --beside A"
    "calcMatrix add A" "sumMatrix --rows" "sumMatrix --cols" "powMatrix 0" "powMatrix 2" statMatrix
    "statMatrix --key rows" "cutMatrix --diagonal" "calcMatrix sqrt" "sumMatrix --cols --mean"
    "topMatrix 5" "topMatrix --per-row 1")
CHECKERS=("cmpMatrix A" "checkProduct A A")

@test "a truncated or overlong input is one error, and leaves the output as it was" {
    mkRandomMatrix -q A 400
    head -c -1 A >short
    cat A A >long
    echo old >out
    for tool in "${WRITERS[@]/#/1 }" "${CHECKERS[@]/#/2 }"; do
        assert_fails "${tool%% *}" "short: truncated" ${tool#* } short -o out
        assert_fails "${tool%% *}" truncated ${tool#* } <(cat short) -o out
        assert_fails "${tool%% *}" surplus ${tool#* } <(cat long) -o out
    done
    assert_equal "$(cat out)" old
}

@test "a FIFO and an odd file name give the same result as a plain file" {
    mkRandomMatrix -q A 200
    odd=$'-odd %s\nname'
    cp A "./$odd"
    mkfifo fifo
    for tool in "${WRITERS[@]}"; do
        $tool A >expected
        $tool -o "$odd.out" -- "$odd"
        cmp "./$odd.out" expected
        cat A >fifo &
        $tool fifo | cmp - expected
    done
}

@test "one writer can feed two inputs, and one stream can be both" {
    mkRandomMatrix -q A 700
    mkfifo fifo
    for tool in "calcMatrix mul" catMatrix "statMatrix --key sum" cmpMatrix; do
        $tool A A >expected
        tee fifo <A | timeout 60 $tool - fifo | cmp - expected
        $tool - - < <(cat A) | cmp - expected
    done
}

@test "float results do not depend on the thread count" {
    run_numpy 'rng = np.random.default_rng(1)
a = rng.normal(size=(300, 1000)) * 10 ** rng.uniform(-30, 30, (300, 1000))
a = np.vstack([a, -a]); save("A", np.hstack([a, -a]))'
    for tool in "sumMatrix --rows" "sumMatrix --cols" statMatrix; do
        OMP_NUM_THREADS=1 $tool A >expected
        for threads in 2 7; do OMP_NUM_THREADS=$threads $tool A | cmp - expected; done
    done
}

@test "of several invalid entries the first is named, whatever the thread count" {
    save_matrices A 'np.arange(10**6).reshape(1000, 1000) // 400123' i4
    for threads in 1 2 7; do
        OMP_NUM_THREADS=$threads assert_fails 1 "entry [401][124]" \
            calcMatrix div --type int32 A 3 -o out
    done
}

@test "streaming filters pass a matrix larger than their memory, however long its rows" {
    export OMP_NUM_THREADS=2
    for shape in "4000 4000" "1 16000000" "16000000 1"; do
        mkRandomMatrix -q A $shape
        run_numpy 'a = np.load("A")
save("first", a[:, :1]); save("beside", np.hstack([a, a])); save("diagonal", a.diagonal()[:, None])
save("rows", a.sum(1, "i8", keepdims=True)); save("cols", a.sum(0, "i8", keepdims=True))
save("means", a.mean(0, keepdims=True)); print(a.sum(dtype="i8"), file=open("sum", "w"))'
        for test_case in "first cutMatrix --cols 1" "beside catMatrix --beside A" \
            "A calcMatrix min A" "A calcMatrix abs --type int32" "diagonal cutMatrix --diagonal" \
            "rows sumMatrix --rows --type int64" "cols sumMatrix --cols --type int64" \
            "means sumMatrix --cols --mean" "sum statMatrix --key sum" "/dev/null cmpMatrix A"; do
            (ulimit -v 50000 && ${test_case#* } - >result) < <(cat A)
            cmp result "${test_case%% *}"
        done
        (ulimit -v 50000 && statMatrix A -o result)
        grep -qx "sum  *$(cat sum)" result
    done
}

@test "a mapped file gives NumPy's results in either order, and stays mostly out of resident memory" {
    local measured=(env OMP_NUM_THREADS=2 time -f %M -o peak)
    for array in "a.reshape(4000, -1)" "a.reshape(4000, -1).T" "a.reshape(20, -1)"; do
        run_numpy 'a = np.random.default_rng(1).integers(-2**40, 2**40, 16000000); a = '"$array"'
save("A", a); save("rows", a.sum(1, keepdims=True)); save("cols", a.sum(0, keepdims=True))'
        for axis in rows cols; do
            "${measured[@]}" sumMatrix "--$axis" A | cmp - "$axis"
            (($(<peak) < 64000))
        done
    done
    "${measured[@]}" calcMatrix max A A | cmp - A
    (($(<peak) < 64000))
}

@test "a mapped file that shrinks is one error, and leaves no output" {
    "${CC:-cc}" -D_GNU_SOURCE -U_FORTIFY_SOURCE -shared -fPIC -o fault.so "$ROOT/tests/fault.c"
    mkRandomMatrix -q A 2000
    assert_fails 1 "A: the file shrank" env LD_PRELOAD=./fault.so FAULT=shrink calcMatrix neg A -o C
    [ ! -e C ]
}

@test "long work shows progress when asked" {
    mkRandomMatrix -q A 1000
    run -0 --separate-stderr statMatrix --progress --key rows A
    # shellcheck disable=SC2154  # Bats sets it
    assert_equal "$stderr" ""
    OMP_NUM_THREADS=1 sumMatrix --progress --rows <(head -c 999 A && sleep 2.1 && tail -c +1000 A) -o sums 2>errors
    grep -Eq '^sumMatrix: [0-9]+% done' errors
}

@test "an output that is redirected into an input is refused before a byte is written" {
    mkRandomMatrix -q A 300
    cp A B
    for tool in "${WRITERS[@]/#/1 }" "${CHECKERS[@]/#/2 }"; do
        for redirection in "B >>B" "B 1<>B" "- <B >>B" "B -o /dev/stdout >>B"; do
            assert_fails "${tool%% *}" "is redirected into this input file" \
                bash -c "${tool#* } $redirection"
            cmp A B
        done
    done
}

@test "the converters and multipliers refuse such a redirection too" {
    mkRandomMatrix -q A 30
    getMatrix -q --format csv A -o T
    seq 30 >names
    sha256sum A T names >sums
    for command in "getMatrix A >>A" "getMatrix --format raw <A 1<>A" "plotMatrix A >>A" \
        "putMatrix T >>T" "putMatrix <T 1<>T" "putMatrix --row-names /dev/stdout -o B T >>T" \
        {prc,prr,cannon}" A A - >>A" {getMatrix,"topMatrix 1"}" --row-names names A >>names"; do
        assert_fails 1 "is redirected into this input file" bash -c "$command"
    done
    sha256sum --check --quiet sums
}

@test "a finite value that overflows float32 is an error, and nothing is written" {
    # 3.4028235677973366e38 is halfway from the largest float32 to 2^128.
    save_matrices A '[[3.4028235677973362e38, -inf], [nan, 1e-300]]' f8 \
        B '[[1, 0], [0, -3.4028235677973366e38]]' f8 F '[[3e38, 3e38]]' f4
    assert_matrix "float32 3.4028234663852886e+38,-inf nan,0.0" catMatrix --type float32 A
    for tool in catMatrix "catMatrix --beside A" transposeMatrix "cutMatrix --rows 2" \
        "cutMatrix --diagonal" "calcMatrix mul 1" "calcMatrix neg" "sumMatrix --rows" \
        "sumMatrix --cols" "powMatrix 1"; do
        assert_fails 1 "e+38, which float32 cannot hold; --type float64 has a wider range" \
            $tool --type float32 B -o out
    done
    assert_fails 1 "which float32 cannot hold; --type float64" sumMatrix --rows F -o out
    assert_fails 1 "which float32 cannot hold; --type float64" calcMatrix add F F -o out
    [ ! -e out ]
}

@test "every filter writes int8 and int16 on request, and only values that fit" {
    save_matrices A '[[-128, 0], [0, 127]]' i8 B '[[32768]]' i4
    for tool in catMatrix transposeMatrix "cutMatrix --rows 1-" "calcMatrix add 0" "powMatrix 1"; do
        for type in int8 int16; do
            save_matrices expected '[[-128, 0], [0, 127]]' $type
            $tool --type $type A | cmp - expected
            assert_fails 1 "is 32768, which $type cannot hold exactly; --type int64" \
                $tool --type $type B
        done
    done
}

@test "every tool runs with a stack of 128 KiB" {
    mkRandomMatrix -q --max 9 A 600
    mkRandomMatrix -q --type float32 F 600
    getMatrix -q --format csv F -o F.csv
    printf '1 2\n2 3\n' >edges
    commands=("${WRITERS[@]/%/ A}" "${WRITERS[@]/%/ F}" "cmpMatrix A A" "checkProduct A A AA"
        "checkProduct F F FF" "mkRandomMatrix - 600" "mkRandomMatrix --type float32 - 600"
        "mkIdentityMatrix - 600" "getMatrix A" "getMatrix --format table F" "putMatrix F.csv"
        "putMatrix --edges edges" "plotMatrix F" {prc,prr,cannon}\ {"A A","F F"}\ -
        "calcMatrix div --type float32 A 7" "pi-demo 1e4" mandelbrot-demo
        "scatter-demo diagonal" "collective-demo broadcast")
    prr A A AA
    prr F F FF
    for command in "${commands[@]}"; do
        (ulimit -s 128 && $command >output 2>errors) || fail "$command: $(cat errors)"
    done
    (ulimit -s 128 && transposeMatrix <(cat A) | transposeMatrix | cmp - A)
    for tool in "$BUILD"/bin/*; do
        [[ " ${commands[*]} " == *" ${tool##*/} "* ]] || fail "no command for $tool"
    done
}

@test "control characters in a name reach neither a message nor a report" {
    name=$'a\e[m\xc2\x9bb\x9b\xc3\xa9' shown=$'a?[m?b?\xc3\xa9'
    assert_fails 1 "statMatrix: $shown: No such file" statMatrix "$name"
    assert_usage_error "extra operand $shown" transposeMatrix A "$name"
    run -0 mkIdentityMatrix "$name" 1
    assert_output "Finished writing $shown"
    run -0 statMatrix "$name" "$name"
    assert_line -n 0 "file      $shown"
}
