#include "io/block_pipeline.h"

#include "base/memory.h"
#include "base/pipeline.h"
#include "io/mapped_window.h"
#include "matrix/copy.h"
#include "matrix/range.h"

#include <assert.h>
#include <sys/mman.h>

/* Smaller blocks need more system calls, and larger ones do not fit the cache. */
constexpr int64_t BLOCK_ENTRIES = 1 << 17;
/* Blocks grow up to MAX_BLOCK_ENTRIES, to span TRANSPOSED_ROWS rows of a column-major input (whole
 * cache lines), and to have ENTRIES_PER_READER entries from each of many inputs. */
constexpr int64_t MAX_BLOCK_ENTRIES = 1 << 20;
constexpr int64_t TRANSPOSED_ROWS = 32;
constexpr int64_t ENTRIES_PER_READER = 1024;
constexpr int64_t MAX_RESULT_BYTES = 4 * MIB;
constexpr int64_t MIN_BUFFER_BYTES = 256;

BlockReader make_block_reader(View matrix, const char *name)
{
    return (BlockReader){.name = name,
                         .type = matrix.type,
                         .rows = matrix.rows,
                         .cols = matrix.cols,
                         .matrix = matrix};
}

bool open_block_reader(BlockReader *input, Reader *reader, BlockOrder order, Error *error)
{
    const Header *header = &reader->header;
    const bool transposed =
        order == ORDER_STORED ? header->is_fortran_order : order == ORDER_TRANSPOSED;
    const bool is_streamed =
        transposed == header->is_fortran_order || min64(header->rows, header->cols) <= 1;
    View matrix = make_view(nullptr, header->type, header->rows, header->cols);
    if (!is_streamed && !load_matrix(reader, &matrix, error))
        return false;
    *input = make_block_reader(transpose_view_if(transposed, matrix), get_reader_name(reader));
    input->transposed = transposed;
    input->is_sequential = is_streamed && !is_seekable(reader);
    input->reader = reader;
    return true;
}

void *get_item_buffers(WorkItem *item, int count)
{
    assert(item->buffers && item->used_buffer_count + count <= ITEM_BUFFER_COUNT);
    item->used_buffer_count += count;
    return item->buffers + (item->used_buffer_count - count) * item->buffer_size;
}

View convert_in_item(WorkItem *item, View view, DataType type)
{
    return convert_view(view, type,
                        is_contiguous_as(view, type) ? nullptr : get_item_buffers(item, 1));
}

bool read_item_block(WorkItem *item, const BlockReader *input, BlockRange block, View *entries,
                     Error *error)
{
    if (input->matrix.data) {
        *entries = slice_block(input->matrix, block);
        return true;
    }
    *entries = make_view(get_item_buffers(item, 1), input->type, block.rows, block.cols);
    /* A single row or column has the same bytes as its transpose. */
    block = transpose_block_if(input->transposed != input->reader->header.is_fortran_order, block);
    return read_stored_block(input->reader, (Position){block.row, block.col},
                             make_view(entries->data, input->type, block.rows, block.cols), error);
}

typedef struct {
    const BlockPipeline *pipeline;
    int64_t block_entries, block_count, next_index;
    bool is_sequential;
    _Atomic DataType output_type; /* the writer's, which a concurrent write may promote */
    MappedWindow windows[MAX_ITEM_INPUTS];
} BlockPipelineState;

static bool read_item_inputs(const BlockPipelineState *state, WorkItem *item, Error *error)
{
    const BlockPipeline *pipeline = state->pipeline;
    if (pipeline->read)
        return pipeline->read(pipeline->user_data, item, error);
    for (int i = 0; i < pipeline->reader_count; i++) {
        if (state->windows[i].matrix.data)
            item->inputs[i] = slice_block(state->windows[i].matrix, item->block);
        else if (!read_item_block(item, &pipeline->readers[i], item->block, &item->inputs[i],
                                  error))
            return false;
    }
    return true;
}

/* Most clients use a small part of the buffers, so clearing huge pages would cost more than it
 * saves, most of all in a virtual machine that returns free memory to its host. */
static bool allocate_item_buffers(WorkItem *item, int64_t bytes, Error *error)
{
    if (!(item->buffers = allocate_memory(bytes, "a block's buffers", error)))
        return false;
    if ((uintptr_t)item->buffers % HUGE_PAGE == 0)
        madvise(item->buffers, (size_t)bytes, MADV_NOHUGEPAGE);
    return true;
}

