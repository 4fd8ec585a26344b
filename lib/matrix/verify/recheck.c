#include "matrix/verify/recheck.h"

#include "base/memory.h"
#include "base/simd.h"
#include "matrix/verify/tiles.h"
#include "matrix/verify/tolerance.h"

constexpr int64_t RECHECK_COLS = 1 << 14; /* the columns whose sums are held at a time */
constexpr int64_t RECHECK_UNROLL = 4;     /* terms per load and store of the sums */

/* The members of TermSums, each as an array of doubles with one element per column. */
enum { TERM_SUM, TERM_MAGNITUDE, TERM_PARTIAL_MAGNITUDE, TERM_ARRAY_COUNT };

typedef struct {
    const CheckInput *input;
    RowBatch batch;
    RoundingModel model;
    double *arrays; /* TERM_ARRAY_COUNT for each row of the batch */
    int64_t stride; /* between arrays */
} Recheck;

static double *get_row_arrays(const Recheck *recheck, int index)
{
    return recheck->arrays + index * TERM_ARRAY_COUNT * recheck->stride;
}

static inline TermSums load_term_sums(const double *element, int64_t stride)
{
    return (TermSums){.sum = element[TERM_SUM * stride],
                      .magnitude = element[TERM_MAGNITUDE * stride],
                      .partial_magnitude = element[TERM_PARTIAL_MAGNITUDE * stride]};
}

/* Adds the terms a[i] * b[i][col] of `count` rows of b, from `first` on. */
[[gnu::always_inline]] static inline void add_term_rows(const Recheck *recheck,
                                                        double *restrict arrays, const double *a,
                                                        View b, int64_t first, int64_t count)
{
    const int64_t stride = recheck->stride;
    const double *entries = b.data;
    bool is_zero = recheck->batch.is_b_finite;
    for (int64_t i = 0; i < count; i++)
        is_zero &= a[first + i] == 0;
    if (is_zero)
        return;
#pragma omp simd
    for (int64_t col = 0; col < b.cols; col++) {
        TermSums sums = load_term_sums(arrays + col, stride);
#pragma GCC unroll 4
        for (int64_t i = 0; i < count; i++)
            sums = add_term(sums, a[first + i] * entries[(first + i) * b.row_stride + col]);
        arrays[TERM_SUM * stride + col] = sums.sum;
        arrays[TERM_MAGNITUDE * stride + col] = sums.magnitude;
        arrays[TERM_PARTIAL_MAGNITUDE * stride + col] = sums.partial_magnitude;
    }
}

VECTORISED static void add_tile_terms(const void *user_data, VerifyTile tile)
{
    const Recheck *recheck = user_data;
    const int64_t rows = tile.entries.rows;
    for (int index = 0; index < recheck->batch.count; index++) {
        const double *a = get_entries_as(
            slice_view(recheck->input->a, recheck->batch.rows[index], tile.origin.row, 1, rows),
            TYPE_FLOAT64, tile.scratch);
        double *arrays = get_row_arrays(recheck, index) + tile.origin.col;
        int64_t row = 0;
        for (; row + RECHECK_UNROLL <= rows; row += RECHECK_UNROLL)
            add_term_rows(recheck, arrays, a, tile.entries, row, RECHECK_UNROLL);
        for (; row < rows; row++)
            add_term_rows(recheck, arrays, a, tile.entries, row, 1);
    }
}

static void verify_row(const Recheck *recheck, int index, IndexRange cols, CheckResult *result)
{
    const int64_t row = recheck->batch.rows[index], stride = recheck->stride;
    const double *element = get_row_arrays(recheck, index);
    for (int64_t col = cols.start; col < cols.end && !result->is_wrong; col++, element++) {
        const double entry = load_as_float64(&recheck->input->c, row, col);
        const TermSums sums = load_term_sums(element, stride);
        const double bound = recheck->model.epsilon * sums.partial_magnitude;
        if (isfinite(bound) && fabs(entry - sums.sum) <= bound)
            continue; /* this part of the bound suffices for most entries */
        if (!is_within_running_bound(entry, sums, &recheck->model))
            verify_entry(recheck->input, (Position){row, col}, result);
    }
}

bool recheck_rows(const Context *context, const CheckInput *input, RowBatch batch,
                  CheckResult *result, Error *error)
{
    const View b = input->b;
    /* The padding keeps the arrays out of one another's cache sets. */
    const int64_t stride = round_up(min64(RECHECK_COLS, b.cols), 8) + 24;
    const int64_t bytes = batch.count * TERM_ARRAY_COUNT * stride * (int64_t)sizeof(double);
    AUTO_FREE double *arrays = allocate_memory(bytes, "the check", error);
    if (!arrays)
        return false;
    const Recheck recheck = {.input = input,
                             .batch = batch,
                             .model = get_rounding_model(input),
                             .arrays = arrays,
                             .stride = stride};
    const TileVisitor visitor = {.type = TYPE_FLOAT64,
                                 .order = BY_COLUMN_PANELS,
                                 .visit = add_tile_terms,
                                 .user_data = &recheck};
    const Context muted = mute_progress(context);
    for (int64_t col = 0; col < b.cols && !result->is_wrong; col += RECHECK_COLS) {
        const IndexRange cols = {col, min64(col + RECHECK_COLS, b.cols)};
        memset(arrays, 0, (size_t)bytes);
        if (!visit_tiles(&muted, slice_view(b, 0, col, b.rows, get_length(cols)), visitor, error))
            return false;
        for (int index = 0; index < batch.count; index++)
            verify_row(&recheck, index, cols, result);
    }
    return true;
}
