/* Table lookup with tbl. For limbs with four values it would be no faster than sdot. */
#include "gemm/backends/cpu/kernels/lookup_tables.h"

#ifdef __aarch64__

#include <arm_neon.h>

#define TARGET
typedef uint8_t Bytes [[gnu::vector_size(16)]];

static inline Bytes look_up(const LookupTable *table, Bytes indices)
{
    return (Bytes)vqtbl1q_u8(vld1q_u8((const uint8_t *)table), (uint8x16_t)indices);
}

static inline Bytes add_bytes(Bytes sums, Bytes addends)
{
    return sums + addends;
}

static bool is_supported(void)
{
    return true;
}

#include "gemm/backends/cpu/kernels/lookup_tile.h"

DEFINE_LOOKUP_KERNEL(neon, binary, 1, 11);
DEFINE_LOOKUP_KERNEL(neon, ternary, 2, 11);

#endif
