#include "cli/job.h"

static JobOptions options;

static const Tool tool = {
    .name = "transposeMatrix",
    .synopsis = "[file]",
    .summary = "Write the transpose of a matrix.",
    .max_operands = 1,
    .options = {OPTION_OUTPUT(&options.output), OPTION_TYPE(&options.type)},
};

static bool transpose_matrix(Job *job, void *, Error *error)
{
    return copy_job_input(job, ORDER_TRANSPOSED, error);
}

int main(int argc, char **argv)
{
    options.inputs = start_tool(&tool, argc, argv);
    return run_job(options, transpose_matrix, nullptr);
}
