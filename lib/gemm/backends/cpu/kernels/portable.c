/* Plain C for any CPU. The two kernels are also the reference for the two kinds of limbs that the
 * VNNI instructions take, so that packing for those is tested on every machine. */
#include "base/size.h"
#include "gemm/backends/cpu/micro_kernel.h"

enum { MR = 4, NR = 64, LANES = 8 };

static inline int16_t get_limb(uint32_t word, int index, int limb_bits, bool is_unsigned)
{
    word >>= index * limb_bits;
    return (int16_t)(limb_bits == 16 ? (int16_t)word : is_unsigned ? (uint8_t)word : (int8_t)word);
}

static inline void add_word_products(uint32_t sums[MR][NR], const MicroPanels *panels, int64_t word,
                                     int limb_bits)
{
    const int64_t cols = panels->cols;
    const uint32_t *a = (const uint32_t *)panels->a + word;
    const uint32_t *b = (const uint32_t *)panels->b + word * cols;
    for (int limb = 0; limb < 32 / limb_bits; limb += 2) {
        int16_t b_even[NR], b_odd[NR];
        for (int64_t j = 0; j < cols; j++) {
            b_even[j] = get_limb(b[j], limb, limb_bits, false);
            b_odd[j] = get_limb(b[j], limb + 1, limb_bits, false);
        }
        for (int i = 0; i < MR; i++) {
            const int16_t a_even = get_limb(a[i * panels->a_stride], limb, limb_bits, true);
            const int16_t a_odd = get_limb(a[i * panels->a_stride], limb + 1, limb_bits, true);
            for (int64_t j = 0; j < cols; j++)
                sums[i][j] += (uint32_t)(a_even * b_even[j]) + (uint32_t)(a_odd * b_odd[j]);
        }
    }
}

static inline void multiply_limbs(const MicroPanels *panels, const Tile *tile, int limb_bits)
{
    const int64_t cols = panels->cols;
    uint32_t sums[MR][NR] = {};
    for (int64_t start = 0; start < panels->words; start += panels->flush_interval) {
        for (int64_t word = start; word < min64(start + panels->flush_interval, panels->words);
             word++)
            add_word_products(sums, panels, word, limb_bits);
        for (int i = 0; i < MR; i++)
            for (int64_t j = 0; j < cols; j++) {
                const int64_t index = i * tile->stride + j;
                if (tile->carries) {
                    tile->carries[index] = (start > 0 ? tile->carries[index] : 0) +
                                           ((int32_t)sums[i][j] >> CARRY_SHIFT);
                    sums[i][j] &= (1U << CARRY_SHIFT) - 1;
                }
                tile->sums[index] = (int32_t)sums[i][j];
            }
    }
}

static void multiply_int16(const MicroPanels *panels, const Tile *tile)
{
    multiply_limbs(panels, tile, 16);
}

static void multiply_int8(const MicroPanels *panels, const Tile *tile)
{
    multiply_limbs(panels, tile, 8);
}

static bool is_supported(void)
{
    return true;
}

#define PORTABLE_KERNEL(bits)                                                         \
    .family = "portable", .name = "int" #bits, .word_bytes = 4, .limb_bits = (bits),  \
    .has_carries = (bits) == 16, .limbs_per_word = 32 / (bits), .mr = MR, .nr = NR,   \
    .lanes = LANES, .k_unroll = 1, .flush_cycles = 150, .is_supported = is_supported, \
    .get_flush_interval = get_int##bits##_flush_interval, .multiply = multiply_int##bits

const MicroKernel portable_int16_kernel = {PORTABLE_KERNEL(16), .cycles = 150};
const MicroKernel portable_int8_kernel = {PORTABLE_KERNEL(8), .a_is_unsigned = true, .cycles = 310};
