/* The tables of lookup_tile.h. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_KERNELS_LOOKUP_TABLES_H
#define RINGMAT_GEMM_BACKENDS_CPU_KERNELS_LOOKUP_TABLES_H

#include "base/size.h"
#include "gemm/backends/cpu/micro_kernel.h"

/* Byte b of table a is bias + the dot product of the words a and b. In a table for two rows, the
 * high four bits of `a`, and of each byte, belong to the second row. */
typedef Uint128 LookupTable;

extern const LookupTable binary_tables[256], ternary_tables[256], quaternary_tables[16];

typedef struct {
    const LookupTable *tables;
    int rows_per_table;
    int max_limb; /* in magnitude */
    int bias, max_table_entry;
} LookupScheme;

constexpr int TERNARY_BIAS = 2;
constexpr int QUATERNARY_BIAS = 4;

/* Limbs 0 and 1. */
static const LookupScheme binary_scheme = {
    .tables = binary_tables, .rows_per_table = 2, .max_limb = 1, .max_table_entry = 4};

/* Limbs -1 to 1. */
static const LookupScheme ternary_scheme = {.tables = ternary_tables,
                                            .rows_per_table = 2,
                                            .max_limb = 1,
                                            .bias = TERNARY_BIAS,
                                            .max_table_entry = TERNARY_BIAS + 2};

/* Limbs -2 to 1. */
static const LookupScheme quaternary_scheme = {.tables = quaternary_tables,
                                               .rows_per_table = 1,
                                               .max_limb = 2,
                                               .bias = QUATERNARY_BIAS,
                                               .max_table_entry = QUATERNARY_BIAS + 8};

#endif
