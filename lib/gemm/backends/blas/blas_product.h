/* Sharing a product among threads, each of which calls a single-threaded BLAS. */
#ifndef RINGMAT_GEMM_BACKENDS_BLAS_BLAS_PRODUCT_H
#define RINGMAT_GEMM_BACKENDS_BLAS_BLAS_PRODUCT_H

#include "gemm/backends/blas/cblas.h"

/* What multiply_with_blas allocates for each thread. */
constexpr int64_t MAX_BLAS_SCRATCH_BYTES = 7 * MIB;

[[nodiscard]] bool multiply_with_blas(const Context *context, CblasLease lease,
                                      const PanelProduct *panels, Error *error);

#endif
