#include "cli/generator.h"
#include "cli/product_job.h"
#include "driver/power.h"

static JobOptions options;

static const Tool tool = {
    .name = "powMatrix",
    .synopsis = "k [file]",
    .summary = "Raise a square matrix to the k-th power, for k from 0 up. Under mpirun the\n"
               "products run as in cannon.",
    .min_operands = 1,
    .max_operands = 2,
    .uses_mpi = true,
    .options = {OPTION_OUTPUT(&options.output), OPTION_TYPE(&options.type)},
};

static void log_power_report(const Communicator *, int64_t exponent, const ProductReport *report)
{
    log_verbose("power %" PRId64 ": %s", exponent, report->plan);
}

static bool check_square(const Reader *reader, Error *error)
{
    return reader->header.rows == reader->header.cols ||
           FAIL(error, SHAPE_FORMAT ", but only a square matrix has powers", SHAPE_OF(reader));
}

/* The input is verified first, since its header alone decides how much is written. */
static bool write_identity(Job *job, Error *error)
{
    const Header *header = &job->readers->header;
    const OutputSpec spec = {.type = header->type, .rows = header->rows, .cols = header->cols};
    return finish_reading(job->readers, error) && begin_job_matrix(job, spec, error) &&
           append_generated_entries(job, generate_identity, nullptr, error);
}

static bool write_power(Job *job, const Communicator *comm, void *user_data, Error *error)
{
    const int64_t exponent = *(const int64_t *)user_data;
    const bool is_root = comm->rank == ROOT_RANK;
    if (!allreduce_status(comm, !is_root || check_square(job->readers, error), error))
        return false;
    if (exponent == 0)
        return !is_root || write_identity(job, error);
    if (exponent == 1)
        return !is_root || copy_job_input(job, ORDER_ORIGINAL, error);
    MatrixSource base;
    MatrixSink sink = make_job_sink(job);
    const MatrixPower power = {.base = &base,
                               .exponent = exponent,
                               .requested_type = job->requested_type,
                               .result = &sink,
                               .report = is_verbose() ? log_power_report : nullptr};
    return open_job_source(job, comm, 0, &base, error) &&
           raise_to_power(job->context, comm, &power, error);
}

int main(int argc, char **argv)
{
    static char standard_input[] = "-";
    const Arguments arguments = start_tool(&tool, argc, argv);
    int64_t exponent = parse_integer_argument(arguments.values[0], "k", 0, INT64_MAX);
    char *input = arguments.count > 1 ? arguments.values[1] : standard_input;
    options.inputs = (Arguments){1, &input};
    return run_product_job(options, write_power, &exponent);
}
