#include "matrix/verify/block_product.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/simd.h"
#include "matrix/verify/tolerance.h"

#include <stdatomic.h>

/* A task is an MC x NC block of C. Terms are skipped for an MR x NR micro-tile, KC at a time. */
constexpr int64_t MR = 6;
constexpr int64_t NR = 8;
constexpr int64_t MC = 40 * MR;
constexpr int64_t NC = 32 * NR;
constexpr int64_t KC = 128;
constexpr int64_t ROW_PADDING = 8; /* keeps a buffer's rows out of one another's cache sets */

/* Factors for both operands. UPSCALE makes subnormals, which are slow, normal, and causes no
 * overflow up to MAX_UPSCALED. After DOWNSCALE no sum overflows. */
constexpr double UPSCALE = 0x1p64;
constexpr double MAX_UPSCALED = 0x1p400;
constexpr double DOWNSCALE = 0x1p-528;

typedef double Float64x4 [[gnu::vector_size(32), gnu::may_alias]];

typedef struct {
    const SmallEntryCheck *check;
    RoundingModel model;
    double *a_maxima, *b_maxima; /* for each KC terms, of each row of A and each column of B */
    double scale;
    CheckResult *result;
    atomic_bool has_result;
} BlockProduct;

typedef double BlockBuffer[MC][NC + ROW_PADDING];

typedef struct {
    double a[MC][KC + ROW_PADDING], b[KC][NC + ROW_PADDING];
    BlockBuffer entries, sums, magnitudes;
    bool is_pending[MC][NC];
    double cutoffs[MC / MR][NC / NR]; /* terms up to this magnitude are negligible */
    double min_cutoff;                /* infinite if no entry is pending */
    BlockRange range;
} BlockWorkspace;

typedef enum { SUM_TERMS, SUM_MAGNITUDES } SumKind;

/* Ignores NaNs. */
[[gnu::always_inline]] static inline double find_max_magnitude(const double *values, int64_t count)
{
    double max = 0;
#pragma omp simd reduction(max : max)
    for (int64_t i = 0; i < count; i++) {
        const double magnitude = isnan(values[i]) ? 0 : fabs(values[i]);
        max = magnitude > max ? magnitude : max;
    }
    return max;
}

VECTORISED static void update_a_maxima(const void *user_data, VerifyTile tile)
{
    const BlockProduct *product = user_data;
    const int64_t m = product->check->input->a.rows;
    for (int64_t row = 0; row < tile.entries.rows; row++)
        for (int64_t col = 0; col < tile.entries.cols;) {
            const RowSegment segment = get_segment(tile, row, col, KC);
            double *max = &product->a_maxima[segment.col / KC * m + segment.row];
            *max = fmax(*max, find_max_magnitude(segment.entries, segment.count));
            col += segment.count;
        }
}

VECTORISED static void update_b_maxima(const void *user_data, VerifyTile tile)
{
    const BlockProduct *product = user_data;
    const int64_t n = product->check->input->b.cols;
    const double *entries = tile.entries.data;
    for (int64_t row = 0; row < tile.entries.rows; row++, entries += tile.entries.row_stride) {
        double *maxima = product->b_maxima + (tile.origin.row + row) / KC * n + tile.origin.col;
        for (int64_t col = 0; col < tile.entries.cols; col++)
            maxima[col] = fabs(entries[col]) > maxima[col] ? fabs(entries[col]) : maxima[col];
    }
}

static View copy_to_buffer(double *buffer, int64_t stride, View block)
{
    View to = make_view(buffer, TYPE_FLOAT64, block.rows, block.cols);
    to.row_stride = stride;
    copy_view(to, block);
    return to;
}

VECTORISED static void pack_block(double *buffer, int64_t stride, View block, double scale,
                                  SumKind kind)
{
    if (block.type != TYPE_FLOAT64 || block.col_stride != 1)
        block = copy_to_buffer(buffer, stride, block);
    const double *entries = block.data;
    for (int64_t row = 0; row < block.rows; row++, buffer += stride, entries += block.row_stride) {
        if (row + PREFETCH_ROWS < block.rows)
            prefetch_row(entries + PREFETCH_ROWS * block.row_stride,
                         block.cols * (int64_t)sizeof(double));
#pragma omp simd
        for (int64_t col = 0; col < block.cols; col++)
            buffer[col] = scale * (kind == SUM_MAGNITUDES ? fabs(entries[col]) : entries[col]);
    }
}

