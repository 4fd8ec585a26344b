/* The register tile of the kernels that look their products up. A word is 4 bits: four binary limbs
 * or two wider ones. A word of A selects a 16-byte table of its dot products with every possible
 * word, and a vector of B's words indexes that table, so one byte shuffle multiplies a whole
 * vector.
 *
 * Dot products of binary or of ternary limbs have only five values. A table then serves a pair of
 * rows, one in each half of its bytes, and three lookups can be added before a half overflows.
 *
 * Before including this, a kernel defines `Bytes`, a vector; TARGET, its instruction set as an
 * attribute; look_up(table, indices); add_bytes(sums, addends); and is_supported(). */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_KERNELS_LOOKUP_TILE_H
#define RINGMAT_GEMM_BACKENDS_CPU_KERNELS_LOOKUP_TILE_H

#include "gemm/backends/cpu/kernels/lookup_tables.h"

#include <string.h>

enum { MR = 4, NR = 64, LANES = sizeof(Bytes), VECTORS = NR / LANES, K_UNROLL = 3 };

typedef uint16_t BytePairs [[gnu::vector_size(sizeof(Bytes))]];

/* The byte offset of the table for a pair of rows. It takes the memory of their two words. */
typedef uint16_t PairOffset [[gnu::may_alias]];

/* The 16-bit sums of one vector of columns. */
typedef struct {
    BytePairs even, odd;
} Totals;

/* Replaces each word by the byte offset of its table: a uint8, or a uint16 for a pair of rows. */
TARGET [[gnu::always_inline]] static inline void select_tables(uint8_t *restrict target,
                                                               const uint8_t *a, int64_t words,
                                                               int64_t stride, int rows_per_table)
{
    for (int64_t row = 0; row < MR * stride; row += rows_per_table * stride)
        for (int64_t w = 0; w < words; w++)
            if (rows_per_table == 1)
                target[row + w] = (uint8_t)(a[row + w] * sizeof(LookupTable));
            else
                ((PairOffset *)(target + row))[w] =
                    (PairOffset)((a[row + w] | a[row + stride + w] << 4) *
                                 (int)sizeof(LookupTable));
}

static inline const LookupTable *get_table(const LookupScheme *scheme, const uint8_t *a, int word)
{
    const int64_t offset = scheme->rows_per_table == 2 ? ((const PairOffset *)a)[word] : a[word];
    return (const LookupTable *)((const char *)scheme->tables + offset);
}

/* Adds the lookups of K_UNROLL words to the sums. In a pair of rows, the second gets the same
 * lookups as the first, shifted by four bits. */
TARGET [[gnu::always_inline]] static inline void add_lookups(Bytes sums[][VECTORS],
                                                             const LookupScheme *scheme,
                                                             const uint8_t *a, int64_t a_stride,
                                                             const Bytes *b, int vectors)
{
    const int rows = scheme->rows_per_table;
    Bytes pair_sums[MR / 2][VECTORS];
    FOR_EACH (u, K_UNROLL) {
        Bytes indices[VECTORS];
        FOR_EACH (v, vectors)
            indices[v] = b[u * vectors + v];
        FOR_EACH (t, MR / rows)
            FOR_EACH (v, vectors) {
                const Bytes entries =
                    look_up(get_table(scheme, a + t * rows * a_stride, u), indices[v]);
                Bytes *sum = rows == 2 ? &pair_sums[t][v] : &sums[t][v];
                *sum = rows == 2 && u == 0 ? entries : add_bytes(*sum, entries);
            }
    }
    FOR_EACH (t, rows == 2 ? MR / 2 : 0)
        FOR_EACH (v, vectors) {
            sums[2 * t][v] = add_bytes(sums[2 * t][v], pair_sums[t][v]);
            sums[2 * t + 1][v] =
                add_bytes(sums[2 * t + 1][v], (Bytes)((BytePairs)pair_sums[t][v] >> 4));
        }
}

/* For two adjacent columns, let p and r be the true sums of a pair's first row, and q and s those
 * of its second. Modulo 256, `first` has the bytes (p + 16 q, r + 16 s) and `second` (q + 16 r, s).
 */
TARGET static inline void flush_pair(Totals *first_totals, Totals *second_totals, BytePairs first,
                                     BytePairs second)
{
    const BytePairs s = second >> 8;
    const BytePairs r = (first - (s << 12)) >> 8;
    const BytePairs q = (second - (r << 4)) & 255;
    const BytePairs p = (first - (q << 4)) & 255;
    *first_totals = (Totals){first_totals->even + p, first_totals->odd + r};
    *second_totals = (Totals){second_totals->even + q, second_totals->odd + s};
}

TARGET static inline void flush_row(Totals *totals, BytePairs sums)
{
    *totals = (Totals){totals->even + (sums & 255), totals->odd + (sums >> 8)};
}

