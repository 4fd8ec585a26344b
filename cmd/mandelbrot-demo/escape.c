/* Vectors iterate many points at once, but neighbours can escape at very different times. So the
 * points are iterated in passes, and after each pass the rest are compacted, which keeps the lanes
 * busy.
 *
 * Every lane runs the same IEEE operations in the same order, and the build forbids fused
 * multiply-adds. So the width of the CPU's vectors cannot change a result. */
#include "escape.h"

#include "base/simd.h"
#include "base/size.h"

#include <string.h>

/* In iterations. Passes grow, since a point that has survived long tends to survive longer. */
enum { MIN_PASS_STEPS = 8, MAX_PASS_STEPS = 256 };

/* The main cardioid and the period-2 bulb hold most of the set, and no point of them escapes. */
static inline bool is_in_cardioid_or_bulb(double x, double y)
{
    const double q = (x - 0.25) * (x - 0.25) + y * y;
    return (q * (q + (x - 0.25)) < 0.25 * (y * y)) | ((x + 1) * (x + 1) + y * y < 0.0625);
}

/* A lane that escapes iterates on with the others, but stops counting. It counts in doubles, which
 * lets the loop vectorise on the oldest instruction sets too. */
VECTORISED static void iterate_lanes(EscapeWorkspace *active, int first, int steps)
{
    const double *cx = active->c.x + first, *cy = active->c.y + first;
    double x[LANES], y[LANES], xx[LANES], yy[LANES], running[LANES], survived[LANES];
    for (int i = 0; i < LANES; i++) {
        x[i] = active->x[first + i];
        y[i] = active->y[first + i];
        xx[i] = x[i] * x[i];
        yy[i] = y[i] * y[i];
        running[i] = 1;
        survived[i] = 0;
    }
    for (int step = 0; step < steps; step++) {
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            y[i] = 2 * x[i] * y[i] + cy[i];
            x[i] = (xx[i] - yy[i]) + cx[i];
            xx[i] = x[i] * x[i];
            yy[i] = y[i] * y[i];
            running[i] = xx[i] + yy[i] <= 4 ? running[i] : 0;
            survived[i] += running[i];
        }
    }
    for (int i = 0; i < LANES; i++) {
        active->x[first + i] = x[i];
        active->y[first + i] = y[i];
        active->survived[first + i] = (int)survived[i];
    }
}

/* Sets every time to `limit`, and keeps the points that might escape sooner. */
VECTORISED static void select_active_points(EscapeWorkspace *active, int64_t limit, int64_t *times)
{
    PointList *c = &active->c;
    const int count = c->count;
    for (int i = 0; i < count; i++) {
        times[i] = limit;
        active->survived[i] = !is_in_cardioid_or_bulb(c->x[i], c->y[i]);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        c->x[kept] = c->x[i];
        c->y[kept] = c->y[i];
        active->index[kept] = i;
        kept += active->survived[i];
    }
    c->count = kept;
    memset(active->x, 0, (size_t)kept * sizeof(double));
    memset(active->y, 0, (size_t)kept * sizeof(double));
}

/* Records the times of the points that escaped, and compacts the others. */
static void remove_escaped_points(EscapeWorkspace *active, int64_t pass_start, int steps,
                                  int64_t *times)
{
    PointList *c = &active->c;
    const int count = c->count;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (active->survived[i] < steps) {
            times[active->index[i]] = pass_start + active->survived[i] + 1;
            continue;
        }
        c->x[kept] = c->x[i];
        c->y[kept] = c->y[i];
        active->x[kept] = active->x[i];
        active->y[kept] = active->y[i];
        active->index[kept++] = active->index[i];
    }
    c->count = kept;
}

void compute_escape_times(EscapeWorkspace *active, int64_t limit, int64_t *times)
{
    PointList *points = &active->c;
    select_active_points(active, limit, times);

    for (int64_t done = 0; done < limit && points->count > 0;) {
        const int steps =
            (int)min64(min64(MIN_PASS_STEPS + done / 2, MAX_PASS_STEPS), limit - done);
        for (int idle = points->count; idle % LANES != 0; idle++)
            points->x[idle] = points->y[idle] = active->x[idle] = active->y[idle] = 0;
        for (int first = 0; first < points->count; first += LANES)
            iterate_lanes(active, first, steps);
        remove_escaped_points(active, done, steps, times);
        done += steps;
    }
}
