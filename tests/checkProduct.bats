#!/usr/bin/env bats
# bats file_tags=sanitize

load common
load filters

@test "checkProduct names the first wrong integer, and its true value, for every type and shape" {
    check_property check_integers
}

@test "checkProduct accepts NumPy's floats and names a corrupted entry, whatever its column's scale" {
    check_property check_floats
}

@test "checkProduct never misses an error of 2^32, 2^63 or 2^64, or two that cancel in their row" {
    save_matrices A '[[2**32, 0], [0, 1]]' i8 B '[[2**32, 0], [0, 1]]' i8 I 'np.eye(2)' i4 \
        wrapped '[[0, 0], [0, 1]]' i8 top '[[2**32, 0], [-2**63, 1]]' i8 pair '[[2, -1], [0, 1]]' i4
    for _ in {1..25}; do
        if checkProduct A B wrapped || checkProduct A I wrapped || checkProduct A I top ||
            checkProduct I I pair; then
            fail "a wrong product was accepted"
        fi
    done >messages
    run -0 sort -u messages
    assert_output "pair: entry [1][1] is 2, but the product has 1
top: entry [2][1] is -9223372036854775808, but the product has 0
wrapped: entry [1][1] is 0, but the product has 18446744073709551616
wrapped: entry [1][1] is 0, but the product has 4294967296"
}

@test "checkProduct at n = 4096 in float32 accepts NumPy, but not 1% in one entry or a stray NaN" {
    for draw in random standard_normal; do
        run_numpy "rng = np.random.default_rng(1)
a, b = (rng.$draw((4096, 4096), 'f4') for _ in 'ab')
save('A', a); save('B', b); save('C', a @ b)"
        checkProduct A B C
        for factor in 1.01 np.nan; do
            run_numpy "np.load('C', mmap_mode='r+')[1233, 2344] *= $factor"
            run -1 checkProduct A B C
            assert_output --partial "C: entry [1234][2345] is "
        done
    done
}

@test "checkProduct allows a float exactly the bound that its manual states" {
    # 100 terms of 1: q = 5050 and s = 100, so the bound is (5050 + 10 * 100) * 2^-23 = 0.000721.
    save_matrices A 'np.ones((1, 100))' f4 B 'np.ones((100, 1))' f4 \
        within '[[100.00071]]' f4 beyond '[[100.00073]]' f4
    checkProduct A B within
    run -1 checkProduct A B beyond
    assert_output --partial "the product has 100.0, give or take 0.00072"
}

