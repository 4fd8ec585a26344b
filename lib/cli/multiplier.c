#include "cli/multiplier.h"

#include "cli/product_job.h"
#include "cli/trace.h"
#include "io/operands.h"

static JobOptions options;
static Transposition transposition;
static bool traces;

/* Collective. */
static bool open_operands(Job *job, const Communicator *comm, MatrixSource sources[OPERAND_COUNT],
                          bool *is_symmetric, Error *error)
{
    const bool is_root = comm->rank == ROOT_RANK;
    Reader *a = &job->readers[OPERAND_A], *b = &job->readers[OPERAND_B];
    if (!allreduce_status(comm, !is_root || match_operands(a, b, transposition, error), error) ||
        !open_job_source(job, comm, OPERAND_A, &sources[OPERAND_A], error))
        return false;
    *is_symmetric = is_root && is_transposed_pair(a, b);
    broadcast_bytes(comm, is_symmetric, sizeof *is_symmetric);
    if (!*is_symmetric || !sources[OPERAND_A].is_in_memory)
        return open_job_source(job, comm, OPERAND_B, &sources[OPERAND_B], error);
    sources[OPERAND_B] =
        make_memory_source(transpose_view(sources[OPERAND_A].matrix), get_reader_name(b));
    sources[OPERAND_B].reader = b;
    return true;
}

static bool multiply_files(Job *job, const Communicator *comm, void *user_data, Error *error)
{
    MatrixSource sources[OPERAND_COUNT];
    bool is_symmetric;
    if (!open_operands(job, comm, sources, &is_symmetric, error))
        return false;
    MatrixSink sink = make_job_sink(job);
    ProductReport report;
    const TiledProduct product = {
        .schedule = *(const ScheduleKind *)user_data,
        .arithmetic = choose_arithmetic(sources[OPERAND_A].matrix.type,
                                        sources[OPERAND_B].matrix.type, job->requested_type),
        .operands = {&sources[OPERAND_A], &sources[OPERAND_B]},
        .is_symmetric = is_symmetric,
        .result = &sink,
        .trace = traces ? print_trace_event : nullptr,
        .report = is_verbose() ? &report : nullptr,
    };
    if (!multiply_tiled(job->context, comm, &product, error))
        return false;
    if (product.report)
        log_product_report(comm, &report);
    return true;
}

int run_multiplier(const char *name, const char *summary, ScheduleKind schedule, int argc,
                   char **argv)
{
    static Tool tool = {
        .synopsis = "matrixA matrixB matrixC M",
        .min_operands = 3,
        .max_operands = 4,
        .uses_mpi = true,
        .options = {OPTION_FLAG("trace", &traces, "show what each rank multiplies and passes on"),
                    OPTION_FLAG("transpose-a", &transposition.a, "use the transpose of matrixA"),
                    OPTION_FLAG("transpose-b", &transposition.b, "use the transpose of matrixB"),
                    OPTION_TYPE(&options.type)},
    };
    tool.name = name;
    tool.summary = summary;
    const Arguments arguments = start_tool(&tool, argc, argv);
    options.inputs = (Arguments){2, arguments.values};
    options.output = check_output_argument(arguments.values[2]);
    options.dimension = arguments.values[3];
    return run_product_job(options, multiply_files, &schedule);
}
