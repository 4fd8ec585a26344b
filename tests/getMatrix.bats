# bats file_tags=sanitize
# shellcheck disable=SC2154

load common

@test "entries count from 1, and the Finished line goes to standard error" {
    mkIdentityMatrix -q I 2
    run -0 --separate-stderr getMatrix I 2
    assert_output $'I[1][1] = 1\nI[1][2] = 0\nI[2][1] = 0\nI[2][2] = 1'
    assert_equal "$stderr" "Finished reading I"
}

@test "there is no Finished line under -q, or for standard input" {
    mkIdentityMatrix -q I 1
    run -0 getMatrix -q I
    assert_output "I[1][1] = 1"
    run -0 getMatrix <I
    assert_output "stdin[1][1] = 1"
}

@test "numbers are read and printed as the C library does it" {
    "$BUILD/unit/number"
}

@test "each format prints a small matrix as its manual shows" {
    run_numpy 'save("A", np.array([[1, -20, 3], [400, 5, 6]])); save("F", np.float32([[0.1, 2]]))'
    assert_equal "$(getMatrix --format table <A)" $'  1 -20 3\n400   5 6'
    assert_equal "$(getMatrix --format csv <A)" $'1,-20,3\n400,5,6'
    assert_equal "$(getMatrix --format tsv <A)" $'1\t-20\t3\n400\t5\t6'
    assert_equal "$(getMatrix --format mtx <A)" \
        $'%%MatrixMarket matrix array integer general\n2 3\n1\n400\n-20\n5\n3\n6'
    assert_equal "$(getMatrix --format table <F)" "0.1 2.0"
    assert_equal "$(getMatrix --format csv <F)" "0.10000000149011612,2.0"
}

@test "every value comes back with the same bits, through putMatrix, NumPy and SciPy" {
    run_numpy '
import io, scipy.io, subprocess
def run(*words, stdin=None):
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, check=True).stdout
bits = np.random.default_rng(3).bytes(8 * 3000)
for dtype in np.int32, np.int64, np.float32, np.float64:
    a = np.frombuffer(bits, dtype).reshape(-1, 50).copy()
    if a.dtype.kind == "f":
        a[np.isnan(a)] = np.nan
        a[0, :6] = np.inf, -np.inf, -0.0, 1e15, 7.038531e-26, np.finfo(dtype).smallest_subnormal
    else:
        a[0, :2] = np.iinfo(dtype).min, np.iinfo(dtype).max
    save("A", a)
    for form in "entries", "table", "csv", "tsv", "mtx":
        text = run("getMatrix", "-q", "--format", form, "A")
        assert run("putMatrix", "--type", a.dtype.name, stdin=text) == open("A", "rb").read(), form
        if form in ("entries", "table"):
            continue
        ours = np.load(io.BytesIO(run("putMatrix", stdin=text)))
        theirs = (scipy.io.mmread(io.BytesIO(text)) if form == "mtx" else
                  np.loadtxt(io.BytesIO(text), ours.dtype, delimiter="," if form == "csv" else "\t"))
        for b in ours, theirs:
            assert b.dtype.kind == a.dtype.kind and np.array_equal(a, b, equal_nan=True), form'
}

@test "large, long and column-major matrices print in order, from files and pipes" {
    run_numpy '
for name, shape in ("square", (400, 500)), ("row", (1, 200000)), ("wide", (2, 100000)):
    a = np.arange(1, 200001).reshape(shape)
    save(name, a)
    save(name + "-f", np.asfortranarray(a))
    save(name + "-t", a.T.copy())'
    seq 200000 >expected
    local name
    for name in square row wide; do
        getMatrix -q --format csv $name-f | tr , '\n' | cmp - expected
        getMatrix --format table < <(cat $name) | tr -s ' ' '\n' | grep . | cmp - expected
        getMatrix --format mtx < <(cat $name-t) | tail -n +3 | cmp - expected
    done
    assert_equal "$(getMatrix -q --format table square | awk '{ print length }' | uniq)" 3499
    assert_equal "$(getMatrix -q wide | sed -n '100000,100001p')" \
        $'wide[1][100000] = 100000\nwide[2][1] = 100001'
}

@test "an empty matrix prints no entries, and keeps its shape in Matrix Market" {
    run_numpy 'save("E", np.zeros((0, 3), np.int32))'
    assert_equal "$(getMatrix --format table <E)$(getMatrix <E)" ""
    getMatrix -q --format mtx E | putMatrix | cmp - E
}

@test "raw is the course format, for square matrices that fit 32 bits" {
    run_numpy '
np.int32([[1, 2], [3, 4]]).tofile("expected")
save("A", np.float64([[1, 2], [3, 4]]))
save("wide", np.zeros((1, 2), np.int32))
save("large", np.int64([[1, 2], [3, 1 << 31]]))'
    getMatrix --format raw A | cmp - expected
    assert_equal "$(getMatrix -q --format csv expected 2)" $'1,2\n3,4'
    assert_fails 1 "wide: is 1x2, but a headerless matrix must be square" getMatrix --format raw wide
    assert_fails 1 "large: entry [2][2] is 2147483648" getMatrix --format raw large
}

@test "every .npy file of the corpus gives its facts, or one line of error" {
    require_corpus
    "$PYTHON" "$ROOT/tests/corpus_facts.py" "$CORPUS" npy
}

