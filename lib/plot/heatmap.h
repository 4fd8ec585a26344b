/* A matrix as a grid of colours. */
#ifndef RINGMAT_PLOT_HEATMAP_H
#define RINGMAT_PLOT_HEATMAP_H

#include "base/context.h"
#include "io/reader.h"
#include "plot/palette.h"
#include "text/number.h"

typedef struct {
    int64_t rows, cols;             /* of cells */
    int64_t block_rows, block_cols; /* the entries that one cell represents */
    uint8_t *cells;                 /* row-major palette indices; release with free(3) */
    Palette palette;
    double low, high;         /* the values at the two ends of the scale */
    NumberText labels[2];     /* the same, rounded for a legend */
    NumberText min, max;      /* of the finite entries; empty if there is none */
    int64_t non_finite_count; /* entries that are NaN or infinite */
} Heatmap;

/* Reduces a matrix, in constant memory, to at most `max_rows` by `max_cols` cells, and calls
 * finish_reading. A cell of many entries shows their minimum or maximum, whichever is further from
 * the neighbouring cells, so that an isolated entry is never averaged away. */
[[nodiscard]] bool read_heatmap(const Context *context, Heatmap *map, Reader *reader,
                                int64_t max_rows, int64_t max_cols, Error *error);

#endif
