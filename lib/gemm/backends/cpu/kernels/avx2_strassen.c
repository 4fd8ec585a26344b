/* Two identities that save work where AVX2 is limited by its multipliers.
 *
 * Strassen's halves a tile's rows, columns and words, and takes 7 products of sums of quadrants
 * instead of 8. Winograd's takes two words in one multiplication, and so moves half of the work to
 * the pipes that only add:
 *
 *     a0 b0 + a1 b1 = (a0 + b1) (a1 + b0) - a0 a1 - b0 b1.
 *
 * Encoding forms the sums of quadrants, and appends to each row and column the negated sum of its
 * terms a0 a1 or b0 b1. Both identities hold modulo 2^32, so only the final sums must fit int32. */
#include "gemm/backends/cpu/micro_kernel.h"

#ifdef __x86_64__

#include <immintrin.h>

#define TARGET [[gnu::target("avx2")]]
typedef uint32_t Vector [[gnu::vector_size(32), gnu::may_alias]];
typedef uint16_t Limbs [[gnu::vector_size(32), gnu::may_alias]];
enum { VECTORS = 2 };
#include "gemm/backends/cpu/kernels/dot_tile.h"

/* A quadrant of the tile is MR x NR: its 8 sums, four vectors of B, two of A and two factors fill
 * the 16 registers. */
enum { MR = 4, PRODUCT_COUNT = 7 };

/* first + sign * second, for quadrants numbered in row-major order. */
typedef struct {
    int first, sign, second;
} Factor;

static const Factor a_factors[PRODUCT_COUNT] = {{0, 1, 3}, {2, 1, 3},  {0, 0, 0}, {3, 0, 0},
                                                {0, 1, 1}, {2, -1, 0}, {1, -1, 3}};
static const Factor b_factors[PRODUCT_COUNT] = {{0, 1, 3}, {0, 0, 0}, {1, -1, 3}, {2, -1, 0},
                                                {3, 0, 0}, {0, 1, 1}, {2, 1, 3}};

/* The words of a factor's row or column. */
static int64_t count_factor_words(int64_t words)
{
    return words / 2 + 1;
}

static int64_t count_encoded_words(int64_t words)
{
    return ceil_div(PRODUCT_COUNT * count_factor_words(words), 2);
}

TARGET static void encode_a(void *target, const void *source, int64_t words, int64_t stride)
{
    typedef int16_t Limb [[gnu::may_alias]];
    const int64_t limb_count = words, limb_stride = 2 * stride; /* of a quadrant's row */
    uint32_t *row = target;
    for (const Factor *factor = a_factors; factor < a_factors + PRODUCT_COUNT; factor++)
        for (int i = 0; i < MR; i++, row += count_factor_words(words)) {
            const Limb *first = (const Limb *)source + (factor->first / 2 * MR + i) * limb_stride +
                                factor->first % 2 * limb_count;
            const Limb *second = (const Limb *)source +
                                 (factor->second / 2 * MR + i) * limb_stride +
                                 factor->second % 2 * limb_count;
            const Limb sign = (Limb)factor->sign;
            Limb *limbs = (Limb *)row;
            for (int64_t j = 0; j < limb_count; j++)
                limbs[j] = (Limb)(first[j] + sign * second[j]);
            uint32_t correction = 0;
            for (int64_t w = 0; w < words / 2; w += 2) {
                const int32_t a0 = (int32_t)row[w], a1 = (int32_t)row[w + 1];
                correction -=
                    (uint32_t)((int16_t)a0 * (int16_t)a1) + (uint32_t)((a0 >> 16) * (a1 >> 16));
            }
            row[words / 2] = correction;
        }
}