VECTORISED static void multiply_micro_tile(const BlockWorkspace *work, Position tile, int64_t count,
                                           BlockBuffer out)
{
    Float64x4 sums[MR][2] = {};
    for (int64_t index = 0; index < count; index++) {
        const Float64x4 *b = (const Float64x4 *)&work->b[index][tile.col];
        for (int64_t i = 0; i < MR; i++)
            for (int j = 0; j < 2; j++)
                sums[i][j] += work->a[tile.row + i][index] * b[j];
    }
    for (int64_t i = 0; i < MR; i++)
        for (int j = 0; j < 2; j++)
            ((Float64x4 *)&out[tile.row + i][tile.col])[j] += sums[i][j];
}

/* Reduces `count` values to one maximum for each `width`, and returns the largest. */
static double reduce_maxima(double *maxima, const double *values, int64_t count, int64_t width)
{
    for (int64_t i = 0; i < count; i += width)
        maxima[i / width] = find_max_magnitude(values + i, min64(width, count - i));
    return find_max_magnitude(maxima, ceil_div(count, width));
}

/* Computes the pending entries, times scale^2. Rows and columns past the block's edge are unused.
 */
static void multiply_block(const BlockProduct *product, BlockWorkspace *work, double scale,
                           SumKind kind)
{
    const View a = product->check->input->a, b = product->check->input->b;
    const BlockRange range = work->range;
    auto const out = kind == SUM_TERMS ? work->sums : work->magnitudes;
    for (int64_t row = 0; row < round_up(range.rows, MR); row++)
        memset(out[row], 0, (size_t)round_up(range.cols, NR) * sizeof(double));
    for (int64_t first = 0; first < a.cols; first += KC) {
        const double *row_maxima = product->a_maxima + first / KC * a.rows + range.row;
        const double *col_maxima = product->b_maxima + first / KC * b.cols + range.col;
        double a_maxima[MC / MR] = {}, b_maxima[NC / NR] = {};
        const double max_term = reduce_maxima(a_maxima, row_maxima, range.rows, MR) *
                                reduce_maxima(b_maxima, col_maxima, range.cols, NR);
        if (max_term <= work->min_cutoff)
            continue;
        const int64_t count = min64(KC, a.cols - first);
        pack_block(*work->a, COUNT_OF(*work->a), slice_view(a, range.row, first, range.rows, count),
                   scale, kind);
        pack_block(*work->b, COUNT_OF(*work->b), slice_view(b, first, range.col, count, range.cols),
                   scale, kind);
        for (int64_t j = 0; j * NR < range.cols; j++)
            for (int64_t i = 0; i * MR < range.rows; i++)
                if (a_maxima[i] * b_maxima[j] > work->cutoffs[i][j])
                    multiply_micro_tile(work, (Position){i * MR, j * NR}, count, out);
    }
}

/* A term is negligible if it is within a unit roundoff of each pending entry of its micro-tile. */
VECTORISED static void update_cutoffs(const RoundingModel *model, BlockWorkspace *work)
{
    const double max = model->max;
    work->min_cutoff = INFINITY;
    for (int64_t i = 0; i * MR < work->range.rows; i++) {
        double minima[NC];
        for (int64_t col = 0; col < round_up(work->range.cols, NR); col++)
            minima[col] = INFINITY;
        for (int64_t row = i * MR; row < min64(i * MR + MR, work->range.rows); row++)
            for (int64_t col = 0; col < work->range.cols; col++) {
                const double entry = fabs(work->entries[row][col]), min = minima[col];
                const double finite = entry < max ? entry : max;
                minima[col] = (work->is_pending[row][col] & (finite < min)) ? finite : min;
            }
        for (int64_t j = 0; j * NR < work->range.cols; j++) {
            double min = INFINITY;
            for (int64_t col = j * NR; col < j * NR + NR; col++)
                min = minima[col] < min ? minima[col] : min;
            work->cutoffs[i][j] = model->epsilon * (min / 2 + model->min / 2);
            work->min_cutoff = fmin(work->min_cutoff, work->cutoffs[i][j]);
        }
    }
}

VECTORISED static void mark_pending_entries(const SmallEntryCheck *check, BlockWorkspace *work)
{
    const BlockRange range = work->range;
    const double *weights = check->probe_magnitudes + range.col;
    memset(work->is_pending, false, (size_t)range.rows * NC);
    for (int64_t row = 0; row < range.rows; row++) {
        const bool is_marked = check->coverage[range.row + row] == ROW_NEEDS_PRODUCT;
        const double threshold = get_threshold(check, range.row + row);
        for (int64_t col = 0; col < range.cols; col++)
            work->is_pending[row][col] =
                is_marked & (weights[col] != 0) &
                !(fabs(work->entries[row][col]) * weights[col] >= threshold);
    }
}