@test "checkProduct accepts sums whose roundings are not independent, in any common order" {
    run_numpy 'k = 4096; steps = np.arange(k)
a = np.float32([np.full(k, 0.1), np.where(steps < k // 2, 0.1, -0.3), np.sin(steps / 650),
                np.where(steps % 2, 0.1, -0.1)])
b = np.float32([np.ones(k), np.full(k, 0.7), np.cos(steps / 650)]).T.copy()
terms = a[:, None, :] * b.T
save("A", a); save("B", b); save("blas", a @ b); save("pairwise", terms.sum(2))
save("in-order", terms.cumsum(2)[..., -1])'
    for product in blas pairwise in-order; do checkProduct A B "$product"; done
}

@test "checkProduct follows NaN and infinity from the operands, and still checks the rest" {
    run_numpy 'rng = np.random.default_rng(1); np.seterr(all="ignore")
a, b = rng.random((2, 30, 30)); a[3, 4] = np.nan; b[5, 6] = np.inf; b[4] = 0
save("A", a); save("B", b); c = a @ b; save("C", c)
for name, index in {"row": (3, 20), "column": (25, 6), "rest": (28, 9)}.items():
    wrong = c.copy(); wrong[index] = 7; save(name, wrong)'
    checkProduct A B C
    for case in "row: entry [4][21]" "column: entry [26][7]" "rest: entry [29][10]"; do
        run -1 checkProduct A B "${case%%:*}"
        assert_output --partial "$case is 7.0"
    done
}

@test "checkProduct accepts overflow and underflow, and finds an error behind them" {
    run_numpy 'rng = np.random.default_rng(1); np.seterr(all="ignore")
a, b = rng.random((2, 30, 30), "f4"); a[:10] *= 1e30; b[:, 0] *= 1e30; a[10:20] *= 1e-42
save("A", a); save("B", b); c = a @ b; save("C", c); c[25, 9] *= 1.001; save("D", c)'
    checkProduct A B C
    run -1 checkProduct A B D
    assert_output --partial "entry [26][10]"
}

@test "checkProduct accepts every order of summation, also near overflow and underflow" {
    "$PYTHON" "$ROOT/tests/float_products.py" accepts_any_order
}

@test "checkProduct rejects any entry beyond the worst-case bound, and gives the true value" {
    "$PYTHON" "$ROOT/tests/float_products.py" rejects_beyond_bound
}

@test "checkProduct finds a wrong entry that is tiny beside the rest of its row and column" {
    "$PYTHON" "$ROOT/tests/float_products.py" rejects_small_entry
}

@test "checkProduct finds a wrong small entry of many terms, in a product of Gaussian kernels" {
    "$PYTHON" "$ROOT/tests/float_products.py" rejects_in_kernel_product 0 60
}

@test "checkProduct finds a wrong entry when every row overflows" {
    "$PYTHON" "$ROOT/tests/float_products.py" rejects_in_overflowing_row 0 40
}

@test "checkProduct finds a number where a zero of A times an infinity of B gives NaN" {
    save_matrices A 'np.eye(9)' f8 B '[[1, inf]] + [[1, 1]] * 8' f8 \
        C '[[1, inf]] + [[1, nan]] * 8' f8 D '[[1, inf]] + [[1, nan]] * 7 + [[1, 1]]' f8
    checkProduct A B C
    run -1 checkProduct A B D
    assert_output "D: entry [9][2] is 1.0, but the product has nan"
}

@test "checkProduct accepts the multipliers' sum of a large pair that cancels and many equal terms" {
    for type in f4 f8; do
        save_matrices A '[[1e4, -1e4] + [0.1] * 998]' $type B 'np.ones((1000, 1))' $type \
            wrong '[[101]]' $type
        prr A B C
        checkProduct A B C
        run -1 checkProduct A B wrong
    done
}

@test "checkProduct finds 999 or 0 for 1.2 in I B, where that column of B also has 1e20" {
    for type in f4 f8; do
        run_numpy 'b = np.random.default_rng(1).random((100, 100)).astype(sys.argv[1])
b[70, 5], b[3, 5] = 1.2, 1e20
save("I", np.eye(100, dtype=b.dtype)); save("B", b)
for value in 999, 0, 1.21: b[70, 5] = value; save(str(value), b)' $type
        checkProduct I B B
        for product in 999 0 1.21; do
            run -1 checkProduct I B $product
            assert_output --partial "entry [71][6] is $product"
        done
    done
}

@test "checkProduct near overflow accepts what some order gives, and nothing else" {
    save_matrices A '[[1e308, 1e308, -1e308]]' f8 B '[[1], [1], [1]]' f8 D '[[1e308, -9e307, 0]]' f8 \
        1e308 '[[1e308]]' f8 1e307 '[[1e307]]' f8 minus '[[-1e308]]' f8 \
        inf '[[inf]]' f8 minus-inf '[[-inf]]' f8 nan '[[nan]]' f8
    checkProduct A B 1e308
    checkProduct A B inf
    checkProduct D B 1e307
    for product in 1e307 minus minus-inf nan; do run -1 checkProduct A B $product; done
    for product in 1e308 minus inf nan; do run -1 checkProduct D B $product; done
    run -1 checkProduct --transpose-b A A 1e308
    assert_output "1e308: entry [1][1] is 1e+308, but the product has 3e+616, which overflows"
}

@test "checkProduct allows ordinary float32 operands no more than the running bound" {
    run_numpy 'rng = np.random.default_rng(1)
a, b = rng.standard_normal((2, 4096), "f4"); terms = a.astype("f8") * b
bound = 2**-23 * (abs(terms.cumsum()).sum() + 64 * abs(terms).sum())
save("A", a); save("B", b); save("C", np.float32([terms.sum() + 1.01 * bound]))'
    run -1 checkProduct A B C
}

@test "checkProduct accepts an exact integer product that was rounded once to a float" {
    save_matrices A '[[2e9, 1, 2e9], [2**62 + 2**9 + 1, 3, -2**62]]' i8 B '[[2e9], [1], [-2e9]]' i8
    run_numpy 'exact = np.load("A").astype(object) @ np.load("B").astype(object)
for type in "f4", "f8": save(type, exact.astype(type))'
    checkProduct A B f4
    checkProduct A B f8
}

@test "checkProduct transposes either operand, in any order and from a pipe" {
    run_numpy 'rng = np.random.default_rng(1)
for type in "i4", "f8":
    a, b = (rng.integers(-99, 99, shape).astype(type) for shape in ((5, 7), (7, 3)))
    save(type + "A", a); save(type + "At", a.T.copy()); save(type + "B", b); save(type + "Bt", b.T)
    c = a @ b; save(type + "C", c); c[3, 1] += 1; save(type + "D", c)'
    for type in i4 f8; do
        checkProduct --transpose-a ${type}At ${type}B ${type}C
        checkProduct --transpose-b ${type}A ${type}Bt ${type}C
        run -1 checkProduct --transpose-a --transpose-b <(cat ${type}At) - ${type}D <${type}Bt
        assert_output --partial "entry [4][2]"
        assert_fails 2 "7x5" checkProduct --transpose-a ${type}A ${type}B ${type}C
    done
}

@test "checkProduct transposes a 1-D A as a row, and a 1-D B as a column" {
    save_matrices u '[1, 2]' i4 v '[3, 4, 5]' i4 outer '[[3, 4, 5], [6, 8, 10]]' i4
    checkProduct --transpose-a --transpose-b u v outer
    assert_fails 2 "2x1" checkProduct --transpose-a u u outer
}

@test "checkProduct follows NumPy's rules for 1-D arrays" {
    save_matrices A '[[1, 2], [3, 4]]' i4 v '[1, 1]' i4 Av '[3, 7]' i4 vA '[4, 6]' i4
    checkProduct A v Av
    checkProduct v A vA
    run -1 checkProduct v A Av
}

@test "checkProduct checks headerless files when given M" {
    mkRandomMatrix -q --raw R 5
    mkIdentityMatrix -q --raw I 5
    checkProduct I R R 5
    run -1 checkProduct I R I 5
}

@test "checkProduct has status 1 for a product of the wrong shape, and 2 for mismatched operands" {
    mkRandomMatrix -q A 2 3
    mkRandomMatrix -q B 3 4
    run -1 checkProduct A B A
    assert_output "A is 2x3, but the product is 2x4"
    assert_fails 2 "B is 3x4 and A is 2x3" checkProduct B A A
}
