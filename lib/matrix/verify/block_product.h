/* For the check on floats: the small entries that have too many terms to sum one by one. They are
 * computed by a blocked product that skips the blocks without such entries, and negligible terms.
 */
#ifndef RINGMAT_MATRIX_VERIFY_BLOCK_PRODUCT_H
#define RINGMAT_MATRIX_VERIFY_BLOCK_PRODUCT_H

#include "matrix/verify/small_entries.h"

/* Checks the rows marked ROW_NEEDS_PRODUCT against the worst-case bound: the entries below the
 * row's threshold, or all if that is NaN. Sets the result only if an entry is wrong. */
[[nodiscard]] bool check_by_block_product(const Context *context, const SmallEntryCheck *check,
                                          CheckResult *result, Error *error);

#endif
