/* Dividing an image's pixels among ranks and threads, and counting their escape times. */
#ifndef RINGMAT_MANDELBROT_HISTOGRAM_H
#define RINGMAT_MANDELBROT_HISTOGRAM_H

#include "comm/communicator.h"
#include "io/writer.h"

typedef struct {
    int64_t cols, rows;
    double x, y; /* the centre */
    double pixel_size;
    int64_t iterations;
} Viewport;

/* All ranks call this, and all succeed or all fail. It returns the histogram of this rank's pixels,
 * with bins 0 to viewport->iterations, for free(3). Unless `writer` is nullptr, the matrix of
 * escape times is appended to rank 0's. */
[[nodiscard]] int64_t *compute_histogram(const Viewport *viewport, const Communicator *comm,
                                         Writer *writer, Error *error);

#endif
