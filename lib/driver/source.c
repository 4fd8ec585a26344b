#include "driver/source.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <fcntl.h>

/* Entries that a thread reads and narrows in one task. */
constexpr int64_t FETCH_ENTRIES = 1 << 16;

MatrixSource make_memory_source(View matrix, const char *name)
{
    return (MatrixSource){.name = name,
                          .matrix = matrix,
                          .is_in_memory = true,
                          .is_column_major = is_column_major(matrix),
                          .is_direct = true,
                          .access = {.fd = -1, .count = 1}};
}

bool can_keep_in_memory(const Context *context, int64_t bytes)
{
    if (context->memory_budget)
        return bytes <= context->memory_budget;
    /* Up to three matrices are kept at a time, and BLAS needs address space of its own. */
    return bytes < MIN_CHECKED_BYTES ||
           bytes <= min64(get_free_address_space() - 256 * MIB, get_available_memory()) / 4;
}

bool open_file_source(const Context *context, const Communicator *comm, MatrixSource *source,
                      Reader *reader, const char *path, Error *error)
{
    const bool is_root = comm->rank == ROOT_RANK;
    if (!allreduce_status(comm, !is_root || make_seekable(reader, error), error))
        return false;
    if (comm->size == 1 &&
        (!reader->input->is_file || can_keep_in_memory(context, get_file_size(&reader->header)))) {
        View matrix = {};
        const bool ok = load_matrix(reader, &matrix, error);
        *source = make_memory_source(matrix, get_reader_name(reader));
        source->reader = reader;
        return ok;
    }

    const InputStream *input = reader->input;
    const bool is_unnamed = is_root && input->is_spool;
    const bool is_shareable = is_unnamed || (is_root && input->is_file && strcmp(path, "-") != 0);
    Header header = reader->header;
    broadcast_bytes(comm, &header, sizeof header);
    const FileAccess access =
        share_file(comm, is_shareable ? input->fd : -1, is_unnamed ? nullptr : path, O_RDONLY);
    const bool ok = is_root || attach_reader(context, reader, access.fd, path, header, error);
    *source = (MatrixSource){.name = get_reader_name(reader),
                             .matrix = make_view(nullptr, header.type, header.rows, header.cols),
                             .is_column_major = header.is_fortran_order,
                             .reader = reader,
                             .is_direct = is_root || access.fd >= 0,
                             .access = access};
    return allreduce_status(comm, ok, error);
}

int64_t count_stored_blocks(const MatrixSource *source, BlockRange range, int64_t max_entries)
{
    const BlockRange stored = transpose_block_if(source->is_column_major, range);
    return count_blocks(stored.rows, stored.cols, max_entries);
}

BlockRange get_stored_block(const MatrixSource *source, BlockRange range, int64_t max_entries,
                            int64_t index)
{
    const BlockRange stored = transpose_block_if(source->is_column_major, range);
    const BlockRange block = transpose_block_if(
        source->is_column_major, get_block_range(stored.rows, stored.cols, max_entries, index));
    return (BlockRange){range.row + block.row, range.col + block.col, block.rows, block.cols};
}

View get_block_view(const MatrixSource *source, BlockRange block, DataType type, void *buffer)
{
    if (source->is_in_memory)
        return slice_block(source->matrix, block);
    const BlockRange stored = transpose_block_if(source->is_column_major, block);
    return transpose_view_if(source->is_column_major,
                             make_view(buffer, type, stored.rows, stored.cols));
}

bool read_source_block(const MatrixSource *source, BlockRange block, View view, Error *error)
{
    return source->is_in_memory ||
           read_block(source->reader, (Position){block.row, block.col}, view, error);
}

typedef struct {
    const MatrixSource *source;
    BlockRange block;
    View view;
} Fetch;

/* The destination of a stored block within the fetched one. Its entries are adjacent in memory. */
static View get_destination(const Fetch *fetch, BlockRange part)
{
    return slice_view(fetch->view, part.row - fetch->block.row, part.col - fetch->block.col,
                      part.rows, part.cols);
}

static bool read_part(void *user_data, Task task, Error *error)
{
    const Fetch *fetch = user_data;
    const BlockRange part =
        get_stored_block(fetch->source, fetch->block, FETCH_ENTRIES, task.index);
    return read_source_block(fetch->source, part, get_destination(fetch, part), error);
}

/* An empty block tells rank 0 that this rank has no more requests. */
static void request_block(const Communicator *comm, BlockRange block)
{
    send_bytes(comm, ROOT_RANK, TAG_BLOCK_RANGE, &block, sizeof block);
}

bool fetch_block(const Context *context, const Communicator *comm, const MatrixSource *source,
                 BlockRange block, View view, Error *error)
{
    Fetch fetch = {source, block, view};
    if (source->is_direct) {
        const int64_t count = count_stored_blocks(source, block, FETCH_ENTRIES);
        const ParallelLoop loop = {.task_count = count,
                                   .thread_count = get_thread_count_for(context, count, 4),
                                   .run = read_part,
                                   .user_data = &fetch};
        return parallel_for(context, loop, error) &&
               check_input_unchanged(source->reader->input, error);
    }
    for (int64_t i = 0; i < count_stored_blocks(source, block, FORWARDED_ENTRIES); i++) {
        const BlockRange part = get_stored_block(source, block, FORWARDED_ENTRIES, i);
        request_block(comm, part);
        receive_bytes(comm, ROOT_RANK, TAG_BLOCK_ENTRIES, get_destination(&fetch, part).data,
                      get_matrix_bytes(view.type, part.rows, part.cols));
    }
    return true;
}

/* After a failure it answers with empty messages, so that every rank reaches allreduce_status. */
static bool answer_requests(const Context *context, const Communicator *comm, MatrixSource *source,
                            DataType type, bool ok, Error *error)
{
    AUTO_FREE void *buffer =
        ok ? allocate_memory(FORWARDED_ENTRIES * get_type_size(type), "forwarding", error)
           : nullptr;
    ok = buffer != nullptr;
    for (int rank = 1; rank < comm->size; rank++)
        for (BlockRange block;
             receive_bytes(comm, rank, TAG_BLOCK_RANGE, &block, sizeof block), block.rows > 0;) {
            ok = ok && fetch_block(context, comm, source, block,
                                   get_block_view(source, block, type, buffer), error);
            const int64_t bytes = ok ? get_matrix_bytes(type, block.rows, block.cols) : 0;
            send_bytes(comm, rank, TAG_BLOCK_ENTRIES, buffer, bytes);
            source->forwarded_bytes += bytes;
        }
    return ok;
}

bool forward_blocks(const Context *context, const Communicator *comm, MatrixSource *source,
                    DataType type, bool ok, Error *error)
{
    if (source->access.count < comm->size && comm->rank == ROOT_RANK)
        ok = answer_requests(context, comm, source, type, ok, error);
    else if (source->access.count < comm->size)
        request_block(comm, (BlockRange){});
    return allreduce_status(comm, ok, error);
}
