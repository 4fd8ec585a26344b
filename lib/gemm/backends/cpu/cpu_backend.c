/* Exact integer arithmetic on the CPU's narrow multiply-add instructions. */
#include "base/memory.h"
#include "base/parallel.h"
#include "gemm/backends/cpu/cost_model.h"
#include "gemm/backends/cpu/macro_kernel.h"
#include "gemm/backends/cpu/pack.h"
#include "matrix/triangle.h"

#include <inttypes.h>
#include <stdio.h>

/* The multiply-adds, and the packed entries, that repay a thread. */
constexpr int64_t MULTIPLY_GRAIN = 4 * MIB;
constexpr int64_t PACK_GRAIN = 16 * KIB;

/* Macro-tiles get shorter, down to MIN_TILE_ROWS, until each thread has this many. */
constexpr int64_t TILES_PER_THREAD = 8;
static_assert(PANEL_ROW_UNIT == 16 * MIN_TILE_ROWS);

/* A is read once per MAX_NR columns, so one pass over the sums takes only as many blocks along k as
 * keep PANEL_ROW_UNIT rows of it in the last-level cache. */
constexpr int64_t K_BLOCKS_PER_PASS = 8;

typedef struct {
    GemmPlan base;
    PackingFormat formats[OPERAND_COUNT];
    int thread_count;
} CpuPlan;

static bool has_kernel(const char *name)
{
    for (const MicroKernel *const *kernel = micro_kernels; *kernel; kernel++)
        if (has_kernel_name(*kernel, name) && (*kernel)->is_supported())
            return true;
    return false;
}

static void list_kernels(Error *error)
{
    for (const MicroKernel *const *kernel = micro_kernels; *kernel; kernel++)
        if ((*kernel)->is_supported() &&
            !(kernel[1] && has_kernel_name(kernel[1], (*kernel)->family)))
            append_error(error, ", %s", (*kernel)->family);
}

static bool accepts_problem(const GemmProblem *problem)
{
    return problem->integer_accumulator != ACCUMULATOR_NONE;
}

static int count_threads(const Context *context, const GemmProblem *problem)
{
    const OperandStats *a = problem->stats[OPERAND_A], *b = problem->stats[OPERAND_B];
    return get_thread_count_for(context, estimate_work(a->mn, a->k, b->mn), MULTIPLY_GRAIN);
}

static double estimate_seconds(const Context *context, const GemmProblem *problem)
{
    return choose_kernel(problem, context->kernel_name).cycles / count_threads(context, problem) /
           NOMINAL_CLOCK_RATE;
}

static GemmPlan *create_plan(const Context *context, const GemmProblem *problem, Error *error)
{
    CpuPlan *plan = allocate_unaligned(sizeof *plan, "a plan", error);
    if (!plan)
        return nullptr;
    const KernelChoice choice = choose_kernel(problem, context->kernel_name);
    plan->thread_count = count_threads(context, problem);
    plan->base = (GemmPlan){
        .backend = &cpu_backend,
        .accumulator = problem->integer_accumulator,
        .seconds = choice.cycles / plan->thread_count / NOMINAL_CLOCK_RATE,
        .min_panel_rows = PANEL_ROW_UNIT,
        .reserved_address_space =
            plan->thread_count * get_macro_tile_scratch_bytes(ACCUMULATOR_INT192, PANEL_ROW_UNIT),
    };
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const OperandStats *stats = problem->stats[operand];
        plan->formats[operand] = (PackingFormat){
            .operand = operand,
            .kernel = choice.kernel,
            .stats = stats,
            .widest = split_into_limbs(get_operand_value_range(stats), choice.splits[operand]),
        };
    }
    return &plan->base;
}

static void describe_plan(const GemmPlan *base, char *text, size_t capacity)
{
    const CpuPlan *plan = (const CpuPlan *)base;
    const MicroKernel *kernel = plan->formats[OPERAND_A].kernel;
    const Limbs *a = &plan->formats[OPERAND_A].widest, *b = &plan->formats[OPERAND_B].widest;
    Term terms[MAX_TERMS];
    const int term_count = list_terms(a, b, terms);
    int64_t length = KC;
    for (int i = 0; i < term_count; i++)
        length = min64(length, kernel->limbs_per_word *
                                   kernel->get_flush_interval(terms[i].max_a, terms[i].max_b));
    snprintf(text, capacity,
             "kernel %s (%s), threads %d, limbs up to %d x %d bits by %d x %d bits%s, products %d, "
             "accumulation length %" PRId64 ", %" PRId64 "-bit sums",
             kernel->family, kernel->name, plan->thread_count, a->count, a->split.width, b->count,
             b->split.width, a->split.karatsuba ? " (Karatsuba)" : "", term_count, length,
             8 * get_accumulator_size(base->accumulator));
}

static void destroy_plan(GemmPlan *plan)
{
    free(plan);
}

static int64_t get_packed_bytes(const GemmPlan *plan, Operand operand, int64_t mn, int64_t k)
{
    return get_packed_panel_bytes(&((const CpuPlan *)plan)->formats[operand], mn, k);
}

