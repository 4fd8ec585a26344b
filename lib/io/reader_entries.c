/* Reading the entries of an open matrix file. */
#include "io/reader.h"

#include "base/simd.h"
#include "base/size.h"
#include "matrix/copy.h"
#include "matrix/range.h"

#include <inttypes.h>
#include <stdlib.h>

/* A converting read goes through a buffer on the stack, which stays in the L1 cache. */
constexpr int64_t BUFFER_BYTES = 12 * KIB;

/* Reading this many unneeded bytes is cheaper than another system call. */
constexpr int64_t MAX_GAP_BYTES = 4 * KIB;

static int64_t get_stored_cols(const Header *header)
{
    return header->is_fortran_order ? header->rows : header->cols;
}

static bool needs_swapping(const Reader *reader)
{
    return reader->header.is_swapped && !reader->input->is_native;
}

static inline void swap_fixed_size(unsigned char *bytes, int64_t count, int size)
{
    for (int64_t i = 0; i < count; i++, bytes += size)
        for (int low = 0, high = size - 1; low < high; low++, high--) {
            const unsigned char byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
}

VECTORISED static void swap_bytes(void *entries, int64_t count, int64_t size)
{
    if (size == 2)
        swap_fixed_size(entries, count, 2);
    else if (size == 4)
        swap_fixed_size(entries, count, 4);
    else
        swap_fixed_size(entries, count, 8);
}

/* For a block of the stored matrix at `origin`. */
static bool check_fits_int64(const Reader *reader, View stored, Position origin, Error *error)
{
    if (stored.type != TYPE_UINT64)
        return true;
    stored.type = TYPE_INT64;
    Position at;
    if (fits_type(stored, TYPE_UINT64, &at))
        return true;
    const Position position =
        transpose_position_if(reader->header.is_fortran_order != reader->header.is_transposed,
                              (Position){origin.row + at.row, origin.col + at.col});
    return FAIL(error, "%s: entry [%" PRId64 "][%" PRId64 "] is %" PRIu64 ", which is beyond int64",
                get_reader_name(reader), position.row + 1, position.col + 1,
                *(const uint64_t *)get_entry_address(stored, at.row, at.col));
}

/* Fills a view of the stored type, with one read if its row stride is the file's. */
static bool read_stored_rows(Reader *reader, Position origin, View stored, Error *error)
{
    const Header *header = &reader->header;
    const int64_t size = get_type_size(header->type), length = get_stored_cols(header);
    const int64_t per_read = stored.row_stride == length ? stored.rows : 1;
    const int64_t count = (per_read - 1) * length + stored.cols;
    for (int64_t i = 0; i < stored.rows; i += per_read) {
        const int64_t offset = header->offset + ((origin.row + i) * length + origin.col) * size;
        int64_t read_count;
        if (!read_input(reader->input, offset, count * size, get_entry_address(stored, i, 0),
                        &read_count, error))
            return false;
        if (read_count < count * size)
            return finish_reading(reader, error) &&
                   FAIL(error, "%s: " INPUT_SHRANK_MESSAGE, get_reader_name(reader));
        if (needs_swapping(reader))
            swap_bytes(get_entry_address(stored, i, 0), count, size);
    }
    return check_fits_int64(reader, stored, origin, error);
}

static bool read_converting(Reader *reader, Position origin, View target, Error *error)
{
    int64_t buffer[BUFFER_BYTES / sizeof(int64_t)];
    const DataType type = reader->header.type;
    const int64_t capacity = BUFFER_BYTES / get_type_size(type);
    const int64_t length = get_stored_cols(&reader->header), width = min64(target.cols, capacity);
    const bool reads_gaps =
        (length - width) * get_type_size(type) < MAX_GAP_BYTES && length <= capacity;
    const int64_t stride = reads_gaps ? length : width, height = capacity / stride;

    for (int64_t i = 0; i < target.rows; i += height)
        for (int64_t j = 0; j < target.cols; j += width) {
            View chunk = make_view(buffer, type, min64(height, target.rows - i),
                                   min64(width, target.cols - j));
            chunk.row_stride = stride;
            if (!read_stored_rows(reader, (Position){origin.row + i, origin.col + j}, chunk, error))
                return false;
            copy_view(slice_view(target, i, j, chunk.rows, chunk.cols), chunk);
        }
    return true;
}

bool read_stored_block(Reader *reader, Position origin, View target, Error *error)
{
    const Header *header = &reader->header;
    if (target.rows == 0 || target.cols == 0)
        return true;
    const int64_t gap_bytes = (get_stored_cols(header) - target.cols) * get_type_size(header->type);
    if (is_contiguous_as(target, header->type) &&
        (target.rows == 1 || gap_bytes == 0 || gap_bytes >= MAX_GAP_BYTES))
        return read_stored_rows(
            reader, origin, make_view(target.data, target.type, target.rows, target.cols), error);
    return read_converting(reader, origin, target, error);
}

bool read_block(Reader *reader, Position origin, View target, Error *error)
{
    const bool is_fortran = reader->header.is_fortran_order;
    return (!is_fortran || make_seekable(reader, error)) &&
           read_stored_block(reader, transpose_position_if(is_fortran, origin),
                             transpose_view_if(is_fortran, target), error);
}

static bool has_aligned_entries(const Reader *reader)
{
    return (reader->input->start + reader->header.offset) % get_type_size(reader->header.type) == 0;
}

bool is_mappable(const Reader *reader)
{
    return reader->input->is_file && has_aligned_entries(reader) && !needs_swapping(reader) &&
           reader->header.type != TYPE_UINT64;
}

bool load_matrix(Reader *reader, View *matrix, Error *error)
{
    const Header *header = &reader->header;
    InputStream *input = reader->input;
    if (!make_seekable(reader, error))
        return false;
    View stored =
        make_view(nullptr, header->type, header->is_fortran_order ? header->cols : header->rows,
                  get_stored_cols(header));
    if (needs_swapping(reader) && !input->is_file) {
        swap_bytes(input->bytes + header->offset, stored.rows * stored.cols,
                   get_type_size(stored.type));
        input->is_native = true;
    }
    if (has_aligned_entries(reader) && !needs_swapping(reader) && input->size != 0) {
        if (input->is_file && !map_input(input, reader->registry, error))
            return false;
        stored.data = input->bytes + header->offset;
        *matrix = transpose_view_if(header->is_fortran_order, stored);
        return check_fits_int64(reader, stored, (Position){0, 0}, error);
    }
    if (!allocate_matrix(&stored, stored.type, stored.rows, stored.cols, error))
        return fail_with_prefix(error, input->name);
    free(reader->copy);
    reader->copy = stored.data;
    *matrix = transpose_view_if(header->is_fortran_order, stored);
    return read_block(reader, (Position){0, 0}, *matrix, error);
}
