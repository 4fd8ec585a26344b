/* AVX-512 VNNI: 24 of the 32 registers hold sums, so 10 loads feed 24 multiplications. */
#include "gemm/backends/cpu/micro_kernel.h"

#ifdef __x86_64__

#define TARGET [[gnu::target("avx512f,avx512bw,avx512vnni")]]
#define VNNI(instruction) __asm__(instruction " %2, %1, %0" : "+v"(sums) : "v"(a[0]), "v"(b[0]))
typedef uint32_t Vector [[gnu::vector_size(64)]];
enum { MR = 6, VECTORS = 4 };
#include "gemm/backends/cpu/kernels/vnni.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw");
}

const MicroKernel avx512vnni_int16_kernel = {
    .family = "avx512vnni", .is_supported = is_supported, VNNI_INT16};
const MicroKernel avx512vnni_int8_kernel = {
    .family = "avx512vnni", .is_supported = is_supported, VNNI_INT8};

#endif
