/* AVX2 has no instruction that both multiplies and accumulates integers, so each step also adds.
 * A step is one statement, so that the compiler cannot hoist the products and run out of registers.
 */
#include "gemm/backends/cpu/micro_kernel.h"

#ifdef __x86_64__

#define TARGET [[gnu::target("avx2")]]
typedef uint32_t Vector [[gnu::vector_size(32)]];
enum { VECTORS = 2 };
#include "gemm/backends/cpu/kernels/dot_tile.h"

/* 12 sums, two vectors of B, one of A and a product fill the 16 registers. A step of two
 * words needs twice as many of each, which leaves 8 for sums. */
enum { MR = 6, PAIRED_MR = 4 };

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx2");
}

TARGET static inline Vector add_dot_int16(Vector sums, const Vector a[], const Vector b[])
{
    Vector product;
    __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"
            : "+x"(sums), "=&x"(product)
            : "x"(a[0]), "x"(b[0]));
    return sums;
}

TARGET static void multiply_int16(const MicroPanels *panels, const Tile *tile)
{
    multiply_tile(panels, tile, (DotStep){MR, 1, .add_dot = add_dot_int16});
}

const MicroKernel avx2_int16_kernel = {
    .family = "avx2",
    .name = "vpmaddwd",
    DOT_KERNEL(16, MR, 1),
    .cycles = 7.5,
    .is_supported = is_supported,
    .get_flush_interval = get_int16_flush_interval,
    .multiply = multiply_int16,
};

TARGET static inline Vector add_dot_int8(Vector sums, const Vector a[], const Vector b[])
{
    Vector product;
    __asm__("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
            : "+x"(sums), "=&x"(product)
            : "x"(a[0]), "x"(b[0]));
    return sums;
}

/* An operand in memory, since an intrinsic would take a register for it. */
alignas(Vector) static const int16_t ones[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

TARGET static inline Vector add_halves(Vector sums)
{
    __asm__("vpmaddwd %1, %0, %0" : "+x"(sums) : "m"(ones));
    return sums;
}

TARGET static void multiply_int8(const MicroPanels *panels, const Tile *tile)
{
    multiply_tile(panels, tile, (DotStep){MR, 1, .add_dot = add_dot_int8, .widen = add_halves});
}

/* Each 16-bit sum gains two products per word. Within this bound vpmaddubsw does not saturate. */
static int64_t get_int16_sum_flush_interval(int64_t max_a, int64_t max_b)
{
    return INT16_MAX / (2 * max_a * max_b);
}

const MicroKernel avx2_int8_kernel = {
    .family = "avx2",
    .name = "vpmaddubsw",
    DOT_KERNEL(8, MR, 1),
    .a_is_unsigned = true,
    .cycles = 7.5,
    .is_supported = is_supported,
    .get_flush_interval = get_int16_sum_flush_interval,
    .multiply = multiply_int8,
};

/* Where the 16-bit sums would need a flush every few words, this widens them in every step. */
TARGET static inline Vector add_dot_widening(Vector sums, const Vector a[], const Vector b[])
{
    Vector first, second;
    __asm__("vpmaddubsw %5, %3, %1\n\tvpmaddubsw %6, %4, %2\n\tvpaddw %2, %1, %1\n\t"
            "vpmaddwd %7, %1, %1\n\tvpaddd %1, %0, %0"
            : "+x"(sums), "=&x"(first), "=&x"(second)
            : "x"(a[0]), "x"(a[1]), "x"(b[0]), "x"(b[1]), "m"(ones));
    return sums;
}

TARGET static void multiply_widening(const MicroPanels *panels, const Tile *tile)
{
    multiply_tile(panels, tile, (DotStep){PAIRED_MR, 2, .add_dot = add_dot_widening});
}

static int64_t get_widening_flush_interval(int64_t max_a, int64_t max_b)
{
    return get_int16_sum_flush_interval(max_a, max_b) >= 2 ? KC : 0;
}

const MicroKernel avx2_widening_kernel = {
    .family = "avx2",
    .name = "widening",
    DOT_KERNEL(8, PAIRED_MR, 2),
    .a_is_unsigned = true,
    .cycles = 7,
    .is_supported = is_supported,
    .get_flush_interval = get_widening_flush_interval,
    .multiply = multiply_widening,
};

#endif
