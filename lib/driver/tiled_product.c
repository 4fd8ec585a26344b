#include "driver/tiled_product.h"

#include "base/clock.h"
#include "driver/analysis.h"
#include "driver/rounds.h"

#include <stdlib.h>

static bool is_headerless_source(const MatrixSource *source)
{
    return source->reader && is_headerless(source->reader);
}

/* Depends only on the analysis, and not on the back end, which may differ between ranks. */
static OutputSpec choose_output_spec(const TiledProduct *product, const GemmProblem *problem)
{
    const MatrixSource *a = product->operands[OPERAND_A], *b = product->operands[OPERAND_B];
    const DataType sum_type = get_entry_type(
        problem->integer_accumulator ? problem->integer_accumulator : problem->float_accumulator);
    OutputSpec spec = {.type = product->arithmetic.result_type ? product->arithmetic.result_type
                                                               : sum_type,
                       .rows = a->matrix.rows,
                       .cols = b->matrix.cols};
    spec.headerless = spec.type == TYPE_INT32 && is_headerless_source(a) && is_headerless_source(b);
    /* int32 sums prove that no entry needs int64, so a stream need not wait for the last one. */
    spec.may_promote =
        product->arithmetic.may_promote && sum_type != TYPE_INT32 && !spec.headerless;
    if (spec.may_promote && !product->result->writer)
        spec.type = TYPE_INT64;
    return spec;
}

static TargetKind get_target_kind(const MatrixSink *sink, DataType result_type,
                                  AccumulatorType accumulator)
{
    if (sink->writer)
        return sink->writer->output.is_stream ? TARGET_STREAM : TARGET_FILE;
    const View matrix = sink->matrix;
    const bool is_row_major =
        !matrix.data || (matrix.col_stride == 1 && matrix.row_stride >= matrix.cols);
    return is_row_major && accumulator != ACCUMULATOR_INT192 &&
                   get_entry_type(accumulator) == result_type
               ? TARGET_IN_PLACE
               : TARGET_MEMORY;
}

/* Integers, also those stored as floats, are read and sent in the narrowest type that holds them.
 */
static DataType choose_panel_type(const MatrixSource *source, const OperandStats *stats,
                                  const GemmProblem *problem)
{
    if (source->is_in_memory)
        return TYPE_NONE;
    return problem->integer_accumulator || !is_float_type(stats->type)
               ? get_narrowest_type(get_operand_value_range(stats))
               : get_promoted_type(stats->type);
}

/* Collective. Where sums may be rounded, only mirroring makes the result bitwise symmetric. Exact
 * sums are mirrored if that is faster than computing them. */
static bool choose_upper_only(const Communicator *comm, const GemmProblem *gemm,
                              const TilingProblem *problem)
{
    /* Per entry: a transposition, for a file also short writes, and for a stream also a spool. */
    static const double mirror_seconds[] = {[TARGET_IN_PLACE] = 0.5e-9,
                                            [TARGET_MEMORY] = 0.5e-9,
                                            [TARGET_FILE] = 2e-9,
                                            [TARGET_STREAM] = 6e-9};
    const double entry_count = (double)problem->whole.rows.end * (double)problem->whole.cols.end;
    int64_t is_faster = mirror_seconds[problem->target] * entry_count < problem->plan->seconds;
    allreduce_int64(comm, &is_faster, 1, REDUCE_MIN);
    return is_faster || gemm->float_accumulator != ACCUMULATOR_NONE;
}

static TilingProblem make_tiling_problem(const Communicator *comm, const TiledProduct *product,
                                         const GemmProblem *gemm, const Schedule *schedule,
                                         const GemmPlan *plan, OutputSpec spec)
{
    TilingProblem problem = {
        .schedule = schedule,
        .plan = plan,
        .whole = {{0, spec.rows}, {0, gemm->stats[OPERAND_A]->k}, {0, spec.cols}},
        .target = comm->size > 1 ? TARGET_FILE
                                 : get_target_kind(product->result, spec.type, plan->accumulator),
        .matrix_bytes = get_matrix_bytes(spec.type, spec.rows, spec.cols),
    };
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const MatrixSource *source = product->operands[operand];
        const int64_t bytes =
            get_matrix_bytes(source->matrix.type, source->matrix.rows, source->matrix.cols);
        problem.panel_types[operand] = choose_panel_type(source, gemm->stats[operand], gemm);
        problem.is_column_major[operand] = source->is_column_major;
        problem.matrix_bytes = saturating_add(problem.matrix_bytes, bytes);
        problem.borrowed_bytes += source->is_in_memory ? bytes : 0;
    }
    problem.is_upper_only = product->is_symmetric && choose_upper_only(comm, gemm, &problem);
    return problem;
}

