/* Opening a matrix file: which format it has, and whether its size agrees. */
#include "io/reader.h"

#include "base/memory.h"
#include "io/content_type.h"
#include "io/stream_buffer.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

/* The bytes that are examined to tell text from headerless entries. */
constexpr int64_t SAMPLE_BYTES = 4096;

static int64_t get_headerless_size(int64_t dimension)
{
    return get_matrix_bytes(TYPE_INT32, dimension, dimension);
}

/* A stream's header, or all of a headerless one, since only its size can identify it. */
static int64_t get_header_bytes(const InputStream *input, const void *dimension)
{
    int64_t length;
    Error ignored;
    if (input->buffered < HEADER_PREAMBLE_BYTES)
        return HEADER_PREAMBLE_BYTES;
    if (!has_npy_signature(input->bytes, input->buffered))
        return max64(SAMPLE_BYTES,
                     saturating_add(get_headerless_size(max64(0, *(const int64_t *)dimension)), 1));
    return get_header_length(input->bytes, input->buffered, &length, &ignored) ? length : 0;
}

/* The size that a stream's header declares, and one more byte to detect a surplus. */
static int64_t get_whole_bytes(const InputStream *input, const void *dimension)
{
    Header header;
    Error ignored;
    if (has_npy_signature(input->bytes, input->buffered) &&
        parse_header(input->bytes, input->buffered, &header, &ignored))
        return saturating_add(get_file_size(&header), 1);
    return get_header_bytes(input, dimension);
}

/* For an input with no signature, of which `sample` is the start. */
static bool identify_headerless(Reader *reader, int64_t dimension, const char *sample,
                                int64_t count, Error *error)
{
    const int64_t size = reader->input->size;
    const ContentType content = classify_content(sample, count);
    const bool size_fits = dimension != DIMENSION_UNKNOWN && size == get_headerless_size(dimension);
    if (size_fits && content != CONTENT_NUMERIC_TEXT) {
        reader->header = (Header){.type = TYPE_INT32, .rows = dimension, .cols = dimension};
        return true;
    }
    if (size == 0)
        return FAIL(error, "empty input, not a matrix file");
    if (content >= CONTENT_TEXT)
        return FAIL(error, "this is text, not a matrix file: convert it with putMatrix");
    if (dimension != DIMENSION_UNKNOWN)
        return FAIL(error,
                    "no .npy header, and a headerless %" PRId64 "x%" PRId64 " matrix has %" PRId64
                    " bytes, but this has %s%" PRId64,
                    dimension, dimension, get_headerless_size(dimension),
                    size < 0 ? "at least " : "", size < 0 ? reader->input->buffered : size);
    const int64_t guess = llround(sqrt((double)max64(size, 0) / 4));
    if (size == get_headerless_size(guess))
        return FAIL(error,
                    "no .npy header; a headerless matrix needs its size M, which would be %" PRId64
                    "; where a tool takes no M, putMatrix --raw %" PRId64 " adds a header",
                    guess, guess);
    return FAIL(error, "not a matrix file: it has no .npy header");
}

static bool check_size(const Reader *reader, Error *error)
{
    const Header *header = &reader->header;
    const InputStream *input = reader->input;
    const int64_t expected = get_file_size(header);
    if (max64(input->size, input->position) > expected)
        return FAIL(error, "surplus bytes follow its %" PRId64 "x%" PRId64 " %s matrix",
                    header->rows, header->cols, get_type_name(header->type));
    if (input->size >= 0 && input->size < expected)
        return FAIL(error,
                    "truncated: its %" PRId64 "x%" PRId64 " %s matrix needs %s%" PRId64
                    " bytes, but there are only %" PRId64,
                    header->rows, header->cols, get_type_name(header->type),
                    expected == INT64_MAX ? "over " : "", expected, input->size);
    return true;
}

static bool identify_npy(Reader *reader, int64_t dimension, const char *bytes, int64_t count,
                         Error *error)
{
    Header *header = &reader->header;
    if (!parse_header(bytes, count, header, error) || !check_size(reader, error))
        return false;
    if (dimension != DIMENSION_UNKNOWN && (header->rows != dimension || header->cols != dimension))
        return FAIL(error, "the matrix is %" PRId64 "x%" PRId64 ", but M is %" PRId64, header->rows,
                    header->cols, dimension);
    return true;
}

static bool identify_format(Reader *reader, int64_t dimension, Error *error)
{
    InputStream *input = reader->input;
    char sample[SAMPLE_BYTES];
    int64_t count, length;
    if (!read_input(input, 0, input->is_file ? SAMPLE_BYTES : min64(SAMPLE_BYTES, input->buffered),
                    sample, &count, error))
        return false;
    if (!has_npy_signature(sample, count))
        return identify_headerless(reader, dimension, sample, count, error) ||
               fail_with_prefix(error, input->name);

    AUTO_FREE char *long_header = nullptr;
    if (get_header_length(sample, count, &length, error) && length > count &&
        !((long_header = allocate_memory(length, "a header", error)) &&
          read_input(input, 0, length, long_header, &count, error)))
        return false;
    return identify_npy(reader, dimension, long_header ? long_header : sample, count, error) ||
           fail_with_prefix(error, input->name);
}

