#include "plot/heatmap.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "io/block_pipeline.h"

#include "matrix/range.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* The entries that one cell represents. */
typedef struct {
    double min, max;  /* of the finite ones */
    double half_mean; /* NaN if one is not finite; halved, so that rounding cannot overflow it */
} CellStats;

constexpr CellStats EMPTY_CELL_STATS = {INFINITY, -INFINITY, 0};

/* One pipeline block's contribution to the cells that it covers. */
typedef struct {
    ValueRange integers;
    int64_t non_finite_count;
    CellStats stats[];
} BlockStats;

typedef struct {
    Heatmap *map;
    int64_t rows, cols; /* of the matrix */
    CellStats *stats;
    ValueRange integers; /* of an integer matrix, which doubles could round */
} HeatmapState;

static inline CellStats merge_stats(CellStats a, CellStats b)
{
    return (CellStats){b.min < a.min ? b.min : a.min, b.max > a.max ? b.max : a.max,
                       a.half_mean + b.half_mean};
}

static BlockRange get_covered_cells(const Heatmap *map, BlockRange block)
{
    const int64_t row = block.row / map->block_rows, col = block.col / map->block_cols;
    return (BlockRange){row, col, ceil_div(block.row + block.rows, map->block_rows) - row,
                        ceil_div(block.col + block.cols, map->block_cols) - col};
}

/* `weight` is each entry's share of the half mean. */
static inline CellStats compute_cell_stats(const double *first, int64_t rows, int64_t cols,
                                           int64_t row_stride, double weight,
                                           int64_t *non_finite_count)
{
    CellStats cell = EMPTY_CELL_STATS;
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < cols; j++) {
            const double value = first[i * row_stride + j];
            if (isfinite(value)) {
                cell = merge_stats(cell, (CellStats){value, value, value * weight});
            } else {
                cell.half_mean = NAN;
                ++*non_finite_count;
            }
        }
    }
    return cell;
}

static bool analyze_block(void *user_data, WorkItem *item, Error *)
{
    const HeatmapState *state = user_data;
    const int64_t block_rows = state->map->block_rows, block_cols = state->map->block_cols;
    const BlockRange block = item->block, cells = get_covered_cells(state->map, block);
    BlockStats *result = item->result;
    CellStats *cell = result->stats;
    *result = (BlockStats){0};
    if (!is_float_type(item->inputs[0].type))
        result->integers = find_value_range(item->inputs[0]);
    const double *values = convert_in_item(item, item->inputs[0], TYPE_FLOAT64).data;

    for (int64_t i = cells.row * block_rows; i < block.row + block.rows; i += block_rows) {
        const int64_t top = max64(i, block.row),
                      bottom = min64(i + block_rows, block.row + block.rows);
        const int64_t height = min64(block_rows, state->rows - i);
        for (int64_t j = cells.col * block_cols; j < block.col + block.cols; j += block_cols) {
            const int64_t left = max64(j, block.col),
                          right = min64(j + block_cols, block.col + block.cols);
            const double weight = 0.5 / (double)(height * min64(block_cols, state->cols - j));
            *cell++ = compute_cell_stats(
                values + (top - block.row) * block.cols + (left - block.col), bottom - top,
                right - left, block.cols, weight, &result->non_finite_count);
        }
    }
    return true;
}

static bool merge_block_stats(void *user_data, WorkItem *item, Error *)
{
    HeatmapState *state = user_data;
    Heatmap *map = state->map;
    const BlockStats *result = item->result;
    const BlockRange block = item->block, cells = get_covered_cells(map, block);
    for (int64_t i = 0; i < cells.rows; i++) {
        CellStats *stats = state->stats + (cells.row + i) * map->cols + cells.col;
        const bool starts_row = (cells.row + i) * map->block_rows >= block.row;
        for (int64_t j = 0; j < cells.cols; j++) {
            const bool is_new = starts_row && (cells.col + j) * map->block_cols >= block.col;
            stats[j] = merge_stats(is_new ? EMPTY_CELL_STATS : stats[j],
                                   result->stats[i * cells.cols + j]);
        }
    }
    state->integers = (ValueRange){min64(state->integers.min, result->integers.min),
                                   max64(state->integers.max, result->integers.max)};
    map->non_finite_count += result->non_finite_count;
    return true;
}

/* Floats get 4 significant digits, or as many as distinguish `low` from `high`. */
static void format_scale_labels(Heatmap *map, bool is_float)
{
    for (int digits = is_float ? 4 : 15; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(map->labels[0].text, NUMBER_CAPACITY, "%.*g", digits, map->low);
        snprintf(map->labels[1].text, NUMBER_CAPACITY, "%.*g", digits, map->high);
        if (map->low == map->high || strcmp(map->labels[0].text, map->labels[1].text) != 0)
            break;
    }
}

