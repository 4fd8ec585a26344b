/* The operators of reductions. All are associative. */
#ifndef RINGMAT_COMM_REDUCE_OP_H
#define RINGMAT_COMM_REDUCE_OP_H

#include <stdint.h>

typedef enum {
    REDUCE_SUM, /* the caller ensures that the sum does not overflow */
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_AND, /* bitwise; this and the following apply to int64_t only */
    REDUCE_OR,
    REDUCE_MATMUL, /* the product of two Matrix2x2, which exposes any error in the operand order */
    REDUCE_OP_COUNT
} ReduceOp;

/* Terminated by nullptr. */
extern const char *const reduce_op_names[REDUCE_OP_COUNT + 1];

static inline bool is_commutative(ReduceOp op)
{
    return op != REDUCE_MATMUL;
}

/* Whether a op a = a. */
static inline bool is_idempotent(ReduceOp op)
{
    return op != REDUCE_SUM && op != REDUCE_MATMUL;
}

/* result[i] = left[i] op right[i]. `result` may be either operand. */
void reduce_local(ReduceOp op, int64_t *result, const int64_t *left, const int64_t *right,
                  int64_t count);

/* A 2x2 matrix of integers modulo a prime, packed into one value. */
constexpr int MATRIX2X2_MODULUS = 997;

typedef union {
    int64_t value;
    uint16_t at[2][2];
} Matrix2x2;

#endif
