/* The CBLAS library, loaded when floats first need it. Its thread settings are never changed. */
#ifndef RINGMAT_GEMM_BACKENDS_BLAS_CBLAS_H
#define RINGMAT_GEMM_BACKENDS_BLAS_CBLAS_H

#include "gemm/backend.h"

typedef struct Cblas Cblas;

/* Permission for some threads to call the library at the same time. */
typedef struct {
    const Cblas *library;
    int thread_count;
    int64_t unmapped_bytes; /* address space that their first calls will take */
} CblasLease;

/* Grants between 1 and `thread_count` threads: 1 if the library is not thread-safe or runs threads
 * of its own, and no more than have address space for their buffers. OpenBLAS retries for ever when
 * it cannot map one. */
[[nodiscard]] bool lease_cblas(int thread_count, CblasLease *lease, Error *error);

/* The time that loading the library would take: 0 if it is loaded, and infinite if the address
 * space limit forbids it. */
double estimate_cblas_load_seconds(void);

/* The file name, and the CPU model that the library detected. */
const char *get_cblas_name(const Cblas *library);

/* Whether the library can use a view in place, for arithmetic in `type`. */
bool is_cblas_operand(View view, DataType type);

/* Updates a row-major `c` with a * b, for views that satisfy is_cblas_operand. */
void call_gemm(const Cblas *library, View a, View b, View c, UpdateMode mode);

/* The same for the upper triangle of `c`, and `b` the transpose of `a`. */
void call_syrk(const Cblas *library, View a, View c, UpdateMode mode);

#endif
