/* The loops around the micro-kernel: one thread's unit of an integer product. B's part of one block
 * stays in the L2 cache while the rows of A stream past it. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_MACRO_KERNEL_H
#define RINGMAT_GEMM_BACKENDS_CPU_MACRO_KERNEL_H

#include "gemm/backends/cpu/packed.h"

typedef struct {
    const MicroKernel *kernel;
    const Panel *a, *b;
    IndexRange k_blocks;
    /* At most PANEL_ROW_UNIT x MAX_NR sums for the rows of `a` and `b` from `origin`. They start at
     * a multiple of MC rows or lie within one block, and start at a multiple of MAX_NR columns. */
    AccumulatorMatrix sums;
    Position origin;
    UpdateMode mode;
    int64_t next_col; /* where this thread's next macro-tile probably starts, for prefetching */
} MacroTile;

/* The scratch memory for a macro-tile of up to `rows` rows. */
int64_t get_macro_tile_scratch_bytes(AccumulatorType type, int64_t rows);

void multiply_macro_tile(const MacroTile *tile, void *scratch);

#endif
