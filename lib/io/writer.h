/* Writing a matrix file. The writer alone owns the header, because the last entry can change the
 * type. A file is promoted in place and gets its header last. A stream is spooled until its shape
 * and type are certain. Errors name the file. A Writer must not be moved after it is opened. */
#ifndef RINGMAT_IO_WRITER_H
#define RINGMAT_IO_WRITER_H

#include "io/staged_output.h"
#include "matrix/range.h"

constexpr int64_t ROWS_UNKNOWN = -1;

typedef struct {
    DataType type;
    int64_t rows; /* or ROWS_UNKNOWN: as many as are appended */
    int64_t cols;
    bool may_promote;  /* int32 becomes int64 if an entry needs it; otherwise that is an error */
    bool headerless;   /* the course format: square and int32 */
    bool is_unordered; /* blocks do not come in row-major order, so a stream waits for the commit */
} OutputSpec;

static inline bool may_be_promoted(const OutputSpec *spec)
{
    return spec->may_promote && spec->type == TYPE_INT32 && !spec->headerless;
}

typedef struct {
    Output output;
    StagedOutput staged;
    OutputSpec spec;
    int64_t extent; /* one more than the highest row-major index written */
    void *buffer;   /* for type conversion */
} Writer;

/* Opens a path or "-". Call it early, so that a bad path fails fast. */
[[nodiscard]] bool open_writer(const Context *context, Writer *writer, const char *path,
                               Error *error);

/* Opens an unnamed file in the context's temporary directory. It is read back without a commit. */
[[nodiscard]] bool open_spool_writer(const Context *context, Writer *writer, Error *error);

/* Fails at once if a file, or the spool of an unordered stream, lacks the disk space. */
[[nodiscard]] bool begin_matrix(Writer *writer, OutputSpec spec, Error *error);

/* The file that holds the entries of a begun matrix that is unordered or not a stream. */
static inline int get_backing_fd(const Writer *writer)
{
    return get_backing_file(&writer->staged)->fd;
}

/* Replaces open_writer and begin_matrix in a process that writes blocks to another's backing file.
 * It takes ownership of `fd`, and must not promote or commit. See join_output. */
[[nodiscard]] bool join_writer(const Context *context, Writer *writer, const char *path,
                               const char *temporary_path, int fd, OutputSpec spec, Error *error);

/* Integers always become floats, by rounding. Any other conversion must pass fits_type. */
static inline bool is_always_storable(DataType from, DataType to)
{
    return is_float_type(to) && !is_float_type(from);
}

/* Appends a view's entries in row-major order; it need not hold whole rows. They may have any type
 * and strides. An entry that cannot be stored promotes the matrix or is an error. */
[[nodiscard]] bool append_entries(Writer *writer, View entries, Error *error);

/* The same for the block at `origin`. The caller ensures that the blocks cover the matrix. */
[[nodiscard]] bool write_block(Writer *writer, Position origin, View block, Error *error);

/* Converts the entries up to `extent` to a type that is at least as wide. Only for a matrix whose
 * rows are unknown, or that may be promoted. */
[[nodiscard]] bool promote_matrix(Writer *writer, DataType type, Error *error);

/* Completes the file and commits its output. */
[[nodiscard]] bool commit_writer(Writer *writer, Error *error);

/* Discards whatever was not committed. Safe on a zeroed Writer, and after a failed open. */
void close_writer(Writer *writer);

#endif
