/* On floats, C r - A (B r) is never quite zero, and any threshold for it that is safe for every
 * order of summation is blind to real errors. So the residual only ranks the rows. The highest are
 * recomputed and verified entry by entry. Entries that cannot show in the residual are checked
 * separately: see small_entries.h and block_product.h. */
#include "matrix/verify/freivalds.h"

#include "base/memory.h"
#include "base/simd.h"
#include "matrix/random.h"
#include "matrix/verify/block_product.h"
#include "matrix/verify/recheck.h"
#include "matrix/verify/small_entries.h"
#include "matrix/verify/tolerance.h"

#include <float.h>

enum { PASS_COLUMN_MAXIMA, PASS_B, PASS_A, PASS_C, PASS_SMALL_ENTRIES, PASS_BLOCKS, PASS_COUNT };

/* A vector, and what the same operations give on magnitudes: the scale of its rounding errors. An
 * element of magnitude 0 excludes its column of a matrix from a product. */
typedef struct {
    double *values, *magnitudes;
} Probe;

typedef struct {
    const CheckInput *input;
    Probe r, b_r, residual;
    double *weights; /* see SmallEntryCheck */
    RowCoverage *coverage;
    double underflow_magnitude; /* below it, a row's rounding errors come from underflow */
    int64_t weighted_col_count;
    bool is_b_finite;
} FloatCheck;

/* out += matrix * in */
typedef struct {
    Probe in, out;
    const SmallEntryCheck *small_entries; /* for C only */
} ProbeProduct;

VECTORISED static void multiply_tile_by_probe(const void *user_data, VerifyTile tile)
{
    const ProbeProduct *product = user_data;
    const int64_t cols = tile.entries.cols;
    const double *entries = tile.entries.data;
    const double *values = product->in.values + tile.origin.col;
    const double *magnitudes = product->in.magnitudes + tile.origin.col;
    for (int64_t row = 0; row < tile.entries.rows; row++, entries += tile.entries.row_stride) {
        double value = 0, magnitude = 0;
#pragma omp simd reduction(+ : value, magnitude)
        for (int64_t col = 0; col < cols; col++) {
            double entry = entries[col];
            entry = magnitudes[col] != 0 ? entry : 0;
            value += entry * values[col];
            magnitude += fabs(entry) * magnitudes[col];
        }
        product->out.values[tile.origin.row + row] += value;
        product->out.magnitudes[tile.origin.row + row] += magnitude;
    }
}

/* Leaves out.magnitudes as they are, and screens each row against them while it is in cache. */
VECTORISED static void multiply_and_screen_tile(const void *user_data, VerifyTile tile)
{
    const ProbeProduct *product = user_data;
    const int64_t cols = tile.entries.cols;
    const double *entries = tile.entries.data;
    const double *values = product->in.values + tile.origin.col;
    const double *weights = product->small_entries->weights + tile.origin.col;
    for (int64_t row = 0; row < tile.entries.rows; row++, entries += tile.entries.row_stride) {
        const double threshold = get_threshold(product->small_entries, tile.origin.row + row);
        double value = 0;
        int64_t candidate_count = 0;
#pragma omp simd reduction(+ : value, candidate_count)
        for (int64_t col = 0; col < cols; col++) {
            const double entry = entries[col];
            value += (values[col] != 0 ? entry : 0) * values[col];
            candidate_count += fabs(entry) * weights[col] < threshold;
        }
        product->out.values[tile.origin.row + row] += value;
        if (candidate_count > 0)
            screen_small_entries(product->small_entries, tile, row);
    }
}

static bool multiply_by_probe(Context context, View matrix, ProbeProduct product, Error *error)
{
    const TileVisitor visitor = {.type = TYPE_FLOAT64,
                                 .visit = product.small_entries ? multiply_and_screen_tile
                                                                : multiply_tile_by_probe,
                                 .user_data = &product};
    return visit_tiles(&context, matrix, visitor, error);
}

VECTORISED static void update_column_maxima(const void *user_data, VerifyTile tile)
{
    double *restrict maxima = *(double *const *)user_data + tile.origin.col;
    const double *entries = tile.entries.data;
    for (int64_t row = 0; row < tile.entries.rows; row++, entries += tile.entries.row_stride)
        for (int64_t col = 0; col < tile.entries.cols; col++) {
            const double magnitude = isnan(entries[col]) ? INFINITY : fabs(entries[col]);
            maxima[col] = magnitude > maxima[col] ? magnitude : maxima[col];
        }
}

