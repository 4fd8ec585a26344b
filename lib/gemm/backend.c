#include "gemm/backend.h"

static const Backend *const backends[] = {&cpu_backend, &blas_backend};

static const Backend *find_backend(const char *kernel_name, Error *error)
{
    for (int i = 0; i < COUNT_OF(backends); i++)
        if (backends[i]->has_kernel(kernel_name))
            return backends[i];
    Error names = {};
    for (int i = 0; i < COUNT_OF(backends); i++)
        backends[i]->list_kernels(&names);
    set_error(error, RM_INVALID_INPUT, "no kernel '%s' on this CPU, which has %s", kernel_name,
              names.message + sizeof ", " - 1);
    return nullptr;
}

/* Estimates are computed only when there is a choice, since one takes microseconds. */
static const Backend *find_cheapest_backend(const Context *context, const GemmProblem *problem)
{
    const Backend *best = nullptr;
    for (int i = 0; i < COUNT_OF(backends); i++)
        if (backends[i]->accepts_problem(problem) &&
            (!best || backends[i]->estimate_seconds(context, problem) <
                          best->estimate_seconds(context, problem)))
            best = backends[i];
    return best;
}

GemmPlan *create_gemm_plan(const Context *context, const GemmProblem *problem, Error *error)
{
    const Backend *backend = nullptr;
    if (context->kernel_name && !(backend = find_backend(context->kernel_name, error)))
        return nullptr;
    if (!backend || !backend->accepts_problem(problem))
        backend = find_cheapest_backend(context, problem);
    return backend->create_plan(context, problem, error);
}
