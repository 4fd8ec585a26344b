/* rm_gemm against schoolbook sums, on the kernel that RINGMAT_KERNEL names and with OMP_NUM_THREADS
 * threads. It uses no test library, so that it also runs cross-compiled under an emulator. An
 * argument selects the tests whose names contain it. The status is 77 if the CPU lacks the kernel.
 */
#include "gemm/backends/cpu/limbs.h"
#include "product_check.h"

/* A range of 2^bits values: around zero, from zero, or up to zero. */
static ValueRange draw_range(int bits)
{
    const int64_t max = (int64_t)((UINT64_C(1) << (bits - 1)) - 1);
    const ValueRange ranges[] = {{-max - 1, max},
                                 {0, (int64_t)(2 * (uint64_t)max + 1)},
                                 {(int64_t)(0 - 2 * (uint64_t)max - 1), 0}};
    return ranges[bits == 64 ? 0 : draw_random(3)];
}

static int64_t draw_size(uint64_t limit)
{
    return (int64_t)draw_random(draw_random(3) ? limit : 9);
}

static bool random_entries_and_shapes(void)
{
    bool ok = true;
    for (int i = 0; i < 250; i++) {
        const int a_bits = 1 + (int)draw_random(draw_random(2) ? 20 : 56),
                  b_bits = 1 + (int)draw_random((uint64_t)(62 - a_bits));
        const int64_t k = draw_size(i % 8 ? 200 : 2200);
        const int64_t rows = draw_size(i % 8 == 1 ? 900 : 30),
                      cols = draw_size(i % 8 == 2 ? 500 : 90);
        ok &= is_exact_or_refused(create_uniform(rows, k, draw_range(a_bits)),
                                  create_uniform(k, cols, draw_range(b_bits)));
    }
    return ok;
}

/* Some have a constant block, or one of a narrower range. */
static bool narrow_entries_in_random_shapes(void)
{
    bool ok = true;
    for (int i = 0; i < 60; i++) {
        const int64_t k = draw_size(i % 4 ? 300 : 2200), min = (int64_t)draw_random(5) - 2;
        const int64_t rows = draw_size(i % 4 == 1 ? 500 : 14),
                      cols = draw_size(i % 4 == 2 ? 300 : 70);
        const View a = create_uniform(rows, k, (ValueRange){min, min + 1 + i % 3});
        for (int64_t j = 0; i % 5 < 2 && j < min64(rows, 192) * k; j++)
            *get_entry(a, 0, j) = min + (i % 5) * (j % 2);
        ok &= is_exact_or_refused(
            a, create_uniform(k, cols, (ValueRange){0, 1 + (int64_t)draw_random(3)}));
    }
    return ok;
}

/* Two rows or columns, one all min and one all max: every limb is then as far from zero as it can
 * be.
 */
static View create_extremes(int64_t k, ValueRange range, bool as_rows)
{
    const View view = as_rows ? create_matrix(TYPE_INT64, 2, k) : create_matrix(TYPE_INT64, k, 2);
    for (int64_t i = 0; i < 2 * k; i++)
        *get_entry(view, 0, i) = (as_rows ? i < k : i % 2) ? range.min : range.max;
    return view;
}

