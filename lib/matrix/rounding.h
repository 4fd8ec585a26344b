/* Exact results, rounded once to nearest, ties to even. `type` is float32 or float64. */
#ifndef RINGMAT_MATRIX_ROUNDING_H
#define RINGMAT_MATRIX_ROUNDING_H

#include "base/size.h"
#include "matrix/type.h"

static inline double round_integer(Int128 value, DataType type)
{
    if (value == (int64_t)value) /* one instruction instead of a library call */
        return type == TYPE_FLOAT32 ? (float)(int64_t)value : (double)(int64_t)value;
    return type == TYPE_FLOAT32 ? (float)value : (double)value;
}

/* Whether a float64 division of integers up to these magnitudes is rounded only once. With a
 * divisor below 2^28, a quotient is never within half a float64 ulp of a float32 tie. */
static inline bool is_float_division_enough(Uint128 dividend, Uint128 divisor, DataType type)
{
    return dividend <= FLOAT64_EXACT_MAX &&
           divisor <= (type == TYPE_FLOAT32 ? 1 << 27 : FLOAT64_EXACT_MAX);
}

/* Zeros, infinities and NaN are as in a float division. */
double round_quotient(Int128 dividend, int64_t divisor, DataType type);

/* Knuth's two-sum: adds `term` to `*sum`, and returns that addition's rounding error exactly. */
static inline double add_with_error(double *sum, double term)
{
    const double rounded = *sum + term, added = rounded - *sum;
    const double rounding_error = (*sum - (rounded - added)) + (term - added);
    *sum = rounded;
    return rounding_error;
}

#endif
