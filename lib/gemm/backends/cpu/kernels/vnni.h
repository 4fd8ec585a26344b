/* The VNNI instructions at either vector width. Before including this, a kernel defines what
 * dot_tile.h requires, MR, and VNNI(instruction) as the assembly that applies it to `sums`, `a` and
 * `b`. With the intrinsics, GCC copies the sums between registers on every step. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_KERNELS_VNNI_H
#define RINGMAT_GEMM_BACKENDS_CPU_KERNELS_VNNI_H

#include "gemm/backends/cpu/kernels/dot_tile.h"

TARGET static inline Vector add_dot_int16(Vector sums, const Vector a[], const Vector b[])
{
    VNNI("vpdpwssd");
    return sums;
}

TARGET static inline Vector add_dot_int8(Vector sums, const Vector a[], const Vector b[])
{
    VNNI("vpdpbusd");
    return sums;
}

TARGET static void multiply_int16(const MicroPanels *panels, const Tile *tile)
{
    multiply_tile(panels, tile,
                  (DotStep){MR, 1, .add_dot = add_dot_int16, .steps_per_prefetch = 1});
}

TARGET static void multiply_int8(const MicroPanels *panels, const Tile *tile)
{
    multiply_tile(panels, tile, (DotStep){MR, 1, .add_dot = add_dot_int8, .steps_per_prefetch = 1});
}

/* The members of the two MicroKernels, each of which issues two instructions per cycle. */
#define VNNI_INT16                                                           \
    .name = "vpdpwssd", DOT_KERNEL(16, MR, 1), .cycles = MR * VECTORS / 2.0, \
    .get_flush_interval = get_int16_flush_interval, .multiply = multiply_int16
#define VNNI_INT8                                                                                  \
    .name = "vpdpbusd", DOT_KERNEL(8, MR, 1), .a_is_unsigned = true, .cycles = MR * VECTORS / 2.0, \
    .get_flush_interval = get_int8_flush_interval, .multiply = multiply_int8

#endif
