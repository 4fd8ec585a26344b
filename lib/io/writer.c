#include "io/writer.h"

#include "base/memory.h"
#include "io/header.h"
#include "io/spool.h"
#include "matrix/copy.h"

#include <inttypes.h>

constexpr int64_t BUFFER_BYTES = 768 * KIB;

static int64_t get_entry_offset(const Writer *writer, int64_t index, DataType type)
{
    return saturating_add(writer->spec.headerless ? 0 : WRITTEN_HEADER_BYTES,
                          saturating_mul(index, get_type_size(type)));
}

/* 0 while the row count is unknown. */
static int64_t get_final_size(const Writer *writer)
{
    const OutputSpec *spec = &writer->spec;
    return spec->rows == ROWS_UNKNOWN
               ? 0
               : get_entry_offset(writer, spec->rows * spec->cols, spec->type);
}

static bool allocate_buffer(const Context *context, Writer *writer, Error *error)
{
    writer->staged = make_staged_output(&writer->output, context->temporary_directory);
    writer->buffer = allocate_memory(BUFFER_BYTES, "the output buffer", error);
    return writer->buffer != nullptr;
}

bool open_writer(const Context *context, Writer *writer, const char *path, Error *error)
{
    *writer = (Writer){};
    return open_output(context, &writer->output, path, error) &&
           allocate_buffer(context, writer, error);
}

bool open_spool_writer(const Context *context, Writer *writer, Error *error)
{
    const char *directory = context->temporary_directory;
    *writer = (Writer){.output = {.name = directory, .fd = create_spool_file(directory, error)}};
    return writer->output.fd >= 0 && allocate_buffer(context, writer, error);
}

bool join_writer(const Context *context, Writer *writer, const char *path,
                 const char *temporary_path, int fd, OutputSpec spec, Error *error)
{
    *writer = (Writer){.spec = spec};
    join_output(context, &writer->output, path, temporary_path, fd);
    return allocate_buffer(context, writer, error);
}

static bool check_dimensions(const Writer *writer, Error *error)
{
    return max64(writer->spec.rows, writer->spec.cols) <= DIMENSION_MAX ||
           FAIL(error, "%s: a dimension would be beyond the limit of %" PRId64, writer->output.name,
                DIMENSION_MAX);
}

bool begin_matrix(Writer *writer, OutputSpec spec, Error *error)
{
    writer->spec = spec;
    return check_dimensions(writer, error) &&
           ((writer->output.is_stream && !spec.is_unordered) ||
            reserve_staged(&writer->staged, get_final_size(writer), error));
}

bool promote_matrix(Writer *writer, DataType type, Error *error)
{
    const DataType old_type = writer->spec.type;
    writer->spec.type = type;
    /* An ordered stream whose shape is known starts now, and needs space only for what it has. */
    const bool is_sent_next = writer->output.is_stream && !writer->spec.is_unordered;
    if (!is_sent_next && !reserve_staged(&writer->staged, get_final_size(writer), error))
        return false;
    /* From the end, so that nothing is overwritten before it is read. */
    const int64_t chunk_entries = BUFFER_BYTES / 2 / (int64_t)sizeof(int64_t);
    for (int64_t end = writer->extent; end > 0 && type != old_type; end -= chunk_entries) {
        const int64_t count = min64(chunk_entries, end), first = end - count;
        const View promoted = make_view((char *)writer->buffer + BUFFER_BYTES / 2, type, 1, count);
        if (!read_staged(&writer->staged, writer->buffer, count * get_type_size(old_type),
                         get_entry_offset(writer, first, old_type), error))
            return false;
        copy_view(promoted, make_view(writer->buffer, old_type, 1, count));
        if (!write_staged(&writer->staged, promoted.data, count * get_type_size(type),
                          get_entry_offset(writer, first, type), error))
            return false;
    }
    return true;
}

/* Promotes the matrix if the entries require that, or names the first one that it cannot hold. Row
 * i of `entries` starts at row-major index first + i * pitch. */
static bool validate_or_promote(Writer *writer, View entries, int64_t first, int64_t pitch,
                                Error *error)
{
    const OutputSpec *spec = &writer->spec;
    Position at;
    if (is_always_storable(entries.type, spec->type) || fits_type(entries, spec->type, &at))
        return true;
    if (may_be_promoted(spec))
        return promote_matrix(writer, TYPE_INT64, error) &&
               validate_or_promote(writer, entries, first, pitch, error);
    const int64_t index = first + at.row * pitch + at.col;
    const Position position = {index / spec->cols, index % spec->cols};
    return check_fits_type(slice_view(entries, at.row, at.col, 1, 1), spec->type, position,
                           error) ||
           fail_with_prefix(error, writer->output.name);
}

