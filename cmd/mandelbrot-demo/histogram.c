/* Rows differ greatly in cost, but adjacent rows cost about the same. So rows are distributed
 * cyclically, which balances the ranks with no messages. A rank's threads share memory, so they are
 * scheduled dynamically: each takes the next pixels as soon as it is free.
 *
 * An image that is written is computed one row panel at a time, which takes little memory. */
#include "histogram.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "collective/collective.h"
#include "escape.h"
#include "matrix/copy.h"

enum {
    MIN_TASKS = 8,          /* per thread, so that all finish a panel at about the same time */
    PANEL_PIXELS = 1 << 18, /* per rank */
    BIN_ALIGNMENT = 16,     /* keeps two threads' bins out of one cache line */
    GRAIN = 1 << 20,        /* pixels times iterations that are worth starting a thread for */
};

typedef struct {
    const Viewport *viewport;
    CollectiveComm comm;
    int thread_count;
    int64_t rows_per_rank; /* in a panel */
    int64_t bin_count;
    int64_t *histograms; /* one per thread, so that counting needs no lock */
    int64_t *own_rows;   /* this and the next two are nullptr unless the times are written */
    int64_t *gathered_rows;
    int32_t *panel;
    IndexRange panel_rows;
    int64_t pixel_count, task_pixels; /* this rank's in the panel, and in one task */
} HistogramState;

typedef struct {
    EscapeWorkspace workspace;
    int64_t times[MAX_POINTS];
} PixelScratch;

static bool allocate_buffers(HistogramState *state, const Writer *writer, Error *error)
{
    const int64_t size = sizeof(int64_t), bytes = state->thread_count * state->bin_count * size;
    if (!(state->histograms = allocate_memory(bytes, "the histogram", error)))
        return false;
    memset(state->histograms, 0, (size_t)bytes);
    if (!writer)
        return true;

    const int64_t own_count = state->rows_per_rank * state->viewport->cols;
    const int64_t total = state->comm.rank == ROOT_RANK ? own_count * state->comm.size : 0;
    state->own_rows = allocate_memory(own_count * size, "a row panel", error);
    state->gathered_rows = allocate_memory(total * size, "a row panel", error);
    state->panel = allocate_memory(total * (int64_t)sizeof *state->panel, "a row panel", error);
    return state->own_rows && state->gathered_rows && state->panel;
}

static int64_t count_rank_rows(const HistogramState *state, int rank)
{
    return ceil_div(max64(0, get_length(state->panel_rows) - rank), state->comm.size);
}

/* This rank's pixels in the panel are numbered in row-major order; `first` is such a number. */
static void compute_pixel_centres(const HistogramState *state, int64_t first, PointList *points)
{
    const Viewport view = *state->viewport;
    const int p = state->comm.size;
    int64_t row = state->panel_rows.start + first / view.cols * p + state->comm.rank;
    int col = (int)(first % view.cols);
    for (int done = 0; done < points->count; row += p, col = 0) {
        const int count = (int)min64(view.cols - col, points->count - done);
        const double y = view.y - ((double)row + 0.5 - (double)view.rows / 2) * view.pixel_size;
        for (int i = 0; i < count; i++) {
            points->x[done + i] =
                view.x + (col + i + 0.5 - (double)view.cols / 2) * view.pixel_size;
            points->y[done + i] = y;
        }
        done += count;
    }
}

static bool count_pixels(void *user_data, Task task, Error *)
{
    const HistogramState *state = user_data;
    PixelScratch *scratch = task.scratch;
    const int64_t first = task.index * state->task_pixels;
    const int count = (int)min64(state->task_pixels, state->pixel_count - first);
    scratch->workspace.c.count = count;
    compute_pixel_centres(state, first, &scratch->workspace.c);
    compute_escape_times(&scratch->workspace, state->viewport->iterations, scratch->times);

    int64_t *histogram = state->histograms + task.thread_index * state->bin_count;
    for (int i = 0; i < count; i++)
        histogram[scratch->times[i]]++;
    if (state->own_rows)
        copy_values(state->own_rows + first, scratch->times, count);
    return true;
}

