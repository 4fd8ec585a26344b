#include "scatter.h"

#include <string.h>

/* The only rank copies its own entries. */
bool scatter_matrix(const Communicator *, const ScatterPlan *plan, View matrix,
                    ScatterResult *result, Error *)
{
    const int64_t size = get_type_size(matrix.type);
    for (int k = 0; k < count_entries(plan, 0); k++)
        memcpy((char *)result->received + k * size,
               (const char *)matrix.data + get_source_offset(plan, 0, k) * size, (size_t)size);
    return true;
}
