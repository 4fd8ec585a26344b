#include "cli/job.h"
#include "matrix/copy.h"

#include <string.h>

static JobOptions options;
static const char *row_list, *col_list;
static bool diagonal;

static const Tool tool = {
    .name = "cutMatrix",
    .synopsis = "[--rows list] [--cols list] [file]\n"
                "       cutMatrix --diagonal [file]",
    .summary =
        "Select rows and columns of a matrix. A list is as in cut(1), such as 1,4-6,9-, or is\n"
        "@file for a file that contains one.",
    .max_operands = 1,
    .options = {OPTION_VALUE("rows", "list", &row_list, "keep these rows, counting from 1"),
                OPTION_VALUE("cols", "list", &col_list, "keep these columns"),
                OPTION_FLAG("diagonal", &diagonal, "keep the diagonal, as one column"),
                OPTION_OUTPUT(&options.output), OPTION_TYPE(&options.type)},
};

typedef struct {
    Selection rows, cols;
    BlockReader input;
} Submatrix;

static IndexRange get_row_range(BlockRange block)
{
    return (IndexRange){block.row, block.row + block.rows};
}

static IndexRange get_col_range(BlockRange block)
{
    return (IndexRange){block.col, block.col + block.cols};
}

static bool read_block_if_selected(void *user_data, WorkItem *item, Error *error)
{
    const Submatrix *submatrix = user_data;
    const bool is_needed =
        submatrix->input.is_sequential ||
        (list_selected(&submatrix->rows, get_row_range(item->block), nullptr) > 0 &&
         list_selected(&submatrix->cols, get_col_range(item->block), nullptr) > 0);
    return !is_needed ||
           read_item_block(item, &submatrix->input, item->block, &item->inputs[0], error);
}

static inline void gather_entries(View to, View from, const int32_t *rows, const int32_t *cols,
                                  int64_t size)
{
    char *target = to.data;
    for (int64_t i = 0; i < to.rows; i++) {
        const char *source = (const char *)from.data + rows[i] * from.cols * size;
        for (int64_t j = 0; j < to.cols; j++, target += size)
            memcpy(target, source + cols[j] * size, (size_t)size);
    }
}

static bool select_entries(void *user_data, WorkItem *item, Error *)
{
    const Submatrix *submatrix = user_data;
    if (!item->inputs[0].data)
        return true;
    int32_t *rows = get_item_buffers(item, 1), *cols = rows + item->block.rows;
    const int64_t row_count = list_selected(&submatrix->rows, get_row_range(item->block), rows);
    const int64_t col_count = list_selected(&submatrix->cols, get_col_range(item->block), cols);
    if (row_count == item->block.rows && col_count == item->block.cols) {
        item->output = item->inputs[0];
        return true;
    }
    const View from =
        convert_in_item(item, item->inputs[0], get_promoted_type(item->inputs[0].type));
    item->output = make_view(get_item_buffers(item, 1), from.type, row_count, col_count);
    if (get_type_size(from.type) == 4) /* a constant size makes each memcpy one instruction */
        gather_entries(item->output, from, rows, cols, 4);
    else
        gather_entries(item->output, from, rows, cols, 8);
    return true;
}

static BlockRange get_bounding_block(const Selection *rows, const Selection *cols)
{
    if (rows->count == 0 || cols->count == 0)
        return (BlockRange){};
    const int64_t row = rows->ranges[0].start, col = cols->ranges[0].start;
    return (BlockRange){row, col, .rows = rows->ranges[rows->count - 1].end - row,
                        .cols = cols->ranges[cols->count - 1].end - col};
}

static bool cut_submatrix(Job *job, void *user_data, Error *error)
{
    Submatrix *submatrix = user_data;
    Selection *rows = &submatrix->rows, *cols = &submatrix->cols;
    BlockReader *input = &submatrix->input;
    const Header *header = &job->readers->header;
    if (!bound_selection(rows, header->rows, "row", error) ||
        !bound_selection(cols, header->cols, "column", error))
        return fail_with_prefix(error, get_reader_name(job->readers));
    if (!open_block_reader(input, job->readers, ORDER_ORIGINAL, error))
        return false;
    const OutputSpec spec = {
        .type = input->type, .rows = get_selection_size(rows), .cols = get_selection_size(cols)};
    const BlockPipeline pipeline = {.range = input->is_sequential ? get_full_range(input)
                                                                  : get_bounding_block(rows, cols),
                                    .readers = input,
                                    .reader_count = 1,
                                    .user_data = submatrix,
                                    .read = read_block_if_selected,
                                    .process = select_entries,
                                    .writer = &job->writer};
    return begin_job_matrix(job, spec, error) && run_block_pipeline(job->context, &pipeline, error);
}

/* The item's block is a range of the result. Each entry is one read. */
static bool read_diagonal_entries(void *user_data, WorkItem *item, Error *error)
{
    const BlockReader *input = user_data;
    item->inputs[0] = make_view(get_item_buffers(item, 1), input->type, item->block.rows, 1);
    for (int64_t i = 0; i < item->block.rows; i++) {
        const BlockRange block = {item->block.row + i, item->block.row + i, .rows = 1, .cols = 1};
        WorkItem copy = *item; /* so that each read uses the same buffer */
        View entry;
        if (!read_item_block(&copy, input, block, &entry, error))
            return false;
        copy_view(slice_rows(item->inputs[0], i, 1), entry);
    }
    return true;
}

static bool select_diagonal(void *, WorkItem *item, Error *)
{
    item->output = get_diagonal(item->inputs[0], get_item_origin(item));
    return true;
}

static bool cut_diagonal(Job *job, void *, Error *error)
{
    BlockReader input;
    if (!open_block_reader(&input, job->readers, ORDER_STORED, error))
        return false;
    const OutputSpec spec = {.type = input.type, .rows = min64(input.rows, input.cols), .cols = 1};
    BlockPipeline pipeline = {
        .readers = &input, .reader_count = 1, .user_data = &input, .writer = &job->writer};
    if (input.is_sequential) {
        pipeline.range = get_full_range(&input);
        pipeline.process = select_diagonal;
    } else {
        pipeline.range = (BlockRange){.rows = spec.rows, .cols = 1};
        pipeline.read = read_diagonal_entries;
    }
    return begin_job_matrix(job, spec, error) && run_block_pipeline(job->context, &pipeline, error);
}

int main(int argc, char **argv)
{
    static Submatrix submatrix;
    options.inputs = start_tool(&tool, argc, argv);
    if (diagonal == (row_list || col_list))
        usage_error("specify --rows, --cols or both, or else --diagonal");
    if (diagonal)
        return run_job(options, cut_diagonal, nullptr);
    options.side_inputs[0] = get_list_path(row_list);
    options.side_inputs[1] = get_list_path(col_list);
    check_standard_input_use(options);
    submatrix.rows = parse_selection_option(row_list, "--rows");
    submatrix.cols = parse_selection_option(col_list, "--cols");
    return run_job(options, cut_submatrix, &submatrix);
}
