/* Access to both float types in one loop, which is inlined with a constant type. */
#ifndef RINGMAT_MATRIX_FLOAT_ENTRY_H
#define RINGMAT_MATRIX_FLOAT_ENTRY_H

#include "matrix/type.h"

/* Entry `index` of an array of float32 or float64. */
static inline double get_float_entry(const void *entries, DataType type, int64_t index)
{
    return type == TYPE_FLOAT32 ? ((const float *)entries)[index]
                                : ((const double *)entries)[index];
}

#endif
