/* Random operands for product.c, and the comparison of rm_gemm with schoolbook sums. */
#ifndef RINGMAT_TESTS_UNIT_PRODUCT_CHECK_H
#define RINGMAT_TESTS_UNIT_PRODUCT_CHECK_H

#include "base/size.h"
#include "matrix/copy.h"
#include "matrix/random.h"
#include "matrix/range.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Error error;

/* One with the default memory budget, and two whose budgets split products into rounds. */
static rm_context *contexts[3];
static uint64_t draw_count;

static uint64_t draw_random(uint64_t choices)
{
    uint64_t word;
    generate_random_words(1, draw_count++, 1, &word);
    return choices ? word % choices : word;
}

static View create_matrix(DataType type, int64_t rows, int64_t cols)
{
    View view;
    if (!allocate_matrix(&view, type, rows, cols, &error))
        abort();
    return view;
}

static int64_t *get_entry(View view, int64_t row, int64_t col)
{
    return (int64_t *)view.data + row * view.cols + col;
}

static View create_uniform(int64_t rows, int64_t cols, ValueRange range)
{
    const View view = create_matrix(TYPE_INT64, rows, cols);
    fill_random(view, &(UniformDistribution){.seed = draw_random(0), .integers = range}, 0);
    return view;
}

/* One entry of a * b, if it fits. High and low halves are summed apart, so nothing overflows. */
static bool compute_schoolbook_entry(View a, View b, int64_t row, int64_t col, int64_t *entry)
{
    Int128 high = 0;
    Uint128 low = 0;
    for (int64_t k = 0; k < a.cols; k++) {
        const Int128 product = (Int128)*get_entry(a, row, k) * *get_entry(b, k, col);
        high += product >> 64;
        low += (uint64_t)product;
    }
    *entry = (int64_t)low;
    return high + (Int128)(low >> 64) == (*entry < 0 ? -1 : 0);
}

/* A copy in a random type that holds the entries, and in either order. */
static View copy_with_random_layout(View view)
{
    const DataType types[] = {
        get_narrowest_type(find_value_range(view)),
        get_common_type(get_narrowest_type(find_value_range(view)), TYPE_INT32), TYPE_INT64};
    const DataType type = types[draw_random(3)];
    const View copy = draw_random(3) ? create_matrix(type, view.rows, view.cols)
                                     : transpose_view(create_matrix(type, view.cols, view.rows));
    copy_view(copy, view);
    return copy;
}

static rm_view export_view(View view)
{
    return (rm_view){view.data, (rm_type)view.type, view.rows,
                     view.cols, view.row_stride,    view.col_stride};
}

/* Into memory that the library allocates, or into a given matrix of either order. */
static bool multiply(rm_context *context, View c, View a, View b)
{
    const uint64_t target = draw_random(3);
    rm_view result = {};
    if (target > 0)
        result =
            export_view(target == 1 ? create_matrix(TYPE_INT64, c.rows, c.cols)
                                    : transpose_view(create_matrix(TYPE_INT64, c.cols, c.rows)));
    const bool ok =
        rm_gemm(context, (rm_arithmetic){}, export_view(a), export_view(b), &result) == RM_OK;
    if (ok)
        copy_view(c, (View){result.data, (DataType)result.type, result.rows, result.cols,
                            result.row_stride, result.col_stride});
    free(result.data);
    return ok;
}

/* Whether left * right is the exact product of their int64 copies a and b, or refused for an entry
 * beyond int64. */
static bool check_product(View a, View b, View left, View right)
{
    const View c = create_matrix(TYPE_INT64, a.rows, b.cols);
    rm_context *context =
        contexts[draw_random(2) ? 0 : 1 + (a.rows * a.cols + b.rows * b.cols > 20000)];
    const bool computed = multiply(context, c, left, right);
    bool correct = computed;
    for (int64_t i = 0, entry; i < c.rows * c.cols && correct == computed; i++) {
        if (!compute_schoolbook_entry(a, b, i / c.cols, i % c.cols, &entry)) {
            char name[64];
            snprintf(name, sizeof name, "[%" PRId64 "][%" PRId64 "]", i / c.cols + 1,
                     i % c.cols + 1);
            correct = !computed && strstr(rm_get_error_message(context), name);
        } else if (computed) {
            correct = entry == *get_entry(c, 0, i);
        }
    }
    if (!correct)
        printf("# wrong for %" PRId64 "x%" PRId64 "x%" PRId64 " at draw %" PRIu64 ": %s\n", a.rows,
               a.cols, b.cols, draw_count, computed ? "" : rm_get_error_message(context));
    free(c.data);
    return correct;
}

/* The same in random layouts. Frees the operands. */
static bool is_exact_or_refused(View a, View b)
{
    const View all[] = {a, b, copy_with_random_layout(a), copy_with_random_layout(b)};
    const bool correct = check_product(a, b, all[2], all[3]);
    for (int i = 0; i < COUNT_OF(all); i++)
        free(all[i].data);
    return correct;
}

static View transpose_and_free(View view)
{
    const View transposed = create_matrix(TYPE_INT64, view.cols, view.rows);
    copy_view(transposed, transpose_view(view));
    free(view.data);
    return transposed;
}

/* A bool gets bytes beyond 1 too, which are true. */
static View create_stored(DataType type, int64_t rows, int64_t cols, int64_t max, bool by_column)
{
    const View values = create_uniform(rows, cols, (ValueRange){0, max});
    const DataType written = type == TYPE_BOOL ? TYPE_UINT8 : type;
    View view = by_column ? transpose_view(create_matrix(written, cols, rows))
                          : create_matrix(written, rows, cols);
    copy_view(view, values);
    free(values.data);
    view.type = type;
    return view;
}

/* As check_product, for operands in any layout. Frees the first, and the second if it is another.
 */
static bool check_stored_product(View left, View right)
{
    const View a = create_matrix(TYPE_INT64, left.rows, left.cols);
    const View b = create_matrix(TYPE_INT64, right.rows, right.cols);
    copy_view(a, left);
    copy_view(b, right);
    const bool correct = check_product(a, b, left, right);
    free(a.data);
    free(b.data);
    free(right.data == left.data ? nullptr : right.data);
    free(left.data);
    return correct;
}

#endif
