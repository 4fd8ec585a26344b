#include "text/import/binary.h"

#include "base/memory.h"
#include "io/input_stream.h"

#include <inttypes.h>

constexpr int64_t SHAPE_BYTES = 2 * sizeof(int32_t);
constexpr int64_t BLOCK_ENTRIES = 64 * KIB;

/* `size` is the input's, or a lower bound that exceeds the expected size. */
static bool check_binary_size(const InputStream *input, View shape, int64_t size, Error *error)
{
    const int64_t expected =
        saturating_add(SHAPE_BYTES, get_matrix_bytes(shape.type, shape.rows, shape.cols));
    return size == expected ||
           FAIL(error,
                "%s: has too %s bytes for the %" PRId64 "x%" PRId64 " %s matrix that it "
                "declares, which takes %s%" PRId64,
                input->name, size < expected ? "few" : "many", shape.rows, shape.cols,
                get_type_name(shape.type), expected == INT64_MAX ? "over " : "", expected);
}

static bool copy_binary_entries(InputStream *input, View shape, Writer *writer, Error *error)
{
    AUTO_FREE char *buffer =
        allocate_memory(BLOCK_ENTRIES * get_type_size(shape.type), "the input buffer", error);
    if (!buffer)
        return false;
    const DataType type = writer->spec.type;
    int64_t offset = SHAPE_BYTES, length;
    for (int64_t i = 0; i < count_blocks(shape.rows, shape.cols, BLOCK_ENTRIES); i++) {
        const BlockRange block = get_block_range(shape.rows, shape.cols, BLOCK_ENTRIES, i);
        const View entries = make_view(buffer, shape.type, block.rows, block.cols);
        const int64_t byte_count = get_matrix_bytes(shape.type, block.rows, block.cols);
        if (!read_input(input, offset, byte_count, buffer, &length, error))
            return false;
        offset += length;
        if (length < byte_count)
            return check_binary_size(input, shape, offset, error);
        if (!is_always_storable(entries.type, type) &&
            !check_fits_type(entries, type, (Position){block.row, block.col}, error))
            return fail_with_prefix(error, input->name);
        if (!append_entries(writer, entries, error))
            return false;
    }
    return read_input(input, offset, 1, buffer, &length, error) &&
           check_binary_size(input, shape, offset + length, error);
}

static bool read_binary(InputStream *input, DataType stored_type, DataType type, Writer *writer,
                        Error *error)
{
    int32_t dimensions[2];
    int64_t length;
    if (!read_input(input, 0, SHAPE_BYTES, dimensions, &length, error))
        return false;
    if (length < SHAPE_BYTES || dimensions[0] < 0 || dimensions[1] < 0)
        return FAIL(error, "%s: does not start with a row count and a column count as native int32",
                    input->name);
    const View shape = make_view(nullptr, stored_type, dimensions[0], dimensions[1]);
    /* Space for the result is reserved only once a file's size has confirmed the shape. */
    const bool is_confirmed = input->is_file || shape.rows == 0 || shape.cols == 0;
    const OutputSpec spec = {.type = type == TYPE_NONE ? get_promoted_type(stored_type) : type,
                             .rows = is_confirmed ? shape.rows : ROWS_UNKNOWN,
                             .cols = shape.cols};
    return (!input->is_file || check_binary_size(input, shape, input->size, error)) &&
           begin_matrix(writer, spec, error) && copy_binary_entries(input, shape, writer, error) &&
           check_input_unchanged(input, error);
}

bool import_binary(const char *path, DataType stored_type, DataType type, Writer *writer,
                   Error *error)
{
    InputStream input;
    const bool ok =
        open_input(&input, path, error) && read_binary(&input, stored_type, type, writer, error);
    close_input(&input);
    return ok;
}
