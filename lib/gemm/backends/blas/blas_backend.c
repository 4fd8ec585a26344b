/* Float arithmetic, in a CBLAS library. */
#include "base/memory.h"
#include "gemm/backends/blas/blas_product.h"

#include <stdio.h>

/* The multiply-adds that repay a thread. */
constexpr int64_t THREAD_GRAIN = 2 * MIB;

typedef struct {
    GemmPlan base;
    CblasLease lease;
} BlasPlan;

static bool has_kernel(const char *name)
{
    return strcmp(name, "blas") == 0;
}

static void list_kernels(Error *error)
{
    append_error(error, ", blas");
}

static bool accepts_problem(const GemmProblem *problem)
{
    return problem->float_accumulator != ACCUMULATOR_NONE;
}

static int count_threads(const Context *context, const GemmProblem *problem)
{
    const OperandStats *a = problem->stats[OPERAND_A], *b = problem->stats[OPERAND_B];
    return get_thread_count_for(context, estimate_work(a->mn, a->k, b->mn), THREAD_GRAIN);
}

static int get_vector_bytes(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return 64;
    return __builtin_cpu_supports("fma") ? 32 : 8;
#else
    return 16;
#endif
}

static double estimate_seconds(const Context *context, const GemmProblem *problem)
{
    const OperandStats *a = problem->stats[OPERAND_A], *b = problem->stats[OPERAND_B];
    /* Two fused multiply-adds on whole vectors per cycle. */
    const double lanes =
        get_vector_bytes() / (double)get_accumulator_size(problem->float_accumulator);
    const double cycles = (double)a->mn * (double)a->k * (double)b->mn / (2 * lanes);
    return cycles / count_threads(context, problem) / NOMINAL_CLOCK_RATE +
           estimate_cblas_load_seconds();
}

static GemmPlan *create_plan(const Context *context, const GemmProblem *problem, Error *error)
{
    CblasLease lease;
    BlasPlan *plan = lease_cblas(count_threads(context, problem), &lease, error)
                         ? allocate_unaligned(sizeof *plan, "a plan", error)
                         : nullptr;
    if (!plan)
        return nullptr;
    /* Every call packs its part of B again, which costs as much as multiplying 20 rows by it. */
    const int64_t scratch_bytes = lease.thread_count * MAX_BLAS_SCRATCH_BYTES;
    *plan = (BlasPlan){{.backend = &blas_backend,
                        .accumulator = problem->float_accumulator,
                        .seconds = estimate_seconds(context, problem),
                        .min_panel_rows = 6 * PANEL_ROW_UNIT,
                        .reserved_address_space = lease.unmapped_bytes + scratch_bytes},
                       lease};
    return &plan->base;
}

static void describe_plan(const GemmPlan *base, char *text, size_t capacity)
{
    const BlasPlan *plan = (const BlasPlan *)base;
    snprintf(text, capacity, "%s in %s, threads %d",
             get_type_name(get_entry_type(base->accumulator)), get_cblas_name(plan->lease.library),
             plan->lease.thread_count);
}

static void destroy_plan(GemmPlan *plan)
{
    free(plan);
}

/* BLAS packs for itself. */
static int64_t get_packed_bytes(const GemmPlan *, Operand, int64_t, int64_t)
{
    return 0;
}

static bool pack_operand(const Context *, const GemmPlan *, const Panel *, Error *)
{
    return true;
}

static bool multiply_panels(const Context *context, const GemmPlan *plan,
                            const PanelProduct *product, Error *error)
{
    return multiply_with_blas(context, ((const BlasPlan *)plan)->lease, product, error);
}

const Backend blas_backend = {
    .has_kernel = has_kernel,
    .list_kernels = list_kernels,
    .accepts_problem = accepts_problem,
    .estimate_seconds = estimate_seconds,
    .create_plan = create_plan,
    .describe_plan = describe_plan,
    .destroy_plan = destroy_plan,
    .get_packed_bytes = get_packed_bytes,
    .pack_operand = pack_operand,
    .multiply = multiply_panels,
};
