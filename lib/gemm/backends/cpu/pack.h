/* Splitting one block's entries into limbs, straight from their stored type. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_PACK_H
#define RINGMAT_GEMM_BACKENDS_CPU_PACK_H

#include "gemm/backends/cpu/packed.h"

/* The scratch memory that pack_block needs for any block of an mn x k panel. */
int64_t get_pack_scratch_bytes(const PackingFormat *format, int64_t mn, int64_t k);

/* Fills the planes and row sums of `block` from its mn x k entries. */
void pack_block(const PackingFormat *format, const PackedBlock *block, View entries, void *scratch);

#endif