static bool count_panel(HistogramState *state, Error *error)
{
    const double rows = (double)state->viewport->rows;
    const Context context =
        narrow_progress(get_tool_context(), (double)state->panel_rows.start / rows,
                        (double)state->panel_rows.end / rows);
    state->pixel_count = count_rank_rows(state, state->comm.rank) * state->viewport->cols;
    state->task_pixels = min64(
        round_up(1 + state->pixel_count / state->thread_count / MIN_TASKS, LANES), MAX_POINTS);
    const ParallelLoop loop = {.task_count = ceil_div(state->pixel_count, state->task_pixels),
                               .thread_count = state->thread_count,
                               .scratch_bytes = sizeof(PixelScratch),
                               .run = count_pixels,
                               .user_data = state};
    return parallel_for(&context, loop, error);
}

/* Rank 0 gathers each rank's rows, and interleaves them in the image's order. */
static bool write_panel(HistogramState *state, Writer *writer, Error *error)
{
    const int p = state->comm.size;
    const int64_t rows = get_length(state->panel_rows), cols = state->viewport->cols;
    const CollectiveArgs args = {.sendbuf = state->own_rows,
                                 .recvbuf = state->gathered_rows,
                                 .count = count_rank_rows(state, ROOT_RANK) * cols};
    run_collective(&gather_binomial, &state->comm, &args);
    if (state->comm.rank != ROOT_RANK)
        return true;

    for (int rank = 0; rank < min64(p, rows); rank++) {
        const int64_t row_count = count_rank_rows(state, rank);
        View interleaved = make_view(state->panel + rank * cols, TYPE_INT32, row_count, cols);
        interleaved.row_stride = p * cols;
        copy_view(interleaved,
                  make_view(state->gathered_rows + rank * args.count, TYPE_INT64, row_count, cols));
    }
    return append_entries(writer, make_view(state->panel, TYPE_INT32, rows, cols), error);
}

static bool count_all_panels(HistogramState *state, Writer *writer, Error *error)
{
    const Communicator *comm = state->comm.base;
    const int64_t rows = state->viewport->rows, step = state->rows_per_rank * comm->size;
    bool ok = true;
    for (int64_t start = 0; ok && start < rows; start += step) {
        state->panel_rows = (IndexRange){start, min64(start + step, rows)};
        ok = allreduce_status(comm, count_panel(state, error), error) &&
             (!writer || allreduce_status(comm, write_panel(state, writer, error), error));
    }
    clear_progress();
    return ok;
}

int64_t *compute_histogram(const Viewport *viewport, const Communicator *comm, Writer *writer,
                           Error *error)
{
    const int64_t work = saturating_mul(viewport->rows * viewport->cols, viewport->iterations);
    HistogramState state = {
        .viewport = viewport,
        .comm = create_collective_comm(comm),
        .thread_count = get_thread_count_for(get_tool_context(), work / comm->size, GRAIN),
        .rows_per_rank = writer ? ceil_div(PANEL_PIXELS, viewport->cols) : viewport->rows,
        .bin_count = round_up(viewport->iterations + 1, BIN_ALIGNMENT)};
    log_verbose("ranks=%d threads=%d", comm->size, state.thread_count);
    const bool ok = allreduce_status(comm, allocate_buffers(&state, writer, error), error) &&
                    count_all_panels(&state, writer, error);

    /* The first half of the array reduction: among this rank's threads. */
    for (int thread = 1; ok && thread < state.thread_count; thread++)
        reduce_local(REDUCE_SUM, state.histograms, state.histograms,
                     state.histograms + thread * state.bin_count, state.bin_count);
    destroy_collective_comm(&state.comm);
    free(state.own_rows);
    free(state.gathered_rows);
    free(state.panel);
    if (!ok)
        free(state.histograms);
    return ok ? state.histograms : nullptr;
}
