#include "gemm/accumulator_matrix.h"

#include "gemm/int192.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

AccumulatorType choose_integer_accumulator(double bound)
{
    const double safe_bound = bound * (1 + 0x1p-20);
    if (safe_bound < 0x1p31)
        return ACCUMULATOR_INT32;
    return safe_bound < 0x1p63 ? ACCUMULATOR_INT64 : ACCUMULATOR_INT192;
}

static void *get_accumulator(AccumulatorMatrix sums, int64_t row, int64_t col)
{
    return (char *)sums.data + (row * sums.row_stride + col) * get_accumulator_size(sums.type);
}

AccumulatorMatrix slice_accumulators(AccumulatorMatrix sums, BlockRange block)
{
    sums.data = get_accumulator(sums, block.row, block.col);
    sums.rows = block.rows;
    sums.cols = block.cols;
    return sums;
}

void clear_accumulators(AccumulatorMatrix sums)
{
    for (int64_t i = 0; i < sums.rows; i++)
        memset(get_accumulator(sums, i, 0), 0,
               (size_t)(sums.cols * get_accumulator_size(sums.type)));
}

/* The nearest value with the precision of `type`. Bits that are shifted out are ORed into the
 * lowest bit (rounding to odd), which leaves at least 56 bits and so does not change the final
 * rounding. */
static double round_int192(Int192 value, DataType type)
{
    int shift = 0;
    for (; !fits_int64(value); shift += 8)
        value =
            (Int192){value.low >> 8 | value.middle << 56 | ((value.low & 0xff) != 0),
                     value.middle >> 8 | value.high << 56, (uint64_t)((int64_t)value.high >> 8)};
    const int64_t significand = (int64_t)value.low;
    return ldexp(type == TYPE_FLOAT32 ? (float)significand : (double)significand, shift);
}

static bool fail_with_overflow(Position origin, int64_t row, int64_t col, DataType type,
                               Error *error)
{
    return FAIL_AS(error, RM_OVERFLOW,
                   "overflow: entry [%" PRId64 "][%" PRId64 "] of the product does not fit %s",
                   origin.row + row + 1, origin.col + col + 1, get_type_name(type));
}

static bool check_finite(AccumulatorMatrix sums, Position origin, Error *error)
{
    for (int64_t i = 0; i < sums.rows; i++) {
        const double *row = get_accumulator(sums, i, 0);
        for (int64_t j = 0; j < sums.cols; j++)
            if (!isfinite(row[j]))
                return fail_with_overflow(origin, i, j, TYPE_FLOAT64, error);
    }
    return true;
}

bool finalize_block(AccumulatorMatrix sums, Arithmetic arithmetic, Position origin, View *entries,
                    Error *error)
{
    *entries = make_view(sums.data, get_entry_type(sums.type), sums.rows, sums.cols);
    entries->row_stride = sums.row_stride;
    if (sums.type == ACCUMULATOR_FLOAT64 && arithmetic.must_be_finite)
        return check_finite(sums, origin, error);
    if (sums.type != ACCUMULATOR_INT192)
        return true;

    /* Each row shrinks towards its own start, so nothing outside the block is overwritten. */
    const bool rounds = is_float_type(arithmetic.result_type);
    entries->type = rounds ? TYPE_FLOAT64 : TYPE_INT64;
    entries->row_stride *= (int64_t)(sizeof(Int192) / sizeof(int64_t));
    for (int64_t i = 0; i < sums.rows; i++) {
        Int192 *row = get_accumulator(sums, i, 0);
        for (int64_t j = 0; j < sums.cols; j++) {
            const Int192 sum = row[j];
            if (!rounds && !fits_int64(sum))
                return fail_with_overflow(origin, i, j, TYPE_INT64, error);
            const double rounded = rounds ? round_int192(sum, arithmetic.result_type) : 0;
            memcpy((int64_t *)row + j, rounds ? (const void *)&rounded : &sum.low, sizeof(int64_t));
        }
    }
    return true;
}
