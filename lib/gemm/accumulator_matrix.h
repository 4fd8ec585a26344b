/* The sums of a product while it is computed, and the epilogue that turns them into entries. */
#ifndef RINGMAT_GEMM_ACCUMULATOR_MATRIX_H
#define RINGMAT_GEMM_ACCUMULATOR_MATRIX_H

#include "gemm/arithmetic.h"
#include "matrix/view.h"

/* Integer partial sums may wrap: the final sum is exact because a bound shows that it fits. */
typedef enum {
    ACCUMULATOR_NONE,
    ACCUMULATOR_INT32,
    ACCUMULATOR_INT64,
    ACCUMULATOR_INT192, /* holds any sum of products of int64 entries */
    ACCUMULATOR_FLOAT32,
    ACCUMULATOR_FLOAT64,
} AccumulatorType;

/* Row-major. */
typedef struct {
    void *data;
    AccumulatorType type;
    int64_t rows, cols;
    int64_t row_stride; /* in accumulators */
} AccumulatorMatrix;

/* The narrowest integer type for sums of magnitude at most `bound`, which may itself have a
 * relative rounding error of up to 2^-20. */
AccumulatorType choose_integer_accumulator(double bound);

/* The type that has the same representation; int64 for ACCUMULATOR_INT192, which has none. */
static inline DataType get_entry_type(AccumulatorType type)
{
    static const DataType entry_types[] = {
        [ACCUMULATOR_INT32] = TYPE_INT32,     [ACCUMULATOR_INT64] = TYPE_INT64,
        [ACCUMULATOR_INT192] = TYPE_INT64,    [ACCUMULATOR_FLOAT32] = TYPE_FLOAT32,
        [ACCUMULATOR_FLOAT64] = TYPE_FLOAT64,
    };
    return entry_types[type];
}

static inline int64_t get_accumulator_size(AccumulatorType type)
{
    return (type == ACCUMULATOR_INT192 ? 3 : 1) * get_type_size(get_entry_type(type));
}

AccumulatorMatrix slice_accumulators(AccumulatorMatrix sums, BlockRange block);

void clear_accumulators(AccumulatorMatrix sums);

/* Turns finished sums into entries, in place. A cast of an entry to a float result type is then the
 * only rounding of an integer sum. For any other result type, a sum beyond int64 is an error that
 * names it by its position from `origin`. Whoever stores the entries checks narrower ranges. */
[[nodiscard]] bool finalize_block(AccumulatorMatrix sums, Arithmetic arithmetic, Position origin,
                                  View *entries, Error *error);

#endif
