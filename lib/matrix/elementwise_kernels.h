/* The loops behind calculate_entries, over one chunk of entries. */
#ifndef RINGMAT_MATRIX_ELEMENTWISE_KERNELS_H
#define RINGMAT_MATRIX_ELEMENTWISE_KERNELS_H

#include "base/size.h"
#include "matrix/calc_operation.h"
#include "matrix/view.h"

/* Both operands and the result of a chunk stay in the L1 cache. */
constexpr int64_t CALC_CHUNK_ENTRIES = 512;

typedef struct {
    CalcOperation operation;
    const void *a, *b; /* int64 or float64; b is a for a unary operation */
    View result;       /* one contiguous row; int8 for a predicate */
} CalcChunk;

/* These return the number of entries done. If that is not all, the error has the cause for the next
 * one, such as "divides by zero". */

/* `result` is int64, float32 or float64. */
[[nodiscard]] int64_t calculate_integer_chunk(CalcChunk chunk, Error *error);

/* Fails on a result of calculate_float_chunk that is an integer, but not the true value. */
[[nodiscard]] int64_t verify_float_chunk(CalcChunk chunk, Error *error);

/* `result` is float64. */
void calculate_float_chunk(CalcChunk chunk);

/* False if the power overflows 128 bits. */
[[nodiscard]] bool raise_integer(int64_t base, uint64_t exponent, Int128 *power);

/* The value of a predicate, for operands of any one arithmetic type. */
#define EVALUATE_PREDICATE(operation, a, b) \
    ((operation) == CALC_EQ   ? (a) == (b)  \
     : (operation) == CALC_NE ? (a) != (b)  \
     : (operation) == CALC_LT ? (a) < (b)   \
     : (operation) == CALC_LE ? (a) <= (b)  \
     : (operation) == CALC_GT ? (a) > (b)   \
     : (operation) == CALC_GE ? (a) >= (b)  \
                              : isnan((double)(a)))

#endif
