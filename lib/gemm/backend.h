/* A back end is one way to multiply panels in memory. It knows nothing of files, ranks or the
 * memory budget: the driver chooses the panels, and owns all large buffers. */
#ifndef RINGMAT_GEMM_BACKEND_H
#define RINGMAT_GEMM_BACKEND_H

#include "base/context.h"
#include "gemm/accumulator_matrix.h"
#include "gemm/operand_stats.h"

#include <stddef.h>

/* Every back end's panel height is a multiple of this. */
constexpr int64_t PANEL_ROW_UNIT = 2 * MIN_CELL_MN;

/* Cycles per second, to put the back ends' estimates on one scale. */
constexpr double NOMINAL_CLOCK_RATE = 3e9;

/* An analysed product. At least one of the two accumulator types is not ACCUMULATOR_NONE. */
typedef struct {
    const OperandStats *stats[OPERAND_COUNT];
    AccumulatorType integer_accumulator; /* proven wide enough, if both operands are integral */
    AccumulatorType float_accumulator;   /* if float arithmetic is permitted */
} GemmProblem;

typedef struct Backend Backend;

/* The first member of a back end's own plan. It refers to the problem's statistics. */
typedef struct {
    const Backend *backend;
    AccumulatorType accumulator;
    double seconds;                 /* as from estimate_seconds */
    int64_t min_panel_rows;         /* of A, below which a call of `multiply` is inefficient */
    int64_t reserved_address_space; /* that multiplying will map outside the driver's buffers */
} GemmPlan;

/* A non-empty part of an operand. */
typedef struct {
    Operand operand;
    View entries;    /* mn x k, of any type that holds the values, with any strides */
    Position origin; /* in the operand, as mn x k */
    void *packed;    /* get_packed_bytes of memory, aligned to a cache line */
} Panel;

typedef enum { OVERWRITE, ACCUMULATE } UpdateMode;

/* sums.rows rows of `a`, from `first_row`, times all of `b`. */
typedef struct {
    const Panel *a, *b;
    int64_t first_row; /* a multiple of PANEL_ROW_UNIT */
    AccumulatorMatrix sums;
    UpdateMode mode;
    /* B is the transpose of A, and sums below the result's diagonal may be left undefined. */
    bool is_upper_only;
} PanelProduct;

/* Where the sums lie in the whole result. */
static inline BlockRange get_result_block(const PanelProduct *product)
{
    return (BlockRange){product->a->origin.row + product->first_row, product->b->origin.row,
                        product->sums.rows, product->sums.cols};
}

struct Backend {
    /* Whether it has a kernel of this name that the machine can run. */
    bool (*has_kernel)(const char *name);
    /* Appends ", NAME" to the message for each such kernel. */
    void (*list_kernels)(Error *error);

    bool (*accepts_problem)(const GemmProblem *problem);
    double (*estimate_seconds)(const Context *context, const GemmProblem *problem);
    GemmPlan *(*create_plan)(const Context *context, const GemmProblem *problem, Error *error);
    void (*describe_plan)(const GemmPlan *plan, char *text, size_t capacity);
    void (*destroy_plan)(GemmPlan *plan);

    /* An upper bound for any panel of this size. */
    int64_t (*get_packed_bytes)(const GemmPlan *plan, Operand operand, int64_t mn, int64_t k);
    /* A packed panel serves any number of multiplications, while its entries stay valid too. */
    bool (*pack_operand)(const Context *context, const GemmPlan *plan, const Panel *panel,
                         Error *error);
    /* Calls the context's callbacks at short intervals. */
    bool (*multiply)(const Context *context, const GemmPlan *plan, const PanelProduct *product,
                     Error *error);
};

extern const Backend cpu_backend, blas_backend;

/* Plans the problem on the back end that has context->kernel_name, if that accepts it, or else on
 * the one with the lowest estimate. A name that no back end has is an error. */
[[nodiscard]] GemmPlan *create_gemm_plan(const Context *context, const GemmProblem *problem,
                                         Error *error);

/* Multiply-adds, with a fixed cost per entry for packing and storing. Saturates. */
static inline int64_t estimate_work(int64_t m, int64_t k, int64_t n)
{
    return saturating_mul((m + 32) * (n + 32), k + 32);
}

#endif
