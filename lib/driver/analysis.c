#include "driver/analysis.h"

#include "base/parallel.h"
#include "matrix/range.h"

#include <pthread.h>

/* A task's block stays in the L2 cache between reading and analysis. */
constexpr int64_t TASK_ENTRIES = 1 << 16;

/* The most rows whose norms one task computes. */
constexpr int64_t NORM_ROWS = 256;

/* With more fraction bits than this, the squares in a norm could underflow. */
constexpr int MAX_FRACTION_BITS = 400;

typedef struct {
    const Context *context;
    const Communicator *comm;
    const MatrixSource *source;
    OperandStats *stats;
    bool is_b;             /* the statistics describe the source's transpose */
    bool is_repeated;      /* the statistics are A's, and need no pass of their own */
    bool must_fit_float64; /* each of its integer entries */
    IndexRange tasks;      /* this rank's share of the current pass */
    int64_t norm_rows;
    pthread_mutex_t norm_mutex;
} OperandScan;

static BlockRange get_whole_block(const MatrixSource *source)
{
    return (BlockRange){0, 0, source->matrix.rows, source->matrix.cols};
}

/* Collective. Runs this rank's share of `task_count` tasks. */
static bool run_pass(OperandScan *scan, int64_t task_count, TaskFunction *run, Error *error)
{
    const MatrixSource *source = scan->source;
    const int64_t entry_count = source->matrix.rows * source->matrix.cols;
    scan->tasks = source->is_direct ? split_range((IndexRange){0, task_count}, source->access.count,
                                                  source->access.index)
                                    : (IndexRange){};
    const ParallelLoop loop = {
        .task_count = get_length(scan->tasks),
        .thread_count = get_thread_count_for(scan->context, entry_count, TASK_ENTRIES),
        .scratch_bytes =
            source->is_in_memory ? 0 : TASK_ENTRIES * get_type_size(source->matrix.type),
        .run = run,
        .user_data = scan,
    };
    return allreduce_status(scan->comm, parallel_for(scan->context, loop, error), error);
}

static bool check_fits_float64(const MatrixSource *source, BlockRange block, View entries,
                               Error *error)
{
    const bool is_transposed = source->reader && source->reader->header.is_transposed;
    const Position origin = transpose_position_if(is_transposed, (Position){block.row, block.col});
    return check_fits_type(transpose_view_if(is_transposed, entries), TYPE_FLOAT64, origin,
                           error) ||
           fail_with_prefix(error, source->name);
}

static bool scan_ranges(void *user_data, Task task, Error *error)
{
    const OperandScan *scan = user_data;
    const MatrixSource *source = scan->source;
    if (!is_integral(scan->stats))
        return true;
    const BlockRange block = get_stored_block(source, get_whole_block(source), TASK_ENTRIES,
                                              scan->tasks.start + task.index);
    const View entries = get_block_view(source, block, source->matrix.type, task.scratch);
    if (!read_source_block(source, block, entries, error))
        return false;
    analyze_ranges(scan->stats, transpose_view_if(scan->is_b, entries),
                   transpose_position_if(scan->is_b, (Position){block.row, block.col}));
    return !scan->must_fit_float64 || check_fits_float64(source, block, entries, error);
}

static void merge_operand_stats(const Communicator *comm, OperandStats *stats)
{
    allreduce_int64(comm, stats->minima, (int)count_minima(stats), REDUCE_MIN);
    double maxima[] = {stats->max_squared_norm, stats->fraction_bits};
    allreduce_float64(comm, maxima, COUNT_OF(maxima), REDUCE_MAX);
    stats->max_squared_norm = maxima[0];
    stats->fraction_bits = (int)maxima[1];
}

/* Finds the value ranges. For floats it stops at the first entry that is not an integer. */
static bool analyze_operand(OperandScan *scan, Error *error)
{
    const MatrixSource *source = scan->source;
    if (!run_pass(scan, count_stored_blocks(source, get_whole_block(source), TASK_ENTRIES),
                  scan_ranges, error))
        return false;
    merge_operand_stats(scan->comm, scan->stats);
    return source->matrix.type != TYPE_UINT64 || get_operand_value_range(scan->stats).min >= 0 ||
           FAIL_AS(error, RM_OVERFLOW, "%s: an entry is beyond int64", source->name);
}

static bool scan_norms(void *user_data, Task task, Error *error)
{
    OperandScan *scan = user_data;
    OperandStats *stats = scan->stats;
    const int64_t row = (scan->tasks.start + task.index) * scan->norm_rows;
    const int64_t rows = min64(scan->norm_rows, stats->mn - row), k_step = TASK_ENTRIES / rows;
    double squared_norms[NORM_ROWS] = {};
    int64_t fraction_bits = 0;
    for (int64_t k = 0; k < stats->k; k += k_step) {
        const BlockRange block =
            transpose_block_if(scan->is_b, (BlockRange){row, k, rows, min64(k_step, stats->k - k)});
        const View entries = get_block_view(scan->source, block, stats->type, task.scratch);
        if (!read_source_block(scan->source, block, entries, error))
            return false;
        fraction_bits = max64(fraction_bits,
                              analyze_norms(transpose_view_if(scan->is_b, entries), squared_norms));
    }
    pthread_mutex_lock(&scan->norm_mutex);
    for (int64_t i = 0; i < rows; i++)
        stats->max_squared_norm =
            isnan(squared_norms[i]) ? INFINITY : fmax(stats->max_squared_norm, squared_norms[i]);
    stats->fraction_bits = (int)max64(stats->fraction_bits, fraction_bits);
    pthread_mutex_unlock(&scan->norm_mutex);
    return true;
}

