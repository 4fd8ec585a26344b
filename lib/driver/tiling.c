#include "driver/tiling.h"

#include "base/memory.h"
#include "base/simd.h"

/* Rounds are not split below this extent per step, which takes only kilobytes. */
constexpr int64_t MIN_TILE_EXTENT = 4;
constexpr int64_t MIN_SLICE_K = 64;

/* Per thread: a row panel's packed A, and its sums, should stay in the last-level cache. */
constexpr int64_t PANEL_BYTES = 2 * MIB;

/* Smaller tiles would take very long, so a lower limit fails at the allocation instead. */
constexpr int64_t MIN_BUDGET = 2 * MIB;

/* A rank may use 100 MiB beyond twice its share of the matrices. MPI, BLAS and the threads' buffers
 * take up to RUNTIME_MEMORY of that. */
constexpr int64_t RUNTIME_MEMORY = 76 * MIB;
constexpr int64_t SPARE_MEMORY = 100 * MIB - RUNTIME_MEMORY;

/* Costs in nanoseconds. Only their ratios matter. */
constexpr double STEP_COST = 30e3;       /* synchronising threads and ranks */
constexpr double SYSTEM_CALL_COST = 600; /* one read or write of a partial row */
constexpr double PACK_COST = 0.5;        /* per entry */
constexpr double READ_COST = 1.0;        /* per entry */
constexpr double TRANSFER_COST = 0.5;    /* per byte that is shifted or spooled */
constexpr double MEMORY_COST = 0.1;      /* per byte that is faulted in, or streamed from memory */

/* Splitting also shortens sequential reads and leaves partial blocks, which is not modelled. */
constexpr double SPLIT_PENALTY = 1.05;

/* The largest range of any round and rank, with each round split into `parts`. */
static IterationRange get_max_range(const Tiling *tiling, BlockIndex parts)
{
    const IterationRange whole = tiling->whole;
    return (IterationRange){{0, ceil_div(whole.rows.end, tiling->row_tile_count * parts.row)},
                            {0, ceil_div(whole.k.end, tiling->k_slice_count * parts.k)},
                            {0, ceil_div(whole.cols.end, tiling->col_tile_count * parts.col)}};
}

static IterationRange get_max_rank_range(const Tiling *tiling, const Schedule *schedule)
{
    const BlockIndex parts = schedule->parts, stride = schedule->stride;
    return get_max_range(tiling, (BlockIndex){stride.row ? 1 : parts.row, stride.k ? 1 : parts.k,
                                              stride.col ? 1 : parts.col});
}