/* For a stream, this also sends what was spooled. */
static bool write_header(Writer *writer, Error *error)
{
    const OutputSpec *spec = &writer->spec;
    const IndexRange entry_bytes = {get_entry_offset(writer, 0, spec->type),
                                    get_entry_offset(writer, writer->extent, spec->type)};
    char header[WRITTEN_HEADER_BYTES];
    format_header(header, spec->type, spec->rows, spec->cols);
    if (writer->output.is_stream)
        start_streaming(&writer->staged, get_final_size(writer));
    return write_staged(&writer->staged, header, entry_bytes.start, 0, error) &&
           (!writer->output.is_stream ||
            send_spooled(&writer->staged, entry_bytes, writer->buffer, BUFFER_BYTES, error));
}

/* Starts the stream once its header is certain, or else creates its spool file. */
static bool prepare_stream(Writer *writer, int64_t new_extent, Error *error)
{
    const OutputSpec *spec = &writer->spec;
    if (!writer->output.is_stream || writer->staged.is_streaming || spec->is_unordered)
        return true;
    if (spec->rows != ROWS_UNKNOWN &&
        (!may_be_promoted(spec) || new_extent == spec->rows * spec->cols))
        return write_header(writer, error);
    return get_backing_fd(writer) >= 0 ||
           reserve_staged(&writer->staged, get_final_size(writer), error);
}

static bool write_rows(Writer *writer, View entries, int64_t first, int64_t pitch, Error *error)
{
    if (entries.rows == 0 || entries.cols == 0)
        return true;
    const int64_t end = first + (entries.rows - 1) * pitch + entries.cols;
    if (!validate_or_promote(writer, entries, first, pitch, error) ||
        !prepare_stream(writer, end, error))
        return false;
    writer->extent = max64(writer->extent, end);
    if (writer->spec.rows == ROWS_UNKNOWN)
        preallocate_staged(&writer->staged, get_entry_offset(writer, end, writer->spec.type));

    /* Entries go through the buffer unless each range that is contiguous in the file is so in
     * memory, and of the file's type. */
    const DataType type = writer->spec.type;
    const bool has_gaps = pitch != entries.cols;
    const bool is_in_place = is_contiguous_as(has_gaps ? slice_rows(entries, 0, 1) : entries, type);
    const int64_t limit =
        is_in_place ? entries.rows * entries.cols : BUFFER_BYTES / get_type_size(type);
    for (int64_t i = 0; i < count_blocks(entries.rows, entries.cols, limit); i++) {
        const BlockRange part = get_block_range(entries.rows, entries.cols, limit, i);
        const View rows =
            is_in_place ? entries : convert_view(slice_block(entries, part), type, writer->buffer);
        const int64_t rows_per_write = has_gaps ? 1 : part.rows;
        for (int64_t row = 0; row < part.rows; row += rows_per_write)
            if (!write_staged(
                    &writer->staged, get_entry_address(rows, row, 0),
                    get_matrix_bytes(type, rows_per_write, part.cols),
                    get_entry_offset(writer, first + (part.row + row) * pitch + part.col, type),
                    error))
                return false;
    }
    return true;
}

bool append_entries(Writer *writer, View entries, Error *error)
{
    return write_rows(writer, entries, writer->extent, entries.cols, error);
}

bool write_block(Writer *writer, Position origin, View block, Error *error)
{
    const int64_t cols = writer->spec.cols;
    return write_rows(writer, block, origin.row * cols + origin.col, cols, error);
}

bool commit_writer(Writer *writer, Error *error)
{
    OutputSpec *spec = &writer->spec;
    if (spec->rows == ROWS_UNKNOWN)
        spec->rows = spec->cols == 0 ? 0 : writer->extent / spec->cols;
    if (writer->extent != spec->rows * spec->cols)
        return FAIL(error, "%s: %" PRId64 " entries do not fill a %" PRId64 "x%" PRId64 " matrix",
                    writer->output.name, writer->extent, spec->rows, spec->cols);
    return check_dimensions(writer, error) &&
           (writer->staged.is_streaming || write_header(writer, error)) &&
           (!writer->output.is_stream || finish_streaming(&writer->staged, error)) &&
           commit_output(&writer->output, error);
}

void close_writer(Writer *writer)
{
    close_staged_output(&writer->staged);
    close_output(&writer->output);
    free(writer->buffer);
    *writer = (Writer){};
}
