# Tables as pandas, R and Fortran write them, with lines that could pass for data or for names.
# bats file_tags=sanitize
# shellcheck disable=SC2154

load common
load text

@test "every level of a pandas header is skipped, and the last names the columns" {
    local header
    for header in ',A,B\n,x,y' ',A,A\n,1,2' ',2019,2020\n,x,y' ',A,A\n,x,x\n,1,2' ',v,v\n,min,max\ng,,' \
        'k,A,A\nl,x,y\ni,,' 'Report\n,A,A\n,1,2'; do
        assert_imports "$header\n0,5,0\n1,7,12" "5,0 7,12"
        assert_imports "$header\na,5,0\nb,7,12" "5,0 7,12"
    done
    assert_imports ',,v,v\n,,min,max\ng,h,,\n1,1,5,0\n1,2,7,12' "5,0 7,12" --col-names cols
    assert_equal "$(<cols)" $'min\nmax'
}

@test "a level of a pandas header that could be a row needs an option" {
    assert_hint ',A,B\n,1,2\n0,5,0\n1,7,12' '--skip 2 --no-header --cols 2-' "5,0 7,12"
    assert_hint ',A,B\n,1,2\na,5,0' --header "1,2 5,0"
    assert_hint ',v,v\ng,1,2\nh,,\na,5,0' '--skip 3 --no-header --cols 2-' 5,0
    assert_hint ',v,v\ng,1,2\nh,,\na,5,0' --header "1,2 0,0 5,0" --missing 0
    assert_hint 'A,A,B,B\n1,2,1,2\n5,0,3,1' '--skip 1 --header' 5,0,3,1
    assert_hint 'A,A,B\n1,2,1\n0.5,1.5,3.0' '--skip 1 --header' 0.5,1.5,3.0
    assert_hint 'city,rain,sun\n,mm,h\nOslo,7,3' --header 7,3
}

@test "the line that names the index of a printed frame marks the labels" {
    assert_imports '     a   b\nid        \n101  5   0\n205  7  12' "5,0 7,12" --col-names cols
    assert_equal "$(<cols)" $'a\nb'
    assert_imports 'v  1   2\ng       \n1  5   0\n2  7  12' "5,0 7,12"
}

@test "missing values and repeated names in the first rows are no header levels" {
    assert_imports ',2,2\n,3,4\n1,5,6' "0,2,2 0,3,4 1,5,6" --missing 0
    assert_imports 'n,x,y\na,1,2\nb,,\nc,3,4' "1,2 0,0 3,4" --missing 0
    assert_imports 'a,1,1\nb,2,3\nc,,\nd,4,5' "1,1 2,3 0,0 4,5" --missing 0
    assert_imports 'ctrl,ctrl,drug,drug\n1,2,3,4\n5,6,7,8' "1,2,3,4 5,6,7,8"
}

@test "a vector that R printed is a column, wherever its lines wrap" {
    assert_imports '[1] 5 0 7' "5 0 7"
    assert_imports ' [1]  1.5 NA\n [3] -2.0 4.0\n [5] 1e+05' "1.5 0.0 -2.0 4.0 100000.0" --missing 0
    assert_imports '[1] 5 0\n[1] 7 8' "5,0 7,8"
    assert_imports '[1] 5 0 7' 5,0,7 --labels
    assert_import_fails '[1] 1 2\n[3] 3 4\n[1] 5 6' "line 3, column 1: expected the index [5]"
    seq 300000 | paste - - - | awk '{ print "[" $1 "]", $0 }' | putMatrix | getMatrix --format csv |
        cmp - <(seq 300000)
}

@test "Fortran's repeat count is neither a label nor a title" {
    local text
    for text in '2*0 5\n2*1 7' '3*0\n1 2 3' ' 1, 2*0.5\n 2, 3, 4' '3*0.\n3*1.'; do
        assert_import_fails "$text" "Fortran repeat count"
    done
    assert_hint '2*2 5\n3*3 7' --labels "5 7"
}

@test "overflow marks and error values are neither a header nor labels" {
    assert_hint ' ***** *****\n 1.5 2.5' '--skip 1' 1.5,2.5
    assert_hint '**************\n   1.50   2.50' '--skip 1' 1.5,2.5
    assert_hint 'x y\n*** ***\n1 2' '--skip 2' 1,2
    assert_hint 'n,x\na,#DIV/0!\nb,2' '--skip 2' 2
    assert_hint 'x y\n***** 1.5\n***** 2.5' --labels "1.5 2.5"
    assert_imports '*********\nResults\n*********\n1 2\n3 4' "1,2 3,4"
    assert_imports '?,1\nyes,2' "1 2"
}
