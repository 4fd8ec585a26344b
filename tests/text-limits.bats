# Input past a stated limit is refused at once, and text streams in constant memory.

load common
load text

import_endless() {
    { printf '%b' "$1"; yes "$2" | tr -d '\n'; } | run_limited putMatrix "${@:3}"
}

@test "an endless field is refused" {
    assert_fails 1 "longer than the limit of 65536 bytes" import_endless '' 1
    assert_fails 1 "longer than the limit of 65536 bytes" import_endless '1,2\n3,"' x
    assert_fails 1 "longer than the limit of 65536 bytes" import_endless '1 2\n' x --edges
    assert_fails 1 "NUL" run_limited putMatrix /dev/zero
}

@test "a field may be as long as the limit, and no longer" {
    local label
    label=$(printf '%65536s' '' | tr ' ' x)
    assert_imports "$label,1\n\"$label\",2" "1 2"
    assert_import_fails "a,1\nx$label,2" "line 2, column 1: the field is longer than the limit"
    assert_import_fails "a,1\n\"x$label\",2" "line 2, column 1: the quote is not closed within the limit"
    assert_import_fails "1.5,1\n2,0.$(printf '%02050d' 1)" "longer than a number's limit of 2048 bytes"
}

@test "endless words, comments or fields are refused" {
    assert_fails 1 "has no row of numbers" run_limited putMatrix <(yes)
    assert_fails 1 "has no data within the limit of 1000000 lines" run_limited putMatrix <(yes '#')
    assert_fails 1 "of memory" import_endless '' 1,
}

@test "a declared size past the limit or the memory is refused, with the size needed" {
    local banner='%%MatrixMarket matrix coordinate real general'
    assert_fails 1 "line 2: cannot allocate 7.3 TiB of memory for a 1000000x1000000 float64 matrix" \
        run_limited putMatrix <(echo "$banner"; echo 1000000 1000000 1; yes 1 1 1)
    assert_fails 1 "cannot allocate 762.9 MiB" run_limited putMatrix <(echo "$banner"; echo 10000 10000 0)
    assert_fails 1 "past the limit of 2147483647" \
        run_limited putMatrix <(echo "$banner"; echo 2147483648 0 0)
    assert_fails 1 "past the limit of 2147483647; 2 distinct vertices" \
        run_limited putMatrix --edges <(echo 0 9223372036854775807)
}

@test "tables stream through less memory than the matrix takes" {
    mkRandomMatrix -q --type int64 R 4000
    run_limited getMatrix --format csv < <(cat R) | run_limited putMatrix --type int64 | cmp - R
}

# bats test_tags=sanitize
@test "very long rows are read in parts, with their labels and selected columns" {
    run_numpy '
a = np.random.default_rng(1).integers(-10**6, 10**6, (3, 400000)).astype(float)
a[:, 300000:] /= 64
for name, array in {"row": a[:1], "all": a, "some": a[:, np.r_[0:2, 199999:350000]]}.items():
    np.save(name, np.ascontiguousarray(array))
cells = [["%.15g" % value for value in row] for row in a]
open("row", "w").write(",".join(cells[0]))
open("blanks", "w").write("".join("  ".join(row) + " \r\n# note\n" for row in cells))
open("labelled", "w").write("".join("\"r\n%d\"," % i + ",".join(row) + "\n" for i, row in enumerate(cells)))'
    putMatrix row | cmp - row.npy
    putMatrix -q < <(cat blanks) | cmp - all.npy
    run -0 putMatrix labelled -o M
    assert_output --partial "kept 3 rows of 400000 columns"
    cmp M all.npy
    putMatrix -q --cols 2-3,200001-350001 labelled | cmp - some.npy
}

# bats test_tags=sanitize
@test "an error in a very long row has its line and column" {
    { seq -s , 5 500004; seq -s , 5 500004; } >rows
    assert_fails 1 "line 2, column 399996: 'x' is not a number" putMatrix <(sed '2s/,400000,/,x,/' rows)
    assert_fails 1 "line 2, column 500000: the row has 499999 fields" putMatrix <(sed '2s/,400000,/,/' rows)
    assert_fails 1 "line 3, column 500001: the row has 1000000 fields" putMatrix <(cat rows; paste -sd , rows)
}

