#include "matrix/compare.h"

#include "base/simd.h"
#include "base/size.h"

#include <math.h>

/* These use & and | on truth values, since a branch would keep the loops from being vectorised. */

static inline bool is_within_tolerance(double difference, double b, Tolerance tolerance)
{
    return (difference <= tolerance.absolute + tolerance.relative * fabs(b)) &
           (difference < INFINITY);
}

static inline bool are_integers_close(int64_t a, int64_t b, Tolerance tolerance)
{
    const uint64_t difference = (uint64_t)max64(a, b) - (uint64_t)min64(a, b);
    return is_within_tolerance((double)difference, (double)b, tolerance);
}

static inline bool are_floats_close(double a, double b, Tolerance tolerance)
{
    return (a == b) | ((a != a) & (b != b)) | is_within_tolerance(fabs(a - b), b, tolerance);
}

/* Zero only if they are equal. An integer beyond FLOAT64_EXACT_MAX is split into two exact parts,
 * and the first subtraction is exact whenever the second could cancel it. */
static inline double get_mixed_difference(int64_t integer, double value)
{
    const int64_t low =
        ((integer > FLOAT64_EXACT_MAX) | (integer < -FLOAT64_EXACT_MAX)) ? integer & 0x7ff : 0;
    return fabs((double)(integer - low) - value + (double)low);
}

VECTORISED static int64_t mark_differences(View a, View b, Tolerance tolerance,
                                           uint8_t *restrict marks)
{
    const int64_t *a_integers = a.data, *b_integers = b.data;
    const double *a_floats = a.data, *b_floats = b.data;
    const int64_t count = a.rows * a.cols;
    if (a.type == TYPE_INT64 && b.type == TYPE_INT64)
        for (int64_t i = 0; i < count; i++)
            marks[i] = !are_integers_close(a_integers[i], b_integers[i], tolerance);
    else if (a.type == TYPE_INT64)
        for (int64_t i = 0; i < count; i++)
            marks[i] = !is_within_tolerance(get_mixed_difference(a_integers[i], b_floats[i]),
                                            b_floats[i], tolerance);
    else if (b.type == TYPE_INT64)
        for (int64_t i = 0; i < count; i++)
            marks[i] = !is_within_tolerance(get_mixed_difference(b_integers[i], a_floats[i]),
                                            (double)b_integers[i], tolerance);
    else
        for (int64_t i = 0; i < count; i++)
            marks[i] = !are_floats_close(a_floats[i], b_floats[i], tolerance);

    int64_t difference_count = 0;
    for (int64_t i = 0; i < count; i++)
        difference_count += marks[i];
    return difference_count;
}

int64_t compare_entries(View a, View b, Tolerance tolerance, uint8_t *marks)
{
    return mark_differences(a, b, tolerance, marks);
}
