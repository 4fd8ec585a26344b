/* An operand, as all ranks read it. A single rank borrows it from memory or from a mapping if it
 * can. Otherwise each rank with access to the file reads blocks for itself, and rank 0 forwards
 * blocks to the others. */
#ifndef RINGMAT_DRIVER_SOURCE_H
#define RINGMAT_DRIVER_SOURCE_H

#include "driver/shared_file.h"
#include "io/reader.h"

typedef struct {
    const char *name;
    View matrix; /* the stored type and the shape; the entries only if is_in_memory */
    bool is_in_memory, is_column_major;
    Reader *reader;    /* or nullptr; every rank has its header */
    bool is_direct;    /* this rank can read the entries; always true on rank 0 */
    FileAccess access; /* counts those ranks */
    int64_t forwarded_bytes;
} MatrixSource;

MatrixSource make_memory_source(View matrix, const char *name);

/* Whether a matrix of this size may be mapped or allocated whole. */
bool can_keep_in_memory(const Context *context, int64_t bytes);

/* Collective. `reader` is open on rank 0, and zeroed elsewhere. `path` is what it was opened from.
 */
[[nodiscard]] bool open_file_source(const Context *context, const Communicator *comm,
                                    MatrixSource *source, Reader *reader, const char *path,
                                    Error *error);

/* As count_blocks and get_block_range, for a part of the source and in its storage order. */
int64_t count_stored_blocks(const MatrixSource *source, BlockRange range, int64_t max_entries);
BlockRange get_stored_block(const MatrixSource *source, BlockRange range, int64_t max_entries,
                            int64_t index);

/* Where a block is once it has been read: in the source's memory, or else in `buffer`, as `type`
 * and in the source's storage order, so that reading never transposes. */
View get_block_view(const MatrixSource *source, BlockRange block, DataType type, void *buffer);

/* Fills a get_block_view on a direct rank, on the calling thread. Thread-safe. */
[[nodiscard]] bool read_source_block(const MatrixSource *source, BlockRange block, View view,
                                     Error *error);

/* Fills a get_block_view on any rank, with all threads. Every rank follows its fetches, even none
 * or failed ones, with forward_blocks. */
[[nodiscard]] bool fetch_block(const Context *context, const Communicator *comm,
                               const MatrixSource *source, BlockRange block, View view,
                               Error *error);

/* Collective. Completes all ranks' fetches, which had this type, and combines their status. */
[[nodiscard]] bool forward_blocks(const Context *context, const Communicator *comm,
                                  MatrixSource *source, DataType type, bool ok, Error *error);

#endif
