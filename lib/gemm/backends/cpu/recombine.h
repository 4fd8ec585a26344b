/* Recombining the kernel's tiles into exact sums.
 *
 * With entries a = a' + p and b = b' + q around their blocks' zero points p and q,
 *
 *     sum(a b) = sum(a' b') + q sum(a') + p sum(b).
 *
 * The kernel computes the first term. The second is constant along a row of the result and the
 * third along a column, so they are kept apart and added once at the end. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_RECOMBINE_H
#define RINGMAT_GEMM_BACKENDS_CPU_RECOMBINE_H

#include "gemm/backends/cpu/packed.h"

/* Each partial sum has the type of the target's, and wraps. */
typedef struct {
    AccumulatorMatrix target; /* rows within one block of A, and at most MAX_NR columns */
    Position offset;          /* of the target's first row in A's blocks, and column in B's */
    int64_t width;            /* of a row of `cells`: the columns, rounded up to whole vectors */
    void *row_terms, *col_terms, *cells;
    bool has_cells; /* they are uninitialised until the first term, and count as 0 */
} PartialSums;

/* The memory for the partial sums of up to `rows` rows; a multiple of the cache line. */
int64_t get_partial_sums_bytes(AccumulatorType type, int64_t rows);

/* Zero sums in `memory`, for a target that starts at `origin` in the two panels. */
PartialSums start_partial_sums(AccumulatorMatrix target, Position origin, int lanes, void *memory);

/* Adds the terms that come from the zero points of two blocks. */
void add_zero_point_terms(const PartialSums *partial, const PackedBlock *a, const PackedBlock *b);

/* Adds weight * tile to some rows of cells. Its stride is their width. */
void add_tile(const PartialSums *partial, IndexRange rows, const Tile *tile, Int128 weight);

/* The same for the last term, whose `tile` may be nullptr, and then updates the target's rows. */
void finish_rows(const PartialSums *partial, IndexRange rows, const Tile *tile, Int128 weight,
                 UpdateMode mode);

#endif
