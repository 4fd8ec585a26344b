# bats file_tags=sanitize
# shellcheck disable=SC2154

load common
load text

@test "every table of the corpus gives its facts with no option" {
    require_corpus
    "$PYTHON" "$ROOT/tests/corpus_facts.py" "$CORPUS" text
}

@test "commas, tabs, spaces and semicolons delimit fields, under any line ends" {
    local text
    for text in '1,2\n3,4\n' '1\t2\r\n3\t4\r\n' '  1   2\r 3 4' '1;2\n\n3;4\n\n' '1, 2 \n3 ,\t4\n' \
        '1,2,\n3,4,\n' '1\t2\t\n3\t4\t\n' '"1","2"\n" 3 ",+4\n' '1\t2\n3 4\n' '1,2\r\r\n3,4\n,\n,\n' \
        '# a "b\n1 2 # c\n%% d\n3 4\n' '1,2 # c\n3,4\n' '\t1\t2\n\t3\t4\n' ',,\n,1,2\n,3,4\n'; do
        assert_imports "$text" "1,2 3,4"
    done
    assert_imports '1 2\t3\n4 5\t6\n' "1,2,3 4,5,6"
    assert_imports '1|2\n3|4\n' "1,2 3,4" --delimiter '|'
    assert_imports '\xc2\xa01,2\xc2\xa0' 1,2
    assert_imports '7' 7
}

@test "a clean table gets no note, and the bytes that NumPy saves" {
    assert_imports '1,2,3\n4,5,6\n' "1,2,3 4,5,6"
    assert_equal "$stderr" ""
    run_numpy 'save("N", np.arange(1, 7, dtype=np.int32).reshape(2, 3))'
    cmp M N
    putMatrix <input | cmp - N
}

@test "a byte-order mark names the encoding" {
    local encoding
    for encoding in UTF-8 UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        printf '\xef\xbb\xbf1\t\xe2\x88\x922\r\n' | iconv -f UTF-8 -t $encoding | putMatrix -o M
        assert_equal "$(getMatrix --format csv <M)" "1,-2"
    done
    { printf '\xef\xbb\xbf'; yes $'\xf0\x9f\x99\x82\xf0\x9f\x99\x82,5' | head -200000; } |
        iconv -f UTF-8 -t UTF-16BE | putMatrix -q | getMatrix --format csv | uniq -c >counts
    assert_regex "$(<counts)" '^ *200000 5$'
    assert_import_fails '\xff\xfe1\x00\x00\xdc' "byte 5 is not in the encoding"
    assert_import_fails '1\x00,\x002\x00' "UTF-16 with no byte-order mark"
}

@test "integers stay exact, in int32 if all fit, and one float makes float64" {
    assert_imports '2147483647,-2147483648' 2147483647,-2147483648 && assert_dtype i4
    assert_imports '1\n2147483648' "1 2147483648" && assert_dtype i8
    assert_imports '9223372036854775807 -9223372036854775808 9007199254740993' \
        9223372036854775807,-9223372036854775808,9007199254740993
    assert_imports '1 2\n3 4.' "1.0,2.0 3.0,4.0" && assert_dtype f8
    assert_imports '1e2 -.5D+01 NaN -Infinity 1e-999' 100.0,-5.0,nan,-inf,0.0
    assert_import_fails '1 9223372036854775808' "line 1, column 2: '9223372036854775808' does not fit 64 bits"
    assert_import_fails '9007199254740993\n0.5' "line 1, column 1: other numbers are floats"
    assert_import_fails '0.5\n9007199254740993' "line 2, column 1: other numbers are floats"
    assert_import_fails '0.5 1e999' "'1e999' is too large for float64"
}

@test "--type fixes the type, exactly or not at all" {
    assert_imports '1.0 9007199254740993.0 2e3' 1,9007199254740993,2000 --type int64
    assert_imports '1 2' 1,2 --type int64 && assert_dtype i8
    assert_imports '9007199254740993 0.5' 9007199254740992.0,0.5 --type float64
    assert_imports '1 0.25' 1.0,0.25 --type float32 && assert_dtype f4
    assert_import_fails '1 2.5' "column 2: '2.5' is not an integer that int32 can hold" --type int32
    assert_import_fails '1 2147483648' "column 2: '2147483648' is not an integer" --type int32
    assert_import_fails '1.5 1e39' "too large for float32" --type float32
}

