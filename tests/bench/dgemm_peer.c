/* Times small products in a BLAS that the caller has loaded, without an interpreter's overhead. */
#include "base/clock.h"

#include <math.h>

typedef void Dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                   double, double *, int);

double time_dgemm(Dgemm *dgemm, const double *a, const double *b, double *c, int n, int repeats);

double time_dgemm(Dgemm *dgemm, const double *a, const double *b, double *c, int n, int repeats)
{
    enum { ROW_MAJOR = 101, NO_TRANS = 111 };
    double best = INFINITY;
    for (int i = 0; i < repeats; i++) {
        const double start = get_monotonic_time();
        dgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, n, n, n, 1, a, n, b, n, 0, c, n);
        best = fmin(best, get_monotonic_time() - start);
    }
    return best;
}
