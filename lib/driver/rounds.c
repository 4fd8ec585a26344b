#include "driver/rounds.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "driver/panels.h"
#include "driver/result_panel.h"

/* Ranks learn of each other's failures after about this many multiply-adds, which take seconds. */
constexpr int64_t WORK_BETWEEN_CHECKS = INT64_C(1) << 38;

/* After a failure a rank skips its work, but keeps communicating until the next allreduce_status.
 */
typedef struct {
    const Communicator *comm;
    const TiledProduct *product;
    const Schedule *schedule;
    const GemmPlan *plan;
    const Tiling *tiling;
    OperandPanels panels[OPERAND_COUNT];
    Requests requests;
    bool is_in_place, is_upper_only;
    char *accumulators;
    int64_t panel_number;
    bool has_pending_write; /* the same on all ranks, since writing is collective */
    ResultPanel pending_write;
    bool ok;
    Error *error;
    double *seconds, phase_start;
} Executor;

static void end_phase(Executor *executor, Phase phase)
{
    if (!executor->product->report)
        return;
    const double now = get_monotonic_time();
    executor->seconds[phase] += now - executor->phase_start;
    executor->phase_start = now;
}

static bool check_all_ranks(Executor *executor)
{
    end_phase(executor, PHASE_COMPUTING);
    executor->ok = allreduce_status(executor->comm, executor->ok, executor->error);
    end_phase(executor, PHASE_WAITING);
    return executor->ok;
}

static void flush_pending_write(Executor *executor)
{
    if (!executor->has_pending_write)
        return;
    executor->has_pending_write = false;
    end_phase(executor, PHASE_COMPUTING);
    executor->ok = write_result_panel(executor->comm, executor->product, executor->pending_write,
                                      executor->ok, executor->error);
    end_phase(executor, PHASE_WRITING);
}

static void poll_shifts(void *user_data)
{
    poll_requests(&((Executor *)user_data)->requests);
}

/* The main thread writes the previous row panel while the other threads multiply the current one.
 */
static void poll_shifts_and_write(void *user_data)
{
    poll_shifts(user_data);
    flush_pending_write(user_data);
}

/* The accumulators for `range`, which lies in one row panel of one step of `round`. */
static ResultPanel get_result_panel(Executor *executor, IterationRange round, IterationRange range)
{
    const BlockRange block = {range.rows.start, range.cols.start, get_length(range.rows),
                              get_length(range.cols)};
    AccumulatorMatrix sums = {.data = executor->accumulators, .type = executor->plan->accumulator};
    Position base = {block.row, block.col};
    if (executor->is_in_place) {
        sums.data = executor->product->result->matrix.data;
        sums.row_stride = executor->product->result->matrix.row_stride;
        base = (Position){};
    } else if (executor->tiling->holds_tile) {
        const IterationRange tile = get_rank_range(executor->schedule, round);
        sums.row_stride = get_length(tile.cols);
        base = (Position){tile.rows.start, tile.cols.start};
    } else {
        /* The two halves of the buffer alternate. */
        sums.data = executor->accumulators +
                    executor->panel_number++ % 2 * (executor->tiling->accumulator_bytes / 2);
        sums.row_stride = block.cols;
    }
    return (ResultPanel){
        slice_accumulators(
            sums, (BlockRange){block.row - base.row, block.col - base.col, block.rows, block.cols}),
        {block.row, block.col},
        executor->is_upper_only};
}

