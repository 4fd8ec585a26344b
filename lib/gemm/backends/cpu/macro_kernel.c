#include "gemm/backends/cpu/macro_kernel.h"

#include "gemm/backends/cpu/recombine.h"

int64_t get_macro_tile_scratch_bytes(AccumulatorType type, int64_t rows)
{
    return ceil_div(rows, MC) * get_partial_sums_bytes(type, min64(rows, MC));
}

/* The part of a macro-tile that lies in one block of A and one of B. */
typedef struct {
    const MicroKernel *kernel;
    PartialSums *partial;
    const PackedBlock *a, *b;
    const char *prefetch, *prefetch_end; /* what remains to be requested of the next block of B */
} BlockProduct;

/* With `store_mode`, rows are stored as they finish, so that the kernel hides their cache misses.
 */
static void multiply_term(BlockProduct *product, const Term *term, const UpdateMode *store_mode)
{
    const MicroKernel *kernel = product->kernel;
    PartialSums *partial = product->partial;
    const PackedBlock *a = product->a, *b = product->b;
    MicroPanels panels = {.words = a->words,
                          .flush_interval = kernel->get_flush_interval(term->max_a, term->max_b),
                          .a_stride = a->stride};
    alignas(CACHE_LINE) int32_t sums[MAX_MR * MAX_NR], carries[MAX_MR * MAX_NR];
    const bool has_carries = kernel->has_carries && panels.words > panels.flush_interval;
    for (int64_t i = 0; i < partial->target.rows; i += kernel->mr) {
        const int64_t rows = min64(kernel->mr, partial->target.rows - i);
        panels.a = get_row_words(kernel, a, term->a_plane, partial->offset.row + i);
        panels.next_a = get_row_words(kernel, a, term->a_plane, partial->offset.row + i + rows);
        for (int64_t j = 0; j < partial->width; j += kernel->nr) {
            panels.cols = min64(kernel->nr, partial->width - j);
            panels.b = get_row_words(kernel, b, term->b_plane, partial->offset.col + j);
            panels.next_b = panels.a;
            if (product->prefetch < product->prefetch_end) {
                panels.next_b = product->prefetch;
                product->prefetch += PREFETCH_BYTES_PER_WORD * panels.words;
            }
            kernel->multiply(
                &panels, &(Tile){sums + j, has_carries ? carries + j : nullptr, partial->width});
        }
        const Tile tile = {sums, has_carries ? carries : nullptr, partial->width};
        if (store_mode) {
            finish_rows(partial, (IndexRange){i, i + rows}, &tile, term->weight, *store_mode);
        } else {
            add_tile(partial, (IndexRange){i, i + rows}, &tile, term->weight);
        }
    }
    partial->has_cells = true;
}

static void multiply_blocks(BlockProduct *product, const UpdateMode *store_mode)
{
    const PartialSums *partial = product->partial;
    add_zero_point_terms(partial, product->a, product->b);
    Term terms[MAX_TERMS];
    const int term_count = list_terms(&product->a->limbs, &product->b->limbs, terms);
    for (int t = 0; t < term_count; t++)
        multiply_term(product, &terms[t], t + 1 == term_count ? store_mode : nullptr);
    if (term_count == 0 && store_mode)
        finish_rows(partial, (IndexRange){0, partial->target.rows}, nullptr, 0, *store_mode);
}

/* Has the kernel prefetch the macro-tile's columns of B at `col` and `k_block`. */
static void set_prefetch_range(BlockProduct *product, const Panel *b, int64_t col, int64_t k_block)
{
    const PackedBlock *next = get_packed_block(b, col / MC, k_block);
    const int64_t end = next->limbs.count > 0 ? min64(col % MC + MAX_NR, next->mn) : 0;
    product->prefetch = get_row_words(product->kernel, next, 0, min64(col % MC, end));
    product->prefetch_end = get_row_words(product->kernel, next, 0, end);
}

void multiply_macro_tile(const MacroTile *tile, void *scratch)
{
    const AccumulatorMatrix sums = tile->sums;
    const Position origin = tile->origin;
    const int64_t block_count = ceil_div(sums.rows, MC);
    PartialSums partials[PANEL_ROW_UNIT / MC];
    for (int64_t i = 0; i < block_count; i++)
        partials[i] = start_partial_sums(
            slice_accumulators(sums,
                               (BlockRange){i * MC, 0, min64(MC, sums.rows - i * MC), sums.cols}),
            origin, tile->kernel->lanes,
            (char *)scratch + i * get_partial_sums_bytes(sums.type, MC));

    for (int64_t k_block = tile->k_blocks.start; k_block < tile->k_blocks.end; k_block++) {
        const bool is_last = k_block + 1 == tile->k_blocks.end;
        BlockProduct product = {.kernel = tile->kernel,
                                .b = get_packed_block(tile->b, origin.col / MC, k_block)};
        set_prefetch_range(&product, tile->b, is_last ? tile->next_col : origin.col,
                           is_last ? tile->k_blocks.start : k_block + 1);
        for (int64_t i = 0; i < block_count; i++) {
            product.partial = &partials[i];
            product.a = get_packed_block(tile->a, origin.row / MC + i, k_block);
            multiply_blocks(&product, is_last ? &tile->mode : nullptr);
        }
    }
}