static bool start_work_item(void *user_data, void *item_data, bool *ended, Error *error)
{
    BlockPipelineState *state = user_data;
    const BlockPipeline *pipeline = state->pipeline;
    WorkItem *item = item_data;
    *ended = state->next_index == state->block_count;
    if (*ended)
        return true;
    /* The padding maps the buffers to different cache sets. */
    const int64_t size = round_up(state->block_entries * 8, MIN_BUFFER_BYTES) + MIN_BUFFER_BYTES;
    const int64_t result_bytes = state->block_entries * pipeline->result_bytes_per_entry;
    if (!item->buffers &&
        !allocate_item_buffers(item, ITEM_BUFFER_COUNT * size + result_bytes, error))
        return false;
    const BlockRange range = pipeline->range;
    *item = (WorkItem){
        .block = get_block_range(range.rows, range.cols, state->block_entries, state->next_index++),
        .result = item->buffers + ITEM_BUFFER_COUNT * size,
        .buffers = item->buffers,
        .buffer_size = size};
    item->block.row += range.row;
    item->block.col += range.col;
    return !state->is_sequential || read_item_inputs(state, item, error);
}

/* The writer converts serially, so convert here unless it has an entry to reject or promote. */
static void convert_item_output(WorkItem *item, DataType type)
{
    const bool may_round = is_float_type(type) && !is_float_type(item->output.type);
    if (may_round || fits_type(item->output, type, &(Position){}))
        item->output = convert_in_item(item, item->output, type);
}

static bool process_work_item(const void *user_data, void *item_data, Error *error)
{
    const BlockPipelineState *state = user_data;
    const BlockPipeline *pipeline = state->pipeline;
    WorkItem *item = item_data;
    if (!state->is_sequential && !read_item_inputs(state, item, error))
        return false;
    for (int i = 0; i < COUNT_OF(item->inputs); i++)
        if (pipeline->input_type && item->inputs[i].data)
            item->inputs[i] = convert_in_item(item, item->inputs[i], pipeline->input_type);
    if (!pipeline->process)
        item->output = item->inputs[0];
    else if (!pipeline->process(pipeline->user_data, item, error))
        return false;
    if (pipeline->writer && item->output.data)
        convert_item_output(item, state->output_type);
    return true;
}

static bool write_work_item(void *user_data, void *item_data, Error *error)
{
    BlockPipelineState *state = user_data;
    const BlockPipeline *pipeline = state->pipeline;
    WorkItem *item = item_data;
    for (int i = 0; i < MAX_ITEM_INPUTS; i++)
        advance_window(&state->windows[i], get_item_origin(item));
    if (pipeline->consume && !pipeline->consume(pipeline->user_data, item, error))
        return false;
    if (!pipeline->writer || !item->output.data)
        return true;
    const bool ok = append_entries(pipeline->writer, item->output, error);
    state->output_type = pipeline->writer->spec.type;
    return ok;
}

static void release_work_item(void *item)
{
    free(((WorkItem *)item)->buffers);
}

static int64_t choose_block_entries(const BlockPipeline *pipeline)
{
    const BlockRange range = pipeline->range;
    int64_t entries = pipeline->reader_count * ENTRIES_PER_READER;
    for (int i = 0; i < pipeline->reader_count; i++)
        if (pipeline->readers[i].matrix.data && pipeline->readers[i].matrix.col_stride > 1)
            entries = max64(entries, TRANSPOSED_ROWS * range.cols);
    entries = clamp64(entries, BLOCK_ENTRIES, MAX_BLOCK_ENTRIES);
    if (pipeline->result_bytes_per_entry > 0)
        entries = min64(entries, MAX_RESULT_BYTES / pipeline->result_bytes_per_entry);
    return clamp64(range.rows * range.cols, 1, entries);
}

bool run_block_pipeline(const Context *context, const BlockPipeline *pipeline, Error *error)
{
    BlockPipelineState state = {.pipeline = pipeline,
                                .block_entries = choose_block_entries(pipeline),
                                .output_type =
                                    pipeline->writer ? pipeline->writer->spec.type : TYPE_NONE};
    state.block_count =
        count_blocks(pipeline->range.rows, pipeline->range.cols, state.block_entries);
    for (int i = 0; i < pipeline->reader_count; i++)
        state.is_sequential |= pipeline->readers[i].is_sequential;
    for (int i = 0; pipeline->maps_inputs && i < pipeline->reader_count; i++)
        if (!pipeline->readers[i].matrix.data)
            state.windows[i] =
                open_window(pipeline->readers[i].reader, pipeline->readers[i].transposed);
    const Pipeline stages = {.user_data = &state,
                             .item_size = sizeof(WorkItem),
                             .item_count = state.block_count,
                             .read = start_work_item,
                             .process = process_work_item,
                             .write = write_work_item,
                             .release = release_work_item};
    const bool ok = run_pipeline(context, &stages, error);
    for (int i = 0; i < MAX_ITEM_INPUTS; i++)
        close_window(&state.windows[i]);
    return ok;
}
