#include "driver/sink.h"

#include "base/memory.h"
#include "matrix/copy.h"
#include "matrix/range.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

static bool share_writer(const Context *context, const Communicator *comm, MatrixSink *sink,
                         OutputSpec spec, Error *error)
{
    Writer *writer = sink->writer;
    const bool is_root = comm->rank == ROOT_RANK;
    char temporary_path[PATH_MAX] = "";
    if (is_root && writer->output.temporary.path)
        snprintf(temporary_path, sizeof temporary_path, "%s", writer->output.temporary.path);
    broadcast_bytes(comm, temporary_path, sizeof temporary_path);
    sink->access = share_file(comm, is_root ? get_backing_fd(writer) : -1, nullptr, O_WRONLY);
    if (!is_root &&
        !join_writer(context, writer, sink->path, temporary_path, sink->access.fd, spec, error))
        return false;
    return sink->access.count == comm->size ||
           (sink->forward_buffer =
                allocate_memory(FORWARDED_ENTRIES * (int64_t)sizeof(int64_t), "forwarding", error));
}

bool begin_sink(const Context *context, const Communicator *comm, MatrixSink *sink, OutputSpec spec,
                Error *error)
{
    sink->access.count = 1;
    if (!sink->writer) {
        sink->is_allocated = !sink->matrix.data;
        return !sink->is_allocated ||
               allocate_matrix(&sink->matrix, spec.type, spec.rows, spec.cols, error);
    }
    spec.is_unordered |= comm->size > 1;
    return allreduce_status(
               comm, comm->rank != ROOT_RANK || begin_matrix(sink->writer, spec, error), error) &&
           (comm->size == 1 ||
            allreduce_status(comm, share_writer(context, comm, sink, spec, error), error));
}

/* Only rank 0 may convert the file, and only while no other rank writes. */
static bool promote_together(const Communicator *comm, Writer *writer, View block, bool ok,
                             Error *error)
{
    Position out_of_range;
    int64_t maxima[] = {ok && !fits_type(block, TYPE_INT32, &out_of_range), writer->extent};
    allreduce_int64(comm, maxima, COUNT_OF(maxima), REDUCE_MAX);
    if (!maxima[0])
        return ok;
    writer->extent = maxima[1];
    ok = ok && (comm->rank != ROOT_RANK || promote_matrix(writer, TYPE_INT64, error));
    writer->spec.type = TYPE_INT64;
    return allreduce_status(comm, ok, error);
}

/* Precedes a block's entries. An empty block tells rank 0 that a rank has no more. */
typedef struct {
    BlockRange block;
    DataType type;
} BlockEnvelope;

static void send_block(const Communicator *comm, MatrixSink *sink, Position origin, View block)
{
    for (int64_t i = 0; i < count_blocks(block.rows, block.cols, FORWARDED_ENTRIES); i++) {
        const BlockRange range = get_block_range(block.rows, block.cols, FORWARDED_ENTRIES, i);
        const View part = slice_block(block, range);
        const BlockEnvelope envelope = {
            {origin.row + range.row, origin.col + range.col, range.rows, range.cols},
            is_float_type(part.type) ? part.type : get_narrowest_type(find_value_range(part))};
        const int64_t bytes = get_matrix_bytes(envelope.type, part.rows, part.cols);
        send_bytes(comm, ROOT_RANK, TAG_BLOCK_RANGE, &envelope, sizeof envelope);
        send_bytes(comm, ROOT_RANK, TAG_BLOCK_ENTRIES,
                   get_entries_as(part, envelope.type, sink->forward_buffer), bytes);
        sink->forwarded_bytes += bytes;
    }
}

/* After a failure it still receives, so that no rank stays blocked. */
static bool receive_blocks(const Communicator *comm, MatrixSink *sink, bool ok, Error *error)
{
    for (int rank = 1; rank < comm->size; rank++)
        for (BlockEnvelope envelope;
             receive_bytes(comm, rank, TAG_BLOCK_RANGE, &envelope, sizeof envelope),
             envelope.block.rows > 0;) {
            const BlockRange block = envelope.block;
            receive_bytes(comm, rank, TAG_BLOCK_ENTRIES, sink->forward_buffer,
                          get_matrix_bytes(envelope.type, block.rows, block.cols));
            ok = ok &&
                 write_block(sink->writer, (Position){block.row, block.col},
                             make_view(sink->forward_buffer, envelope.type, block.rows, block.cols),
                             error);
        }
    return ok;
}

static bool store_in_memory(View matrix, Position origin, View block, Error *error)
{
    const View target = slice_view(matrix, origin.row, origin.col, block.rows, block.cols);
    if (target.data == block.data) /* it was accumulated in place */
        return true;
    if (!is_always_storable(block.type, matrix.type) &&
        !check_fits_type(block, matrix.type, origin, error))
        return false;
    copy_view(target, block);
    return true;
}

bool write_sink_block(const Communicator *comm, MatrixSink *sink, Position origin, View block,
                      bool ok, Error *error)
{
    Writer *writer = sink->writer;
    if (!writer)
        return ok && store_in_memory(sink->matrix, origin, block, error);
    if (comm->size > 1 && may_be_promoted(&writer->spec))
        ok = promote_together(comm, writer, block, ok, error);

    if (comm->rank == ROOT_RANK || sink->access.fd >= 0)
        ok = ok && write_block(writer, origin, block, error);
    else if (ok)
        send_block(comm, sink, origin, block);
    if (sink->access.count < comm->size && comm->rank == ROOT_RANK)
        ok = receive_blocks(comm, sink, ok, error);
    else if (sink->access.count < comm->size)
        send_bytes(comm, ROOT_RANK, TAG_BLOCK_RANGE, &(BlockEnvelope){}, sizeof(BlockEnvelope));
    return ok;
}

bool finish_sink(const Communicator *comm, MatrixSink *sink, bool ok, Error *error)
{
    free(sink->forward_buffer);
    sink->forward_buffer = nullptr;
    if (!ok && sink->is_allocated) {
        free(sink->matrix.data);
        sink->matrix.data = nullptr;
    }
    if (comm->size == 1)
        return ok;
    allreduce_int64(comm, &sink->writer->extent, 1, REDUCE_MAX);
    const bool has_joined = comm->rank != ROOT_RANK && sink->access.fd >= 0;
    return allreduce_status(comm, ok && (!has_joined || flush_output(&sink->writer->output, error)),
                            error);
}
