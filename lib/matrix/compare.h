/* Comparing values, whatever their types. Runs on the calling thread. */
#ifndef RINGMAT_MATRIX_COMPARE_H
#define RINGMAT_MATRIX_COMPARE_H

#include "matrix/view.h"

/* Finite a and b match if |a - b| <= absolute + relative * |b|. An infinity matches only itself,
 * and a NaN any NaN. With both at 0 the comparison is exact, even of int64 with float64. */
typedef struct {
    double relative, absolute;
} Tolerance;

/* Counts the entries that differ, and sets one mark per entry: 1 where it does, else 0. The views
 * are contiguous and of one shape, and each is int64 or float64. */
int64_t compare_entries(View a, View b, Tolerance tolerance, uint8_t *marks);

#endif
