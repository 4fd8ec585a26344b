#include "matrix/verify/tiles.h"

#include "base/parallel.h"
#include "matrix/copy.h"

constexpr int64_t TILE_BYTES = VERIFY_TILE_ENTRIES * 8;
constexpr int64_t COLUMN_MAJOR_TILE_ROWS = 256; /* consecutive entries in memory */
constexpr int64_t ENTRIES_PER_THREAD = 1 << 18; /* fewer do not amortise waking a thread */
constexpr int64_t MAX_TASKS = 256;              /* limits false sharing between panels */

typedef struct {
    View matrix;
    TileVisitor visitor;
    int64_t tile_rows, tile_cols;
    int64_t panel_count, tiles_per_panel, task_count;
} TileLoop;

static void visit_tile(const TileLoop *loop, Position index, char *scratch)
{
    const View matrix = loop->matrix;
    const Position origin = {index.row * loop->tile_rows, index.col * loop->tile_cols};
    const View block =
        slice_view(matrix, origin.row, origin.col, min64(loop->tile_rows, matrix.rows - origin.row),
                   min64(loop->tile_cols, matrix.cols - origin.col));
    const TileVisitor visitor = loop->visitor;
    View entries = block;
    if (block.type != visitor.type || block.col_stride != 1) {
        entries = make_view(scratch, visitor.type, block.rows, block.cols);
        copy_view(entries, block);
    }
    visitor.visit(visitor.user_data, (VerifyTile){entries, origin, scratch + TILE_BYTES});
}

static bool visit_panels(void *user_data, Task task, Error *)
{
    const TileLoop *loop = user_data;
    const bool by_columns = loop->visitor.order == BY_COLUMN_PANELS;
    const IndexRange panels =
        split_range((IndexRange){0, loop->panel_count}, loop->task_count, task.index);
    for (int64_t panel = panels.start; panel < panels.end; panel++)
        for (int64_t tile = 0; tile < loop->tiles_per_panel; tile++)
            visit_tile(loop, transpose_position_if(by_columns, (Position){panel, tile}),
                       task.scratch);
    return true;
}

bool visit_tiles(const Context *context, View matrix, TileVisitor visitor, Error *error)
{
    if (matrix.rows == 0 || matrix.cols == 0)
        return true;
    const bool by_columns = visitor.order == BY_COLUMN_PANELS;
    int64_t cols = min64(matrix.cols, by_columns ? VERIFY_TILE_COLS / 2 : VERIFY_TILE_COLS);
    if (is_column_major(matrix))
        cols = min64(cols, VERIFY_TILE_ENTRIES / min64(matrix.rows, COLUMN_MAJOR_TILE_ROWS));
    const int64_t rows = VERIFY_TILE_ENTRIES / cols;
    const int64_t grid_rows = ceil_div(matrix.rows, rows), grid_cols = ceil_div(matrix.cols, cols);

    TileLoop loop = {.matrix = matrix,
                     .visitor = visitor,
                     .tile_rows = rows,
                     .tile_cols = cols,
                     .panel_count = by_columns ? grid_cols : grid_rows,
                     .tiles_per_panel = by_columns ? grid_rows : grid_cols};
    loop.task_count = min64(loop.panel_count, MAX_TASKS);
    const int thread_count =
        get_thread_count_for(context, matrix.rows * matrix.cols, ENTRIES_PER_THREAD);
    return parallel_for(context,
                        (ParallelLoop){.task_count = loop.task_count,
                                       .thread_count = thread_count,
                                       .scratch_bytes = 2 * TILE_BYTES,
                                       .run = visit_panels,
                                       .user_data = &loop},
                        error);
}
