/* Which values a matrix holds, and which types can hold them. Runs on the calling thread. */
#ifndef RINGMAT_MATRIX_RANGE_H
#define RINGMAT_MATRIX_RANGE_H

#include "matrix/view.h"

/* The minimum and maximum of an integer matrix; 0 and 0 if it is empty. */
ValueRange find_value_range(View view);

/* Whether `type` holds every entry. Where either type is an integer type, that means exactly. From
 * float to float it means that no finite entry rounds to an infinity. If not, `first_failure` is
 * the first such entry in row-major order. */
[[nodiscard]] bool fits_type(View view, DataType type, Position *first_failure);

/* As fits_type, with an error such as "entry [2][3] is 5000000000, which int32 cannot hold
 * exactly". Its status is RM_OVERFLOW for an entry outside the type's range, and otherwise
 * RM_INEXACT. `origin` is the view's position in the user's matrix. */
[[nodiscard]] bool check_fits_type(View view, DataType type, Position origin, Error *error);

typedef struct {
    char text[32];
} EntryText;

/* An entry's value for an error message, with enough digits to identify it. */
EntryText describe_entry(View view, Position position);

#endif
