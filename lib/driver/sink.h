/* The result, as all ranks store it: in one rank's memory, or in a file whose header rank 0's
 * Writer owns. Ranks on its host write their blocks for themselves. The others send theirs to rank
 * 0, even with a shared directory, because NFS clients that write to one page can undo each other's
 * bytes. */
#ifndef RINGMAT_DRIVER_SINK_H
#define RINGMAT_DRIVER_SINK_H

#include "driver/shared_file.h"
#include "io/writer.h"

/* The caller sets `writer` and `path`, or `matrix`, or nothing. */
typedef struct {
    Writer *writer; /* open on rank 0 and zeroed elsewhere; nullptr for memory */
    const char *path;
    View matrix; /* without `data`, begin_sink allocates it, for the caller to free(3) */
    bool is_allocated;

    FileAccess access;
    void *forward_buffer;
    int64_t forwarded_bytes;
} MatrixSink;

/* All are collective. */

[[nodiscard]] bool begin_sink(const Context *context, const Communicator *comm, MatrixSink *sink,
                              OutputSpec spec, Error *error);

/* Stores each rank's block, which may be empty. A rank that has failed still calls it, with `ok`
 * false. The result need not be the same on all ranks. */
[[nodiscard]] bool write_sink_block(const Communicator *comm, MatrixSink *sink, Position origin,
                                    View block, bool ok, Error *error);

/* Releases the sink's buffer, and succeeds only if all ranks have and their bytes reached the file.
 * Then rank 0 may commit the writer. Call it after a failure too. */
[[nodiscard]] bool finish_sink(const Communicator *comm, MatrixSink *sink, bool ok, Error *error);

#endif
