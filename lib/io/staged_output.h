/* Random access to an Output. A regular file has that itself. For a stream, bytes are staged in a
 * spool file until start_streaming, and after that must come in order. */
#ifndef RINGMAT_IO_STAGED_OUTPUT_H
#define RINGMAT_IO_STAGED_OUTPUT_H

#include "io/output.h"

typedef struct {
    Output *output;
    Output spool; /* its name is the directory; its fd is -1 until it is needed */
    bool is_streaming;
    int64_t unsent_bytes;
    char
        last_byte; /* withheld until finish_streaming, so that a failed run leaves a short stream */
} StagedOutput;

StagedOutput make_staged_output(Output *output, const char *spool_directory);
void close_staged_output(StagedOutput *staged);

static inline const Output *get_backing_file(const StagedOutput *staged)
{
    return staged->output->is_stream ? &staged->spool : staged->output;
}

/* Creates the backing file if necessary, and reserves disk space for its first `bytes`. */
[[nodiscard]] bool reserve_staged(StagedOutput *staged, int64_t bytes, Error *error);

/* preallocate_output for the backing file, which must exist. */
void preallocate_staged(StagedOutput *staged, int64_t size);

/* Before start_streaming, the backing file must exist. */
[[nodiscard]] bool write_staged(StagedOutput *staged, const void *bytes, int64_t count,
                                int64_t offset, Error *error);
[[nodiscard]] bool read_staged(const StagedOutput *staged, void *bytes, int64_t count,
                               int64_t offset, Error *error);

/* From now on, writes go to the stream, which will have `total_bytes`. */
void start_streaming(StagedOutput *staged, int64_t total_bytes);

/* Sends a range of the spool file to the stream. */
[[nodiscard]] bool send_spooled(StagedOutput *staged, IndexRange range, void *buffer,
                                int64_t buffer_bytes, Error *error);

[[nodiscard]] bool finish_streaming(StagedOutput *staged, Error *error);

#endif