/* Accumulation lengths of extreme limbs are one less than a power of two. */
static bool extreme_entries_around_each_accumulation_length(void)
{
    bool ok = true;
    for (int a_bits = 1; a_bits <= 64; a_bits++)
        for (int b_bits = 1; a_bits + b_bits <= 66; b_bits++) {
            const int64_t k = (INT64_C(2) << draw_random(11)) + (int64_t)draw_random(3) - 1;
            ok &=
                is_exact_or_refused(create_extremes(k, draw_range(a_bits), true),
                                    create_extremes(k, draw_range((int)min64(b_bits, 64)), false));
        }
    /* Sums of these fill int32 after this many products. */
    const int64_t cases[][2] = {{2147, 1861}, {4000, 536}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        for (int64_t k = cases[i][1] - 2; k <= cases[i][1] + 2; k++)
            ok &= is_exact_or_refused(create_extremes(k, (ValueRange){0, cases[i][0]}, true),
                                      create_extremes(k, (ValueRange){0, cases[i][0]}, false));
    return ok;
}

/* Each row is at one end of the range for a run along k, then at the other, and so on. The first
 * two never change, and the next two change halfway, where Strassen's quadrants meet. */
static View create_runs(int64_t rows, int64_t k, ValueRange range)
{
    const View view = create_matrix(TYPE_INT64, rows, k);
    for (int64_t i = 0; i < rows; i++) {
        const int64_t run = i % 8 < 2 ? k : i % 8 < 6 ? ceil_div(k, 2) : 1 + draw_size(300);
        const int64_t phase = i < 2 ? i : (int64_t)draw_random(2);
        for (int64_t j = 0; j < k; j++)
            *get_entry(view, i, j) = (j / run + phase) % 2 ? range.min : range.max;
    }
    return view;
}

/* The widest span that each kernel takes, and the next: tables of 2, 3 and 4 values; 16-bit sums,
 * which saturate beyond 255 by 128; and sums of quadrants, within int32 up to 2896 by 2896, and
 * within int16 up to 32764 by 2. */
static bool narrow_sums_at_each_kernels_bound(void)
{
    static const int64_t spans[][2] = {
        {1, 1},     {1, 2},     {2, 2},     {2, 3},     {3, 3},         {3, 4},        {1, 255},
        {15, 15},   {127, 127}, {255, 128}, {255, 129}, {255, 255},     {2896, 2896},  {2897, 2897},
        {32764, 2}, {32768, 2}, {127, 128}, {127, 129}, {16383, 16383}, {65535, 32767}};
    static const int64_t inner_dims[] = {126, 127, 252, 253, 256, 1024, 1025};
    bool ok = true;
    for (int i = 0; i < 2 * COUNT_OF(spans); i++)
        for (int j = 0; j < COUNT_OF(inner_dims); j++) {
            const int64_t min = (int64_t)draw_random(3) - 1, k = inner_dims[j];
            const ValueRange a = {min, min + spans[i / 2][i % 2]}, b = {0, spans[i / 2][!(i % 2)]};
            ok &= is_exact_or_refused(create_runs(9, k, a),
                                      transpose_and_free(create_runs(k > 1000 ? 65 : 18, k, b)));
        }
    return ok;
}

static bool narrow_entries_in_each_stored_type_and_order(void)
{
    bool ok = true;
    for (DataType type = TYPE_BOOL; type <= TYPE_FLOAT64; type++)
        for (int order = 0; type != TYPE_FLOAT16 && order < 4; order++) {
            const int64_t max = 1 + (int64_t)draw_random(4), k = 1000 + draw_size(60);
            const int64_t rows = order % 3 ? 197 : 5, cols = order % 3 ? 3 : 197;
            ok &= check_stored_product(create_stored(type, rows, k, max, order % 2),
                                       create_stored(type, k, cols, max, order / 2));
        }
    return ok;
}

/* Some of these are long enough along k for one triangle to be computed, and some overflow. */
static bool a_matrix_times_its_own_transpose(void)
{
    bool ok = true;
    for (int i = 0; i < 14; i++) {
        const int64_t rows = i < 2 ? 390 + draw_size(80) : 1 + draw_size(90);
        const int64_t k = i < 2 ? 110 : 1 + draw_size(1300);
        const int bits = i < 2 ? 20 + 8 * i : 1 + (int)draw_random(31);
        const View x = create_stored(TYPE_INT64, rows, k, (INT64_C(1) << bits) - 1, i % 2);
        ok &= check_stored_product(x, transpose_view(x));
    }
    return ok;
}

/* This budget splits the columns and k, so that a tile which reaches below the diagonal adds to its
 * sums after earlier rows were mirrored. The expected result is a general product with a copy. */
static bool a_symmetric_product_in_rounds(void)
{
    const int64_t n = 1010, k = 8300;
    const View x = create_stored(TYPE_INT16, n, k, 7999, false);
    const View copy = create_matrix(TYPE_INT16, k, n);
    copy_view(copy, transpose_view(x));
    rm_context *context =
        rm_create_context(&(rm_options){.thread_count = 1, .memory_budget = 9000 * KIB});
    rm_view expected = {}, c = {};
    const bool ok = rm_gemm(contexts[0], (rm_arithmetic){}, export_view(x), export_view(copy),
                            &expected) == RM_OK &&
                    rm_gemm(context, (rm_arithmetic){}, export_view(x),
                            export_view(transpose_view(x)), &c) == RM_OK &&
                    memcmp(c.data, expected.data, (size_t)(n * n) * sizeof(int64_t)) == 0;
    rm_destroy_context(context);
    free(x.data);
    free(copy.data);
    free(expected.data);
    free(c.data);
    return ok;
}

/* [X X s] times [Y; -Y; t] is s t, however large X Y is. */
static bool large_terms_that_cancel(void)
{
    bool ok = true;
    for (int i = 0; i < 40; i++) {
        const int64_t half = 1 + draw_size(700), rows = 1 + draw_size(14), cols = 1 + draw_size(70);
        const View a =
            create_uniform(rows, 2 * half + 1, draw_range(i % 2 ? 64 : 20 + (int)draw_random(44)));
        const View b = create_uniform(2 * half + 1, cols,
                                      i % 4 ? (ValueRange){-INT64_MAX, INT64_MAX} : draw_range(32));
        *get_entry(a, 0, 0) = i % 2 ? INT64_MIN : INT32_MIN;
        copy_view(slice_view(a, 0, half, rows, half), slice_view(a, 0, 0, rows, half));
        for (int64_t j = 0; j < half * cols; j++)
            *get_entry(b, half, j) = -*get_entry(b, 0, j);
        for (int64_t j = 0; j < rows; j++)
            *get_entry(a, j, 2 * half) >>= 33;
        for (int64_t j = 0; j < cols; j++)
            *get_entry(b, 2 * half, j) >>= 32;
        ok &= is_exact_or_refused(a, b);
    }
    return ok;
}

static bool results_at_the_ends_of_int32_and_int64(void)
{
    const int64_t ends[] = {INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX};
    bool ok = true;
    for (int i = 0; i < 6 * COUNT_OF(ends); i++) {
        const View a = create_matrix(TYPE_INT64, 1, 2),
                   b = create_uniform(2, 1, (ValueRange){1, 1});
        *get_entry(a, 0, 0) = ends[i / 6];
        *get_entry(a, 0, 1) = i % 3 - 1;
        *get_entry(b, 0, 0) = i % 2 ? 1 : -1;
        ok &= is_exact_or_refused(a, b);
    }
    return ok;
}

/* Otherwise a zero point could lie beyond int64. Other blocks can force any width on a block. */
static bool zero_points_lie_within_their_range(void)
{
    bool ok = true;
    for (int bits = 0; bits < 63; bits++)
        for (int width = MIN_LIMB_WIDTH; width <= 16; width++) {
            const ValueRange range = {INT64_MAX - (INT64_C(1) << bits), INT64_MAX};
            const Limbs limbs = split_into_limbs(range, (LimbSplit){.width = width});
            ok &= get_zero_point(&limbs) >= range.min;
        }
    return ok;
}

/* Overwrites random rectangles with zeros, constants, or entries of another width. */
static View patch_randomly(View view)
{
    for (int i = 0; i < 6; i++) {
        const int64_t row = i < 2 ? 0 : (int64_t)draw_random((uint64_t)view.rows),
                      col = i < 2 ? 0 : (int64_t)draw_random((uint64_t)view.cols);
        const int64_t rows = i < 4 ? min64(view.rows - row, 192 << draw_random(4)) : 1,
                      cols = i < 4 ? min64(view.cols - col, 192 << draw_random(4)) : 1;
        const ValueRange ranges[] = {
            {0, 0}, {-7, -7}, draw_range(1 + (int)draw_random(i < 4 ? 20 : 31))};
        const View patch = create_uniform(rows, cols, ranges[i < 4 ? draw_random(3) : 2]);
        if (i >= 4 || draw_random(2))
            copy_view(slice_view(view, row, col, rows, cols), patch);
        free(patch.data);
    }
    return view;
}

static bool blocks_of_different_widths(void)
{
    bool ok = true;
    for (int i = 0; i < 8; i++) {
        const int64_t rows = i % 2 ? 410 : 9, cols = i % 2 ? 17 : 400, k = 2100;
        const ValueRange range = draw_range(i < 4 ? 11 : 1 + (int)draw_random(22));
        ok &= is_exact_or_refused(patch_randomly(create_uniform(rows, k, range)),
                                  patch_randomly(create_uniform(k, cols, range)));
    }
    return ok;
}

static bool operands_too_large_to_pack_at_once(void)
{
    const ValueRange range = draw_range(22);
    const int64_t shapes[][3] = {{2, 200000, 17}, {2, 130, 12000}, {9000, 120, 2}, {130, 1, 14000}};
    bool ok = true;
    for (int i = 0; i < COUNT_OF(shapes); i++)
        ok &= is_exact_or_refused(create_uniform(shapes[i][0], shapes[i][1], range),
                                  create_uniform(shapes[i][1], shapes[i][2], range));
    return ok;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*passes)(void);
        bool is_large; /* runs only if it is selected */
    } tests[] = {
        {"random entries and shapes", .passes = random_entries_and_shapes},
        {"extreme entries around each accumulation length",
         .passes = extreme_entries_around_each_accumulation_length},
        {"narrow sums at each kernel's bound", .passes = narrow_sums_at_each_kernels_bound},
        {"narrow entries in random shapes", .passes = narrow_entries_in_random_shapes},
        {"narrow entries in each stored type and order",
         .passes = narrow_entries_in_each_stored_type_and_order},
        {"a matrix times its own transpose", .passes = a_matrix_times_its_own_transpose},
        {"a symmetric product in rounds", .passes = a_symmetric_product_in_rounds,
         .is_large = true},
        {"large terms that cancel", .passes = large_terms_that_cancel},
        {"results at the ends of int32 and int64",
         .passes = results_at_the_ends_of_int32_and_int64},
        {"zero points lie within their range", .passes = zero_points_lie_within_their_range},
        {"blocks of different widths", .passes = blocks_of_different_widths},
        {"operands too large to pack at once", .passes = operands_too_large_to_pack_at_once},
    };
    const char *kernel_name = getenv("RINGMAT_KERNEL"), *thread_count = getenv("OMP_NUM_THREADS");
    const int64_t budgets[] = {0, 20 * KIB, 600 * KIB};
    for (int i = 0; i < COUNT_OF(contexts); i++)
        contexts[i] = rm_create_context(
            &(rm_options){.thread_count = thread_count ? (int)strtol(thread_count, nullptr, 10) : 0,
                          .memory_budget = budgets[i],
                          .kernel_name = kernel_name});
    const View one = make_view(&(int64_t){1}, TYPE_INT64, 1, 1);
    int status = 0;
    if (!multiply(contexts[0], make_view(&(int64_t){}, TYPE_INT64, 1, 1), one, one)) {
        puts(rm_get_error_message(contexts[0]));
        status = strstr(rm_get_error_message(contexts[0]), "no kernel") ? 77 : 1;
    }
    for (int i = 0; status != 77 && i < COUNT_OF(tests); i++) {
        if (argc > 1 ? !strstr(tests[i].name, argv[1]) : tests[i].is_large)
            continue;
        const bool passed = tests[i].passes();
        printf("%s %d %s\n", passed ? "ok" : "not ok", i + 1, tests[i].name);
        status |= !passed;
    }
    for (int i = 0; i < COUNT_OF(contexts); i++)
        rm_destroy_context(contexts[i]);
    return status;
}