static int64_t align_bytes(int64_t bytes)
{
    return saturating_add(bytes, CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static int64_t choose_panel_rows(const Context *context, const TilingProblem *problem,
                                 IterationRange step)
{
    const GemmPlan *plan = problem->plan;
    if (step.rows.end <= plan->min_panel_rows)
        return plan->min_panel_rows;
    const bool copies_sums = problem->target != TARGET_IN_PLACE || problem->is_upper_only;
    const int64_t sum_bytes = copies_sums ? get_accumulator_size(plan->accumulator) : 0;
    const int64_t unit_bytes =
        max64(PANEL_ROW_UNIT * step.cols.end * sum_bytes,
              plan->backend->get_packed_bytes(plan, OPERAND_A, PANEL_ROW_UNIT, step.k.end));
    const int64_t units = PANEL_BYTES * get_thread_count(context) / max64(1, unit_bytes);
    return max64(plan->min_panel_rows, PANEL_ROW_UNIT * units);
}

/* Derives the other members from the three counts and panel_rows. */
static void measure_tiling(Tiling *tiling, const TilingProblem *problem)
{
    const Schedule *schedule = problem->schedule;
    const GemmPlan *plan = problem->plan;
    const IterationRange step = get_max_range(tiling, schedule->parts);
    const IterationRange rank = get_max_rank_range(tiling, schedule);
    const int64_t m = step.rows.end, k = step.k.end, n = step.cols.end;
    const int64_t panel_rows = min64(m, tiling->panel_rows);
    tiling->panel_count = ceil_div(m, tiling->panel_rows);
    tiling->panel_work = estimate_work(panel_rows, k, n);
    tiling->packs_whole_a = schedule->step_count > 1 && schedule->parts.k == 1;
    tiling->holds_tile = tiling->k_slice_count > 1 || schedule->parts.k > 1;

    const int64_t panel_buffer_count = is_single_panel(tiling, schedule) ? 1 : 2;
    const int64_t sum_count = problem->target == TARGET_IN_PLACE ? 0
                              : tiling->holds_tile ? m * rank.cols.end
                                                   : panel_rows * n * panel_buffer_count;
    tiling->accumulator_bytes =
        align_bytes(saturating_mul(sum_count, get_accumulator_size(plan->accumulator)));
    tiling->packed_bytes[OPERAND_A] = align_bytes(plan->backend->get_packed_bytes(
        plan, OPERAND_A, tiling->packs_whole_a ? m : panel_rows, k));
    tiling->packed_bytes[OPERAND_B] =
        align_bytes(plan->backend->get_packed_bytes(plan, OPERAND_B, n, k));

    tiling->workspace_bytes = tiling->accumulator_bytes;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const bool shifts = is_shifted(schedule, operand, 0);
        const BlockRange block = get_operand_block(shifts ? step : rank, operand);
        tiling->slot_counts[operand] = shifts ? schedule->shifts[operand].initial_count + 1 : 1;
        tiling->slot_bytes[operand] =
            align_bytes(get_matrix_bytes(problem->panel_types[operand], block.rows, block.cols));
        const int64_t bytes =
            saturating_mul(tiling->slot_bytes[operand], tiling->slot_counts[operand]);
        const bool is_sendable = !shifts || tiling->slot_bytes[operand] <= MAX_MESSAGE_BYTES;
        tiling->workspace_bytes = saturating_add(
            tiling->workspace_bytes,
            is_sendable ? saturating_add(bytes, tiling->packed_bytes[operand]) : INT64_MAX);
    }
}

/* What one round spends on reading, shifting and packing an operand. */
static double estimate_operand_cost(const Tiling *tiling, const TilingProblem *problem,
                                    Operand operand)
{
    const BlockRange block = transpose_block_if(
        problem->is_column_major[operand],
        get_operand_block(get_max_rank_range(tiling, problem->schedule), operand));
    const DataType type = problem->panel_types[operand];
    const double shifted_bytes =
        is_shifted(problem->schedule, operand, 0) ? (double)get_type_size(type) : 0;
    const double entry_cost = PACK_COST + (type ? READ_COST : 0) + shifted_bytes * TRANSFER_COST;
    return (double)block.rows * ((double)block.cols * entry_cost + (type ? SYSTEM_CALL_COST : 0));
}

/* The time that depends on the tiling, which leaves out the multiplication itself. */
static double estimate_tiling_cost(const Tiling *tiling, const TilingProblem *problem)
{
    const int step_count = problem->schedule->step_count;
    const IterationRange rank = get_max_rank_range(tiling, problem->schedule);
    const double m = (double)rank.rows.end, k = (double)rank.k.end, n = (double)rank.cols.end;
    const double sum_bytes = m * n * (double)get_accumulator_size(problem->plan->accumulator);
    const bool keeps_b = tiling->k_slice_count == 1 && step_count == 1;

    double round_cost = STEP_COST * step_count + estimate_operand_cost(tiling, problem, OPERAND_A) +
                        estimate_operand_cost(tiling, problem, OPERAND_B) /
                            (keeps_b ? (double)tiling->row_tile_count : 1);
    /* Every row panel streams all of the step's B. */
    round_cost += (double)tiling->panel_count * k * n * 2 * MEMORY_COST;
    if (tiling->holds_tile)
        round_cost += 2 * sum_bytes * problem->schedule->parts.k * MEMORY_COST;
    if (tiling->col_tile_count > 1 && problem->target >= TARGET_FILE)
        round_cost += (4 * m * SYSTEM_CALL_COST +
                       (problem->target == TARGET_STREAM ? 2 * sum_bytes * TRANSFER_COST : 0)) /
                      (double)tiling->k_slice_count;
    const double round_count = (double)count_rounds(tiling);
    return (round_cost * round_count + (double)tiling->workspace_bytes * MEMORY_COST) *
           (round_count > 1 ? SPLIT_PENALTY : 1);
}

/* Per-rank budget: 2 * (bytes of A, B and C) / rank_count + SPARE_MEMORY, capped by the rank's
 * share of the host's memory and by its address space limit. The lowest of any rank applies. */
static int64_t get_memory_budget(const Context *context, const Communicator *comm,
                                 const TilingProblem *problem)
{
    if (context->memory_budget)
        return context->memory_budget;
    const int64_t share = saturating_mul(2, problem->matrix_bytes / comm->size);
    const int64_t host_share = get_available_memory() / comm->host_size / 4 * 3 - RUNTIME_MEMORY;
    const int64_t address_space = get_free_address_space() - problem->plan->reserved_address_space -
                                  (8 + 2 * get_thread_count(context)) * MIB;
    int64_t budget = min64(min64(saturating_add(share - problem->borrowed_bytes, SPARE_MEMORY),
                                 max64(host_share, SPARE_MEMORY)),
                           max64(address_space, MIN_BUDGET));
    allreduce_int64(comm, &budget, 1, REDUCE_MIN);
    return budget;
}

static Tiling make_tiling(const Context *context, const TilingProblem *problem, int64_t row_tiles,
                          int64_t col_tiles, int64_t k_slices)
{
    Tiling tiling = {.whole = problem->whole,
                     .row_tile_count = row_tiles,
                     .col_tile_count = col_tiles,
                     .k_slice_count = k_slices};
    tiling.panel_rows =
        choose_panel_rows(context, problem, get_max_range(&tiling, problem->schedule->parts));
    measure_tiling(&tiling, problem);
    return tiling;
}

/* Tries 1, 2, 3, 4, 6, 9, ... parts, so that at most a third of the budget goes unused. */
static int64_t increase_count(int64_t count)
{
    return count + max64(1, count / 2);
}

/* For each split along k and along the columns, the candidate has the fewest row tiles that fit. */
static Tiling search_tilings(const Context *context, const TilingProblem *problem, Tiling best,
                             int64_t budget)
{
    const IterationRange step = get_max_range(&best, problem->schedule->parts);
    const int64_t max_row_tiles = max64(1, step.rows.end / MIN_TILE_EXTENT);
    const int64_t max_col_tiles = max64(1, step.cols.end / MIN_TILE_EXTENT);
    const int64_t max_k_slices = max64(1, step.k.end / MIN_SLICE_K);
    double best_cost = INFINITY;
    for (int64_t slices = 1; slices <= max_k_slices; slices = increase_count(slices))
        for (int64_t cols = 1; cols <= max_col_tiles; cols = increase_count(cols)) {
            Tiling tiling = make_tiling(context, problem, 1, cols, slices);
            while (tiling.workspace_bytes > budget &&
                   increase_count(tiling.row_tile_count) <= max_row_tiles)
                tiling = make_tiling(context, problem, increase_count(tiling.row_tile_count), cols,
                                     slices);
            const double cost =
                tiling.workspace_bytes > budget ? INFINITY : estimate_tiling_cost(&tiling, problem);
            if (cost < best_cost ||
                (isinf(best_cost) && tiling.workspace_bytes < best.workspace_bytes)) {
                best = tiling;
                best_cost = cost;
            }
            if (cost > 2 * best_cost && !isinf(cost) && tiling.row_tile_count == 1)
                break;
        }
    return best;
}

Tiling choose_tiling(const Context *context, const Communicator *comm, const TilingProblem *problem)
{
    Tiling tiling = make_tiling(context, problem, 1, 1, 1);
    if (comm->size == 1 && !context->memory_budget && tiling.workspace_bytes <= MIN_CHECKED_BYTES)
        return tiling;
    const int64_t budget = get_memory_budget(context, comm, problem);
    if (tiling.workspace_bytes > min64(budget, MIN_CHECKED_BYTES))
        tiling = search_tilings(context, problem, tiling, budget);

    /* Ranks with different kernels or thread counts may have chosen differently. */
    int64_t maxima[] = {tiling.row_tile_count, tiling.col_tile_count, tiling.k_slice_count,
                        -tiling.panel_rows};
    allreduce_int64(comm, maxima, COUNT_OF(maxima), REDUCE_MAX);
    tiling = make_tiling(context, problem, maxima[0], maxima[1], maxima[2]);
    tiling.panel_rows = -maxima[3];
    measure_tiling(&tiling, problem);
    return tiling;
}

IterationRange get_round_range(const Tiling *tiling, int64_t round)
{
    const int64_t tile = round / tiling->k_slice_count;
    return (IterationRange){
        split_range(tiling->whole.rows, tiling->row_tile_count, tile % tiling->row_tile_count),
        split_range(tiling->whole.k, tiling->k_slice_count, round % tiling->k_slice_count),
        split_range(tiling->whole.cols, tiling->col_tile_count, tile / tiling->row_tile_count)};
}
