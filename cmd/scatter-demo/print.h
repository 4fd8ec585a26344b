/* What rank 0 prints after a scatter. */
#ifndef RINGMAT_SCATTER_PRINT_H
#define RINGMAT_SCATTER_PRINT_H

#include "scatter.h"

/* A line such as "P1: 14 15 20 21" for each rank that takes part in a receive. */
void print_received(const ScatterPlan *plan, DataType type, const ScatterResult *result);

/* The calls and their arguments, the types' sizes and extents, and a map of the entries' owners. */
[[nodiscard]]
bool print_explanation(const ScatterPlan *plan, DataType type, const ScatterResult *result,
                       Error *error);

#endif
