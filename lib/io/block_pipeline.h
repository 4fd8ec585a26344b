/* One pass over matrix files in constant memory, on all threads. The matrix is split into blocks
 * whose size does not depend on the thread count. They are read and processed concurrently, and
 * consumed and written in row-major order. The reported failure is the first in that order. */
#ifndef RINGMAT_IO_BLOCK_PIPELINE_H
#define RINGMAT_IO_BLOCK_PIPELINE_H

#include "base/context.h"
#include "io/reader.h"
#include "io/writer.h"

/* The source of a pipeline's blocks. Clients use its first group of fields and read_item_block, and
 * so do not depend on how a file stores its entries. */
typedef struct {
    const char *name; /* for messages */
    DataType type;    /* of the blocks */
    int64_t rows, cols;
    bool transposed;    /* rows, columns and blocks are those of the file's transpose */
    bool is_sequential; /* every block must be read, in row-major order */

    Reader *reader;
    View matrix; /* if `data` is set, blocks are slices of this */
} BlockReader;

/* Only the stored order can be streamed. For the other, the whole matrix is loaded. */
typedef enum {
    ORDER_ORIGINAL,
    ORDER_TRANSPOSED,
    ORDER_STORED, /* transposed if the file is column-major */
} BlockOrder;

[[nodiscard]] bool open_block_reader(BlockReader *input, Reader *reader, BlockOrder order,
                                     Error *error);

/* A reader of a matrix in memory. */
BlockReader make_block_reader(View matrix, const char *name);

static inline BlockRange get_full_range(const BlockReader *input)
{
    return (BlockRange){.rows = input->rows, .cols = input->cols};
}

constexpr int ITEM_BUFFER_COUNT = 6;
constexpr int MAX_ITEM_INPUTS = 2;

/* One block on its way through the stages. */
typedef struct {
    BlockRange block;
    View
        inputs[MAX_ITEM_INPUTS]; /* in any type and layout, unless the pipeline has an input_type */
    View output;                 /* appended to the writer, unless `data` is nullptr */
    void *result;                /* anything else that `process` passes to `consume` */
    int64_t result_length;       /* in a unit of the client's choice */
    char *buffers;
    int64_t buffer_size, used_buffer_count;
} WorkItem;

static inline Position get_item_origin(const WorkItem *item)
{
    return (Position){item->block.row, item->block.col};
}

/* Takes `count` adjacent buffers of the item's ITEM_BUFFER_COUNT, valid until it is written. Each
 * has 8 bytes per entry of the block, and at least 256. The next two functions take at most one. */
void *get_item_buffers(WorkItem *item, int count);

/* The same entries, contiguous and of this type. */
View convert_in_item(WorkItem *item, View view, DataType type);

/* Reads a block that has no more entries than the item's. */
[[nodiscard]] bool read_item_block(WorkItem *item, const BlockReader *input, BlockRange block,
                                   View *entries, Error *error);

typedef bool BlockStage(void *user_data, WorkItem *item, Error *error);

/* The stages and the writer are optional. */
typedef struct {
    BlockRange range; /* what is split into blocks */
    const BlockReader *readers;
    int reader_count;
    DataType input_type;            /* if set, `inputs` are made contiguous and of this type */
    int64_t result_bytes_per_entry; /* if set, `result` points to a buffer of that capacity */
    bool maps_inputs; /* `inputs` may be read-only parts of mapped files; not with `read` */
    void *user_data;
    BlockStage *read;    /* in order if a reader is sequential; by default it fills `inputs` */
    BlockStage *process; /* parallel; by default `output` is the first input */
    BlockStage *consume; /* serial and in order */
    Writer *writer;
} BlockPipeline;

[[nodiscard]] bool run_block_pipeline(const Context *context, const BlockPipeline *pipeline,
                                      Error *error);

#endif
