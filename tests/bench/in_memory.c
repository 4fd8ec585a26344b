/* Times rm_gemm on two matrices that are already in memory: analysis, planning, allocation, packing
 * and multiplication. Prints the best time in seconds, and writes the result for checking. */
#include "base/clock.h"
#include "cli/job.h"

#include <stdlib.h>

static bool is_symmetric;

static const Tool tool = {
    .name = "in_memory",
    .synopsis = "matrixA matrixB matrixC repeats",
    .summary = "Time a product without its files.",
    .min_operands = 4,
    .max_operands = 4,
    .options = {OPTION_FLAG("symmetric", &is_symmetric,
                            "use the transpose of matrixA for matrixB")},
};

/* A copy in anonymous memory, in the file's order. */
static bool read_whole(Reader *reader, rm_view *result, Error *error)
{
    const Header *header = &reader->header;
    const BlockRange stored = transpose_block_if(
        header->is_fortran_order, (BlockRange){.rows = header->rows, .cols = header->cols});
    View view;
    if (!allocate_matrix(&view, header->type, stored.rows, stored.cols, error))
        return false;
    view = transpose_view_if(header->is_fortran_order, view);
    *result = (rm_view){view.data, (rm_type)view.type, view.rows,
                        view.cols, view.row_stride,    view.col_stride};
    return read_block(reader, (Position){}, view, error);
}

static bool time_products(Job *job, void *user_data, Error *error)
{
    rm_context *context = rm_create_context(&(rm_options){
        .thread_count = get_thread_count(job->context), .kernel_name = job->context->kernel_name});
    rm_view a = {}, b = {}, c = {};
    bool ok = read_whole(&job->readers[0], &a, error) && read_whole(&job->readers[1], &b, error);
    const rm_view a_transposed = {a.data, a.type, a.cols, a.rows, a.col_stride, a.row_stride};
    double best = INFINITY;
    for (int64_t i = 0; ok && i < *(const int64_t *)user_data; i++) {
        free(c.data);
        c.data = nullptr;
        const double start = get_monotonic_time();
        ok = rm_gemm(context, (rm_arithmetic){}, a, is_symmetric ? a_transposed : b, &c) == RM_OK ||
             FAIL(error, "%s", rm_get_error_message(context));
        best = fmin(best, get_monotonic_time() - start);
    }
    printf("%.9f\n", best);
    const View result = make_view(c.data, (DataType)c.type, c.rows, c.cols);
    ok = ok &&
         begin_job_matrix(job, (OutputSpec){.type = result.type, .rows = c.rows, .cols = c.cols},
                          error) &&
         append_entries(&job->writer, result, error);
    free(a.data);
    free(b.data);
    free(c.data);
    rm_destroy_context(context);
    return ok;
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    int64_t repeats = parse_integer_argument(arguments.values[3], "repeats", 1, INT32_MAX);
    setenv("OPENBLAS_NUM_THREADS", "1", 1); /* as the tools do */
    return run_job((JobOptions){.inputs = {2, arguments.values}, .output = arguments.values[2]},
                   time_products, &repeats);
}
