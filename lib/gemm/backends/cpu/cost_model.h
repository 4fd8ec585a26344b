/* The choice of a micro-kernel and of limb widths. Every candidate is exact, so the choice affects
 * only speed. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_COST_MODEL_H
#define RINGMAT_GEMM_BACKENDS_CPU_COST_MODEL_H

#include "gemm/backend.h"
#include "gemm/backends/cpu/limbs.h"
#include "gemm/backends/cpu/micro_kernel.h"

typedef struct {
    const MicroKernel *kernel;
    LimbSplit splits[OPERAND_COUNT];
    double cycles; /* for the whole product, on one thread */
} KernelChoice;

/* Considers the supported kernels that have `kernel_name` or, if none of them can multiply
 * these operands, all supported kernels. The choice is valid for any block whose range lies within
 * its operand's. */
KernelChoice choose_kernel(const GemmProblem *problem, const char *kernel_name);

#endif