/* |sum| is a lower bound of the sum of magnitudes, and suffices unless the terms cancel. */
VECTORISED static void accept_uncancelled_entries(const BlockProduct *product, BlockWorkspace *work)
{
    const WorstCaseBound bound = get_worst_case_bound(&product->model);
    const double scale = product->scale * product->scale, absolute = bound.absolute * scale;
    const BlockRange range = work->range;
    for (int64_t row = 0; row < range.rows; row++)
        for (int64_t col = 0; col < range.cols; col++) {
            const double sum = work->sums[row][col];
            const double error = fabs(work->entries[row][col] * scale - sum);
            work->is_pending[row][col] &= !(error - bound.relative * fabs(sum) <= absolute);
        }
}

/* Leaves only the entries pending whose magnitudes have overflowed. */
static void verify_pending_entries(BlockProduct *product, BlockWorkspace *work, long double scale)
{
    const BlockRange range = work->range;
    const long double factor = 1 / (scale * scale);
    for (int64_t row = 0; row < range.rows; row++)
        for (int64_t col = 0; col < range.cols; col++) {
            if (!work->is_pending[row][col] || !isfinite(work->magnitudes[row][col]))
                continue;
            work->is_pending[row][col] = false;
            if (product->has_result ||
                is_within_worst_case_bound(work->entries[row][col], work->sums[row][col] * factor,
                                           work->magnitudes[row][col] * factor, &product->model))
                continue;
            CheckResult result = {};
            verify_entry(product->check->input, (Position){range.row + row, range.col + col},
                         &result);
            if (result.is_wrong && !atomic_exchange(&product->has_result, true))
                *product->result = result;
        }
}

static bool check_block(void *user_data, Task task, Error *)
{
    BlockProduct *product = user_data;
    BlockWorkspace *work = task.scratch;
    const View c = product->check->input->c;
    const int64_t grid_cols = ceil_div(c.cols, NC);
    const int64_t row = task.index / grid_cols * MC, col = task.index % grid_cols * NC;
    work->range = (BlockRange){row, col, min64(MC, c.rows - row), min64(NC, c.cols - col)};
    if (product->has_result ||
        !memchr(product->check->coverage + row, ROW_NEEDS_PRODUCT, (size_t)work->range.rows))
        return true;

    copy_to_buffer(*work->entries, COUNT_OF(*work->entries), slice_block(c, work->range));
    mark_pending_entries(product->check, work);
    const double scales[] = {product->scale, DOWNSCALE};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        update_cutoffs(&product->model, work);
        if (isinf(work->min_cutoff))
            break;
        multiply_block(product, work, scales[i], SUM_TERMS);
        if (i == 0) {
            accept_uncancelled_entries(product, work);
            if (!memchr(work->is_pending, true, (size_t)work->range.rows * NC))
                break;
            update_cutoffs(&product->model, work);
        }
        multiply_block(product, work, scales[i], SUM_MAGNITUDES);
        verify_pending_entries(product, work, scales[i]);
    }
    return true;
}

bool check_by_block_product(const Context *context, const SmallEntryCheck *check,
                            CheckResult *result, Error *error)
{
    const CheckInput *input = check->input;
    const int64_t m = input->c.rows, n = input->c.cols, panel_count = ceil_div(input->a.cols, KC);
    if (!memchr(check->coverage, ROW_NEEDS_PRODUCT, (size_t)m))
        return true;
    const int64_t count = panel_count * (m + n);
    AUTO_FREE double *maxima = allocate_memory(count * (int64_t)sizeof(double), "the check", error);
    if (!maxima)
        return false;
    memset(maxima, 0, (size_t)count * sizeof *maxima);
    BlockProduct product = {.check = check,
                            .model = get_rounding_model(input),
                            .a_maxima = maxima,
                            .b_maxima = maxima + panel_count * m,
                            .result = result};
    const TileVisitor a_visitor = {
        .type = TYPE_FLOAT64, .visit = update_a_maxima, .user_data = &product};
    const TileVisitor b_visitor = {.type = TYPE_FLOAT64,
                                   .order = BY_COLUMN_PANELS,
                                   .visit = update_b_maxima,
                                   .user_data = &product};
    const Context muted = mute_progress(context);
    if (!visit_tiles(&muted, input->a, a_visitor, error) ||
        !visit_tiles(&muted, input->b, b_visitor, error))
        return false;
    product.scale = find_max_magnitude(maxima, count) <= MAX_UPSCALED ? UPSCALE : 1;
    return parallel_for(
        context,
        (ParallelLoop){.task_count = ceil_div(m, MC) * ceil_div(n, NC),
                       .thread_count = get_thread_count_for(context, m * n, MC * NC),
                       .scratch_bytes = sizeof(BlockWorkspace),
                       .run = check_block,
                       .user_data = &product},
        error);
}
