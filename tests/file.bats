# The matrix file as it is read and written, seen through a product with the identity.
# bats file_tags=sanitize
load common

# print_header DICTIONARY: a version 1 header.
print_header() {
    printf '\x93NUMPY\1\0%b\0%s' "\\$(printf %o ${#1})" "$1"
}

@test "a file of the first release opens, and is what is written today" {
    printf '\x93NUMPY\1\0v\0%-117s\n\1\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0' \
        "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 2), }" >old
    prr old old - | cmp - old
}

@test "every stored type, byte order, order and version gives NumPy's values" {
    run_numpy 'random = np.random.default_rng(5)
save("I", np.eye(131, dtype="i1")), save("If", np.eye(131, dtype="f2"))
for n, code in enumerate("b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split()):
    a = random.integers(0, 2**63, (70, 131))
    a = (a % 2 if code == "b1" else a if code[0] == "u" else a - 2**62)
    a = (a / 2**(random.integers(47, 90, a.shape).astype("f8")) if code[0] == "f" else a).astype(code)
    read_as = [t for t in (("f4", "f8") if code[0] == "f" else ("i4", "i8")) if np.can_cast(code, t)]
    save(f"{code}.expected", a.astype((read_as or ["i8"])[0]) + 0)  # a sum is never -0
    for order in "CF":
        for end, name in ("<", "little"), (">", "big"):
            with open(f"{code}.{order}.{name}", "wb") as file:
                np.lib.format.write_array(file, a.astype(end + code, order), (1 + n % 3, 0))'
    for file in ./*.[CF].*; do
        [[ $file == ./f* ]] && identity=If || identity=I
        prr "$file" "$identity" - | cmp - "${file%.?.*}.expected"
        prr <(cat "$file") "$identity" - | cmp - "${file%.?.*}.expected"
    done
}

@test "a uint64 beyond int64 is refused with its index" {
    run_numpy 'a = np.zeros((2, 3), "u8"); a[1, 2] = 2**63
save("C", a), save("F", np.asfortranarray(a.astype(">u8")))'
    for file in C F; do
        assert_fails 1 "entry [2][3] is 9223372036854775808" getMatrix -o out "$file"
    done
}

@test "headers may be spelt as any Python would read them" {
    mkIdentityMatrix -q I 1
    { print_header '{"shape":(1L,1L,),"fortran_order":True,u"descr":u"=u1"}' && printf '\1'; } >odd
    prr odd I - | cmp - I
}

@test "every spelling of a type that NumPy reads gives NumPy's values, and others are refused" {
    run_numpy 'import string, warnings
warnings.simplefilter("ignore")
names = [name for name in np.sctypeDict if isinstance(name, str)]
sized = [kind + size for kind in "biufdq?" for size in ("1", "2", "4", "8", "04", "3")]
codes = [*string.ascii_letters, "?", *sized]
# NumPy 1 and 2 differ on these.
ignored = {"n", "N", "bool8", "int0", "uint0", "float_"} - {*names}
for index, descr in enumerate(sorted({*names, *codes, *(">" + c for c in codes + ["int32", "float"]),
                                      "<d", "<i", "<l", "|?", "=f", "|i4", "", "<", "int8 byte"})):
    if descr.lstrip(">") in ignored:
        continue
    header = "{%r: %r, %r: False, %r: (1, 2)}\n" % ("descr", descr, "fortran_order", "shape")
    prefix = b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header.encode()
    try:
        dtype = np.dtype(descr)
        supported = dtype.kind in "biuf" and dtype.itemsize <= 8
    except TypeError:
        supported = False
    if supported:
        open(f"read{index}", "wb").write(prefix + np.array([0, -3 if dtype.kind in "if" else 200]).astype(dtype).tobytes())
        save(f"expected{index}", np.load(f"read{index}").astype("f8"))
    else:
        open(f"refused{index}", "wb").write(prefix)'
    run -0 ls read*
    ((${#lines[@]} > 90))
    catMatrix --type float64 read* | cmp - <(catMatrix expected*)
    for file in refused*; do
        getMatrix "$file" 2>>errors && fail "$(cat "$file")"
    done
    run -1 grep -v "entries ('.*') are not supported" errors
}

@test "a damaged or oversized header is one error that says so" {
    print_header "{'descr': '<i4', 'shape': (1, 1)}" >A
    assert_fails 1 "A: damaged .npy header" getMatrix A
    print_header "{'descr': '<i4', 'fortran_order': False, 'shape': (-1, 1)}" >A
    assert_fails 1 "damaged" getMatrix A
    print_header "{'descr': '<i4', 'fortran_order': False, 'shape': (2147483648, 0)}" >A
    assert_fails 1 "limit of 2147483647" getMatrix A
    print_header "{'descr': '<i8', 'fortran_order': False, 'shape': (2147483647, 2147483647)}" >A
    assert_fails 1 "truncated" getMatrix A
    assert_fails 1 "truncated" prr <(cat A) <(cat A) C
    printf '\x93NUMPY\4\0\0\0\0\0' >A
    assert_fails 1 "version 4" getMatrix A
    printf '\x93NUMPY\2\0\xff\xff\xff\xff' >A
    assert_fails 1 "limit of 1.0 MiB" timeout 20 getMatrix <(cat A /dev/zero)
}

@test "a file truncated at any offset, or with surplus bytes, is an error" {
    mkRandomMatrix -q R 2
    for bytes in 1 6 11 12 127 128 143; do
        head -c "$bytes" R >A
        assert_fails 1 "A: truncated" prr A R C
        assert_fails 1 "truncated" prr <(cat A) R C
    done
    cat R R >A
    assert_fails 1 "A: surplus bytes" prr A R C
    assert_fails 1 "surplus bytes" timeout 20 prr <(cat R /dev/zero) R C
    assert_fails 1 "empty input" prr /dev/null R C
    assert_fails 1 "putMatrix" timeout 20 prr <(yes) <(yes) C
    [ ! -e C ]
}

@test "a table with the size of a headerless matrix is still text" {
    printf '123 456\n789 012\n' >A
    assert_fails 1 "putMatrix" prr A A C 2
    printf 'abc,def\r\n1,2\r\n\r\n' >A
    assert_fails 1 "putMatrix" prr A A C 2
    mkRandomMatrix -q --raw A 5
    assert_fails 1 "needs its size M, which would be 5" prr A A C
    assert_fails 1 "has 64 bytes, but this has 100" prr A A C 4
}

@test "a late entry beyond int32 widens a file and a pipe alike" {
    run_numpy 'a = np.ones((3000, 1), "i4"); a[-1] = 2**30
b = np.arange(1000, dtype="i4")[None]
save("A", a), save("B", b), save("expected", a.astype("i8") @ b)'
    prr A B C
    cmp expected C
    prr A B - | cmp expected -
}

@test "tee can feed two FIFOs, opened in either order" {
    mkRandomMatrix -q R 900
    prr R R expected
    mkfifo one two
    for order in 'one two' 'two one'; do
        tee "${order% *}" "${order#* }" <R >/dev/null &
        timeout 20 prr one two C
        cmp expected C
    done
}

@test "standard input is read from where the shell left it" {
    mkIdentityMatrix -q I 3
    { echo title && cat I; } >titled
    { read -r _ && prr - I C; } <titled
    cmp I C
}

@test "an output keeps its permissions, and links and special files stay what they are" {
    mkIdentityMatrix -q I 3
    mkdir directory
    echo old >directory/kept
    chmod 640 directory/kept
    ln -s kept directory/link
    ln -s new directory/dangling
    for name in link dangling; do
        prr I I "directory/$name"
        [ -L "directory/$name" ]
    done
    cmp I directory/kept
    cmp I directory/new
    assert_equal "$(stat -c %a directory/kept)" 640
    (umask 027 && prr I I fresh)
    assert_equal "$(stat -c %a fresh)" 640

    mkfifo fifo
    prr I I fifo &
    cmp I fifo
    { echo first && prr I I /dev/stdout; } >both
    tail -n +2 both | cmp I -
    assert_fails 1 "No space left" prr I I /dev/full
    assert_fails 1 "Is a directory" prr I I directory
    ln -s loop loop
    assert_fails 1 "symbolic links" prr I I loop
}

@test "a tool that fails truncates its piped output, even after the last entry" {
    mkRandomMatrix -q R 3
    run -1 bash -c 'cat R R | calcMatrix add - 1 2>/dev/null | statMatrix'
    assert_output --partial "standard input: "
}

@test "a terminal is refused as a matrix output or input" {
    run -1 script -qec 'mkIdentityMatrix - 2' /dev/null </dev/null
    assert_output --partial "standard output is a terminal"
    run -1 script -qec 'getMatrix' /dev/null </dev/null
    assert_output --partial "standard input is a terminal"
}
