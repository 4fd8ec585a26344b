#include "gemm/operand_stats.h"

#include "base/memory.h"
#include "base/simd.h"
#include "matrix/copy.h"
#include "matrix/range.h"

#include <math.h>

/* Bounds the table at about 1 MiB, whatever the operand's size. */
constexpr int64_t MAX_CELL_COUNT = 1 << 16;

/* Entries that are converted to float64 at a time, on the stack. */
constexpr int64_t CHUNK_ENTRIES = 1024;

bool create_operand_stats(OperandStats *stats, DataType type, int64_t mn, int64_t k, Error *error)
{
    *stats = (OperandStats){
        .type = type, .mn = mn, .k = k, .cell_mn = MIN_CELL_MN, .cell_k = MIN_CELL_K};
    /* The cells of a skinny operand grow to a normal area, which amortises the cost per cell. */
    const int64_t min_area = max64(MIN_CELL_MN * MIN_CELL_K / 2, mn * k / MAX_CELL_COUNT);
    while (min64(stats->cell_mn, mn) * min64(stats->cell_k, k) < min64(min_area, mn * k))
        *(stats->cell_mn < mn ? &stats->cell_mn : &stats->cell_k) *= 2;
    stats->cells_per_row = ceil_div(k, stats->cell_k);
    stats->cell_count = ceil_div(mn, stats->cell_mn) * stats->cells_per_row;

    stats->minima = allocate_unaligned(count_minima(stats) * (int64_t)sizeof(int64_t),
                                       "operand analysis", error);
    if (!stats->minima)
        return false;
    for (int64_t i = 0; i < count_minima(stats); i++)
        stats->minima[i] = i < 2 * stats->cell_count ? INT64_MAX : 1;
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through `minimum`. */
static void update_minimum(int64_t *minimum, int64_t value)
{
    int64_t old = __atomic_load_n(minimum, __ATOMIC_RELAXED);
    while (value < old && !__atomic_compare_exchange_n(minimum, &old, value, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED))
        continue;
}

bool is_integral(const OperandStats *stats)
{
    return __atomic_load_n(&stats->minima[2 * stats->cell_count], __ATOMIC_RELAXED) != 0;
}

void mark_non_integral(OperandStats *stats)
{
    update_minimum(&stats->minima[2 * stats->cell_count], 0);
}

/* Extends `range` by the values. Returns false if one is not an integer within int64. */
VECTORISED static bool extend_by_floats(ValueRange *range, const double *values, int64_t count)
{
    double min = values[0], max = values[0];
    int64_t failure_count = 0;
#pragma omp simd reduction(min : min) reduction(max : max) reduction(+ : failure_count)
    for (int64_t i = 0; i < count; i++) {
        const double magnitude = fabs(values[i]);
        const bool is_whole = (magnitude + 0x1p52 - 0x1p52 == magnitude) | (magnitude >= 0x1p52);
        failure_count += !(is_whole & (magnitude < 0x1p63));
        min = values[i] < min ? values[i] : min;
        max = values[i] > max ? values[i] : max;
    }
    if (failure_count == 0)
        *range = (ValueRange){min64(range->min, (int64_t)min), max64(range->max, (int64_t)max)};
    return failure_count == 0;
}

static bool find_integer_range(View block, ValueRange *range)
{
    if (!is_float_type(block.type)) {
        *range = find_value_range(block);
        return true;
    }
    const View stored = is_column_major(block) ? transpose_view(block) : block;
    const int64_t limit = is_contiguous(stored) ? CHUNK_ENTRIES : min64(stored.cols, CHUNK_ENTRIES);
    *range = (ValueRange){INT64_MAX, INT64_MIN};
    for (int64_t i = 0; i < count_blocks(stored.rows, stored.cols, limit); i++) {
        const View chunk = slice_block(stored, get_block_range(stored.rows, stored.cols, limit, i));
        double scratch[CHUNK_ENTRIES];
        if (!extend_by_floats(range, get_entries_as(chunk, TYPE_FLOAT64, scratch),
                              chunk.rows * chunk.cols))
            return false;
    }
    return true;
}

static int64_t get_cell_index(const OperandStats *stats, int64_t row, int64_t col)
{
    return row / stats->cell_mn * stats->cells_per_row + col / stats->cell_k;
}

/* The distance from `index` to the next multiple of `cell_size`. */
static int64_t get_distance_to_boundary(int64_t index, int64_t cell_size)
{
    return cell_size - index % cell_size;
}

void analyze_ranges(OperandStats *stats, View block, Position origin)
{
    for (int64_t i = 0, rows; i < block.rows; i += rows) {
        rows = min64(block.rows - i, get_distance_to_boundary(origin.row + i, stats->cell_mn));
        for (int64_t j = 0, cols; j < block.cols; j += cols) {
            cols = min64(block.cols - j, get_distance_to_boundary(origin.col + j, stats->cell_k));
            ValueRange range;
            if (!find_integer_range(slice_view(block, i, j, rows, cols), &range)) {
                mark_non_integral(stats);
                return;
            }
            int64_t *cell =
                stats->minima + 2 * get_cell_index(stats, origin.row + i, origin.col + j);
            update_minimum(&cell[0], range.min);
            update_minimum(&cell[1], ~range.max);
        }
    }
}

ValueRange get_cell_value_range(const OperandStats *stats, int64_t cell)
{
    return (ValueRange){stats->minima[2 * cell], ~stats->minima[2 * cell + 1]};
}

ValueRange get_block_value_range(const OperandStats *stats, BlockRange block)
{
    if (stats->cell_count == 1)
        return get_cell_value_range(stats, 0);
    const int64_t first = get_cell_index(stats, block.row, block.col);
    const int64_t last_in_row = get_cell_index(stats, block.row, block.col + block.cols - 1);
    const int64_t last_row = get_cell_index(stats, block.row + block.rows - 1, block.col);
    ValueRange range = get_cell_value_range(stats, first);
    for (int64_t row = first; row <= last_row; row += stats->cells_per_row)
        for (int64_t cell = row; cell <= row + last_in_row - first; cell++) {
            const ValueRange other = get_cell_value_range(stats, cell);
            range = (ValueRange){min64(range.min, other.min), max64(range.max, other.max)};
        }
    return range;
}

ValueRange get_operand_value_range(const OperandStats *stats)
{
    if (stats->cell_count == 0)
        return (ValueRange){0, 0};
    return get_block_value_range(stats, (BlockRange){0, 0, stats->mn, stats->k});
}

VECTORISED static void add_row_squares(double *sums, const double *values, int64_t rows,
                                       int64_t cols)
{
    for (int64_t i = 0; i < rows; i++, values += cols) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t j = 0; j < cols; j++)
            sum += values[j] * values[j];
        sums[i] += sum;
    }
}

