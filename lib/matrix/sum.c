#include "matrix/sum.h"

#include "base/simd.h"
#include "matrix/float_entry.h"
#include "matrix/rounding.h"

#include <string.h>

/* Independent sums along a row: enough to fill two of the widest vectors. */
constexpr int LANE_COUNT = 16;
/* Terms that are added to a column's sum while it is in a register. */
enum { ROWS_PER_STEP = 8 };

static inline void add_integer(RunningSum *sum, int64_t term)
{
    sum->integer.high += term >> 32;
    sum->integer.low += term & UINT32_MAX;
}

static inline void add_compensation(double *compensation, double term, SumMethod method)
{
    const double rounding_error = add_with_error(compensation, term);
    if (method == SUM_VERIFIED && rounding_error != 0)
        *compensation = NAN;
}

static inline void add_float(RunningSum *sum, double term, SumMethod method)
{
    add_compensation(&sum->float64.compensation, add_with_error(&sum->float64.sum, term), method);
}

static inline void add_entry(RunningSum *sum, View view, int64_t index, SumMethod method)
{
    if (view.type == TYPE_INT32)
        sum->integer.low += ((const int32_t *)view.data)[index];
    else if (view.type == TYPE_INT64)
        add_integer(sum, ((const int64_t *)view.data)[index]);
    else
        add_float(sum, get_float_entry(view.data, view.type, index), method);
}

/* The same view, with a type that is a constant where this is inlined. */
static inline View with_type(View view, DataType type)
{
    view.type = type;
    return view;
}

[[gnu::always_inline]] static inline RunningSum sum_row(View view, int64_t row, SumMethod method)
{
    RunningSum sum = {};
    int64_t index = row * view.cols;
    const int64_t end = index + view.cols;
    if (method != SUM_INTEGER && view.cols >= 2 * LANE_COUNT) {
        double sums[LANE_COUNT] = {}, compensations[LANE_COUNT] = {};
        for (; index + LANE_COUNT <= end; index += LANE_COUNT)
#pragma omp simd
            for (int lane = 0; lane < LANE_COUNT; lane++)
                add_compensation(&compensations[lane],
                                 add_with_error(&sums[lane], get_float_entry(view.data, view.type,
                                                                             index + lane)),
                                 method);
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            add_float(&sum, sums[lane], method);
            add_compensation(&sum.float64.compensation, compensations[lane], method);
        }
    }
    for (; index < end; index++)
        add_entry(&sum, view, index, method);
    return sum;
}

[[gnu::always_inline]] static inline void sum_along_axis(RunningSum *restrict sums, View view,
                                                         SumAxis axis, SumMethod method)
{
    if (axis == PER_ROW) {
        for (int64_t row = 0; row < view.rows; row++)
            sums[row] = sum_row(view, row, method);
        return;
    }
    memset(sums, 0, (size_t)view.cols * sizeof *sums);
    int64_t row = 0;
    for (; row + ROWS_PER_STEP <= view.rows; row += ROWS_PER_STEP)
        for (int64_t col = 0; col < view.cols; col++)
#pragma GCC unroll ROWS_PER_STEP
            for (int i = 0; i < ROWS_PER_STEP; i++)
                add_entry(&sums[col], view, (row + i) * view.cols + col, method);
    for (; row < view.rows; row++)
        for (int64_t col = 0; col < view.cols; col++)
            add_entry(&sums[col], view, row * view.cols + col, method);
}

[[gnu::always_inline]] static inline void sum_floats(RunningSum *sums, View view, SumAxis axis,
                                                     SumMethod method)
{
    if (method == SUM_COMPENSATED)
        sum_along_axis(sums, view, axis, SUM_COMPENSATED);
    else
        sum_along_axis(sums, view, axis, SUM_VERIFIED);
}

/* Each call inlines the loops with a constant type and method, which lets them be vectorised. */
VECTORISED static void sum_by_method(RunningSum *sums, View view, SumAxis axis, SumMethod method)
{
    if (view.type == TYPE_INT32)
        sum_along_axis(sums, with_type(view, TYPE_INT32), axis, SUM_INTEGER);
    else if (view.type == TYPE_INT64)
        sum_along_axis(sums, with_type(view, TYPE_INT64), axis, SUM_INTEGER);
    else if (view.type == TYPE_FLOAT32)
        sum_floats(sums, with_type(view, TYPE_FLOAT32), axis, method);
    else
        sum_floats(sums, with_type(view, TYPE_FLOAT64), axis, method);
}

void compute_sums(RunningSum *sums, View view, SumAxis axis, SumMethod method)
{
    sum_by_method(sums, view, axis, method);
}

VECTORISED static void add_sums(RunningSum *restrict sums, const RunningSum *others, int64_t count,
                                SumMethod method)
{
    for (int64_t i = 0; i < count; i++) {
        if (method == SUM_INTEGER) {
            sums[i].integer.high += others[i].integer.high;
            sums[i].integer.low += others[i].integer.low;
        } else {
            add_compensation(&sums[i].float64.compensation, others[i].float64.compensation, method);
            add_float(&sums[i], others[i].float64.sum, method);
        }
    }
}

void merge_sums(RunningSum *sums, const RunningSum *others, int64_t count, SumMethod method)
{
    add_sums(sums, others, count, method);
}

VECTORISED static void zero_and_count_nans(double *restrict entries, int32_t *restrict nan_counts,
                                           View view, SumAxis axis)
{
    for (int64_t row = 0; row < view.rows; row++, entries += view.cols) {
        int32_t row_count = 0;
        for (int64_t col = 0; col < view.cols; col++) {
            const double value = get_float_entry(view.data, view.type, row * view.cols + col);
            entries[col] = isnan(value) ? 0 : value;
            if (axis == PER_ROW)
                row_count += isnan(value) ? 1 : 0;
            else
                nan_counts[col] += isnan(value) ? 1 : 0;
        }
        if (axis == PER_ROW)
            nan_counts[row] = row_count;
    }
}

View replace_nans(double *entries, int32_t *nan_counts, View view, SumAxis axis)
{
    if (axis == PER_COLUMN)
        memset(nan_counts, 0, (size_t)view.cols * sizeof *nan_counts);
    zero_and_count_nans(entries, nan_counts, view, axis);
    return make_view(entries, TYPE_FLOAT64, view.rows, view.cols);
}

bool get_verified_integer(RunningSum sum, Int128 *integer)
{
    /* The two parts do not overlap after this, so neither can cancel the other's fraction. */
    double high = sum.float64.sum;
    const double low = add_with_error(&high, sum.float64.compensation);
    if (!(fabs(high) < 0x1p126) || rint(high) != high || rint(low) != low)
        return false;
    *integer = (Int128)high + (Int128)low;
    return true;
}