@test "a late value widens all that came before it, in a file and in a pipe" {
    { seq 200000; echo 5000000000; seq 200000; echo 0.5; seq 200000; } >input
    run_numpy 'up = np.arange(1, 200001); save("N", np.r_[up, 5e9, up, 0.5, up][:, None])'
    putMatrix input -o M
    cmp M N
    putMatrix < <(cat input) | cmp - N
}

@test "decimal commas are read where they cannot be anything else" {
    assert_imports '1,5;2,25\n-3,125;4\n' "1.5,2.25 -3.125,4.0"
    assert_imports '1,234;5,678' 1.234,5.678
    assert_imports '1.5;2.125' 1.5,2.125
    assert_imports '1,500\t2,5' 1.5,2.5
    assert_imports '"1,5",2' 1.5,2.0
    assert_import_fails '1,234\t5,678' "--decimal"
    assert_import_fails '1.234;5' "ambiguous separator in '1.234' (decimal or thousands)"
    assert_import_fails '7\t190\n1\t2.800' "ambiguous separator in '2.800'"
    assert_imports '1\t2.800\n2\t1.125' "1.0,2.8 2.0,1.125"
    assert_import_fails '1,5;2.5' "'1,5' has a comma, but '2.5' on line 1 has a point"
    assert_import_fails '1.234,5;1\n2.345,5;2' "--decimal"
    assert_imports '1,234\t5,678' 1234,5678 --decimal .
    assert_imports '1.234,5;1\xc2\xa0000' 1234.5,1000.0 --decimal ,
    assert_import_fails '12.34;1,5' "'12.34' is not a number with --decimal ','" --decimal ,
}

@test "an ambiguous delimiter names --delimiter" {
    assert_import_fails '1,5 2,5\n3,5 4,5\n' --delimiter
    assert_imports '1,5 2,5\n3,5 4,5\n' "1.5,2.5 3.5,4.5" --delimiter ' '
    assert_import_fails 'price\n1,5\n2,25\n' --delimiter
    assert_imports 'price\n1,5\n2,25\n' "1.5 2.25" --decimal ,
    assert_import_fails '1 234\t5 678\n2 345\t6 789\n' --delimiter
    assert_import_fails '3,500\n2,000\n' "line 2: '2,000' may be one number or several; specify --delimiter"
    assert_imports '3,500\n2,000\n' "3500 2000" --delimiter tab --decimal .
    assert_imports '01,02\n10,03\n' "1,2 10,3"
    assert_import_fails '1|2\n3|4\n' --delimiter
    assert_import_fails 'a,b\n1,5,2,5\n' "the row has 4 fields, but the header on line 1 has 2"
}

@test "a header and labels are skipped, and one line says so" {
    assert_imports 'state,id,area\nNew York,1,2\n"Paris, ""TX""",3,4\n' "1,2 3,4"
    assert_equal "$stderr" "putMatrix: skipped the header on line 1, the labels in column 1 \
('New York' to 'Paris, \"TX\"'); kept 2 rows of 2 columns, 'id' to 'area'"
    run putMatrix -q input -o M
    assert_output ""
}

@test "headers, labels and titles are known in the forms that programs write" {
    local text
    for text in 'x,y\n1,2\n3,4' 'a,1,2\nb,3,4' ',x,y\n7,1,2\n8,3,4' ',2019,2020\na,1,2\nb,3,4' \
        ',0,1\n0,1,2\n1,3,4' '"x" "y"\n"1" 1 2\n"2" 3 4' '   x  y\n0  1  2\n1  3  4' \
        'x\ty\na\t1\t2\nb\t3\t4' 'Report,,\n,,\nname,x,y\na,1,2\nb,3,4' 'Sales in 2020\n\nx y\n1 2\n3 4' \
        'Year,2020,\nname,x,y\na,1,2\nb,3,4' 'sep=;\nx;y\n1;2\n3;4' 'My small table\n1 2\n3 4' \
        'day,x,y\n2020-01-01,1,2\n02.01.2020,3,4' '"a\nb",x,y\n"c\r\nd",1,2\n5" disk,3,4' \
        "'New York' 1 2\n's-Gravenhage 3 4" 'NA,1,2\nNL,3,4' 'Item 1\t1\t2\nItem 2\t3\t4' 'x,y,\n1,2,\n3,4,'; do
        assert_imports "$text" "1,2 3,4"
        assert_regex "$stderr" '^putMatrix: skipped .*; kept 2 rows of 2 columns'
    done
    assert_imports 'My data\n1 2 3\n2 4 6' "1,2,3 2,4,6"
}

