/* For the check on floats: recomputing a few rows of the product, to verify each of their entries.
 */
#ifndef RINGMAT_MATRIX_VERIFY_RECHECK_H
#define RINGMAT_MATRIX_VERIFY_RECHECK_H

#include "matrix/verify/freivalds.h"

constexpr int RECHECK_ROWS = 4; /* in one pass over B */

typedef struct {
    int64_t rows[RECHECK_ROWS];
    int count;
    bool is_b_finite; /* so the zeros in these rows of A can be skipped */
} RowBatch;

/* Sets the result only if an entry is wrong. */
[[nodiscard]] bool recheck_rows(const Context *context, const CheckInput *input, RowBatch batch,
                                CheckResult *result, Error *error);

#endif
