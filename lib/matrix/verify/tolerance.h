/* Which values an entry of a float product may have, whatever the order of its summation. */
#ifndef RINGMAT_MATRIX_VERIFY_TOLERANCE_H
#define RINGMAT_MATRIX_VERIFY_TOLERANCE_H

#include "matrix/copy.h"
#include "matrix/verify/freivalds.h"

#include <math.h>

/* The arithmetic that computed C. */
typedef struct {
    double epsilon, min, max; /* as in float.h */
    bool rounds_to_float16;   /* after summing in float32, as NumPy does */
    double term_count;        /* the inner dimension k */
} RoundingModel;

RoundingModel get_rounding_model(const CheckInput *input);

/* Of an entry's terms, added in index order. */
typedef struct {
    double sum;
    double magnitude;         /* the sum of the terms' magnitudes */
    double partial_magnitude; /* the sum of the partial sums' magnitudes */
} TermSums;

static inline TermSums add_term(TermSums sums, double term)
{
    return (TermSums){.sum = sums.sum + term,
                      .magnitude = sums.magnitude + fabs(term),
                      .partial_magnitude = sums.partial_magnitude + fabs(sums.sum + term)};
}

static inline double load_as_float64(const View *view, int64_t row, int64_t col)
{
    const int64_t index = row * view->row_stride + col * view->col_stride;
    if (view->type == TYPE_FLOAT64)
        return ((const double *)view->data)[index];
    if (view->type == TYPE_FLOAT32)
        return ((const float *)view->data)[index];
    double value;
    copy_view(make_view(&value, TYPE_FLOAT64, 1, 1), slice_view(*view, row, col, 1, 1));
    return value;
}

/* The test that nearly every right entry passes, in constant time. One that fails it, as when the
 * sums overflow, needs verify_entry. */
bool is_within_running_bound(double entry, TermSums sums, const RoundingModel *model);

/* relative * (sum of the terms' magnitudes) + absolute exceeds every tolerance, also against a sum
 * in any order that omits terms of up to a unit roundoff of the entry. */
typedef struct {
    double relative, absolute;
} WorstCaseBound;

WorstCaseBound get_worst_case_bound(const RoundingModel *model);

/* For an entry of which only these two sums are known. One that fails needs verify_entry. */
bool is_within_worst_case_bound(double entry, long double sum, long double magnitude,
                                const RoundingModel *model);

/* The full test, in time proportional to k. Sets the result only if the entry is wrong. */
void verify_entry(const CheckInput *input, Position position, CheckResult *result);

#endif