/* By the Cauchy-Schwarz inequality, no sum of |A(i, l) B(l, j)| over l exceeds `bound`. */
static bool find_norm_bound(OperandScan scans[OPERAND_COUNT], double *bound, Error *error)
{
    *bound = 1;
    for (OperandScan *scan = scans; scan < scans + OPERAND_COUNT; scan++) {
        const int64_t mn = scan->stats->mn;
        scan->norm_rows = clamp64(mn / scan->source->access.count / 16, 64, NORM_ROWS);
        if (!scan->is_repeated && !run_pass(scan, ceil_div(mn, scan->norm_rows), scan_norms, error))
            return false;
        merge_operand_stats(scan->comm, scan->stats);
        *bound *= sqrt(scan->stats->max_squared_norm);
    }
    return true;
}

static double get_max_magnitude(const OperandStats *stats)
{
    const ValueRange range = get_operand_value_range(stats);
    return fmax(-(double)range.min, (double)range.max);
}

/* If k * max|A| * max|B| >= 2^63, tries the Cauchy-Schwarz bound before using 192-bit sums. */
static bool choose_exact_accumulator(OperandScan scans[OPERAND_COUNT], GemmProblem *problem,
                                     Error *error)
{
    const OperandStats *a = scans[OPERAND_A].stats, *b = scans[OPERAND_B].stats;
    double bound = get_max_magnitude(a) * get_max_magnitude(b) * (double)a->k;
    if (choose_integer_accumulator(bound) == ACCUMULATOR_INT192 &&
        !find_norm_bound(scans, &bound, error))
        return false;
    /* Where float32 arithmetic could overflow, its infinities must not depend on the back end. */
    if (problem->float_accumulator != ACCUMULATOR_FLOAT32 || bound < 0x1p127)
        problem->integer_accumulator = choose_integer_accumulator(bound);
    return true;
}

/* float64 arithmetic is exact in any order if every partial sum is a small enough multiple of the
 * terms' common unit, 2^-fraction_bits. */
static bool check_float64_is_exact(OperandScan scans[OPERAND_COUNT], Error *error)
{
    double bound;
    if (!find_norm_bound(scans, &bound, error))
        return false;
    const int bits = scans[OPERAND_A].stats->fraction_bits + scans[OPERAND_B].stats->fraction_bits;
    return (bits <= MAX_FRACTION_BITS &&
            ldexp(bound * (1 + 0x1p-20), bits) <= (double)FLOAT64_EXACT_MAX) ||
           FAIL_AS(error, RM_INEXACT,
                   "the product of %s and %s cannot be computed exactly: not all entries are "
                   "integers within int64, and float64 could round",
                   scans[OPERAND_A].source->name, scans[OPERAND_B].source->name);
}

/* Floats go first. If they are not integers, the other operand's ranges serve only to narrow the
 * panels that are read and sent, and to check its entries. */
static bool analyze_operands(OperandScan scans[OPERAND_COUNT], Error *error)
{
    if (scans[OPERAND_B].is_repeated)
        return analyze_operand(&scans[OPERAND_A], error);
    const bool b_is_first = is_float_type(scans[OPERAND_B].stats->type);
    OperandScan *first = &scans[b_is_first], *second = &scans[!b_is_first];
    if (!analyze_operand(first, error))
        return false;
    const DataType type = second->stats->type;
    if (is_integral(first->stats) ||
        (!is_float_type(type) && (!second->source->is_in_memory || get_type_size(type) == 8)))
        return analyze_operand(second, error);
    mark_non_integral(second->stats);
    return true;
}

bool analyze_product(const Context *context, const Communicator *comm, const TiledProduct *product,
                     OperandStats stats[OPERAND_COUNT], GemmProblem *problem, Error *error)
{
    MatrixSource *const *sources = product->operands;
    const Arithmetic arithmetic = product->arithmetic;
    const DataType common_type =
        get_common_type(sources[OPERAND_A]->matrix.type, sources[OPERAND_B]->matrix.type);
    const bool may_round = is_float_type(common_type) && arithmetic.rounding != ROUNDING_NONE;
    OperandScan scans[OPERAND_COUNT];
    bool ok = true;
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const View matrix = transpose_view_if(operand == OPERAND_B, sources[operand]->matrix);
        const bool is_repeated = operand == OPERAND_B && product->is_symmetric;
        scans[operand] = (OperandScan){
            .context = context,
            .comm = comm,
            .source = sources[operand],
            .stats = &stats[is_repeated ? OPERAND_A : operand],
            .is_repeated = is_repeated,
            .is_b = operand == OPERAND_B,
            .must_fit_float64 = arithmetic.rounding == ROUNDING_SUMS && !is_float_type(matrix.type),
            .norm_mutex = PTHREAD_MUTEX_INITIALIZER,
        };
        ok = ok && (is_repeated || create_operand_stats(&stats[operand], matrix.type, matrix.rows,
                                                        matrix.cols, error));
    }
    if (!allreduce_status(comm, ok, error) || !analyze_operands(scans, error))
        return false;

    *problem = (GemmProblem){.stats = {scans[OPERAND_A].stats, scans[OPERAND_B].stats}};
    if (may_round) {
        const DataType type = choose_float_sum_type(common_type, arithmetic.result_type);
        problem->float_accumulator =
            type == TYPE_FLOAT32 ? ACCUMULATOR_FLOAT32 : ACCUMULATOR_FLOAT64;
    }
    if (is_integral(problem->stats[OPERAND_A]) && is_integral(problem->stats[OPERAND_B]))
        return choose_exact_accumulator(scans, problem, error);
    if (may_round)
        return true;
    problem->float_accumulator = ACCUMULATOR_FLOAT64;
    return check_float64_is_exact(scans, error);
}
