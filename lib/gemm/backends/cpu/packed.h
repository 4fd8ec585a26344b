/* The layout of a packed panel: a table of its blocks of MC x KC entries, and then their limbs. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_PACKED_H
#define RINGMAT_GEMM_BACKENDS_CPU_PACKED_H

#include "gemm/backend.h"
#include "gemm/backends/cpu/limbs.h"
#include "gemm/backends/cpu/micro_kernel.h"

constexpr int64_t MC = MIN_CELL_MN;
static_assert(KC == MIN_CELL_K, "an aligned block lies in one cell");

/* In a plane of A, row i starts at word i * stride. A plane of B consists of micro-panels of nr
 * rows in the order of MicroPanels.b, and the one that starts with row j is at word j * stride. */
typedef struct {
    Limbs limbs;
    int64_t zero_point;
    int64_t mn, k;
    int64_t words; /* per row, padded with zeros */
    int64_t stride;
    int64_t plane_bytes;
    char *planes;
    int32_t *row_sums; /* of each limb along k, at limb * mn + row */
} PackedBlock;

/* How all blocks of one operand are packed. */
typedef struct {
    Operand operand;
    const MicroKernel *kernel;
    const OperandStats *stats;
    Limbs widest; /* of the operand's whole range */
} PackingFormat;

/* Upper bounds, for any block or panel of up to this size. */
int64_t get_max_plane_bytes(const PackingFormat *format, int64_t mn, int64_t k);
int64_t get_packed_panel_bytes(const PackingFormat *format, int64_t mn, int64_t k);

/* Writes the panel's table, which assigns each block its memory. */
void lay_out_panel(const PackingFormat *format, const Panel *panel);

static inline const PackedBlock *get_packed_block(const Panel *panel, int64_t mn_block,
                                                  int64_t k_block)
{
    return (const PackedBlock *)panel->packed + mn_block * ceil_div(panel->entries.cols, KC) +
           k_block;
}

/* The first word of a row of A, or of a micro-panel of B. */
static inline char *get_row_words(const MicroKernel *kernel, const PackedBlock *block, int plane,
                                  int64_t row)
{
    return block->planes + plane * block->plane_bytes + row * block->stride * kernel->word_bytes;
}

static inline int64_t count_words(const MicroKernel *kernel, int64_t k)
{
    return ceil_div(k, kernel->limbs_per_word * kernel->k_unroll) * kernel->k_unroll;
}

#endif
