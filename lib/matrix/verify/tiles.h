/* A parallel loop over a matrix of any type and order, as row-major tiles of one 8-byte type. */
#ifndef RINGMAT_MATRIX_VERIFY_TILES_H
#define RINGMAT_MATRIX_VERIFY_TILES_H

#include "base/context.h"
#include "matrix/view.h"

/* Upper bounds. */
constexpr int64_t VERIFY_TILE_ENTRIES = 8192;
constexpr int64_t VERIFY_TILE_COLS = 2048;

typedef struct {
    View entries; /* with a col_stride of 1 */
    Position origin;
    void *scratch; /* for VERIFY_TILE_ENTRIES entries */
} VerifyTile;

/* Consecutive entries of one row of a float64 tile. The position is that in the matrix. */
typedef struct {
    const double *entries;
    int64_t row, col, count;
} RowSegment;

/* From this position in the tile to the matrix's next column that is a multiple of `width`. */
static inline RowSegment get_segment(VerifyTile tile, int64_t row, int64_t col, int64_t width)
{
    const int64_t first = tile.origin.col + col;
    return (RowSegment){.entries =
                            (const double *)tile.entries.data + row * tile.entries.row_stride + col,
                        .row = tile.origin.row + row,
                        .col = first,
                        .count = min64(tile.entries.cols - col, width - first % width)};
}

/* One thread visits all the tiles of a row panel, from left to right, or of a column panel, from
 * top to bottom. So a visit may update the state of its rows, or of its columns, without a lock. */
typedef enum { BY_ROW_PANELS, BY_COLUMN_PANELS } PanelOrder;

typedef struct {
    DataType type;
    PanelOrder order;
    void (*visit)(const void *user_data, VerifyTile tile);
    const void *user_data;
} TileVisitor;

[[nodiscard]] bool visit_tiles(const Context *context, View matrix, TileVisitor visitor,
                               Error *error);

#endif
