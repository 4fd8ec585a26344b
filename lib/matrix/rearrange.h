/* Moving entries between layouts, without conversion. */
#ifndef RINGMAT_MATRIX_REARRANGE_H
#define RINGMAT_MATRIX_REARRANGE_H

#include "matrix/view.h"

/* Copies between views of one shape and type, with any strides. It goes through `to` row by row, so
 * a `from` of another order should be in the L1 cache. */
void rearrange_entries(View to, View from);

#endif
