/* Executing a tiling: the one loop behind all three algorithms. */
#ifndef RINGMAT_DRIVER_ROUNDS_H
#define RINGMAT_DRIVER_ROUNDS_H

#include "driver/product.h"
#include "driver/tiling.h"

/* Collective. Reads, multiplies and writes every round, and adds this rank's times and shifted
 * bytes to `totals`. The sink must have been begun. */
[[nodiscard]] bool run_rounds(const Context *context, const Communicator *comm,
                              const TiledProduct *product, const TilingProblem *problem,
                              const Tiling *tiling, ProductReport *totals, Error *error);

#endif
