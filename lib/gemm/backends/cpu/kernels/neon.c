/* NEON with dot products (Armv8.2): 24 of the 32 registers hold sums. Three sdot on split entries
 * beat the four widening multiplications of 16-bit limbs, so limbs always have 8 bits. */
#include "gemm/backends/cpu/micro_kernel.h"

#ifdef __aarch64__

#include <arm_neon.h>
#include <sys/auxv.h>

#define TARGET [[gnu::target("arch=armv8.2-a+dotprod")]]
typedef uint32_t Vector [[gnu::vector_size(16)]];
enum { MR = 6, VECTORS = 4 };
#include "gemm/backends/cpu/kernels/dot_tile.h"

TARGET static inline Vector add_dot(Vector sums, const Vector a[], const Vector b[])
{
    return (Vector)vdotq_s32((int32x4_t)sums, (int8x16_t)a[0], (int8x16_t)b[0]);
}

TARGET static void multiply_int8(const MicroPanels *panels, const Tile *tile)
{
    multiply_tile(panels, tile, (DotStep){MR, 1, .add_dot = add_dot, .steps_per_prefetch = 1});
}

static bool is_supported(void)
{
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
}

const MicroKernel neon_int8_kernel = {
    .family = "neon",
    .name = "sdot",
    DOT_KERNEL(8, MR, 1),
    .cycles = 12,
    .is_supported = is_supported,
    .get_flush_interval = get_int8_flush_interval,
    .multiply = multiply_int8,
};

#endif
