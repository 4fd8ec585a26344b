/* The passes over the operands that decide which arithmetic is exact or permitted. The ranks that
 * can read an operand share each pass, and only statistics are sent. */
#ifndef RINGMAT_DRIVER_ANALYSIS_H
#define RINGMAT_DRIVER_ANALYSIS_H

#include "driver/product.h"
#include "gemm/backend.h"

/* Collective, with the same result on all ranks. `problem` refers to `stats`, which start zeroed
 * and whose minima the caller frees, also after a failure. */
[[nodiscard]] bool analyze_product(const Context *context, const Communicator *comm,
                                   const TiledProduct *product, OperandStats stats[OPERAND_COUNT],
                                   GemmProblem *problem, Error *error);

#endif
