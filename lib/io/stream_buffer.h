/* Buffering streams in memory or, if they are too large for that, in spool files. A spooled stream
 * afterwards counts as a file. */
#ifndef RINGMAT_IO_STREAM_BUFFER_H
#define RINGMAT_IO_STREAM_BUFFER_H

#include "io/input_stream.h"

/* How many bytes of a stream to buffer, based on those in memory so far. */
typedef int64_t RequiredBytes(const InputStream *input, const void *user_data);

/* Buffers streams concurrently, so that one writer can feed them all, until each has ended or has
 * its required bytes. Skips files. */
[[nodiscard]] bool buffer_inputs(InputStream *const inputs[], int count,
                                 RequiredBytes *get_required, const void *user_data,
                                 const char *spool_directory, Error *error);

#endif
