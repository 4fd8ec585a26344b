/* The public interface of ringmat.h: one rank, with operands and result in memory. */
#include "driver/tiled_product.h"

#include <inttypes.h>
#include <stdlib.h>

static_assert((DataType)RM_TYPE_INT32 == TYPE_INT32 && (DataType)RM_TYPE_FLOAT64 == TYPE_FLOAT64,
              "rm_type lists the types in the order of DataType");

struct rm_context {
    Context context;
    Error error;
};

rm_context *rm_create_context(const rm_options *options)
{
    rm_context *context = calloc(1, sizeof *context);
    if (!context)
        return nullptr;
    context->context = (Context){
        .pool = create_thread_pool(options->thread_count, &context->error),
        .memory_budget = options->memory_budget,
        .kernel_name = options->kernel_name,
        .progress = {.report = options->report_progress, .user_data = options->user_data, .end = 1},
    };
    if (context->context.pool)
        return context;
    free(context);
    return nullptr;
}

void rm_destroy_context(rm_context *context)
{
    if (context)
        destroy_thread_pool(context->context.pool);
    free(context);
}

const char *rm_get_error_message(const rm_context *context)
{
    return context->error.message;
}

static View import_view(rm_view view)
{
    return (View){.data = view.data,
                  .type = (DataType)view.type,
                  .rows = view.rows,
                  .cols = view.cols,
                  .row_stride = view.row_stride,
                  .col_stride = view.col_stride};
}

static bool check_operand(rm_view view, const char *name, Error *error)
{
    if (view.type <= RM_TYPE_AUTO || view.type > RM_TYPE_FLOAT64)
        return FAIL(error, "%s has the invalid type %d", name, view.type);
    return (min64(view.rows, view.cols) >= 0 && max64(view.rows, view.cols) <= DIMENSION_MAX) ||
           FAIL(error, "%s is %" PRId64 "x%" PRId64 ", but a dimension must be from 0 to %" PRId64,
                name, view.rows, view.cols, DIMENSION_MAX);
}

static bool check_arguments(rm_type result_type, rm_view a, rm_view b, rm_view c, Error *error)
{
    if (!check_operand(a, "A", error) || !check_operand(b, "B", error))
        return false;
    if (a.cols != b.rows)
        return FAIL(error,
                    "inner dimensions differ: A has %" PRId64 " columns, B has %" PRId64 " rows",
                    a.cols, b.rows);
    if (result_type < RM_TYPE_AUTO || result_type > RM_TYPE_FLOAT64 ||
        result_type == RM_TYPE_BOOL || result_type == RM_TYPE_FLOAT16)
        return FAIL(error, "type %d is not a result type", result_type);
    return !c.data ||
           (c.type == result_type && c.type != RM_TYPE_AUTO && c.rows == a.rows &&
            c.cols == b.cols) ||
           FAIL(error, "C must be %" PRId64 "x%" PRId64 " and have the result type", a.rows,
                b.cols);
}

rm_status rm_gemm(rm_context *context, rm_arithmetic arithmetic, rm_view a, rm_view b, rm_view *c)
{
    const rm_type type = arithmetic.result_type || !c->data ? arithmetic.result_type : c->type;
    if (!check_arguments(type, a, b, *c, &context->error))
        return context->error.status;
    MatrixSource sources[] = {make_memory_source(import_view(a), "A"),
                              make_memory_source(import_view(b), "B")};
    MatrixSink sink = {.matrix = import_view(*c)};
    const TiledProduct product = {
        .arithmetic = choose_arithmetic((DataType)a.type, (DataType)b.type, (DataType)type),
        .operands = {&sources[OPERAND_A], &sources[OPERAND_B]},
        .is_symmetric =
            is_same_view(sources[OPERAND_A].matrix, transpose_view(sources[OPERAND_B].matrix)),
        .result = &sink,
    };
    const Communicator self = {.size = 1, .host_size = 1, .is_on_root_host = true};
    if (!multiply_tiled(&context->context, &self, &product, &context->error))
        return context->error.status;
    const View result = sink.matrix;
    *c = (rm_view){.data = result.data,
                   .type = (rm_type)result.type,
                   .rows = result.rows,
                   .cols = result.cols,
                   .row_stride = result.row_stride,
                   .col_stride = result.col_stride};
    return RM_OK;
}
