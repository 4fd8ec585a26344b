#include "matrix/view.h"

#include "base/memory.h"
#include "base/size.h"

#include <inttypes.h>
#include <stdio.h>

int64_t get_matrix_bytes(DataType type, int64_t rows, int64_t cols)
{
    return saturating_mul(saturating_mul(rows, cols), get_type_size(type));
}

bool allocate_matrix(View *view, DataType type, int64_t rows, int64_t cols, Error *error)
{
    const int64_t bytes = get_matrix_bytes(type, rows, cols);
    char purpose[80] = "a matrix";
    if (bytes > MAX_UNALIGNED_BYTES)
        snprintf(purpose, sizeof purpose, "a %" PRId64 "x%" PRId64 " %s matrix", rows, cols,
                 get_type_name(type));
    void *data = allocate_unaligned(bytes, purpose, error);
    *view = make_view(data, type, rows, cols);
    return data != nullptr;
}

View get_diagonal(View block, Position origin)
{
    const int64_t start = max64(origin.row, origin.col);
    const int64_t length = min64(origin.row + block.rows, origin.col + block.cols) - start;
    if (length <= 0)
        return make_view(block.data, block.type, 0, 1);
    View diagonal = slice_view(block, start - origin.row, start - origin.col, length, 1);
    diagonal.row_stride += block.col_stride;
    return diagonal;
}

int64_t count_blocks(int64_t rows, int64_t cols, int64_t max_entries)
{
    if (cols == 0)
        return 0;
    return cols <= max_entries ? ceil_div(rows, max_entries / cols)
                               : rows * ceil_div(cols, max_entries);
}

BlockRange get_block_range(int64_t rows, int64_t cols, int64_t max_entries, int64_t index)
{
    if (cols <= max_entries) {
        const int64_t height = max_entries / cols, row = index * height;
        return (BlockRange){row, 0, min64(height, rows - row), cols};
    }
    const int64_t per_row = ceil_div(cols, max_entries), col = index % per_row * max_entries;
    return (BlockRange){index / per_row, col, 1, min64(max_entries, cols - col)};
}
