# Files that can be read in more than one way: each gives the right matrix, or a hint that does.
# bats file_tags=sanitize
# shellcheck disable=SC2154

load common
load text

@test "every sample input gives its expected matrix or error" {
    [ -d "$ROOT/../shared/inputs" ] || skip "no sample inputs beside the checkout"
    "$PYTHON" "$ROOT/tests/expected_inputs.py" "$ROOT/../shared/inputs"
}

@test "a size line that is shorter than the rows is skipped, if it matches" {
    local text
    for text in '3 3\n1 2 3\n4 5 6\n7 8 9' '3\n1,2,3\n4,5,6\n7,8,9' '3 3\n1,2,3\n4,5,6\n7,8,9' \
        '3\na 1 2 3\nb 4 5 6\nc 7 8 9' 'Distances\n3\t3\n1\t2\t3\n4\t5\t6\n7\t8\t9'; do
        assert_imports "$text" "1,2,3 4,5,6 7,8,9"
    done
    assert_hint '4 3\n1 2 3\n4 5 6\n7 8 9' --header "1,2,3 4,5,6 7,8,9"
    assert_hint '2 3\n1 2 3\n4 5 6' --header "1,2,3 4,5,6"
}

@test "a size line may give the columns first" {
    assert_imports '4 3\n1 2 3 4\n5 6 7 8\n9 1 2 3' "1,2,3,4 5,6,7,8 9,1,2,3"
    assert_hint '2 3\n1.5 2.5\n3.5 4.0\n5.0 6.0' --header "1.5,2.5 3.5,4.0 5.0,6.0"
}

@test "a size line that could be a row needs an option, however long the file is" {
    assert_hint '3,2\n1,2\n3,4\n5,6' --header "1,2 3,4 5,6"
    assert_hint '3\n7\n8\n9' --no-header "3 7 8 9"
    assert_imports '4 2\n1 2\n3 4\n5 6' "4,2 1,2 3,4 5,6"
    { echo 200000; seq 200000; } >input
    assert_fails 1 "line 1: this line may be the size of the 200000 rows" putMatrix input
}

