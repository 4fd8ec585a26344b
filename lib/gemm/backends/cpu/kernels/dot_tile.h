/* The register tile of the kernels that multiply 32-bit words. Before including this, a kernel
 * defines `Vector`, with 32-bit lanes; VECTORS, the tile's width; and TARGET, its instruction set
 * as an attribute. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_KERNELS_DOT_TILE_H
#define RINGMAT_GEMM_BACKENDS_CPU_KERNELS_DOT_TILE_H

#include "base/size.h"
#include "gemm/backends/cpu/micro_kernel.h"

#include <string.h>

enum { LANES = sizeof(Vector) / sizeof(uint32_t), NR = VECTORS * LANES, MAX_K_UNROLL = 2 };

typedef int32_t SignedVector [[gnu::vector_size(sizeof(Vector)), gnu::may_alias]];

/* Everything is inlined with a constant DotStep, so that the sums stay in registers. */
typedef struct {
    int mr, k_unroll;
    /* Adds the dot product of k_unroll words in each lane of `a` and `b` to that lane of `sums`. */
    Vector (*add_dot)(Vector sums, const Vector a[], const Vector b[]);
    /* Only if each lane holds two 16-bit sums: their total. */
    Vector (*widen)(Vector sums);
    /* 1 or 2, or 0 where a prefetch would take an issue slot that the loop cannot spare. */
    int steps_per_prefetch;
} DotStep;

#define FOR_EACH_SUM(i, v, step, vectors) \
    FOR_EACH (i, (step).mr)               \
        FOR_EACH (v, vectors)

TARGET [[gnu::always_inline]] static inline void run_step(Vector sums[][VECTORS], const uint32_t *a,
                                                          int64_t a_stride, const uint32_t *b,
                                                          int vectors, DotStep step)
{
    Vector a_words[MAX_K_UNROLL], b_words[VECTORS][MAX_K_UNROLL];
    FOR_EACH (i, step.k_unroll * vectors)
        memcpy(&b_words[i % vectors][i / vectors], b + i * LANES, sizeof(Vector));
    FOR_EACH_SUM (i, v, step, vectors) {
        for (int u = 0; u < step.k_unroll; u++)
            a_words[u] = (Vector){} + a[i * a_stride + u];
        sums[i][v] = step.add_dot(sums[i][v], a_words, b_words[v]);
    }
}

TARGET [[gnu::always_inline]] static inline void accumulate_words(Vector sums[][VECTORS],
                                                                  const MicroPanels *panels,
                                                                  IndexRange words, int vectors,
                                                                  DotStep step)
{
    const int64_t a_stride = panels->a_stride, cols = vectors * LANES;
    const int advance = step.k_unroll * (step.steps_per_prefetch == 2 ? 2 : 1);
    const uint32_t *a = (const uint32_t *)panels->a + words.start;
    const uint32_t *b = (const uint32_t *)panels->b + words.start * cols;
    const uint32_t *next_a = (const uint32_t *)panels->next_a + step.mr * words.start;
    const char *next_b = (const char *)panels->next_b + PREFETCH_BYTES_PER_WORD * words.start;
    for (const uint32_t *end = a + get_length(words); a != end; a += advance, b += advance * cols) {
        if (step.steps_per_prefetch > 0) {
            __builtin_prefetch(next_a, 0, 2);
            __builtin_prefetch(next_b, 0, 2);
            next_a += step.mr * advance;
            next_b += PREFETCH_BYTES_PER_WORD * advance;
        }
        run_step(sums, a, a_stride, b, vectors, step);
        if (step.steps_per_prefetch == 2)
            run_step(sums, a + step.k_unroll, a_stride, b + step.k_unroll * cols, vectors, step);
    }
}

TARGET [[gnu::always_inline]] static inline void multiply_fixed_width(MicroPanels panels, Tile tile,
                                                                      int vectors, DotStep step)
{
    Vector sums[MAX_MR][VECTORS] = {};
    const int64_t stride = tile.stride / LANES;
    SignedVector *flushed = (SignedVector *)(step.widen ? tile.sums : tile.carries);
    if (flushed)
        FOR_EACH_SUM (i, v, step, vectors)
            flushed[i * stride + v] = (SignedVector){};

    for (IndexRange words = {}; words.end < panels.words;) {
        words = (IndexRange){words.end, min64(words.end + panels.flush_interval, panels.words)};
        accumulate_words(sums, &panels, words, vectors, step);
        if (flushed)
            FOR_EACH_SUM (i, v, step, vectors) {
                flushed[i * stride + v] += step.widen ? (SignedVector)step.widen(sums[i][v])
                                                      : (SignedVector)sums[i][v] >> CARRY_SHIFT;
                sums[i][v] &= step.widen ? 0 : (1U << CARRY_SHIFT) - 1;
            }
    }
    if (!step.widen)
        FOR_EACH_SUM (i, v, step, vectors)
            ((SignedVector *)tile.sums)[i * stride + v] = (SignedVector)sums[i][v];
}

TARGET [[gnu::always_inline]] static inline void multiply_tile(const MicroPanels *panels,
                                                               const Tile *tile, DotStep step)
{
    static_assert(VECTORS <= 4, "every narrower width has a branch");
    if (panels->cols == NR)
        multiply_fixed_width(*panels, *tile, VECTORS, step);
    else if (VECTORS > 3 && panels->cols == 3 * LANES)
        multiply_fixed_width(*panels, *tile, 3, step);
    else if (VECTORS > 2 && panels->cols == 2 * LANES)
        multiply_fixed_width(*panels, *tile, 2, step);
    else
        multiply_fixed_width(*panels, *tile, 1, step);
}

/* The members of a MicroKernel that follow from its limbs and its DotStep. */
#define DOT_KERNEL(bits, rows, words)                                                           \
    .word_bytes = 4, .limb_bits = (bits), .has_carries = (bits) == 16,                          \
    .limbs_per_word = 32 / (bits), .mr = (rows), .nr = NR, .lanes = LANES, .k_unroll = (words), \
    .flush_cycles = 4 + (rows) * VECTORS

#endif