VECTORISED static void add_column_squares(double *restrict sums, const double *values, int64_t rows,
                                          int64_t cols)
{
    for (int64_t i = 0; i < rows; i++, values += cols)
        for (int64_t j = 0; j < cols; j++)
            sums[j] += values[j] * values[j];
}

static int count_fraction_bits(const double *values, int64_t count)
{
    int max_bits = 0;
    for (int64_t i = 0; i < count; i++) {
        if (values[i] == 0 || !isfinite(values[i]))
            continue;
        int exponent;
        const uint64_t significand = (uint64_t)(fabs(frexp(values[i], &exponent)) * 0x1p53);
        max_bits = (int)max64(max_bits, 53 - exponent - __builtin_ctzll(significand));
    }
    return max_bits;
}

int analyze_norms(View block, double squared_norms[])
{
    const bool by_column = is_column_major(block);
    const View stored = by_column ? transpose_view(block) : block;
    int fraction_bits = 0;
    for (int64_t i = 0; i < count_blocks(stored.rows, stored.cols, CHUNK_ENTRIES); i++) {
        const BlockRange chunk = get_block_range(stored.rows, stored.cols, CHUNK_ENTRIES, i);
        double scratch[CHUNK_ENTRIES];
        const double *values = get_entries_as(slice_block(stored, chunk), TYPE_FLOAT64, scratch);
        if (by_column)
            add_column_squares(squared_norms + chunk.col, values, chunk.rows, chunk.cols);
        else
            add_row_squares(squared_norms + chunk.row, values, chunk.rows, chunk.cols);
        if (is_float_type(block.type))
            fraction_bits =
                (int)max64(fraction_bits, count_fraction_bits(values, chunk.rows * chunk.cols));
    }
    return fraction_bits;
}
