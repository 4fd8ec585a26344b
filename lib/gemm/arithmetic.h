/* What a product must compute: the rules of "Arithmetic" in ringmat(7). */
#ifndef RINGMAT_GEMM_ARITHMETIC_H
#define RINGMAT_GEMM_ARITHMETIC_H

#include "matrix/type.h"

/* Applies if an operand has a float type. Two integer operands are always multiplied exactly. */
typedef enum {
    ROUNDING_NONE,     /* the sums are exact, or the product fails with RM_INEXACT */
    ROUNDING_SUMS,     /* float arithmetic, but an integer entry must convert to float64 exactly */
    ROUNDING_OPERANDS, /* float arithmetic, and integer entries are rounded too */
} Rounding;

typedef struct {
    DataType result_type; /* TYPE_NONE, with ROUNDING_NONE only: the accumulators' own type */
    bool may_promote;     /* an int32 result becomes int64 if one of its entries requires that */
    Rounding rounding;
    bool must_be_finite; /* the operands stand for integers, so an infinite sum is an overflow */
} Arithmetic;

/* For operands stored as `a` and `b`. `requested` is the result's type, or TYPE_NONE. */
static inline Arithmetic choose_arithmetic(DataType a, DataType b, DataType requested)
{
    if (requested != TYPE_NONE)
        return (Arithmetic){.result_type = requested,
                            .rounding =
                                is_float_type(requested) ? ROUNDING_OPERANDS : ROUNDING_NONE};
    const DataType common = get_common_type(a, b);
    return (Arithmetic){.result_type = common,
                        .may_promote = common == TYPE_INT32,
                        .rounding = is_float_type(common) ? ROUNDING_SUMS : ROUNDING_NONE};
}

/* The type of float arithmetic on operands of `common_type`. */
static inline DataType choose_float_sum_type(DataType common_type, DataType result_type)
{
    return common_type == TYPE_FLOAT32 && result_type == TYPE_FLOAT32 ? TYPE_FLOAT32 : TYPE_FLOAT64;
}

#endif
