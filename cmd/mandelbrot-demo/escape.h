/* Escape times of the Mandelbrot iteration z = z^2 + c, from z = 0. */
#ifndef RINGMAT_MANDELBROT_ESCAPE_H
#define RINGMAT_MANDELBROT_ESCAPE_H

#include "base/simd.h"

#include <stdint.h>

enum {
    LANES = 32, /* points that are iterated together: enough vectors to hide each step's latency */
    MAX_POINTS = 64 * LANES,
};

typedef struct {
    alignas(CACHE_LINE) double x[MAX_POINTS], y[MAX_POINTS];
    int count;
} PointList;

/* The caller sets `c`. During the computation it holds the points that have not escaped yet. */
typedef struct {
    PointList c;
    double x[MAX_POINTS], y[MAX_POINTS]; /* z */
    int index[MAX_POINTS];               /* of the point's time */
    int survived[MAX_POINTS];            /* iterations of the last pass that left |z| <= 2 */
} EscapeWorkspace;

/* For each point c, the first iteration after which |z| > 2, or else `limit`. Every CPU gives the
 * same times. The points are overwritten. */
void compute_escape_times(EscapeWorkspace *active, int64_t limit, int64_t *times);

#endif