@test "no row is lost as a comment or a margin silently" {
    assert_import_fails 'a,1,2\n%% change,3,4' "line 2: this may be a comment or a row"
    assert_imports 'a,1,2\n"%% change",3,4\n# so, then' "1,2 3,4"
    assert_imports ',\n1,2\n#5,6\n3,4\n,' "1,2 3,4"
    assert_regex "$stderr" "skipped 1 comment line, 2 empty rows"
}

@test "where a first row may be a header or data, the user must say which" {
    local years='country,2019,2020\nFR,1,2\n'
    assert_import_fails "$years" "line 1: this row may be a header or data; specify --header or --no-header"
    assert_imports "$years" 1,2 --header
    assert_imports "$years" "2019,2020 1,2" --no-header
    assert_imports "Report\n$years" 1,2 --header
    assert_import_fails 'gene,0,5,30,60\nA,4,3,2,9' "--header or --no-header"
    assert_import_fails ',5,6\n1,2,3\n' "--header, or --no-header"
    assert_imports ',5,6\n1,2,3\n' 2,3 --header
    assert_imports 'a,1,2,3\nb,4,5,6' "1,2,3 4,5,6"
    assert_imports '2 2\n1 2 3' 1,2,3 --header
    assert_import_fails 'x,y\n1,2' "line 1, column 1: 'x' is not a number" --no-header
    assert_import_fails 'x,y\nkg,m\n1,2' "line 2: this is a second row with no number"
    assert_imports 'x,y\nkg,m\n1,2' 1,2 --header
}

@test "a ragged row or a stray word is an error with its line and column" {
    assert_import_fails '1,2,3\n\n4,5\n' "input: line 3, column 3: the row has 2 fields, but line 1 has 3"
    assert_import_fails '1 2\r\n3 4 5\r\n' "line 2, column 3: the row has 3 fields"
    assert_import_fails '1,2\n3\n' "line 2, column 2: the row has 1 field,"
    assert_import_fails '"a\nb",1\nc,1O\n' "line 3, column 2: '1O' is not a number"
    assert_import_fails '1,2\nx,4\n' "line 2, column 1: 'x'"
    assert_import_fails 'x,2\n3,4\n' "line 1, column 1: 'x'"
    assert_import_fails '1,2\n#DIV/0!,4\n' "line 2, column 1: '#DIV/0!'"
    assert_import_fails '1,2\n3,"4\n' "line 2, column 2: the quote is not closed"
    assert_import_fails '1,2\n3,\033[31m4\n' "'?[31m4'"
    assert_import_fails 'x,y\n' "has no row of numbers"
    assert_import_fails ' \n' "input: is empty"
}

@test "the first error of a large file is reported, with its line" {
    { yes $'1,2\r' | head -300000; echo 1,x; yes 1,y | head -300000; } >input
    assert_fails 1 "line 300001, column 2: 'x'" putMatrix input
    { yes a,2 | head -300000; echo 5,2; } >input
    assert_fails 1 "line 300001, column 1: '5' is a number in a column of labels" putMatrix input
    { echo 1,2; yes , | head -300000; echo 3,4; } >input
    assert_fails 1 "line 2: the row's fields are all empty" putMatrix input
}

@test "quoted line ends are kept whole throughout a large file" {
    seq 100000 | sed 's/.*/"row\n\n&, ""b""",&/' | putMatrix -q | getMatrix --format csv |
        cmp - <(seq 100000)
    { echo '5" disk,1'; seq 2 300000 | sed 's/^/x,/'; } | tr '\n' '\r' | putMatrix -q |
        getMatrix --format csv | cmp - <(seq 300000)
}

