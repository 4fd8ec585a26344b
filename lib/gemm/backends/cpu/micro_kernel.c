#include "gemm/backends/cpu/micro_kernel.h"

#include <string.h>

/* clang-format off */
const MicroKernel *const micro_kernels[] = {
#ifdef __x86_64__
    &avx512vnni_int16_kernel,
    &avx512vnni_int8_kernel,
    &avxvnni_int16_kernel,
    &avxvnni_int8_kernel,
    &avx2_int16_kernel,
    &avx2_strassen_kernel,
    &avx2_widening_kernel,
    &avx2_int8_kernel,
    &avx2_quaternary_kernel,
    &avx2_ternary_kernel,
    &avx2_binary_kernel,
#elifdef __aarch64__
    &neon_int8_kernel,
    &neon_ternary_kernel,
    &neon_binary_kernel,
#endif
    &portable_int16_kernel,
    &portable_int8_kernel,
    nullptr,
};
/* clang-format on */

bool has_kernel_name(const MicroKernel *kernel, const char *name)
{
    const size_t length = strlen(kernel->family);
    return strncmp(name, kernel->family, length) == 0 &&
           (name[length] == '\0' ||
            (name[length] == ':' && strcmp(name + length + 1, kernel->name) == 0));
}

/* What a sum may gain between two flushes. */
constexpr int64_t INT32_HEADROOM = (INT64_C(1) << 31) - (1 << CARRY_SHIFT);

int64_t get_int16_flush_interval(int64_t max_a, int64_t max_b)
{
    return INT32_HEADROOM / (2 * max_a * max_b);
}

int64_t get_int8_flush_interval(int64_t max_a, int64_t max_b)
{
    return INT32_HEADROOM / (4 * max_a * max_b);
}