TARGET static void encode_b(void *target, const void *source, int64_t words, int64_t)
{
    const int64_t half = words / 2;
    Limbs *out = target;
    for (const Factor *factor = b_factors; factor < b_factors + PRODUCT_COUNT; factor++) {
        const Limbs *first =
            (const Limbs *)source + (factor->first / 2 * 2 * half + factor->first % 2) * VECTORS;
        const Limbs *second =
            (const Limbs *)source + (factor->second / 2 * 2 * half + factor->second % 2) * VECTORS;
        const uint16_t sign = (uint16_t)factor->sign;
        Vector corrections[VECTORS] = {};
        for (int64_t w = 0; w < half; w += 2, out += 2 * VECTORS)
            for (int v = 0; v < VECTORS; v++) {
                const int64_t i0 = 2 * VECTORS * w + v, i1 = i0 + 2 * VECTORS;
                const Limbs b0 = out[v] = first[i0] + sign * second[i0];
                const Limbs b1 = out[VECTORS + v] = first[i1] + sign * second[i1];
                corrections[v] -= (Vector)_mm256_madd_epi16((__m256i)b0, (__m256i)b1);
            }
        for (int v = 0; v < VECTORS; v++)
            *out++ = (Limbs)corrections[v];
    }
}

/* One statement, so that the compiler cannot hoist the factors and run out of registers. */
TARGET static inline Vector add_dot(Vector sums, const Vector a[], const Vector b[])
{
    Vector left, right;
    __asm__("vpaddw %3, %6, %1\n\tvpaddw %4, %5, %2\n\tvpmaddwd %2, %1, %1\n\tvpaddd %1, %0, %0"
            : "+x"(sums), "=&x"(left), "=&x"(right)
            : "x"(a[0]), "x"(a[1]), "x"(b[0]), "x"(b[1]));
    return sums;
}

TARGET static void multiply_int16(const MicroPanels *panels, const Tile *tile)
{
    const DotStep step = {MR, 2, .add_dot = add_dot, .steps_per_prefetch = 2};
    const int64_t half = panels->words / 2, length = count_factor_words(panels->words);
    Vector products[PRODUCT_COUNT][MR][VECTORS];
    for (int p = 0; p < PRODUCT_COUNT; p++) {
        const uint32_t *a = (const uint32_t *)panels->a + p * MR * length;
        const Vector *b = (const Vector *)panels->b + p * VECTORS * length;
        Vector sums[MR][VECTORS];
        FOR_EACH_SUM (i, v, step, VECTORS)
            sums[i][v] = a[i * length + half] + b[half * VECTORS + v];
        const MicroPanels factors = {.a = a,
                                     .a_stride = length,
                                     .b = b,
                                     .next_a = a + MR * length,
                                     .next_b = (const char *)panels->next_b +
                                               p % 2 * half * PREFETCH_BYTES_PER_WORD};
        accumulate_words(sums, &factors, (IndexRange){0, half}, VECTORS, step);
        FOR_EACH_SUM (i, v, step, VECTORS)
            products[p][i][v] = sums[i][v];
    }
    FOR_EACH_SUM (i, v, step, VECTORS) {
        Vector m[PRODUCT_COUNT];
        for (int p = 0; p < PRODUCT_COUNT; p++)
            m[p] = products[p][i][v];
        Vector *top = (Vector *)(tile->sums + i * tile->stride) + v;
        Vector *bottom = (Vector *)(tile->sums + (MR + i) * tile->stride) + v;
        top[0] = m[0] + m[3] - m[4] + m[6];
        top[VECTORS] = m[2] + m[4];
        bottom[0] = m[1] + m[3];
        bottom[VECTORS] = m[0] - m[1] + m[2] + m[5];
    }
}

/* It cannot flush. A factor of a multiplication is the sum of two limbs of each operand. */
static int64_t get_flush_interval(int64_t max_a, int64_t max_b)
{
    return 2 * (max_a + max_b) <= INT16_MAX && KC * max_a * max_b <= INT32_MAX ? KC : 0;
}

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx2");
}

const MicroKernel avx2_strassen_kernel = {
    .family = "avx2",
    .name = "strassen",
    .word_bytes = 4,
    .limb_bits = 16,
    .limbs_per_word = 2,
    .mr = 2 * MR,
    .nr = 2 * NR,
    .lanes = 2 * NR,
    .k_unroll = 8,
    .cycles = 16.8,
    .flush_cycles = 350, /* starting the seven products, and combining them */
    .is_supported = is_supported,
    .get_flush_interval = get_flush_interval,
    .encode_a = encode_a,
    .encode_b = encode_b,
    .count_encoded_words = count_encoded_words,
    .multiply = multiply_int16,
};

#endif