/* Each column's largest magnitude; infinity if it holds a NaN. */
static bool find_column_maxima(Context context, View matrix, double *maxima, Error *error)
{
    memset(maxima, 0, (size_t)matrix.cols * sizeof *maxima);
    const TileVisitor visitor = {.type = TYPE_FLOAT64,
                                 .order = BY_COLUMN_PANELS,
                                 .visit = update_column_maxima,
                                 .user_data = &maxima};
    return visit_tiles(&context, matrix, visitor, error);
}

/* Scales each element of r against its column of B, so that the rounding of large columns does not
 * hide an error in a small one. A column that is not finite gets magnitude 0. */
static bool generate_probe(Context context, FloatCheck *check, Error *error)
{
    const View b = check->input->b;
    const Probe r = check->r;
    if (!find_column_maxima(context, b, r.magnitudes, error))
        return false;
    const UniformDistribution uniform = {.seed = check->input->seed, .low = -1, .high = 1};
    fill_random(make_view(r.values, TYPE_FLOAT64, 1, b.cols), &uniform, 0);

    const RoundingModel model = get_rounding_model(check->input);
    const double min_scale = model.min / model.epsilon;
    double weight_sum = 0;
    check->is_b_finite = true;
    for (int64_t col = 0; col < b.cols; col++) {
        const double max = r.magnitudes[col];
        r.magnitudes[col] = (1 + fabs(r.values[col])) / (max > min_scale ? max : min_scale);
        r.values[col] = copysign(r.magnitudes[col], r.values[col]);
        const bool has_weight = max > 0 && isfinite(max);
        check->weights[col] = has_weight ? r.magnitudes[col] : NAN;
        check->is_b_finite &= r.magnitudes[col] != 0;
        check->weighted_col_count += has_weight;
        weight_sum += has_weight ? r.magnitudes[col] : 0;
    }
    check->underflow_magnitude = weight_sum * model.min * model.term_count + DBL_MIN;
    return true;
}

/* An entry above its threshold shows in the residual with about half of its digits. One of average
 * terms passes the threshold after k * relative_threshold of them. */
static SmallEntryCheck prepare_small_entry_check(const FloatCheck *check)
{
    const double relative_threshold = sqrt(get_rounding_model(check->input).epsilon);
    const int64_t k = check->input->a.cols;
    return (SmallEntryCheck){
        .input = check->input,
        .probe_magnitudes = check->r.magnitudes,
        .weights = check->weights,
        .magnitudes = check->residual.magnitudes,
        .underflow_magnitude = check->underflow_magnitude,
        .threshold_factor = relative_threshold / (double)max64(1, check->weighted_col_count),
        .screened_term_count = min64(k, 64 + (int64_t)(8 * relative_threshold * (double)k)),
        .coverage = check->coverage};
}

static bool compute_residual(const Context *context, FloatCheck *check, Error *error)
{
    const CheckInput *input = check->input;
    if (!generate_probe(split_progress(context, PASS_COLUMN_MAXIMA, PASS_COUNT), check, error) ||
        !multiply_by_probe(split_progress(context, PASS_B, PASS_COUNT), input->b,
                           (ProbeProduct){.in = check->r, .out = check->b_r}, error))
        return false;
    for (int64_t i = 0; i < input->b.rows; i++) {
        check->b_r.values[i] = -check->b_r.values[i];
        check->b_r.magnitudes[i] += DBL_EPSILON * DBL_EPSILON; /* excludes no NaN in A */
    }
    if (!multiply_by_probe(split_progress(context, PASS_A, PASS_COUNT), input->a,
                           (ProbeProduct){.in = check->b_r, .out = check->residual}, error))
        return false;
    const SmallEntryCheck small_entries = prepare_small_entry_check(check);
    const Context part = split_progress(context, PASS_SMALL_ENTRIES, PASS_COUNT);
    return multiply_by_probe(split_progress(context, PASS_C, PASS_COUNT), input->c,
                             (ProbeProduct){check->r, check->residual, &small_entries}, error) &&
           check_small_entries(&part, &small_entries, error);
}

/* A NaN or infinity in A propagates to its whole row of C, and one in B to its whole column. */
typedef struct {
    const double *row_maxima, *col_magnitudes;
    double *scaled_residuals;
    RowCoverage *coverage;
} NonFiniteCheck;