/* Collective. Completes a report that has this rank's times and shifted bytes. */
static void complete_report(const Communicator *comm, const TiledProduct *product,
                            const TilingProblem *problem, const Tiling *tiling,
                            ProductReport *report)
{
    int64_t bytes[] = {report->panel_bytes, product->result->forwarded_bytes};
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        report->panel_types[operand] = problem->panel_types[operand];
        report->reader_counts[operand] = product->operands[operand]->access.count;
        bytes[1] += product->operands[operand]->forwarded_bytes;
        product->operands[operand]->forwarded_bytes = 0;
    }
    allreduce_int64(comm, bytes, COUNT_OF(bytes), REDUCE_SUM);
    allreduce_float64(comm, report->seconds, PHASE_COUNT, REDUCE_SUM);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        report->seconds[phase] /= comm->size;
    report->schedule = *problem->schedule;
    report->round_count = count_rounds(tiling);
    report->writer_count = product->result->access.count;
    report->is_upper_only = problem->is_upper_only;
    report->panel_bytes = bytes[0];
    report->file_bytes = bytes[1];
    problem->plan->backend->describe_plan(problem->plan, report->plan, sizeof report->plan);
}

static bool execute_plan(const Context *context, const Communicator *comm,
                         const TiledProduct *product, const GemmProblem *gemm, const GemmPlan *plan,
                         OutputSpec spec, ProductReport *report, Error *error)
{
    const Schedule schedule =
        make_schedule(product->schedule, comm->rank, comm->size, spec.rows, spec.cols);
    TilingProblem problem = make_tiling_problem(comm, product, gemm, &schedule, plan, spec);
    /* A result in memory is allocated first, so that the budget accounts for it. */
    MatrixSink *sink = product->result;
    bool ok = sink->writer || begin_sink(context, comm, sink, spec, error);
    Tiling tiling = choose_tiling(context, comm, &problem);
    /* Where tiles are not aligned to the diagonal, a back end could change mirrored entries. */
    if (problem.is_upper_only && problem.target == TARGET_IN_PLACE &&
        tiling.row_tile_count * tiling.col_tile_count > 1) {
        problem.target = TARGET_MEMORY;
        tiling = choose_tiling(context, comm, &problem);
    }
    spec.is_unordered = tiling.col_tile_count > 1 ||
                        (problem.is_upper_only && !is_single_panel(&tiling, &schedule));
    ok = ok && (!sink->writer || begin_sink(context, comm, sink, spec, error)) &&
         run_rounds(context, comm, product, &problem, &tiling, report, error);
    if (!finish_sink(comm, sink, ok, error))
        return false;
    if (product->report)
        complete_report(comm, product, &problem, &tiling, report);
    return true;
}

bool multiply_tiled(const Context *context, const Communicator *comm, const TiledProduct *product,
                    Error *error)
{
    const double start = product->report ? get_monotonic_time() : 0;
    const Context muted = mute_progress(context);
    OperandStats stats[OPERAND_COUNT] = {};
    GemmProblem problem;
    GemmPlan *plan = nullptr;
    bool ok = analyze_product(&muted, comm, product, stats, &problem, error);
    if (ok) {
        const OutputSpec spec = choose_output_spec(product, &problem);
        /* Wider sums cost nothing more, and an int64 result in memory can then serve as them. */
        if (problem.integer_accumulator == ACCUMULATOR_INT32 && spec.type == TYPE_INT64 &&
            !product->result->writer)
            problem.integer_accumulator = ACCUMULATOR_INT64;
        plan = create_gemm_plan(context, &problem, error);
        ProductReport report = {.seconds[PHASE_READING] =
                                    product->report ? get_monotonic_time() - start : 0};
        ok = allreduce_status(comm, plan != nullptr, error) &&
             execute_plan(context, comm, product, &problem, plan, spec, &report, error);
        if (product->report)
            *product->report = report;
    }
    if (plan)
        plan->backend->destroy_plan(plan);
    free(stats[OPERAND_A].minima);
    free(stats[OPERAND_B].minima);
    return ok;
}
