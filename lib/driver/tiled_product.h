/* The one driver of every product: in memory or file to file, on one rank or many, within the
 * memory budget. See share/doc/architecture.md. */
#ifndef RINGMAT_DRIVER_TILED_PRODUCT_H
#define RINGMAT_DRIVER_TILED_PRODUCT_H

#include "driver/product.h"

/* Collective. All ranks return the same status and error. After a success, rank 0 commits the
 * sink's writer; a stream has received nothing yet if there are several ranks. */
[[nodiscard]] bool multiply_tiled(const Context *context, const Communicator *comm,
                                  const TiledProduct *product, Error *error);

#endif