static bool multiply_row_panel(const Context *context, Executor *executor, int step,
                               IterationRange step_range, IterationRange range, ResultPanel result,
                               UpdateMode mode, Error *error)
{
    const AccumulatorMatrix sums = result.sums;
    const BlockRange needed = get_computed_range(result);
    if (needed.rows == 0 || needed.cols == 0)
        return true;
    if (get_length(range.k) == 0) {
        if (mode == OVERWRITE)
            clear_accumulators(sums);
        return true;
    }
    const GemmPlan *plan = executor->plan;
    OperandPanels *a = &executor->panels[OPERAND_A], *b = &executor->panels[OPERAND_B];
    const IterationRange a_range = executor->tiling->packs_whole_a ? step_range : range;
    const PanelProduct product = {.a = &a->packed,
                                  .b = &b->packed,
                                  .first_row = range.rows.start - a_range.rows.start,
                                  .sums = sums,
                                  .mode = mode,
                                  .is_upper_only = result.is_upper_only};
    Context pack_context = mute_progress(context), multiply_context = *context;
    pack_context.between_tasks = (PollCallback){poll_shifts, executor};
    multiply_context.between_tasks = (PollCallback){poll_shifts_and_write, executor};
    return pack_panel(&pack_context, plan, b, step, range, error) &&
           pack_panel(&pack_context, plan, a, step, a_range, error) &&
           plan->backend->multiply(&multiply_context, plan, &product, error);
}

/* Multiplies one pair of panels while they are shifted, and writes the sums that this completes. */
static bool run_step(const Context *context, Executor *executor, IterationRange round,
                     int64_t slice, int step)
{
    const Tiling *tiling = executor->tiling;
    const Schedule *schedule = executor->schedule;
    const bool steps_accumulate = schedule->parts.k > 1;
    const UpdateMode mode = slice > 0 || (steps_accumulate && step > 0) ? ACCUMULATE : OVERWRITE;
    const bool completes = slice + 1 == tiling->k_slice_count &&
                           (!steps_accumulate || step + 1 == schedule->step_count);
    const int64_t panels_per_check =
        executor->comm->size == 1 ? 1 : max64(1, WORK_BETWEEN_CHECKS / tiling->panel_work);
    const IterationRange step_range = get_step_range(schedule, round, step);
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        start_panel_shift(&executor->panels[operand], step, &executor->requests);

    for (int64_t i = 0; i < tiling->panel_count; i++) {
        IterationRange range = step_range;
        range.rows.start = min64(range.rows.start + i * tiling->panel_rows, range.rows.end);
        range.rows.end = min64(range.rows.start + tiling->panel_rows, range.rows.end);
        const ResultPanel result = get_result_panel(executor, round, range);
        const Context panel_context = split_progress(context, i, tiling->panel_count);
        Error error;
        if (executor->ok && !multiply_row_panel(&panel_context, executor, step, step_range, range,
                                                result, mode, &error)) {
            executor->ok = false;
            *executor->error = error;
        }
        flush_pending_write(executor);
        executor->has_pending_write = completes;
        executor->pending_write = result;
        if ((i + 1) % panels_per_check == 0 && !check_all_ranks(executor))
            break;
    }
    end_phase(executor, PHASE_COMPUTING);
    wait_requests(&executor->requests);
    end_phase(executor, PHASE_WAITING);
    return check_all_ranks(executor);
}

static void emit_trace_event(const Executor *executor, TraceEvent *event, int step)
{
    event->step = step;
    if (executor->product->trace)
        executor->product->trace(executor->comm, event);
}

static bool run_round(const Context *context, Executor *executor, int64_t round)
{
    const Tiling *tiling = executor->tiling;
    const int step_count = executor->schedule->step_count;
    TraceEvent event = {.schedule = executor->schedule,
                        .range = get_round_range(tiling, round),
                        .round = round,
                        .round_count = count_rounds(tiling)};
    const Context muted = mute_progress(context);
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (!read_initial_panels(&muted, &executor->panels[operand], event.range, executor->error))
            return false;
    end_phase(executor, PHASE_READING);

    emit_trace_event(executor, &event, -1);
    for (int step = 0; step < step_count; step++) {
        const Context step_context = split_progress(context, step, step_count);
        if (!run_step(&step_context, executor, event.range, round % tiling->k_slice_count, step))
            return false;
        emit_trace_event(executor, &event, step);
    }
    /* The next tile would overwrite these accumulators. */
    if (tiling->holds_tile || round + 1 == event.round_count)
        flush_pending_write(executor);
    return check_all_ranks(executor);
}

