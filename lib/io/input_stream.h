/* The bytes of one input: a regular file, or a stream. */
#ifndef RINGMAT_IO_INPUT_STREAM_H
#define RINGMAT_IO_INPUT_STREAM_H

#include "base/error.h"
#include "base/file_registry.h"
#include "base/size.h"

#include <stdint.h>
#include <sys/stat.h>

#define INPUT_SHRANK_MESSAGE "the file shrank while it was being read"

typedef struct {
    const char *name; /* for messages: the path, or "standard input" */
    int fd;
    bool is_file;       /* a regular file, which many threads can read at any offset */
    bool is_spool;      /* an unnamed file of this process */
    struct stat status; /* when it was opened */
    int64_t start;      /* of a file: where the input begins, since a shell may have read some */
    int64_t size;       /* of a file, or of a stream that has ended; -1 until then */
    char *bytes;        /* a mapped file, or the first `buffered` bytes of a stream */
    int64_t buffered, capacity;
    int64_t position; /* of a stream: the bytes read from it so far */
    int spool_fd;     /* while a stream is being spooled; else -1 */
    bool is_native;   /* a reader converted the buffered entries to this machine's byte order */
    RegisteredFile registration; /* of a mapped file */
} InputStream;

/* Opens a path, or standard input for "-". Does not wait for a FIFO's writer. The InputStream must
 * not be moved afterwards. Closing is safe on a zeroed one, and after a failed open. */
[[nodiscard]] bool open_input(InputStream *input, const char *path, Error *error);
void close_input(InputStream *input);

/* As open_input, for a descriptor, which it takes over. */
[[nodiscard]] bool adopt_input(InputStream *input, int fd, const char *name, Error *error);

/* Whether two inputs are one stream, which can be read only once. */
bool is_same_stream(const InputStream *a, const InputStream *b);

/* Reads up to `count` bytes at `offset`; *read_count is less only at the end of the input. Beyond
 * its buffered bytes, a stream must be read in order. */
[[nodiscard]] bool read_input(InputStream *input, int64_t offset, int64_t count, void *buffer,
                              int64_t *read_count, Error *error);

/* One read of up to `count` bytes from a stream that poll found ready. Advances its position. */
[[nodiscard]] bool read_available(InputStream *input, char *buffer, int64_t count, Error *error);

/* Makes `bytes` the whole of a file, read-only. Touching it after the file shrank raises SIGBUS. */
[[nodiscard]] bool map_input(InputStream *input, FileRegistry *registry, Error *error);

/* Removes a range of a mapped file from the process's resident memory. It stays readable. */
void release_mapped_range(const InputStream *input, IndexRange range);

/* Fails if a file's size or content changed since it was opened. */
[[nodiscard]] bool check_input_unchanged(const InputStream *input, Error *error);

#endif
