/* AVX-VNNI, as in laptops without AVX-512: 12 of the 16 registers hold sums. */
#include "gemm/backends/cpu/micro_kernel.h"

#ifdef __x86_64__

#define TARGET [[gnu::target("avx2,avxvnni")]]
/* Without {vex}, the assembler would choose the AVX-512 encoding. */
#define VNNI(instruction) \
    __asm__("%{vex%} " instruction " %2, %1, %0" : "+x"(sums) : "x"(a[0]), "x"(b[0]))
typedef uint32_t Vector [[gnu::vector_size(32)]];
enum { MR = 6, VECTORS = 2 };
#include "gemm/backends/cpu/kernels/vnni.h"

static bool is_supported(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("avxvnni");
}

const MicroKernel avxvnni_int16_kernel = {
    .family = "avxvnni", .is_supported = is_supported, VNNI_INT16};
const MicroKernel avxvnni_int8_kernel = {
    .family = "avxvnni", .is_supported = is_supported, VNNI_INT8};

#endif
