/* Compares each tile on or above the diagonal with the transpose of the opposite tile. */
#include "io/symmetry.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "matrix/compare.h"
#include "matrix/copy.h"

#include <stdatomic.h>

constexpr int64_t TILE_DIMENSION = 1024; /* each row of a tile costs a system call */
constexpr int64_t PANEL_ROWS = 32;       /* converted and compared at a time */

typedef struct {
    Reader *reader;
    int64_t tiles_per_row;
    atomic_bool differs;
} SymmetryCheck;

static bool compare_tile_pair(void *user_data, Task task, Error *error)
{
    SymmetryCheck *check = user_data;
    const Position origin = {task.index / check->tiles_per_row * TILE_DIMENSION,
                             task.index % check->tiles_per_row * TILE_DIMENSION};
    if (origin.col < origin.row || check->differs)
        return true;
    const Header *header = &check->reader->header;
    const int64_t rows = min64(TILE_DIMENSION, header->rows - origin.row);
    const int64_t cols = min64(TILE_DIMENSION, header->cols - origin.col);
    const int64_t panel_bytes = PANEL_ROWS * cols * 8;
    uint8_t *scratch = task.scratch;
    const View opposite = make_view(scratch + 3 * panel_bytes, header->type, cols, rows);
    if (!read_stored_block(check->reader, (Position){origin.col, origin.row}, opposite, error))
        return false;

    for (int64_t row = 0; row < rows && !check->differs; row += PANEL_ROWS) {
        const View a =
            make_view(scratch, get_widest_type(header->type), min64(PANEL_ROWS, rows - row), cols);
        if (!read_stored_block(check->reader, (Position){origin.row + row, origin.col}, a, error))
            return false;
        const View b = convert_view(slice_rows(transpose_view(opposite), row, a.rows), a.type,
                                    scratch + panel_bytes);
        if (compare_entries(a, b, (Tolerance){}, scratch + 2 * panel_bytes) > 0)
            check->differs = true;
    }
    return true;
}

bool check_symmetry(const Context *context, Reader *reader, bool *is_symmetric, Error *error)
{
    *is_symmetric = false;
    if (reader->header.rows != reader->header.cols)
        return true;
    SymmetryCheck check = {reader, .tiles_per_row = ceil_div(reader->header.rows, TILE_DIMENSION)};
    const int64_t dimension = min64(TILE_DIMENSION, reader->header.rows);
    const ParallelLoop loop = {.task_count = check.tiles_per_row * check.tiles_per_row,
                               .thread_count = get_thread_count(context),
                               .scratch_bytes = (dimension + 3 * PANEL_ROWS) * dimension * 8,
                               .run = compare_tile_pair,
                               .user_data = &check};
    if (!make_seekable(reader, error) || !parallel_for(context, loop, error))
        return false;
    *is_symmetric = !check.differs;
    return true;
}