/* Data with both signs gets a scale that is symmetric about 0. */
static void choose_scale(const HeatmapState *state, DataType type)
{
    Heatmap *map = state->map;
    CellStats all = EMPTY_CELL_STATS;
    for (int64_t i = 0; i < map->rows * map->cols; i++)
        all = merge_stats(all, state->stats[i]);
    const bool is_signed = all.min < 0 && all.max > 0;
    map->palette = is_signed ? make_diverging_palette() : make_sequential_palette();
    if (all.min > all.max)
        return;
    map->high = is_signed ? fmax(-all.min, all.max) : all.max;
    map->low = is_signed ? -map->high : all.min;
    const bool is_float = is_float_type(type);
    map->min = is_float ? format_float(all.min, type) : format_integer(state->integers.min);
    map->max = is_float ? format_float(all.max, type) : format_integer(state->integers.max);
    format_scale_labels(map, is_float);
}

static inline double get_median(const double three[3])
{
    const double low = three[0] < three[1] ? three[0] : three[1];
    const double high = three[0] > three[1] ? three[0] : three[1];
    const double capped = three[2] < high ? three[2] : high;
    return capped > low ? capped : low;
}

/* The median half mean of a 3x3 neighbourhood, which an adjacent outlier does not shift. */
static double get_background(const HeatmapState *state, int64_t row, int64_t col)
{
    const Heatmap *map = state->map;
    const double own = state->stats[row * map->cols + col].half_mean;
    const int64_t top = max64(0, min64(row - 1, map->rows - 3));
    const int64_t left = max64(0, min64(col - 1, map->cols - 3));
    double rows[3], cells[3];
    for (int i = 0; i < 3; i++) {
        const CellStats *stats = state->stats + min64(top + i, map->rows - 1) * map->cols;
        for (int j = 0; j < 3; j++) {
            const double half = stats[min64(left + j, map->cols - 1)].half_mean;
            cells[j] = isnan(half) ? own : half;
        }
        rows[i] = get_median(cells);
    }
    return get_median(rows);
}

static uint8_t get_cell_colour(const HeatmapState *state, int64_t row, int64_t col)
{
    const Heatmap *map = state->map;
    const CellStats cell = state->stats[row * map->cols + col];
    if (isnan(cell.half_mean))
        return PALETTE_NON_FINITE;
    const bool shows_min =
        cell.min < cell.max && cell.min / 4 + cell.max / 4 < get_background(state, row, col);
    const double value = (const double[]){cell.max, cell.min}[shows_min]; /* avoids a branch */
    const double scale = map->high > 1 || map->low < -1 ? 0.5 : 1;        /* avoids overflow */
    const double span = map->high * scale - map->low * scale;
    const double fraction = span > 0 ? (value * scale - map->low * scale) / span : 0;
    return (uint8_t)lrint(fraction * (PALETTE_LEVELS - 1));
}

static bool colour_row(void *user_data, Task task, Error *)
{
    const HeatmapState *state = user_data;
    const Heatmap *map = state->map;
    for (int64_t col = 0; col < map->cols; col++)
        map->cells[task.index * map->cols + col] = get_cell_colour(state, task.index, col);
    return true;
}

static bool compute_cells(const Context *context, const BlockReader *input, HeatmapState *state,
                          Error *error)
{
    const DataType type = get_promoted_type(input->type);
    const BlockPipeline pipeline = {.range = get_full_range(input),
                                    .readers = input,
                                    .reader_count = 1,
                                    .input_type = type,
                                    .result_bytes_per_entry =
                                        sizeof(BlockStats) + sizeof(CellStats),
                                    .user_data = state,
                                    .process = analyze_block,
                                    .consume = merge_block_stats};
    if (!run_block_pipeline(context, &pipeline, error))
        return false;
    choose_scale(state, type);
    const Heatmap *map = state->map;
    const Context muted = mute_progress(context);
    const ParallelLoop loop = {
        .task_count = map->rows,
        .thread_count = get_thread_count_for(context, map->rows * map->cols, 64 * KIB),
        .run = colour_row,
        .user_data = state,
    };
    return parallel_for(&muted, loop, error);
}

bool read_heatmap(const Context *context, Heatmap *map, Reader *reader, int64_t max_rows,
                  int64_t max_cols, Error *error)
{
    const int64_t rows = reader->header.rows, cols = reader->header.cols;
    *map = (Heatmap){};
    if (rows == 0 || cols == 0)
        return FAIL(error, "%s: a %" PRId64 "x%" PRId64 " matrix has no entries to draw",
                    get_reader_name(reader), rows, cols);
    /* Blocks are square, unless that would leave the smaller dimension only a few cells. */
    const int64_t block_size = max64(ceil_div(rows, max_rows), ceil_div(cols, max_cols));
    map->block_rows = min64(block_size, ceil_div(rows, ceil_div(max_rows, 8)));
    map->block_cols = min64(block_size, ceil_div(cols, ceil_div(max_cols, 8)));
    map->rows = ceil_div(rows, map->block_rows);
    map->cols = ceil_div(cols, map->block_cols);

    const int64_t count = map->rows * map->cols;
    AUTO_FREE CellStats *stats =
        allocate_memory(count * (int64_t)sizeof *stats, "the image", error);
    HeatmapState state = {
        .map = map, .rows = rows, .cols = cols, .stats = stats, .integers = {INT64_MAX, INT64_MIN}};
    BlockReader input;
    return stats && (map->cells = allocate_memory(count, "the image", error)) &&
           open_block_reader(&input, reader, ORDER_ORIGINAL, error) &&
           compute_cells(context, &input, &state, error) && finish_reading(reader, error);
}
