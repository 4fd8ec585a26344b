/* Reading a matrix file: whole, or block by block in constant memory. Errors name the file. A
 * Reader must not be moved, and may be closed whether or not it was opened. */
#ifndef RINGMAT_IO_READER_H
#define RINGMAT_IO_READER_H

#include "base/context.h"
#include "io/header.h"
#include "io/input_stream.h"

constexpr int64_t DIMENSION_UNKNOWN = -1;

typedef struct {
    Header header;
    InputStream *input; /* `own`, or that of an earlier reader if one stream was named twice */
    InputStream own;
    const char *spool_directory;
    FileRegistry *registry;
    void *copy; /* the loaded entries, if they could not be used in place */
} Reader;

/* Opens a path or "-", and reads the header. `dimension` is the user's M, or DIMENSION_UNKNOWN: it
 * permits a headerless file, and any other must be M x M. */
[[nodiscard]] bool open_reader(const Context *context, Reader *reader, const char *path,
                               int64_t dimension, Error *error);

/* Opens several. If two or more are streams, they are buffered whole, concurrently. */
[[nodiscard]] bool open_readers(const Context *context, Reader readers[], char *const paths[],
                                int count, int64_t dimension, Error *error);

/* Opens a regular file whose header is known, and takes ownership of `fd`. With an `fd` of -1, the
 * reader has only its name and header. */
[[nodiscard]] bool attach_reader(const Context *context, Reader *reader, int fd, const char *name,
                                 Header header, Error *error);

void close_reader(Reader *reader);

static inline const char *get_reader_name(const Reader *reader)
{
    return reader->input->name;
}

static inline bool is_headerless(const Reader *reader)
{
    return reader->header.offset == 0;
}

/* Takes a 1-D array as one row instead of one column. Leaves any other unchanged. */
void treat_vector_as_row(Reader *reader);

/* Makes this the reader of the file's transpose. Call it before reading entries. */
void transpose_reader(Reader *reader);

/* True if blocks may be read in any order and by several threads at once. Otherwise this is a
 * stream, and blocks must follow one another in storage order. */
bool is_seekable(const Reader *reader);

/* Buffers a stream whole. Call it before reading entries. */
[[nodiscard]] bool make_seekable(Reader *reader, Error *error);

/* Copies the block at `origin` that has the shape of `target`, converting as copy_view does. Maps
 * nothing. A column-major stream is made seekable first. */
[[nodiscard]] bool read_block(Reader *reader, Position origin, View target, Error *error);

/* The same for the matrix as stored, which for a column-major one is the transpose. */
[[nodiscard]] bool read_stored_block(Reader *reader, Position origin, View target, Error *error);

/* The whole matrix, read-only, in its stored type and order, and valid until close_reader. Files
 * are mapped, not copied, wherever their byte order and alignment allow. */
[[nodiscard]] bool load_matrix(Reader *reader, View *matrix, Error *error);

/* Whether load_matrix would map a file without reading any of it. */
bool is_mappable(const Reader *reader);

/* Call after the last read and before committing a result. Fails if a stream has too few or too
 * many bytes, or if a file changed while it was read. */
[[nodiscard]] bool finish_reading(Reader *reader, Error *error);

#endif
