/* Matrix powers by repeated squaring, with one multiply_tiled per product. */
#ifndef RINGMAT_DRIVER_POWER_H
#define RINGMAT_DRIVER_POWER_H

#include "driver/tiled_product.h"

typedef struct {
    MatrixSource *base; /* square */
    int64_t exponent;   /* at least 2 */
    DataType requested_type;
    MatrixSink *result;
    /* Called after each product. Optional, but must be given on all ranks or on none. */
    void (*report)(const Communicator *comm, int64_t exponent, const ProductReport *report);
} MatrixPower;

/* Collective, as multiply_tiled is. Lower powers are kept in memory if there is one rank and they
 * fit, and otherwise in spool files. An error that arithmetic causes names the power. */
[[nodiscard]] bool raise_to_power(const Context *context, const Communicator *comm,
                                  const MatrixPower *power, Error *error);

#endif
