/* Wall-clock time for measuring intervals. */
#ifndef RINGMAT_BASE_CLOCK_H
#define RINGMAT_BASE_CLOCK_H

#include <time.h>

/* In seconds. */
static inline double get_monotonic_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
