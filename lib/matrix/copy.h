/* The one conversion between types and layouts. Runs on the calling thread. */
#ifndef RINGMAT_MATRIX_COPY_H
#define RINGMAT_MATRIX_COPY_H

#include "matrix/view.h"

/* Copies between views of one shape that do not overlap, converting as a C cast does. `to` is not
 * bool or float16, unless `from` is the same. Integers wrap to a narrower integer type; for floats
 * the caller checks the range, with fits_type. */
void copy_view(View to, View from);

static inline bool is_contiguous_as(View view, DataType type)
{
    return view.type == type && is_contiguous(view);
}

/* The entries, contiguous and of `type`: in place if they are that already, else in `scratch`. */
View convert_view(View view, DataType type, void *scratch);

static inline const void *get_entries_as(View view, DataType type, void *scratch)
{
    return convert_view(view, type, scratch).data;
}

#endif
