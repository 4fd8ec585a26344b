/* For the check on floats: the entries that are too small to show in their row's residual.
 *
 * The residual is a weighted sum over a row of C, so the rounding errors of large entries hide any
 * error in a much smaller one. No weights avoid that for all rows at once. An entry is small if
 * both its value in C and the sum of its terms' magnitudes are below its row's threshold, after
 * weighting. Such entries are computed one by one, from their nonzero terms only. */
#ifndef RINGMAT_MATRIX_VERIFY_SMALL_ENTRIES_H
#define RINGMAT_MATRIX_VERIFY_SMALL_ENTRIES_H

#include "matrix/verify/freivalds.h"
#include "matrix/verify/tiles.h"

#include <math.h>

typedef enum : uint8_t {
    ROW_COVERED,       /* the residual shows any error that is not verified otherwise */
    ROW_MAY_BE_SMALL,  /* it may have small entries */
    ROW_NEEDS_PRODUCT, /* it is left to check_by_block_product */
} RowCoverage;

typedef struct {
    const CheckInput *input;
    const double *probe_magnitudes; /* for each column; 0 if it is not finite in B */
    const double *weights;          /* the same, but NaN for such a column and for one of zeros */
    const double *magnitudes;       /* for each row, the weighted sum of its terms' magnitudes */
    double underflow_magnitude;     /* is added to each of those */
    double threshold_factor;        /* turns the result into the row's threshold */
    int64_t screened_term_count;
    RowCoverage *coverage; /* for each row */
} SmallEntryCheck;

/* NaN, which no entry is below, if the row's magnitude is not finite. */
static inline double get_threshold(const SmallEntryCheck *check, int64_t row)
{
    const double magnitude = check->magnitudes[row] + check->underflow_magnitude;
    return isfinite(magnitude) ? check->threshold_factor * magnitude : NAN;
}

/* Marks a row of a tile of C if it may have small entries, from the first few terms only. */
void screen_small_entries(const SmallEntryCheck *check, VerifyTile tile, int64_t row);

/* Checks the small entries of the marked rows. A row needs the block product if one of them seems
 * wrong, or if that is cheaper than to go on. */
[[nodiscard]] bool check_small_entries(const Context *context, const SmallEntryCheck *check,
                                       Error *error);

#endif