@test "bad input is one error, and leaves the output alone" {
    mkRandomMatrix -q R 300
    echo old >out
    echo "1 2" >text
    assert_fails 1 "R: " getMatrix R 4 -o out
    assert_fails 1 putMatrix getMatrix text -o out
    assert_fails 1 "absent: No such file" getMatrix absent -o out
    assert_fails 1 "/dev/fd/" getMatrix <(head -c 300000 R) -o out
    assert_equal "$(<out)" old
    assert_fails 1 "No space left" getMatrix R -o /dev/full
    assert_usage_error "--format" getMatrix --format xml R
}

@test "a locale with decimal commas changes nothing" {
    localedef -i de_DE -f ISO-8859-1 "$PWD/de_DE" || skip "no locale sources"
    export LOCPATH=$PWD
    assert_equal "$(env LC_ALL=de_DE printf %.1f 2)" "2,0"
    assert_equal "$(echo 1.5,2 | env LC_ALL=de_DE putMatrix | env LC_ALL=de_DE getMatrix --format csv)" \
        "1.5,2.0"
}

@test "output that ends in a failure fails its reader, in every format" {
    mkRandomMatrix -q R 600
    local format options
    for format in entries csv tsv edges binary; do
        options=()
        [ $format != edges ] || options=(--edges --relabel map --simple)
        [ $format != binary ] || options=(--binary int32)
        run -1 sh -c "head -c 1200000 R | getMatrix --format $format >$format"
        [ -s $format ]
        run -1 putMatrix "${options[@]}" -o B < <(cat $format)
        [ ! -e B ]
    done
    run -1 putMatrix --cols 1 --missing 0 csv -o B
    run -1 run_numpy 'np.loadtxt("csv", delimiter=",")'
    for format in csv table mtx; do
        run -1 sh -c "cat R R | getMatrix --format $format | putMatrix -o B"
    done
}

@test "a signal or a full disk leaves no text that passes for a matrix" {
    mkRandomMatrix -q R 400000 1
    mkfifo fifo
    getMatrix --format csv fifo >text &
    exec 4>fifo
    head -c 1200000 R >&4
    while [ ! -s text ]; do sleep 0.01; done
    kill $!
    wait $! || [ $? -eq 143 ]
    exec 4>&-
    assert_fails 1 "the quote is not closed" putMatrix text
    run -1 bash -c 'ulimit -f 100 && getMatrix --format csv R >text'
    assert_fails 1 "the quote is not closed" putMatrix text
}

@test "names label the rows and columns, and stay text in a spreadsheet" {
    run_numpy 'save("A", np.array([[1, 0, -30], [0, 5, 0]]))'
    printf '\xef\xbb\xbf=1+1 \r\nZo\xc3\xab, "Z"\r\n\r\n' >rows
    printf -- '-5\n#b\n@c\033\n' >cols
    local names=(--row-names rows --col-names cols)
    assert_equal "$(getMatrix "${names[@]}" --format csv <A)" \
        $',-5,"#b",\'@c?\n\'=1+1,1,0,-30\n"Zo\xc3\xab, ""Z""",0,5,0'
    assert_equal "$(getMatrix --col-names cols --format tsv <A)" $'-5\t"#b"\t\'@c?\n1\t0\t-30\n0\t5\t0'
    assert_equal "$(getMatrix "${names[@]}" <A)" \
        $'         -5 #b @c?\n=1+1      1  0 -30\nZo\xc3\xab, "Z"  0  5   0'
    assert_equal "$(getMatrix --col-names cols --format edges <A)" $'1\t-5\t1\n1\t\'@c?\t-30\n2\t"#b"\t5'
    assert_fails 1 "cols: has 3 names, but the matrix has 2 rows" getMatrix --row-names cols A
    assert_usage_error "need the format" getMatrix --row-names rows --format mtx A
}

@test "a vertex map serves as names, and labelled text reads back" {
    printf '=a,"b\n""c"""\n"b\n""c""",=a\n' | putMatrix -q --edges --relabel map -o G
    assert_equal "$(getMatrix --row-names map --format csv <G)" $'\'=a,0,1\n"b\n""c""",1,0'
    mkRandomMatrix -q R 3 100000
    printf '%0300dx\n' 1 2 3 >rows
    seq -f c%g 100000 >cols
    local format
    for format in csv tsv table; do
        getMatrix --row-names rows --col-names cols --format $format -q R |
            putMatrix -q --row-names rows2 --col-names cols2 | cmp - R
        cmp rows rows2
        cmp cols cols2
    done
}

@test "--precision rounds floats, which stay floats, and leaves integers alone" {
    run_numpy 'save("F", np.array([[2 / 3, 1, -12345.6, 9.996, np.nan, 1e-7]])); save("I", np.array([[12345]]))'
    assert_equal "$(getMatrix --precision 3 --format csv <F)" 0.667,1.0,-1.23e+04,10.0,nan,1e-07
    assert_equal "$(getMatrix --precision 3 --format csv <I)" 12345
    assert_usage_error "--precision" getMatrix --precision 18 F
}

@test "the output's suffix selects the format, unless --format does" {
    mkIdentityMatrix -q I 2
    local name
    for name in x.CSV x.tsv x.edges x.mtx x.txt; do
        getMatrix -q I -o $name
    done
    getMatrix -q --format table I -o y.csv
    assert_equal "$(head -qn 1 x.CSV x.tsv x.edges x.mtx x.txt y.csv)" \
        $'1,0\n1\t0\n1\t1\t1\n%%MatrixMarket matrix array integer general\nI[1][1] = 1\n1 0'
}
