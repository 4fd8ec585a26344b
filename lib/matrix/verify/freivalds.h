/* Checks that C is the product of A and B. Freivalds' method compares C r with A (B r) for a random
 * vector r, in time proportional to the size of the three matrices. It shares no arithmetic with
 * gemm/. checkProduct(1) states the guarantees, and the cost of small floats. */
#ifndef RINGMAT_MATRIX_VERIFY_FREIVALDS_H
#define RINGMAT_MATRIX_VERIFY_FREIVALDS_H

#include "base/context.h"
#include "matrix/view.h"

/* The views may have any type and order. Their shapes must agree, and C must not be empty. */
typedef struct {
    View a, b, c;
    uint64_t seed; /* unknown to whoever computed C */
} CheckInput;

typedef struct {
    bool is_wrong; /* the other members describe one wrong entry */
    Position position;
    struct {
        Int128 value;
        bool is_too_large; /* the true value exceeds 128 bits */
    } integer;
    struct {
        long double value, tolerance;
    } floating;
} CheckResult;

/* For three integer matrices. Both functions fail only for lack of memory. */
[[nodiscard]] bool check_integer_product(const Context *context, const CheckInput *input,
                                         CheckResult *result, Error *error);

/* For any others. */
[[nodiscard]] bool check_float_product(const Context *context, const CheckInput *input,
                                       CheckResult *result, Error *error);

#endif
