#include "base/memory.h"
#include "cli/job.h"
#include "matrix/rounding.h"
#include "matrix/sum.h"
#include "text/number.h"

static JobOptions options;
static bool by_rows, by_cols, mean, skip_nan;

static const Tool tool = {
    .name = "sumMatrix",
    .synopsis = "--rows|--cols [--mean] [--skip-nan] [file]",
    .summary = "Sum or average each row of a matrix, or each column.",
    .max_operands = 1,
    .options = {OPTION_FLAG("rows", &by_rows, "sum each row, which gives one column"),
                OPTION_FLAG("cols", &by_cols, "sum each column, which gives one row"),
                OPTION_FLAG("mean", &mean, "divide each sum by its number of terms"),
                OPTION_FLAG("skip-nan", &skip_nan, "leave out the entries that are NaN"),
                OPTION_OUTPUT(&options.output), OPTION_TYPE(&options.type)},
};

constexpr int64_t MAX_SUMS_PER_PASS = 1 << 19;
constexpr int64_t SUMS_PER_WRITE = 1 << 14;

typedef struct {
    BlockReader input;
    SumAxis axis; /* in `input`, which may be the transpose */
    SumMethod method;
    DataType result_type;
    IndexRange pass; /* the sums in `sums` and `nan_counts` */
    RunningSum *sums;
    int32_t *nan_counts; /* nullptr unless NaNs are skipped */
    Value *results;
} Summation;

/* A block as if each sum were along a row. */
static BlockRange orient_block(const Summation *summation, BlockRange block)
{
    return transpose_block_if(summation->axis == PER_COLUMN, block);
}

/* The result is the block's sums, followed by their NaN counts. */
static bool sum_block(void *user_data, WorkItem *item, Error *)
{
    const Summation *summation = user_data;
    RunningSum *sums = item->result = get_item_buffers(item, summation->nan_counts ? 3 : 2);
    View terms = item->inputs[0];
    if (summation->nan_counts) {
        terms = replace_nans(get_item_buffers(item, 1),
                             (int32_t *)(sums + orient_block(summation, item->block).rows), terms,
                             summation->axis);
    }
    compute_sums(sums, terms, summation->axis, summation->method);
    return true;
}

static bool merge_block_sums(void *user_data, WorkItem *item, Error *)
{
    const Summation *summation = user_data;
    const BlockRange block = orient_block(summation, item->block);
    const int64_t offset = block.row - summation->pass.start;
    const RunningSum *sums = item->result;
    merge_sums(summation->sums + offset, sums, block.rows, summation->method);
    for (int64_t i = 0; summation->nan_counts && i < block.rows; i++)
        summation->nan_counts[offset + i] += ((const int32_t *)(sums + block.rows))[i];
    return true;
}

/* On failure the message is a predicate, such as "is 3/2, which is not an integer". */
static bool finalize_sum(const Summation *summation, RunningSum sum, int64_t divisor, Value *result,
                         Error *error)
{
    if (summation->method == SUM_COMPENSATED) {
        result->float64 = mean ? get_float_mean(sum, divisor) : get_float_sum(sum);
        return true;
    }
    Int128 exact = get_integer_sum(sum);
    if (summation->method == SUM_VERIFIED && !get_verified_integer(sum, &exact))
        return FAIL_AS(error, RM_INEXACT, "is about %s, and not known to be an int64",
                       format_float(get_float_sum(sum) / (double)divisor, TYPE_FLOAT64).text);
    if (is_float_type(summation->result_type)) {
        result->float64 = round_quotient(exact, divisor, summation->result_type);
        return true;
    }
    if (divisor != 1 && (divisor == 0 || exact % divisor != 0))
        return FAIL_AS(error, RM_INEXACT, "is %s/%" PRId64 ", which is not an integer",
                       format_int128(exact).text, divisor);
    exact = divisor == 1 ? exact : exact / divisor;
    result->integer = (int64_t)exact;
    return result->integer == exact ||
           FAIL_AS(error, RM_OVERFLOW, "is %s, which does not fit int64",
                   format_int128(exact).text);
}

static bool write_sums(Job *job, const Summation *summation, IndexRange range, Error *error)
{
    const int64_t term_count = orient_block(summation, get_full_range(&summation->input)).cols;
    for (int64_t index = range.start; index < range.end; index++) {
        const int64_t i = index - summation->pass.start;
        const int64_t nan_count = summation->nan_counts ? summation->nan_counts[i] : 0;
        if (finalize_sum(summation, summation->sums[i], mean ? term_count - nan_count : 1,
                         &summation->results[index - range.start], error))
            continue;
        const Error cause = *error;
        return FAIL_AS(error, cause.status, "%s: the %s of %s %" PRId64 " %s",
                       summation->input.name, mean ? "mean" : "sum", by_rows ? "row" : "column",
                       index + 1, cause.message);
    }
    const DataType type = get_widest_type(summation->result_type);
    return append_entries(&job->writer, make_view(summation->results, type, 1, get_length(range)),
                          error);
}

