/* Element-wise operations. Runs on the calling thread. */
#ifndef RINGMAT_MATRIX_ELEMENTWISE_H
#define RINGMAT_MATRIX_ELEMENTWISE_H

#include "matrix/calc_operation.h"
#include "matrix/view.h"

/* Whether the operands, which have the common type `type`, are converted to float64. */
bool is_calculated_in_floats(CalcOperation operation, DataType type);

/* Applies the operation to operands of one shape, in any type and layout. A unary operation ignores
 * the second. `*result` is contiguous, in `buffer`, which has 8 bytes per entry. Unless it has
 * `result_type`, it is the caller's to convert, with the check of fits_type.
 *
 * Integers are computed exactly, and rounded once for a float `result_type`. For an integer one, no
 * result is a rounded value that looks like an integer. The error names the first entry that fails,
 * counted from `origin`. */
[[nodiscard]] bool calculate_entries(CalcOperation operation, const View operands[2],
                                     DataType result_type, Position origin, void *buffer,
                                     View *result, Error *error);

#endif
