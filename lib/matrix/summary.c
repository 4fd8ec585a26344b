#include "matrix/summary.h"

#include "base/simd.h"

Summary make_empty_summary(void)
{
    return (Summary){.integer = {.min = INT64_MAX, .max = INT64_MIN},
                     .float64 = {.min = INFINITY, .max = -INFINITY}};
}

/* Floats are compared by sort key, so that the extremes do not depend on the order of the search.
 */
VECTORISED static void find_extremes(Summary *summary, View row)
{
    int64_t min = INT64_MAX, max = INT64_MIN, nonzero_count = 0;
    const bool is_float = row.type == TYPE_FLOAT64;
    for (int64_t i = 0; i < row.cols; i++) {
        const int64_t key =
            is_float ? get_sort_key(((const double *)row.data)[i]) : ((const int64_t *)row.data)[i];
        min = min64(min, key);
        max = max64(max, key);
        nonzero_count += is_float ? ((const double *)row.data)[i] != 0 : key != 0;
    }
    const double float_min = get_sort_key_value(min), float_max = get_sort_key_value(max);
    const bool has_nan = isnan(float_min) || isnan(float_max);
    summary->nonzero_count = nonzero_count;
    summary->integer.min = min;
    summary->integer.max = max;
    summary->float64.min = has_nan ? NAN : float_min;
    summary->float64.max = has_nan ? NAN : float_max;
}

Summary summarise_block(View block, Position origin)
{
    const SumMethod method = block.type == TYPE_INT64 ? SUM_INTEGER : SUM_COMPENSATED;
    RunningSum sum, trace = {};
    compute_sums(&sum, flatten_view(block), PER_ROW, method);
    const View diagonal = get_diagonal(block, origin);
    for (int64_t i = 0; i < diagonal.rows; i++) {
        RunningSum entry;
        compute_sums(&entry, slice_rows(diagonal, i, 1), PER_ROW, method);
        merge_sums(&trace, &entry, 1, method);
    }

    Summary summary = {};
    find_extremes(&summary, flatten_view(block));
    if (method == SUM_INTEGER) {
        summary.integer.sum = get_integer_sum(sum);
        summary.integer.trace = get_integer_sum(trace);
    } else {
        summary.float64.sum = sum;
        summary.float64.trace = trace;
    }
    return summary;
}

void merge_summary(Summary *summary, const Summary *other)
{
    summary->nonzero_count += other->nonzero_count;
    summary->integer.min = min64(summary->integer.min, other->integer.min);
    summary->integer.max = max64(summary->integer.max, other->integer.max);
    summary->integer.sum += other->integer.sum;
    summary->integer.trace += other->integer.trace;
    if (other->float64.min < summary->float64.min || isnan(other->float64.min))
        summary->float64.min = other->float64.min;
    if (other->float64.max > summary->float64.max || isnan(other->float64.max))
        summary->float64.max = other->float64.max;
    merge_sums(&summary->float64.sum, &other->float64.sum, 1, SUM_COMPENSATED);
    merge_sums(&summary->float64.trace, &other->float64.trace, 1, SUM_COMPENSATED);
}