static bool run_pass(Job *job, const Context *context, Summation *summation, Error *error)
{
    const IndexRange pass = summation->pass;
    memset(summation->sums, 0, (size_t)get_length(pass) * sizeof(RunningSum));
    if (summation->nan_counts)
        memset(summation->nan_counts, 0, (size_t)get_length(pass) * sizeof(int32_t));
    const int64_t term_count = orient_block(summation, get_full_range(&summation->input)).cols;
    const BlockPipeline pipeline = {
        .range = orient_block(summation, (BlockRange){pass.start, 0, get_length(pass), term_count}),
        .readers = &summation->input,
        .reader_count = 1,
        .input_type = get_promoted_type(summation->input.type),
        .maps_inputs = true,
        .user_data = summation,
        .process = sum_block,
        .consume = merge_block_sums};
    bool ok = run_block_pipeline(context, &pipeline, error);
    for (int64_t start = pass.start; ok && start < pass.end; start += SUMS_PER_WRITE)
        ok = write_sums(job, summation,
                        (IndexRange){start, min64(start + SUMS_PER_WRITE, pass.end)}, error);
    return ok;
}

static bool run_passes(Job *job, Summation summation, int64_t sum_count, Error *error)
{
    /* A stream cannot be read in ranges of columns. */
    const bool has_one_pass = summation.axis == PER_COLUMN && summation.input.is_sequential;
    const int64_t capacity = has_one_pass ? sum_count : min64(MAX_SUMS_PER_PASS, sum_count);
    const bool counts_nans = skip_nan && summation.method != SUM_INTEGER;
    const int64_t bytes_per_sum =
        (int64_t)(sizeof(RunningSum) + (counts_nans ? sizeof(int32_t) : 0));
    AUTO_FREE Value *buffer = allocate_memory(
        SUMS_PER_WRITE * (int64_t)sizeof(Value) + capacity * bytes_per_sum, "the sums", error);
    if (!buffer)
        return false;
    summation.results = buffer;
    summation.sums = (RunningSum *)(buffer + SUMS_PER_WRITE);
    summation.nan_counts = counts_nans ? (int32_t *)(summation.sums + capacity) : nullptr;
    for (int64_t start = 0; start < sum_count; start += capacity) {
        summation.pass = (IndexRange){start, min64(start + capacity, sum_count)};
        const Context context =
            split_progress(job->context, start / capacity, ceil_div(sum_count, capacity));
        if (!run_pass(job, &context, &summation, error))
            return false;
    }
    return true;
}

static bool sum_matrix(Job *job, void *, Error *error)
{
    const Header *header = &job->readers->header;
    const bool is_float = is_float_type(header->type);
    if ((by_rows ? header->cols : header->rows) == 1 && !(is_float ? skip_nan : mean))
        return copy_job_input(job, ORDER_ORIGINAL, error);
    const OutputSpec spec = {.type = mean && !is_float ? TYPE_FLOAT64 : header->type,
                             .rows = by_rows ? header->rows : 1,
                             .cols = by_rows ? 1 : header->cols,
                             .may_promote = true};
    /* A single row or column streams in either order, and sums of rows need less memory. */
    const bool is_vector = min64(header->rows, header->cols) == 1;
    const BlockOrder order = !is_vector ? ORDER_STORED
                             : by_rows  ? ORDER_ORIGINAL
                                        : ORDER_TRANSPOSED;
    Summation summation = {};
    if (!open_block_reader(&summation.input, job->readers, order, error) ||
        !begin_job_matrix(job, spec, error))
        return false;
    summation.axis = by_rows != summation.input.transposed ? PER_ROW : PER_COLUMN;
    summation.result_type = job->writer.spec.type;
    summation.method = !is_float                              ? SUM_INTEGER
                       : is_float_type(summation.result_type) ? SUM_COMPENSATED
                                                              : SUM_VERIFIED;
    return run_passes(job, summation, spec.rows * spec.cols, error);
}

int main(int argc, char **argv)
{
    options.inputs = start_tool(&tool, argc, argv);
    if (by_rows == by_cols)
        usage_error("specify either --rows or --cols; statMatrix --key sum adds up all entries");
    return run_job(options, sum_matrix, nullptr);
}
