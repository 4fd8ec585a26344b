/* An output of any bytes. A regular file is written as a temporary file and appears whole at
 * commit_output, or not at all; if it replaces a file, that holds across a power failure too.
 * Standard output, pipes and devices are streams. Errors name the file. */
#ifndef RINGMAT_IO_OUTPUT_H
#define RINGMAT_IO_OUTPUT_H

#include "base/context.h"

typedef struct {
    const char *name; /* for messages: the path, or "standard output" */
    int fd;
    bool is_stream;             /* else fd is the temporary file, open for reading and writing */
    bool is_replacement;        /* the target exists, so the data must reach the disk first */
    int64_t appended_bytes;     /* by write_output */
    int64_t preallocated_bytes; /* by preallocate_output */
    char *target;               /* the final path, with symbolic links followed */
    RegisteredFile temporary;   /* its path is nullptr while the file is unnamed */
    FileRegistry *registry;
} Output;

/* Opens a path, or standard output for "-". The Output must not be moved afterwards. */
[[nodiscard]] bool open_output(const Context *context, Output *output, const char *path,
                               Error *error);

/* Shares another process's temporary file for `path`, through `fd` unless that is -1. If the file
 * is named, `temporary_path` is not empty, and this process removes it too: the owner may be killed
 * first. */
void join_output(const Context *context, Output *output, const char *path,
                 const char *temporary_path, int fd);

/* Whether committing would replace the file that is, or is going to be, at `path`. */
bool would_replace(const Output *output, const char *path);

/* A hint that a file of unknown final size is about to reach `size`. Writes to allocated blocks are
 * faster, so this allocates some beyond `size`; commit_output frees those that stay unused. */
void preallocate_output(Output *output, int64_t size);

/* Appends. */
[[nodiscard]] bool write_output(Output *output, const void *bytes, int64_t count, Error *error);

/* Writes at `offset` of an output that is not a stream, and starts the writeback of a replacement.
 * Threads and processes may write disjoint ranges concurrently. */
[[nodiscard]] bool write_output_at(const Output *output, const void *bytes, int64_t count,
                                   int64_t offset, Error *error);

/* Reports delayed write errors, and waits until a replacement is on disk. Each process that joined
 * and wrote calls this before the owner commits. */
[[nodiscard]] bool flush_output(const Output *output, Error *error);

/* Flushes the file and renames it to the target, whose owner, permissions and extended attributes
 * it takes. */
[[nodiscard]] bool commit_output(Output *output, Error *error);

/* Discards whatever was not committed. Safe on a zeroed Output, and after a failed open. */
void close_output(Output *output);

/* Writes all the bytes to a descriptor, at `offset` or, if that is -1, at its position. */
[[nodiscard]] bool write_fully(int fd, const void *bytes, int64_t count, int64_t offset,
                               const char *name, Error *error);

#endif