@test "Matrix Market without its banner is refused with the banner that reads it" {
    local text matrix banner
    while read -r matrix text; do
        assert_import_fails "$text" "Matrix Market without its banner"
        banner=${stderr#*\'} && banner=${banner%%\'*}
        assert_imports "${banner//%/%%}\n$text" "${matrix//;/ }"
    done <<'END'
5.0,0.0;6.0,7.0 2 2 3\n1 1 5\n2 1 6\n2 2 7
1,0;1,1 2 2 3\n1 1\n2 1\n2 2
1.0,3.0;2.0,4.0 2 2\n1\n2\n3\n4
END
    assert_hint '2 2 3\n1 1 5\n2 1 6\n2 2 7' --no-header "2,2,3 1,1,5 2,1,6 2,2,7"
}

@test "a whole number with an exponent is an integer among plain integers only" {
    assert_imports '"","a","b"\n"x",1e+05,1.5e+07\n"y",94906267,-2E3' "100000,15000000 94906267,-2000"
    assert_imports '9007199254740993 1e+15' 9007199254740993,1000000000000000
    assert_imports '1e+16,1e+17' 1e+16,1e+17
    assert_imports '1e+05,3,0.5' 100000.0,3.0,0.5
    assert_imports '3,1e-05' 3.0,1e-05
    assert_imports '3,1e+19' 3.0,1e+19
    { yes 1e+05 | head -100000; echo 3; } | putMatrix -o M && assert_dtype i4
    yes 1e+05 | head -100000 | putMatrix -o M && assert_dtype f8
    assert_imports '1 2 1e+05\n2 1 3' "0,100000 3,0" --edges
}

@test "-0 keeps its sign if the matrix becomes float, however late" {
    assert_imports '-0,1.5,-0' -0.0,1.5,-0.0
    assert_imports '-0,1' 0,1
    assert_imports '1 2 -0\n2 1 0.5' "0.0,-0.0 0.5,0.0" --edges
    { echo -0,1; yes 1,1 | head -200000; echo 1,0.5; yes 1,1 | head -200000; echo 1,-0; } >input
    assert_equal "$(putMatrix input | getMatrix --format csv | grep -n -- -)" \
        $'1:-0.0,1.0\n400003:1.0,-0.0'
}

@test "numbers under the name of an ID may be labels" {
    local name
    for name in id IID sample_id GeneID 'Unnamed: 0' '#OTU ID' '#' index; do
        assert_hint "$name\tx\ty\n101\t5\t0\n205\t7\t12" --labels "5,0 7,12"
    done
    assert_hint '#OTU ID\t1\t2\n101\t5\t0' --labels 5,0
    assert_hint 'id,x\n101,5\n205,7' --no-labels "101,5 205,7"
    assert_imports 'id,x\n101,5\n205,7' "5 7" --cols 2
    assert_imports 'id,x\nA1,5\n205,7' "5 7"
    assert_imports 'Day 1\tDay 2\n101\t5' 101,5
    assert_imports 'grid,x\n101,5\n205,7' "101,5 205,7"
    assert_imports '#OTU ID\tx\n101\t5\n205\t7' "5 7" --header --labels
}

@test "numbers under a header that is one field short may be labels" {
    local text
    for text in 's1 s2\n7157 5 0\n672 7 12' 'A\tB\n7157\t5\t0\n672\t7\t12' 'x,y\n7157,5,0\n672,7,12'; do
        assert_hint "$text" --labels "5,0 7,12"
        assert_hint "$text" --no-labels "7157,5,0 672,7,12"
        assert_imports "$text" "5,0 7,12" --header
    done
    assert_hint '    0  1\n7   5  0\n9   7 12' --header "5,0 7,12"
}

@test "a last row of totals needs --skip-footer, whose count the error gives" {
    assert_hint 'a,1\nb,2\nTOTAL,3\n\n' '--skip-footer 1' "1 2"
    assert_hint 'a,1\nb,2\nTotal,3' '--skip-footer 0' "1 2 3"
    assert_hint 'year,x\n2019,1\n2020,2\nTotal,3' '--skip-footer 1' "2019,1 2020,2"
    assert_hint 'a,1,5\nb,2,6\nTotal sales,3,\nSource: us' '--skip-footer 2' "1,5 2,6"
    assert_hint 'a,1\nb,2\nSum,3\n\n# end' '--skip-footer 3' "1 2"
    assert_hint ',x,y,All\na,1,2,3\nb,4,5,9\nAll,5,7,12' '--skip-footer 1 --cols 2-3' "1,2 4,5"
}

@test "a first row or an outer column named Total needs an option if it holds the sums" {
    assert_hint 'n,a,b\nTotal,5,7\nx,1,2\ny,4,5' '--skip 2 --no-header --cols 2-3' "1,2 4,5"
    assert_hint 'Total,3\na,1\nb,2' '--skip-footer 0' "3 1 2"
    assert_hint 'n,Total,a,b\nAll,12,5,7\nx,3,1,2\ny,9,4,5' '--skip 2 --no-header --cols 3-4' "1,2 4,5"
    assert_hint 'n,a,b,Total\nx,0.333,0.333,0.667\ny,4,5,9' '--cols 2-3' "0.333,0.333 4.0,5.0"
    assert_hint 'Sum,a,b\n3,1,2\n9,4,5' '--cols 1-' "3,1,2 9,4,5"
    assert_imports 'price,count,total\n2,3,6\n4,5,20' "2,3,6 4,5,20"
    assert_imports 'Total,90\nShell,80\nBP,70' "90 80 70"
}

@test "pandas' default header needs an option, and matrices that start that way do not" {
    assert_hint '0,1,2\n0.5,1.25,2.0' --header 0.5,1.25,2.0
    assert_hint '0\t1\t2\n5\t0\t3\n7\t12\t1' --header "5,0,3 7,12,1"
    assert_hint '0,1\n51,17\n12,40' --no-header "0,1 51,17 12,40"
    assert_imports '0,1\n2,3\n4,5' "0,1 2,3 4,5"
    assert_imports '0,1,2\n1,2,0\n2,0,1' "0,1,2 1,2,0 2,0,1"
    assert_imports '0 1 2\n3 4 5' "0,1,2 3,4,5"
}

@test "pandas' default header needs an option above consecutive integers too" {
    assert_hint '0,1,2\n1,2,3\n4,5,6' --header "1,2,3 4,5,6"
    assert_hint '0,1\n1,2\n3,4' --header "1,2 3,4"
    assert_imports '0,1\n0,2\n1,2' "0,1 0,2 1,2"
}

@test "columns numbered from 1 need an option above floats, and in a wide CSV file" {
    assert_hint '1,2,3\n5.5,0.1,2.0\n7.5,1.2,1.0' --header "5.5,0.1,2.0 7.5,1.2,1.0"
    assert_hint '1,2,3,4,5\n51,17,8,2,9\n12,40,77,5,6' --header "51,17,8,2,9 12,40,77,5,6"
    assert_hint '0 1 2 3 4\n51 17 8 2 9\n12 40 77 5 6' --header "51,17,8,2,9 12,40,77,5,6"
    assert_hint 'g,1,2\n1,5,0\n2,7,12' '--header --labels' "5,0 7,12"
}

@test "the name 0 of a Series needs an option if it differs from the entries" {
    assert_hint '0\n5.5\n3.0' --header "5.5 3.0"
    assert_hint '0\n170\n165\n182\n158\n177\n169\n190\n161' --header "170 165 182 158 177 169 190 161"
}

@test "a header of numbers is recognised by its quotes or by the name of its index" {
    assert_hint '"2019","2020"\n5,0\n7,12' --header "5,0 7,12"
    assert_hint '"1" "2"\n"1" 5 0\n"2" 7 12' --header "5,0 7,12"
    assert_imports '"","1","2"\n"1",5,0\n"2",7,12' "5,0 7,12"
    assert_imports '"5","0"\n"7","12"' "5,0 7,12"
    assert_imports 'k,0,1\n0,5,0\n1,7,12' "5,0 7,12"
    assert_hint 'id,1,2\n101,5,0\n205,7,12' --labels "5,0 7,12"
}

@test "R's quoted row numbers may be labels without a header" {
    assert_hint '"1" 5 0\n"2" 7 12' --labels "5,0 7,12"
    assert_hint '"1" 1 2\n"2" 2 1' --labels "0,1 1,0" --edges
}

@test "IDs after the labels or in the last column need --cols" {
    assert_hint ',id,a,b\n0,101,5,0\n1,205,7,12' '--cols 3-4' "5,0 7,12"
    assert_hint 'name,ID,a\nx,101,5\ny,205,7\nz,309,3' '--cols 2-' "101,5 205,7 309,3"
    assert_hint ',,a,b\n1,1,5,0\n1,2,7,12' '--cols 3-4' "5,0 7,12"
    assert_hint 'a,b,user_id\n5,0,101\n7,12,205\n3,9,309' '--cols 1-2' "5,0 7,12 3,9"
    assert_imports ',ID_1,ID_2\nID_1,0,3\nID_2,3,0' "0,3 3,0"
}

@test "a title or a comment of ordinary words does not make labels" {
    assert_imports 'Matrix A\n1 2 3\n4 5 6' "1,2,3 4,5,6"
    assert_imports '# sample data\n1 2\n3 4' "1,2 3,4"
    assert_hint '# id x\n1 2\n3 4' --labels "2 4"
}

@test "a last row without a label may hold totals" {
    assert_hint 'n,a\nx,5\ny,7\n,12' '--skip-footer 1' "5 7"
    assert_hint 'n,a\nx,5\ny,7\n,12' '--skip-footer 0' "5 7 12"
}

@test "MATLAB's scaled display is refused, even with --header" {
    assert_import_fails '   1.0e+03 *\n\n 1.0000 0.0020 0.5000' "scale factor" --header
}

@test "an edge list's weight and Type columns apply wherever they are" {
    assert_imports 'weight,u,v\n5,1,2' "0,5 0,0" --edges
    assert_imports 'u,Weight,v\n1,5,2' "0,5 0,0" --edges
    assert_hint 'Source,Target,Type\n1,2,Undirected' --undirected "0,1 1,0" --edges
}

@test "rows of digits need --digits" {
    assert_hint '012\n210' --digits "0,1,2 2,1,0"
    assert_hint '012\n210' "--delimiter ' '" "12 210"
    assert_hint '101\n110\n111' --digits "1,0,1 1,1,0 1,1,1"
    assert_hint 's1 0120\ns2 2101' --digits "0,1,2,0 2,1,0,1"
    assert_hint '2 3\n012\n210' '--header --digits' "0,1,2 2,1,0"
    assert_imports '100\n200\n120' "100 200 120"
    assert_imports '2001\n2002\n2010' "2001 2002 2010"
    assert_import_fails '012\n21' "line 2: the row has 2 digits, but line 1 has 3" --digits
    assert_import_fails '012\n2x0' "line 2, column 2: 'x0'" --digits
    printf '%01000000d\n' 1 2 | putMatrix --digits --type float32 -o M
    assert_equal "$(statMatrix --key sum M)" 3.0
}

@test "a semicolon may end each row" {
    assert_imports '1,2,3;\n4,5,6' "1,2,3 4,5,6"
    assert_imports '1 2 ;\n4 5; \n' "1,2 4,5"
    assert_hint '1,2;\n4,5;' '--delimiter ,' "1,2 4,5"
    assert_imports '1,2;\n4,5;' "1.2 4.5" --decimal ,
    assert_hint 'x,y;\n1,2;\n4,5;' '--delimiter ,' "1,2 4,5"
}

@test "Fortran's exponent without a letter is read, and a near miss is no label" {
    assert_imports '3.14-114 1.0+100' 3.14e-114,1e+100
    assert_hint '3.14-14 1\n2.71-15 3' --labels "1 3"
}

@test "True and False are 1 and 0, except as the names of a contingency table" {
    assert_imports 'TRUE FALSE\nfalse True' "1,0 0,1"
    assert_imports ',a,b\n0,True,2.5\n1,False,1' "1.0,2.5 0.0,1.0"
    assert_imports ',False,True\nFalse,5,1\nTrue,2,7' "5,1 2,7"
    assert_hint 'smoker,age\nFalse,30\nTrue,40' --labels "30 40"
}

@test "--skip, --skip-footer and --comment drop lines, and errors keep their line numbers" {
    assert_imports '9 "9\r\n\r\n8\r\n1,2\r\n3,4\r\n7\r\n\r\n' "1,2 3,4" --skip 3 --skip-footer 1
    assert_import_fails 'x\nx\n1,2\n3,y' "line 4, column 2" --skip 2
    assert_import_fails '1\n2' "is empty but for the skipped lines" --skip-footer 2
    assert_hint '!Sample\t"9606"\nID\ta\np\t1.5\n!end' "--comment '!'" 1.5
    assert_hint 'a,1,2\n%% change,3,4' "--comment '%'" 1,2
    assert_hint '#1.2\n1\t2\nName\tDescription\ta\tb\ng\tna\t1\t2' '--skip 2 --cols 3-' 1,2
    seq 400000 | putMatrix --skip 100000 --skip-footer 150000 | getMatrix --format csv |
        cmp - <(seq 100001 250000)
}

@test "the index column of an exported edge list is no vertex" {
    local text
    for text in ',source,target\n0,1,2\n1,2,3' ',a,b\n7,1,2\n9,2,3' ',0,1\n0,1,2\n1,2,3' \
        '"","from","to"\n"1",1,2\n"2",2,3' '"V1" "V2"\n"1" 1 2\n"2" 2 3' 'id,Source,Target\n8,1,2\n9,2,3'; do
        assert_imports "$text" "0,1,0 0,0,1 0,0,0" --edges
    done
    assert_imports ',x,y\n0,a,b\n1,b,c' "0,1,0 0,0,1 0,0,0" --edges --relabel map
    assert_hint 'V1 V2\n1 1 2\n2 2 3' --labels "0,1,0 0,0,1 0,0,0" --edges
    assert_hint 'id,a,b\n1,1,2\n2,2,3' --labels "0,1,0 0,0,1 0,0,0" --edges
}

@test "an index column without a header needs an option" {
    assert_hint '0,1,2\n1,2,3\n2,3,1' --labels "0,1,0 0,0,1 1,0,0" --edges
    assert_hint '0\t0\t1\n1\t0\t2\n2\t2\t0' --labels "0,1,1 0,0,0 1,0,0" --edges
    assert_hint '0,2,4\n1,0,5\n2,0,6' --no-labels "0,0,4 5,0,0 6,0,0" --edges
    assert_hint '0,1,2,5\n1,2,3,6\n2,3,1,7' --labels "0,5,0 0,0,6 7,0,0" --edges
    assert_hint '0,1,2,5\n1,2,3,6\n2,3,1,7' --labels "0,1,0 0,0,1 1,0,0" --edges --simple
    assert_hint '0,a,b\n1,b,c' --labels "0,1,0 0,0,1 0,0,0" --edges --simple --relabel map
    assert_hint "$(seq -f '%g 2 1' 9)\n10 1 2" --labels "0,1 1,0" --edges
}

@test "a header's names, or --cols in its order, pick an edge list's columns" {
    assert_imports 'weight,target,source\n5,2,1' "0,5 0,0" --edges
    assert_imports 'Source,Target,Type,Id,Weight\n1,2,Directed,0,4' "0,4 0,0" --edges
    assert_imports '# to from count\n2 1 3' "0,3 0,0" --edges
    assert_imports '5 b a\n6 a b' "0,6 5,0" --edges --cols 3,2,1 --relabel map
    assert_hint 'source,target,timestamp\n1,2,1199145600' '--cols 1,2' "0,1 0,0" --edges
    assert_import_fails '1 2 3' "two or three different columns" --edges --cols 1,1
}

@test "an edge list's line of counts gives the number of vertices" {
    assert_imports '4 3\n1 2 5\n2 3 6\n1 3 7' "0,5,7,0 0,0,6,0 0,0,0,0 0,0,0,0" --edges
    assert_hint '4 3\n1 2\n2 3\n1 3' '--header --vertices 4' "0,1,1,0 0,0,1,0 0,0,0,0 0,0,0,0" --edges
    assert_hint '3 3\n1 2\n2 3\n1 3' --no-header "0,1,1 0,0,1 0,0,1" --edges
    assert_hint '3\n1 2' --header "0,1 0,0" --edges
}

@test "a first row whose names occur in no other edge may be a header" {
    assert_hint 'employee,manager\na,b\nb,a' --header "0,1 1,0" --edges --relabel map
    assert_hint '0,1\na,b\nb,a' --header "0,1 1,0" --edges --relabel map
    assert_hint 'a b\nc d' --no-header "0,1,0,0 0,0,0,0 0,0,0,1 0,0,0,0" --edges --relabel map
    assert_imports 'a b\nb 7' "0,1,0 0,0,1 0,0,0" --edges --relabel map
}

@test "--row-names and --col-names write the names of what was read" {
    local names=(--row-names rows --col-names cols)
    assert_imports 'n,"x, ""1""",y,z\n"a\nb",1,2,3\n=c\033,4,5,6' "1,3 4,6" --cols 2,4 "${names[@]}"
    assert_equal "$(cat rows cols)" $'a b\n=c?\nx, "1"\nz'
    assert_imports 'x\ty\n7\t1\t2' 1,2 "${names[@]}"
    assert_equal "$(cat rows cols)" $'7\nx\ny'
    assert_imports '# n,id,x\n1,a,5' 5 --cols 2- "${names[@]}"
    assert_equal "$(cat rows cols)" $'a\nx'
    assert_hint '7,1\n8,2' --labels "1 2" --row-names rows
    assert_hint '7,1\n8,2' --header 8,2 --col-names cols
    assert_equal "$(cat rows cols)" $'7\n8\n7\n1'
    assert_fails 1 "would replace the table" putMatrix --col-names input input -o M
    assert_fails 1 "would replace the file of --col-names" putMatrix --row-names x --col-names ./x input
}

@test "a PLINK table gives its genotypes, sample IDs and SNP names" {
    run_numpy '
a = np.random.default_rng(4).choice([0, 1, 2, -1], (300, 1003), p=[0.5, 0.3, 0.17, 0.03])
save("expected", a.astype(np.int8))
save("floats", np.where(a < 0, np.nan, a))
with open("input", "w") as file:
    print("FID IID PAT MAT SEX PHENOTYPE", *(f"rs{j}_A" for j in range(1003)), file=file)
    for i, row in enumerate(a):
        print(i // 2, 1000 + i, 0, 0, 1, "NA", *("NA" if x < 0 else x for x in row), file=file)'
    putMatrix --type int8 --missing -1 --row-names rows --col-names cols input | cmp - expected
    cmp rows <(seq 1000 1299)
    cmp cols <(seq -f rs%g_A 0 1002)
    tr ' ' '\t' <input | putMatrix --missing nan --cols 7- --row-names rows | cmp - floats
    cmp rows <(seq 1000 1299)
}