static bool touch_huge_page(void *user_data, Task task, Error *)
{
    ((char *)user_data)[task.index * HUGE_PAGE] = 0;
    return true;
}

/* Threads that first met a huge page together would each clear a copy of it. */
static bool prefault_memory(const Context *context, void *memory, int64_t bytes, Error *error)
{
    const Context muted = mute_progress(context);
    return bytes < HUGE_PAGE ||
           parallel_for(
               &muted,
               (ParallelLoop){.task_count = bytes / HUGE_PAGE,
                              .thread_count = get_thread_count_for(context, bytes, HUGE_PAGE),
                              .run = touch_huge_page,
                              .user_data = memory},
               error);
}

/* The accumulators come first in the workspace, and then each operand's slots and packed panel. */
static void divide_workspace(Executor *executor, const TilingProblem *problem, char *workspace)
{
    const Tiling *tiling = executor->tiling;
    executor->accumulators = workspace;
    workspace += tiling->accumulator_bytes;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        char *packed = workspace + tiling->slot_counts[operand] * tiling->slot_bytes[operand];
        executor->panels[operand] =
            (OperandPanels){.comm = executor->comm,
                            .schedule = executor->schedule,
                            .operand = operand,
                            .source = executor->product->operands[operand],
                            .type = problem->panel_types[operand],
                            .slots = workspace,
                            .slot_count = tiling->slot_counts[operand],
                            .slot_bytes = tiling->slot_bytes[operand],
                            .packed = {.operand = operand, .packed = packed}};
        workspace = packed + tiling->packed_bytes[operand];
    }
}

/* OpenBLAS would retry for ever if it could not map its buffers. */
static bool check_backend_memory(const GemmPlan *plan, Error *error)
{
    const int64_t bytes = plan->reserved_address_space;
    return bytes < MIN_CHECKED_BYTES || bytes <= get_free_address_space() ||
           FAIL_AS(error, RM_OUT_OF_MEMORY,
                   "cannot allocate %s of memory for the back end: ulimit leaves %s",
                   format_size(bytes).text, format_size(get_free_address_space()).text);
}

bool run_rounds(const Context *context, const Communicator *comm, const TiledProduct *product,
                const TilingProblem *problem, const Tiling *tiling, ProductReport *totals,
                Error *error)
{
    Executor executor = {.comm = comm,
                         .product = product,
                         .schedule = problem->schedule,
                         .plan = problem->plan,
                         .tiling = tiling,
                         .is_in_place = problem->target == TARGET_IN_PLACE,
                         .is_upper_only = problem->is_upper_only,
                         .error = error,
                         .seconds = totals->seconds,
                         .phase_start = product->report ? get_monotonic_time() : 0};
    const View result = product->result->matrix;
    AUTO_FREE char *workspace = allocate_unaligned(
        saturating_add(tiling->workspace_bytes, CACHE_LINE), "the product", error);
    executor.ok =
        workspace && prefault_memory(context, workspace, tiling->accumulator_bytes, error) &&
        (!product->result->is_allocated ||
         prefault_memory(context, result.data,
                         get_matrix_bytes(result.type, result.rows, result.cols), error)) &&
        check_backend_memory(problem->plan, error);
    if (!check_all_ranks(&executor))
        return false;
    divide_workspace(&executor, problem, align_to_cache_line(workspace));
    for (int64_t round = 0; round < count_rounds(tiling); round++) {
        const Context round_context = split_progress(context, round, count_rounds(tiling));
        if (!run_round(&round_context, &executor, round))
            return false;
    }
    totals->panel_bytes +=
        executor.panels[OPERAND_A].shifted_bytes + executor.panels[OPERAND_B].shifted_bytes;
    return true;
}
