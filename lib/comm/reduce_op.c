#include "comm/reduce_op.h"

#include "base/simd.h"
#include "base/size.h"

const char *const reduce_op_names[REDUCE_OP_COUNT + 1] = {
    [REDUCE_SUM] = "sum", [REDUCE_MIN] = "min", [REDUCE_MAX] = "max",
    [REDUCE_AND] = "and", [REDUCE_OR] = "or",   [REDUCE_MATMUL] = "matmul",
};

static int64_t multiply_2x2(int64_t left, int64_t right)
{
    const Matrix2x2 a = {left}, b = {right};
    Matrix2x2 product;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            int64_t sum = (int64_t)a.at[i][0] * b.at[0][j] + (int64_t)a.at[i][1] * b.at[1][j];
            product.at[i][j] = (uint16_t)(sum % MATRIX2X2_MODULUS);
        }
    }
    return product.value;
}

static inline int64_t apply_op(ReduceOp op, int64_t left, int64_t right)
{
    switch (op) {
    case REDUCE_SUM:
        return left + right;
    case REDUCE_MIN:
        return min64(left, right);
    case REDUCE_MAX:
        return max64(left, right);
    case REDUCE_AND:
        return left & right;
    case REDUCE_OR:
        return left | right;
    default:
        return multiply_2x2(left, right);
    }
}

static inline void apply_elementwise(ReduceOp op, int64_t *result, const int64_t *left,
                                     const int64_t *right, int64_t count)
{
#pragma omp simd
    for (int64_t i = 0; i < count; i++)
        result[i] = apply_op(op, left[i], right[i]);
}

/* A constant operator in each call gives each its own vector loop. */
VECTORISED static void dispatch_op(ReduceOp op, int64_t *result, const int64_t *left,
                                   const int64_t *right, int64_t count)
{
    if (op == REDUCE_SUM)
        apply_elementwise(REDUCE_SUM, result, left, right, count);
    else if (op == REDUCE_MIN)
        apply_elementwise(REDUCE_MIN, result, left, right, count);
    else if (op == REDUCE_MAX)
        apply_elementwise(REDUCE_MAX, result, left, right, count);
    else if (op == REDUCE_AND)
        apply_elementwise(REDUCE_AND, result, left, right, count);
    else if (op == REDUCE_OR)
        apply_elementwise(REDUCE_OR, result, left, right, count);
    else
        apply_elementwise(REDUCE_MATMUL, result, left, right, count);
}

void reduce_local(ReduceOp op, int64_t *result, const int64_t *left, const int64_t *right,
                  int64_t count)
{
    dispatch_op(op, result, left, right, count);
}
