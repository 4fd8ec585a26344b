#include "matrix/triangle.h"

#include "base/size.h"
#include "matrix/copy.h"
#include "matrix/rearrange.h"

/* Up to this size, a square is in the L1 cache. */
constexpr int64_t MAX_DIRECT_SIZE = 32;

UpperPart find_upper_part(BlockRange block)
{
    const int64_t row = clamp64(block.col - block.row, 0, block.rows);
    const int64_t col = clamp64(block.row - block.col, 0, block.cols);
    const int64_t size = min64(block.rows - row, block.cols - col);
    return (UpperPart){.above = {0, 0, row, block.cols},
                       .diagonal = {row, col, size, size},
                       .right = {row, col + size, size, block.cols - col - size},
                       .all = {0, col, row + size, block.cols - col}};
}

void mirror_upper_triangle(View square)
{
    const int64_t size = square.rows, half = size / 2, rest = size - half;
    if (size <= MAX_DIRECT_SIZE) {
        for (int64_t i = 1; i < size; i++)
            rearrange_entries(slice_view(square, i, 0, 1, i),
                              transpose_view(slice_view(square, 0, i, i, 1)));
        return;
    }
    copy_view(slice_view(square, half, 0, rest, half),
              transpose_view(slice_view(square, 0, half, half, rest)));
    mirror_upper_triangle(slice_view(square, 0, 0, half, half));
    mirror_upper_triangle(slice_view(square, half, half, rest, rest));
}