typedef struct {
    const PackingFormat *format;
    const Panel *panel;
    int64_t block_count, blocks_per_task;
} PackLoop;

static bool pack_blocks(void *user_data, Task task, Error *)
{
    const PackLoop *loop = user_data;
    const View entries = loop->panel->entries;
    const int64_t k_block_count = ceil_div(entries.cols, KC);
    const int64_t first = task.index * loop->blocks_per_task;
    for (int64_t i = first; i < min64(first + loop->blocks_per_task, loop->block_count); i++) {
        const int64_t mn_block = i / k_block_count, k_block = i % k_block_count;
        const PackedBlock *block = get_packed_block(loop->panel, mn_block, k_block);
        pack_block(loop->format, block,
                   slice_view(entries, mn_block * MC, k_block * KC, block->mn, block->k),
                   task.scratch);
    }
    return true;
}

static bool pack_operand(const Context *context, const GemmPlan *base, const Panel *panel,
                         Error *error)
{
    const int64_t mn = panel->entries.rows, k = panel->entries.cols;
    const CpuPlan *plan = (const CpuPlan *)base;
    const int thread_count = (int)clamp64(mn * k / PACK_GRAIN, 1, plan->thread_count);
    PackLoop loop = {.format = &plan->formats[panel->operand],
                     .panel = panel,
                     .block_count = ceil_div(mn, MC) * ceil_div(k, KC)};
    /* Long runs of blocks keep two threads from faulting in the same huge page. */
    loop.blocks_per_task = ceil_div(loop.block_count, 4 * thread_count);
    lay_out_panel(loop.format, panel);
    return parallel_for(
        context,
        (ParallelLoop){.task_count = ceil_div(loop.block_count, loop.blocks_per_task),
                       .thread_count = thread_count,
                       .scratch_bytes = get_pack_scratch_bytes(loop.format, mn, k),
                       .run = pack_blocks,
                       .user_data = &loop},
        error);
}

typedef struct {
    const PanelProduct *product;
    MacroTile whole; /* as large as the product's sums */
    int64_t tile_rows, tiles_per_row;
    int thread_count;
} MultiplyLoop;

static bool run_macro_tile(void *user_data, Task task, Error *)
{
    const MultiplyLoop *loop = user_data;
    const int64_t row = task.index / loop->tiles_per_row * loop->tile_rows;
    const int64_t col = task.index % loop->tiles_per_row * MAX_NR;
    MacroTile tile = loop->whole;
    BlockRange range = {row, col, min64(loop->tile_rows, tile.sums.rows - row),
                        min64(MAX_NR, tile.sums.cols - col)};
    if (loop->product->is_upper_only) {
        const BlockRange result = get_result_block(loop->product);
        range.rows = find_upper_part(
                         (BlockRange){result.row + row, result.col + col, range.rows, range.cols})
                         .all.rows;
    }
    if (range.rows == 0)
        return true;
    tile.origin = (Position){tile.origin.row + row, col};
    tile.sums = slice_accumulators(tile.sums, range);
    tile.next_col = (task.index + loop->thread_count) % loop->tiles_per_row * MAX_NR;
    multiply_macro_tile(&tile, task.scratch);
    return true;
}

static bool multiply_panels(const Context *context, const GemmPlan *base,
                            const PanelProduct *product, Error *error)
{
    const CpuPlan *plan = (const CpuPlan *)base;
    const AccumulatorMatrix sums = product->sums;
    MultiplyLoop loop = {.product = product,
                         .whole = {.kernel = plan->formats[OPERAND_A].kernel,
                                   .a = product->a,
                                   .b = product->b,
                                   .sums = sums,
                                   .origin = {product->first_row, 0}},
                         .tile_rows = PANEL_ROW_UNIT,
                         .tiles_per_row = ceil_div(sums.cols, MAX_NR),
                         .thread_count = plan->thread_count};
    while (loop.thread_count > 1 && loop.tile_rows > MIN_TILE_ROWS &&
           loop.tiles_per_row * ceil_div(sums.rows, loop.tile_rows) <
               TILES_PER_THREAD * loop.thread_count)
        loop.tile_rows /= 2;
    const ParallelLoop tiles = {
        .task_count = loop.tiles_per_row * ceil_div(sums.rows, loop.tile_rows),
        .thread_count = loop.thread_count,
        .scratch_bytes = get_macro_tile_scratch_bytes(sums.type, min64(sums.rows, loop.tile_rows)),
        .run = run_macro_tile,
        .user_data = &loop,
    };
    const IndexRange k_blocks = {0, ceil_div(product->a->entries.cols, KC)};
    const int64_t pass_count = ceil_div(k_blocks.end * min64(sums.rows, PANEL_ROW_UNIT),
                                        K_BLOCKS_PER_PASS * PANEL_ROW_UNIT);
    for (int64_t pass = 0; pass < pass_count; pass++) {
        const Context pass_context = split_progress(context, pass, pass_count);
        loop.whole.k_blocks = split_range(k_blocks, pass_count, pass);
        loop.whole.mode = pass > 0 ? ACCUMULATE : product->mode;
        if (!parallel_for(&pass_context, tiles, error))
            return false;
    }
    return true;
}

const Backend cpu_backend = {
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