/* Opens one input, or points it at an earlier one that is the same stream. */
static bool open_or_share_input(Reader readers[], int index, const char *path, Error *error)
{
    Reader *reader = &readers[index];
    if (!open_input(&reader->own, path, error))
        return false;
    reader->input = &reader->own;
    if (!reader->own.is_file && isatty(reader->own.fd))
        return FAIL(error, "%s is a terminal: name a matrix file, or type numbers into putMatrix",
                    reader->own.name);
    for (int i = 0; i < index; i++)
        if (is_same_stream(readers[i].input, &reader->own))
            reader->input = readers[i].input;
    return true;
}

static bool open_paths(const Context *context, Reader readers[], const char *const paths[],
                       int count, int64_t dimension, Error *error)
{
    for (int i = 0; i < count; i++)
        readers[i] = (Reader){.spool_directory = context->temporary_directory,
                              .registry = context->file_registry};
    AUTO_FREE InputStream **streams =
        (InputStream **)allocate_memory(count * (int64_t)sizeof(InputStream *), "reading", error);
    int stream_count = 0, stream_reader_count = 0;
    bool ok = streams != nullptr;
    for (int i = 0; ok && i < count; i++) {
        ok = open_or_share_input(readers, i, paths[i], error);
        if (ok && readers[i].own.is_file)
            ok = identify_format(&readers[i], dimension, error);
        else if (ok && (stream_reader_count++, readers[i].input == &readers[i].own))
            streams[stream_count++] = &readers[i].own;
    }
    ok = ok && buffer_inputs(streams, stream_count,
                             stream_reader_count > 1 ? get_whole_bytes : get_header_bytes,
                             &dimension, context->temporary_directory, error);
    for (int i = 0; ok && i < count; i++)
        ok = readers[i].header.type != TYPE_NONE || identify_format(&readers[i], dimension, error);
    return ok;
}

bool open_reader(const Context *context, Reader *reader, const char *path, int64_t dimension,
                 Error *error)
{
    return open_paths(context, reader, &path, 1, dimension, error);
}

bool open_readers(const Context *context, Reader readers[], char *const paths[], int count,
                  int64_t dimension, Error *error)
{
    return open_paths(context, readers, (const char *const *)paths, count, dimension, error);
}

bool attach_reader(const Context *context, Reader *reader, int fd, const char *name, Header header,
                   Error *error)
{
    *reader = (Reader){.header = header,
                       .input = &reader->own,
                       .registry = context->file_registry,
                       .own = {.name = name, .fd = -1, .spool_fd = -1}};
    return fd < 0 || adopt_input(&reader->own, fd, name, error);
}

void close_reader(Reader *reader)
{
    close_input(&reader->own);
    free(reader->copy);
    reader->copy = nullptr;
}

void treat_vector_as_row(Reader *reader)
{
    Header *header = &reader->header;
    if (header->is_vector) {
        header->cols *= header->rows;
        header->rows = 1;
    }
}

void transpose_reader(Reader *reader)
{
    Header *header = &reader->header;
    const int64_t rows = header->rows;
    header->rows = header->cols;
    header->cols = rows;
    header->is_fortran_order = !header->is_fortran_order && min64(header->rows, header->cols) > 1;
    header->is_transposed = !header->is_transposed;
}

bool is_seekable(const Reader *reader)
{
    return reader->input->is_file || reader->input->buffered >= get_file_size(&reader->header);
}

bool make_seekable(Reader *reader, Error *error)
{
    return is_seekable(reader) ||
           (buffer_inputs(&reader->input, 1, get_whole_bytes, &(int64_t){DIMENSION_UNKNOWN},
                          reader->spool_directory, error) &&
            finish_reading(reader, error));
}

/* Reads what the caller did not need of a stream, to see where it ends. */
static bool skip_to_end(Reader *reader, Error *error)
{
    InputStream *input = reader->input;
    const int64_t size = get_file_size(&reader->header);
    const int64_t capacity = clamp64(size - input->position, 0, 64 * KIB) + 1;
    AUTO_FREE char *buffer = allocate_memory(capacity, "reading", error);
    for (int64_t read_count; buffer && input->size < 0 && input->position <= size;)
        if (!read_input(input, input->position, min64(size - input->position, capacity - 1) + 1,
                        buffer, &read_count, error))
            return false;
    return buffer != nullptr;
}

bool finish_reading(Reader *reader, Error *error)
{
    const InputStream *input = reader->input;
    return (input->size >= 0 || skip_to_end(reader, error)) &&
           check_input_unchanged(input, error) &&
           (check_size(reader, error) || fail_with_prefix(error, input->name));
}