/* For up to flush_interval words, whose sums fit a byte. */
TARGET [[gnu::always_inline]] static inline void accumulate_words(Totals totals[][VECTORS],
                                                                  const LookupScheme *scheme,
                                                                  const MicroPanels *panels,
                                                                  IndexRange words, int vectors)
{
    const int rows = scheme->rows_per_table;
    const uint8_t *a = (const uint8_t *)panels->a + words.start * rows;
    const Bytes *b = (const Bytes *)panels->b + words.start * vectors;
    Bytes sums[MR][VECTORS] = {};
    for (const uint8_t *end = a + get_length(words) * rows; a != end;
         a += K_UNROLL * rows, b += K_UNROLL * vectors)
        add_lookups(sums, scheme, a, panels->a_stride, b, vectors);
    FOR_EACH (t, MR / rows)
        FOR_EACH (v, vectors)
            if (rows == 2)
                flush_pair(&totals[2 * t][v], &totals[2 * t + 1][v], (BytePairs)sums[2 * t][v],
                           (BytePairs)sums[2 * t + 1][v]);
            else
                flush_row(&totals[t][v], (BytePairs)sums[t][v]);
}

TARGET [[gnu::always_inline]] static inline void
multiply_fixed_width(MicroPanels panels, Tile tile, const LookupScheme *scheme, int vectors)
{
    Totals totals[MR][VECTORS];
    FOR_EACH (i, MR)
        FOR_EACH (v, vectors)
            totals[i][v] = (Totals){};
    for (int64_t word = 0; word < panels.words; word += panels.flush_interval) {
        /* This keeps the totals in memory, and so leaves the registers to the byte sums. */
        __asm__("" : "+m"(totals));
        accumulate_words(totals, scheme, &panels,
                         (IndexRange){word, min64(word + panels.flush_interval, panels.words)},
                         vectors);
    }
    const int32_t bias = (int32_t)panels.words * scheme->bias;
    FOR_EACH (i, MR)
        FOR_EACH (v, vectors) {
            int32_t *restrict sums = tile.sums + i * tile.stride + v * LANES;
            uint16_t halves[2][LANES / 2];
            memcpy(halves, &totals[i][v], sizeof halves);
#pragma omp simd
            for (int j = 0; j < LANES / 2; j++) {
                sums[2 * j] = halves[0][j] - bias;
                sums[2 * j + 1] = halves[1][j] - bias;
            }
        }
}

TARGET [[gnu::always_inline]] static inline void
multiply_tile(const MicroPanels *panels, const Tile *tile, const LookupScheme *scheme)
{
    for (int64_t offset = 0; offset < MR * panels->a_stride; offset += CACHE_LINE)
        __builtin_prefetch((const char *)panels->next_a + offset, 0, 2);
    FOR_EACH (v, VECTORS)
        if (panels->cols == (v + 1) * LANES)
            multiply_fixed_width(*panels, *tile, scheme, v + 1);
}

static inline int64_t get_scheme_flush_interval(const LookupScheme *scheme, int64_t max_a,
                                                int64_t max_b)
{
    const int words = UINT8_MAX / scheme->max_table_entry / K_UNROLL * K_UNROLL;
    return max64(max_a, max_b) <= scheme->max_limb ? words : 0;
}

/* Defines the kernel FAMILY_SCHEME_kernel, for the limbs of SCHEME_scheme. */
#define DEFINE_LOOKUP_KERNEL(FAMILY, SCHEME, bits, word_cycles)                             \
    TARGET static void multiply_##SCHEME(const MicroPanels *panels, const Tile *tile)       \
    {                                                                                       \
        multiply_tile(panels, tile, &SCHEME##_scheme);                                      \
    }                                                                                       \
    TARGET static void select_##SCHEME##_tables(void *target, const void *a, int64_t words, \
                                                int64_t stride)                             \
    {                                                                                       \
        select_tables(target, a, words, stride, SCHEME##_scheme.rows_per_table);            \
    }                                                                                       \
    static int64_t get_##SCHEME##_flush_interval(int64_t max_a, int64_t max_b)              \
    {                                                                                       \
        return get_scheme_flush_interval(&SCHEME##_scheme, max_a, max_b);                   \
    }                                                                                       \
    const MicroKernel FAMILY##_##SCHEME##_kernel = {                                        \
        .family = #FAMILY,                                                                  \
        .name = #SCHEME,                                                                    \
        .word_bytes = 1,                                                                    \
        .limb_bits = (bits),                                                                \
        .limbs_per_word = 4 / (bits),                                                       \
        .mr = MR,                                                                           \
        .nr = NR,                                                                           \
        .lanes = LANES,                                                                     \
        .k_unroll = K_UNROLL,                                                               \
        .cycles = (word_cycles),                                                            \
        .flush_cycles = 12 * VECTORS,                                                       \
        .is_supported = is_supported,                                                       \
        .get_flush_interval = get_##SCHEME##_flush_interval,                                \
        .encode_a = select_##SCHEME##_tables,                                               \
        .multiply = multiply_##SCHEME,                                                      \
    }

#endif