# bats test_tags=sanitize
@test "rare notations among plain numbers keep their values, in rows of any width" {
    run_numpy '
rng = np.random.default_rng(1)
cells = np.array([repr(x) for x in rng.normal(size=60000).round(3).tolist()], object)
rare = ["-0", "+7", "5.", "1e300", "4.9e-324", "9007199254740993.0", "0." + "3" * 30, "inf", "1.25E-7"]
cells[rng.integers(5000, len(cells), 300)] = rng.choice(rare, 300)
for width in 1, 3, 48, 600:
    rows = cells.reshape(-1, width)
    np.save("%d.npy" % width, rows.astype(float))
    open("%d.lf" % width, "w").write("\n".join(map(",".join, rows)))
    open("%d.crlf" % width, "w").write("".join(" ".join(row) + "\r\n" for row in rows))'
    local file
    for file in *.lf *.crlf; do
        putMatrix "$file" | cmp - "${file%.*}.npy"
    done
}

# bats test_tags=sanitize
@test "an error after many plain lines has its line" {
    local banner='%%MatrixMarket matrix'
    seq 3000 | sed 's/.*/& 1 0.5/' >lines
    import_changed() { { echo "$1"; echo "$2"; sed "$3" lines; } | putMatrix; }
    assert_fails 1 "line 2002, column 3: the row has 2 fields" import_changed '' '' '2000s/ 1 / /'
    assert_fails 1 "line 2002, column 4: the row has 6 fields" import_changed '' '' '2000s/.*/& &/'
    assert_fails 1 "line 2002, column 2: '1.0' is not a column index" \
        import_changed "$banner coordinate real general" '3000 1 3000' '2000s/ 1 / 1.0 /'
    assert_fails 1 "line 2002, column 1: row index 2000 is outside 1 to 1999" \
        import_changed "$banner coordinate real general" '1999 1 3000' ''
    assert_fails 1 "line 2002: more entries than the 1999" \
        import_changed "$banner array integer general" '1999 1' 's/ .*//'
}

@test "the limits apply to decompressed text" {
    assert_fails 1 "longer than the limit of 65536 bytes" run_limited putMatrix <(yes 1 | tr -d '\n' | gzip -1)
}

@test "long runs of blanks, quotes or blank lines take linear time" {
    run_numpy '
count = 2000000
texts = {"blanks": " " * count + "1\n", "tabs": "1\n" + " \t" * count + "\n", "inner": "a" + " " * count + "1\n",
         "apostrophes": "1" + " \x27a" * count + "\n", "brackets": "[ " * count + "1" + " ]" * count,
         "quote": "5\" disk" + " " * count + "1" + "\n" * 4 * count}
for name, text in texts.items():
    open(name, "w").write(text)'
    local name
    for name in blanks tabs inner brackets; do
        assert_equal "$(timeout 20 putMatrix -q $name | getMatrix --format csv)" 1
    done
    assert_equal "$(timeout 20 putMatrix -q --cols 1 apostrophes | getMatrix --format csv)" 1
    assert_equal "$(timeout 20 putMatrix -q --cols 3 quote | getMatrix --format csv)" 1
}

@test "the text tools run with a small stack" {
    seq 100000 | sed 's/.*/"row &",&,0.5/' | bzip2 -1 >input
    ulimit -s 128
    putMatrix -q --row-names rows input -o M
    plotMatrix -q M -o image
    getMatrix -q --row-names rows --format csv M | putMatrix -q | cmp - M
    getMatrix -q M | putMatrix | cmp - M
    assert_imports 'from,to\na,b' "0,1 0,0" --edges --relabel map
}

@test "an x86 CPU without AVX2 prints and reads the same text" {
    [ "$(uname -m)" = x86_64 ] && command -v qemu-x86_64 || skip "no x86 build or no QEMU"
    local type
    for type in int64 float64; do
        mkRandomMatrix -q --type $type A 100 30
        qemu-x86_64 -cpu Nehalem "$BUILD/bin/getMatrix" -q --format csv A -o text
        getMatrix -q --format csv A | cmp - text
        qemu-x86_64 -cpu Nehalem "$BUILD/bin/putMatrix" --type $type text | cmp - A
    done
}

@test "the delimiter of rows of several MiB is found, with or without a header" {
    run_numpy 'a = np.random.default_rng(1).integers(0, 10**6, (2, 400000), "i4"); save("expected", a)
for name, delimiter in dict(comma=",", tab="\t", semicolon=";", blank=" ").items():
    np.savetxt(name, a, "%d", delimiter)
    words = ["day", "5", "pm"] if name != "blank" else ["day"]
    np.savetxt("named-" + name, a, "%d", delimiter, comments="",
               header=delimiter.join([" ".join(words)] * a.shape[1]))'
    for file in {,named-}{comma,tab,semicolon,blank}; do
        putMatrix -q "$file" | cmp - expected
    done
}