@test "an empty field or NA names --missing, which fills it" {
    assert_import_fails '1,,3\n4,5,6' "line 1, column 2: the field is empty; --missing"
    assert_import_fails 'NA,NA\n1,2' "line 1, column 1: the field is 'NA'; --missing"
    assert_import_fails 'a,NA,NA\nb,1,2' "line 1, column 2"
    assert_import_fails 'n,x,y\na,,\nb,1,2' "line 2, column 2"
    assert_import_fails '1,2,\n3,4,5' "line 1, column 3"
    assert_import_fails '1,2\n,\n3,4' "line 2: the row's fields are all empty; --missing"
    assert_imports '1\t\t3\nn/a\t5\t6' "1,0,3 0,5,6" --missing 0
    assert_equal "$stderr" "putMatrix: filled 2 missing values; kept 2 rows of 3 columns, 1 to 3"
    assert_imports ',\n1,2\n,\n' "-1,-1 1,2 -1,-1" --missing -1
    assert_imports ',2\n3,4' "0,2 3,4" --missing 0
    assert_imports 'a,,\nb,1,2' "0,0 1,2" --missing 0
    assert_imports '1,NA' 1.0,nan --missing nan
    assert_imports '1,2' 1,2 --missing nan
}

@test "--cols selects columns before they are parsed" {
    assert_imports 'id,city,x,note,y\n1,Rome,2,"a, b",3\n4,Oslo,5,,6\n' "2,3 5,6" --cols 3,5
    assert_regex "$stderr" "3 unselected columns; kept 2 rows of 2 columns, 'x' to 'y'"
    assert_imports 'a,1,2\n7,3,4' "1,2 3,4" --cols 2-
    assert_imports 'a,1,2\nb,3,4' "1 3" --cols -2
    assert_imports ',x\n7,1\n8,3' "7,1 8,3" --cols 1-
    assert_imports 'n,city,v\nb,y,\nc,z,3' "0 3" --cols 3 --missing 0
    assert_import_fails '1,2' "has 2 columns, so there is no column 3" --cols 2-3
}

@test "one very long row or column is read" {
    seq 300000 >column
    paste -sd, column >row
    putMatrix column | getMatrix --format csv | cmp - column
    putMatrix row | getMatrix --format csv | cmp - row
}

@test "entries read back, whatever the matrix was called" {
    local name
    for name in R '%s #1' 'a[3][4] = 5' $'new\nline' -x; do
        mkRandomMatrix -q --min -9 -- "$name" 3 2
        getMatrix -q -- "$name" | putMatrix | cmp -- - "$name"
    done
    getMatrix R 2>&1 | putMatrix | cmp - R
    mkRandomMatrix -q --type float32 F 200 300
    getMatrix -q F | putMatrix --type float32 | cmp - F
    assert_import_fails 'A[1][1] = 1\nA[1][2] = 2\nA[2][2] = 3' "line 3: expected entry [2][1], not [2][2]"
    assert_import_fails 'A[1][1] = 1\nA[1][2] = 2\nA[2][1] = 3' "the list ends at column 1 of 2"
    assert_import_fails 'A[1][1] = 1\nA[1][2] =' "line 2"
    assert_import_fails 'A[1][1] = 1 2' "more than one value"
}

@test "--raw reads a headerless file" {
    mkRandomMatrix -q --raw --seed 1 raw 5
    putMatrix --raw 5 <raw | cmp - <(mkRandomMatrix --seed 1 - 5)
    putMatrix --raw 5 --type int64 raw -o M
    assert_dtype i8
    assert_fails 1 "raw: " putMatrix --raw 4 raw
    assert_fails 1 "--raw M" putMatrix raw
}

@test "what is not text is refused by name, and the output is left alone" {
    mkIdentityMatrix -q I 2
    echo old >out
    assert_fails 1 "I: is a matrix file already" putMatrix I -o out
    run_numpy 'np.savez("z", np.eye(2))'
    assert_fails 1 "z.npz: is a NumPy .npz archive" putMatrix z.npz -o out
    assert_fails 1 "absent: No such file" putMatrix absent -o out
    assert_equal "$(<out)" old
}

@test "contradictory or malformed options are usage errors" {
    assert_usage_error "contradict" putMatrix --header --no-header
    assert_usage_error "need --edges" putMatrix --simple
    assert_usage_error "--delimiter" putMatrix --delimiter ab
    assert_usage_error "count from 1" putMatrix --cols 0
    assert_usage_error "decreases" putMatrix --cols 3-2
    assert_usage_error "--missing" putMatrix --missing nan --type int32
    assert_usage_error "--raw" putMatrix --raw 2 --edges
}

@test "the note names the last label under --cols too" {
    printf 'shop,id,x\nA,1,2\nB,2,4\nTotal,,6\n' >sheet
    run -0 putMatrix --cols 3 --skip-footer 0 sheet -o X
    assert_output --partial "('A' to 'Total'), 1 unselected column"
}
