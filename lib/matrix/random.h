/* Counter-based random numbers: value i of a seed's sequence needs none of those before it, so
 * any split among threads or ranks gives the same values. */
#ifndef RINGMAT_MATRIX_RANDOM_H
#define RINGMAT_MATRIX_RANDOM_H

#include "matrix/view.h"

/* A seed from the operating system. */
[[nodiscard]] bool get_random_seed(uint64_t *seed, Error *error);

/* Values first .. first + count - 1 of the seed's sequence of uniform 64-bit words. */
void generate_random_words(uint64_t seed, uint64_t first, int64_t count, uint64_t *words);

typedef struct {
    uint64_t seed;
    ValueRange integers; /* for an integer type, which must hold it */
    double low, high;    /* for a float type: from low up to, but not including, high */
} UniformDistribution;

typedef struct {
    double min, max;
} FloatRange;

/* The extreme values of a float type within the distribution; min > max if it has none there. */
FloatRange get_float_range(const UniformDistribution *uniform, DataType type);

/* Fills a contiguous view with entries first, first + 1, ... of the distribution's sequence. */
void fill_random(View view, const UniformDistribution *uniform, int64_t first);

#endif
