/* A row panel of the result, on its way from the accumulators to the sink. */
#ifndef RINGMAT_DRIVER_RESULT_PANEL_H
#define RINGMAT_DRIVER_RESULT_PANEL_H

#include "driver/product.h"
#include "gemm/accumulator_matrix.h"

typedef struct {
    AccumulatorMatrix sums;
    Position origin;
    bool is_upper_only; /* sums below the result's diagonal are undefined */
} ResultPanel;

/* The smallest range of the panel that has all of its defined sums. */
BlockRange get_computed_range(ResultPanel panel);

/* Collective, as write_sink_block. Finalizes the sums and stores them, those of an upper triangle
 * on both sides of the diagonal. */
[[nodiscard]] bool write_result_panel(const Communicator *comm, const TiledProduct *product,
                                      ResultPanel panel, bool ok, Error *error);

#endif
