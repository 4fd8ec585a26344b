#include "base/memory.h"
#include "cli/job.h"
#include "matrix/copy.h"
#include "matrix/range.h"

static JobOptions options;
static bool beside;

static const Tool tool = {
    .name = "catMatrix",
    .synopsis = "[--beside] file...",
    .summary = "Join matrices, one below the other.",
    .max_operands = ANY_OPERAND_COUNT,
    .options = {OPTION_FLAG("beside", &beside, "join them from left to right instead"),
                OPTION_OUTPUT(&options.output), OPTION_TYPE(&options.type)},
};

typedef struct {
    int input_count;
    BlockReader *inputs;
    Position *origins; /* of each input in the result */
    DataType result_type;
    bool rounds_integers; /* only a float --type may */
} Concatenation;

/* The last input that starts at or before a block of the result. */
static int find_first_input(const Concatenation *concatenation, BlockRange block)
{
    int low = 0;
    for (int high = concatenation->input_count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        const Position origin = concatenation->origins[middle];
        if (origin.row <= block.row && origin.col <= block.col)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Reads each input's part of a block of the result. */
static bool assemble_block(void *user_data, WorkItem *item, Error *error)
{
    const Concatenation *concatenation = user_data;
    const BlockRange block = item->block;
    const DataType type = concatenation->result_type;
    item->inputs[0] = make_view(get_item_buffers(item, 1), type, block.rows, block.cols);
    for (int i = find_first_input(concatenation, block); i < concatenation->input_count; i++) {
        const BlockReader *input = &concatenation->inputs[i];
        const int64_t top = block.row - concatenation->origins[i].row;
        const int64_t left = block.col - concatenation->origins[i].col;
        if (top + block.rows <= 0 || left + block.cols <= 0)
            break;
        BlockRange part = {.row = max64(top, 0), .col = max64(left, 0)};
        part.rows = min64(top + block.rows, input->rows) - part.row;
        part.cols = min64(left + block.cols, input->cols) - part.col;

        WorkItem copy = *item; /* so that each input uses the same buffer */
        View entries;
        if (!read_item_block(&copy, input, part, &entries, error))
            return false;
        if ((is_float_type(input->type) || !concatenation->rounds_integers) &&
            !check_fits_type(entries, type, (Position){part.row, part.col}, error))
            return fail_with_prefix(error, input->name);
        copy_view(
            slice_view(item->inputs[0], part.row - top, part.col - left, part.rows, part.cols),
            entries);
    }
    return true;
}

/* Opens the block readers, and finds their origins and the result's shape and type. */
static bool arrange_inputs(Concatenation *concatenation, Reader *readers, OutputSpec *spec,
                           Error *error)
{
    const Header *first = &readers->header;
    *spec = (OutputSpec){.type = first->type};
    for (int i = 0; i < concatenation->input_count; i++) {
        const Header *header = &readers[i].header;
        if (beside ? header->rows != first->rows : header->cols != first->cols)
            return FAIL(error, SHAPE_FORMAT " and " SHAPE_FORMAT ": joining them %s",
                        SHAPE_OF(readers), SHAPE_OF(&readers[i]),
                        beside ? "side by side needs equal row counts"
                               : "one below the other needs equal column counts");
        const Position origin = beside ? (Position){0, spec->cols} : (Position){spec->rows, 0};
        concatenation->origins[i] = origin;
        *spec = (OutputSpec){.type = get_common_type(spec->type, header->type),
                             .rows = origin.row + header->rows,
                             .cols = origin.col + header->cols};
        if (!open_block_reader(&concatenation->inputs[i], &readers[i], ORDER_ORIGINAL, error))
            return false;
    }
    return true;
}

static bool concatenate_matrices(Job *job, void *, Error *error)
{
    const int count = job->reader_count;
    AUTO_FREE BlockReader *inputs =
        allocate_memory(count * (int64_t)sizeof *inputs, "the inputs", error);
    AUTO_FREE Position *origins =
        allocate_memory(count * (int64_t)sizeof *origins, "the inputs", error);
    Concatenation concatenation = {.input_count = count,
                                   .inputs = inputs,
                                   .origins = origins,
                                   .rounds_integers = is_float_type(job->requested_type)};
    OutputSpec spec;
    if (!inputs || !origins || !arrange_inputs(&concatenation, job->readers, &spec, error) ||
        !begin_job_matrix(job, spec, error))
        return false;
    concatenation.result_type = job->writer.spec.type;
    const BlockPipeline pipeline = {.range = {.rows = spec.rows, .cols = spec.cols},
                                    .readers = inputs,
                                    .reader_count = count,
                                    .user_data = &concatenation,
                                    .read = assemble_block,
                                    .writer = &job->writer};
    return run_block_pipeline(job->context, &pipeline, error);
}

int main(int argc, char **argv)
{
    options.inputs = start_tool(&tool, argc, argv);
    return run_job(options, concatenate_matrices, nullptr);
}
