/* Sums of entries. The order of additions depends on the shape alone, never on the CPU. Runs on
 * the calling thread. */
#ifndef RINGMAT_MATRIX_SUM_H
#define RINGMAT_MATRIX_SUM_H

#include "base/size.h"
#include "matrix/view.h"

typedef enum {
    SUM_INTEGER,     /* of up to 2^31 int64 terms, exactly */
    SUM_COMPENSATED, /* of float64 terms, as if in twice the precision */
    SUM_VERIFIED,    /* the same, but the compensation becomes NaN unless the sum is exact */
} SumMethod;

typedef struct {
    double sum, compensation; /* the plain sum, and the sum of its rounding errors */
} CompensatedSum;

/* All zero bytes are a sum of no terms. */
typedef union {
    struct {
        int64_t high, low; /* the sum is high * 2^32 + low */
    } integer;
    CompensatedSum float64;
} RunningSum;

typedef enum { PER_ROW, PER_COLUMN } SumAxis;

/* Sets one sum for each row or column of a contiguous view of 32-bit or 64-bit entries, which are
 * integers only for SUM_INTEGER. */
void compute_sums(RunningSum *sums, View view, SumAxis axis, SumMethod method);

/* Adds each of `others` to its counterpart in `sums`. */
void merge_sums(RunningSum *sums, const RunningSum *others, int64_t count, SumMethod method);

/* Returns a float64 copy in `entries` of a contiguous float32 or float64 view, with 0 for each NaN.
 * Sets the number of NaNs in each row or column. */
View replace_nans(double *entries, int32_t *nan_counts, View view, SumAxis axis);

static inline Int128 get_integer_sum(RunningSum sum)
{
    return (Int128)sum.integer.high * (INT64_C(1) << 32) + sum.integer.low;
}

static inline double get_float_sum(RunningSum sum)
{
    /* An infinite term makes the compensation NaN. */
    const CompensatedSum parts = sum.float64;
    return isfinite(parts.compensation) ? parts.sum + parts.compensation : parts.sum;
}

/* The quotient is corrected by its remainder, so that the mean of equal terms is that term. */
static inline double get_float_mean(RunningSum sum, int64_t term_count)
{
    const double count = (double)term_count, quotient = sum.float64.sum / count;
    const double remainder = fma(-quotient, count, sum.float64.sum) + sum.float64.compensation;
    return isfinite(remainder) ? quotient + remainder / count : quotient;
}

/* The true value of a SUM_VERIFIED; false unless that is known to be an integer below 2^126. */
[[nodiscard]] bool get_verified_integer(RunningSum sum, Int128 *integer);

#endif
