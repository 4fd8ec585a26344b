/* Table lookup with vpshufb. For pairs of rows, 8 sums, 4 partial sums, two vectors of B, a table
 * and a lookup fill the 16 registers. */
#include "gemm/backends/cpu/kernels/lookup_tables.h"

#ifdef __x86_64__

#include <immintrin.h>

#define TARGET [[gnu::target("avx2")]]
typedef uint8_t Bytes [[gnu::vector_size(32)]];

TARGET static inline Bytes look_up(const LookupTable *table, Bytes indices)
{
    const __m256i entries = _mm256_broadcastsi128_si256(_mm_load_si128((const __m128i *)table));
    return (Bytes)_mm256_shuffle_epi8(entries, (__m256i)indices);
}

/* With +, the compiler reassociates the sums and copies them between registers. */
TARGET static inline Bytes add_bytes(Bytes sums, Bytes addends)
{
    __asm__ volatile("vpaddb %1, %0, %0" : "+x"(sums) : "x"(addends));
    return sums;
}

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx2");
}

#include "gemm/backends/cpu/kernels/lookup_tile.h"

DEFINE_LOOKUP_KERNEL(avx2, binary, 1, 3.7);
DEFINE_LOOKUP_KERNEL(avx2, ternary, 2, 3.7);
DEFINE_LOOKUP_KERNEL(avx2, quaternary, 2, 5.2);

#endif
