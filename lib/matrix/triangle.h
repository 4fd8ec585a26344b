/* The upper triangle of a symmetric matrix, as a block of that matrix sees it. */
#ifndef RINGMAT_MATRIX_TRIANGLE_H
#define RINGMAT_MATRIX_TRIANGLE_H

#include "matrix/view.h"

/* Ranges within the block, any of which may be empty:
 *
 *     +-------------------+
 *     |       above       |
 *     +----------+--------+
 *     | diagonal | right  |
 *     +----------+--------+
 *
 * `diagonal` is a square that the matrix's diagonal halves. The rest of the block, to the left of
 * it or below it, has no entry of the upper triangle. */
typedef struct {
    BlockRange above, diagonal, right;
    BlockRange all; /* the three together */
} UpperPart;

UpperPart find_upper_part(BlockRange block);

/* Sets the entries below the diagonal of a square to those above it. */
void mirror_upper_triangle(View square);

#endif