static void check_non_finite_tile(const void *user_data, VerifyTile tile)
{
    const NonFiniteCheck *check = user_data;
    const double *entries = tile.entries.data;
    const double *col_magnitudes = check->col_magnitudes + tile.origin.col;
    for (int64_t row = tile.origin.row; row < tile.origin.row + tile.entries.rows; row++) {
        const bool is_non_finite_row = isinf(check->row_maxima[row]);
        if (is_non_finite_row && tile.origin.col == 0)
            check->coverage[row] = ROW_COVERED;
        for (int64_t col = 0; col < tile.entries.cols; col++)
            if (isfinite(entries[col]) && (is_non_finite_row || col_magnitudes[col] == 0))
                check->scaled_residuals[row] = INFINITY;
        entries += tile.entries.row_stride;
    }
}

/* Divides each residual by its magnitude. The result is infinite if the row is certainly wrong. */
static bool scale_residuals(const Context *context, const FloatCheck *check, Error *error)
{
    const CheckInput *input = check->input;
    const Probe residual = check->residual;
    bool all_finite = check->is_b_finite;
    for (int64_t row = 0; row < input->c.rows; row++) {
        const double value = residual.values[row], magnitude = residual.magnitudes[row];
        const bool is_finite = isfinite(value) && isfinite(magnitude);
        residual.values[row] =
            is_finite ? fabs(value) / (magnitude + check->underflow_magnitude) : 0;
        if (!is_finite) {
            residual.magnitudes[row] = INFINITY;
            check->coverage[row] = ROW_NEEDS_PRODUCT;
        }
        all_finite &= is_finite;
    }
    if (all_finite)
        return true;

    AUTO_FREE double *row_maxima =
        allocate_memory(input->a.rows * (int64_t)sizeof(double), "the check", error);
    const Context muted = mute_progress(context);
    const NonFiniteCheck non_finite = {.row_maxima = row_maxima,
                                       .col_magnitudes = check->r.magnitudes,
                                       .scaled_residuals = residual.values,
                                       .coverage = check->coverage};
    const TileVisitor visitor = {
        .type = TYPE_FLOAT64, .visit = check_non_finite_tile, .user_data = &non_finite};
    return row_maxima && find_column_maxima(muted, transpose_view(input->a), row_maxima, error) &&
           visit_tiles(&muted, input->c, visitor, error);
}

/* Keeps the rows with the largest scaled residuals in `top`, in descending order. */
static void insert_top_row(RowBatch *top, const double *scaled_residuals, int64_t row)
{
    int index = top->count < RECHECK_ROWS ? top->count++ : RECHECK_ROWS;
    for (; index > 0 && scaled_residuals[top->rows[index - 1]] < scaled_residuals[row]; index--)
        if (index < RECHECK_ROWS)
            top->rows[index] = top->rows[index - 1];
    if (index < RECHECK_ROWS)
        top->rows[index] = row;
}

static bool check_suspect_entries(const Context *context, const FloatCheck *check,
                                  CheckResult *result, Error *error)
{
    RowBatch top = {.is_b_finite = check->is_b_finite};
    for (int64_t row = 0; row < check->input->c.rows; row++)
        insert_top_row(&top, check->residual.values, row);
    if (!recheck_rows(context, check->input, top, result, error))
        return false;
    if (result->is_wrong || top.count == check->input->c.rows)
        return true;
    const SmallEntryCheck small_entries = prepare_small_entry_check(check);
    const Context part = split_progress(context, PASS_BLOCKS, PASS_COUNT);
    return check_by_block_product(&part, &small_entries, result, error);
}

bool check_float_product(const Context *context, const CheckInput *input, CheckResult *result,
                         Error *error)
{
    const int64_t m = input->a.rows, k = input->a.cols, n = input->b.cols;
    const int64_t double_count = 3 * n + 2 * k + 2 * m;
    const int64_t bytes = double_count * (int64_t)sizeof(double) + m * (int64_t)sizeof(RowCoverage);
    AUTO_FREE double *per_col = allocate_memory(bytes, "the check", error);
    if (!per_col)
        return false;
    memset(per_col, 0, (size_t)bytes);
    double *per_term = per_col + 3 * n, *per_row = per_term + 2 * k;
    FloatCheck check = {.input = input,
                        .r = {per_col, per_col + n},
                        .weights = per_col + 2 * n,
                        .b_r = {per_term, per_term + k},
                        .residual = {per_row, per_row + m},
                        .coverage = (RowCoverage *)(per_row + 2 * m)};
    *result = (CheckResult){};
    return compute_residual(context, &check, error) && scale_residuals(context, &check, error) &&
           check_suspect_entries(context, &check, result, error);
}
