/* A strided matrix in memory. A View is a value, and its copies share the entries. */
#ifndef RINGMAT_MATRIX_VIEW_H
#define RINGMAT_MATRIX_VIEW_H

#include "base/error.h"
#include "matrix/type.h"

constexpr int64_t DIMENSION_MAX = INT32_MAX;

typedef struct {
    void *data; /* aligned for the type, in native byte order */
    DataType type;
    int64_t rows, cols;
    int64_t row_stride, col_stride; /* in entries; 0 repeats one row or column */
} View;

/* Zero-based. Messages show indices from 1. */
typedef struct {
    int64_t row, col;
} Position;

typedef struct {
    int64_t row, col, rows, cols;
} BlockRange;

/* A contiguous row-major matrix. */
static inline View make_view(void *data, DataType type, int64_t rows, int64_t cols)
{
    return (View){data, type, rows, cols, .row_stride = cols, .col_stride = 1};
}

static inline void *get_entry_address(View view, int64_t row, int64_t col)
{
    return (char *)view.data +
           (row * view.row_stride + col * view.col_stride) * get_type_size(view.type);
}

static inline View slice_view(View view, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    view.data = get_entry_address(view, row, col);
    view.rows = rows;
    view.cols = cols;
    return view;
}

static inline View slice_rows(View view, int64_t first, int64_t count)
{
    return slice_view(view, first, 0, count, view.cols);
}

static inline View slice_block(View view, BlockRange block)
{
    return slice_view(view, block.row, block.col, block.rows, block.cols);
}

/* The entries of a block at `origin` that lie on its matrix's diagonal, as one column. */
View get_diagonal(View block, Position origin);

/* Repeats a single row, a single column or a single entry to this shape. */
static inline View broadcast_view(View view, int64_t rows, int64_t cols)
{
    return (View){view.data,
                  view.type,
                  rows,
                  cols,
                  .row_stride = view.rows == 1 ? 0 : view.row_stride,
                  .col_stride = view.cols == 1 ? 0 : view.col_stride};
}

static inline bool is_contiguous(View view)
{
    return (view.cols <= 1 || view.col_stride == 1) &&
           (view.rows <= 1 || view.row_stride == view.cols);
}

/* Whether two views are of the same memory, in the same way. */
static inline bool is_same_view(View a, View b)
{
    return a.data == b.data && a.type == b.type && a.rows == b.rows && a.cols == b.cols &&
           a.row_stride == b.row_stride && a.col_stride == b.col_stride;
}

/* A contiguous view as a single row. */
static inline View flatten_view(View view)
{
    return make_view(view.data, view.type, 1, view.rows * view.cols);
}

/* Column-major storage is handled in one way: as the row-major transpose. Code passes whether its
 * data is column-major to the *_if functions, each of which is its own inverse. */

static inline bool is_column_major(View view)
{
    return view.rows > 1 && view.row_stride == 1 && (view.col_stride != 1 || view.cols == 1);
}

static inline View transpose_view(View view)
{
    return (View){view.data,
                  view.type,
                  .rows = view.cols,
                  .cols = view.rows,
                  .row_stride = view.col_stride,
                  .col_stride = view.row_stride};
}

static inline View transpose_view_if(bool condition, View view)
{
    return condition ? transpose_view(view) : view;
}

static inline Position transpose_position_if(bool condition, Position position)
{
    return condition ? (Position){position.col, position.row} : position;
}

static inline BlockRange transpose_block_if(bool condition, BlockRange block)
{
    return condition ? (BlockRange){block.col, block.row, block.cols, block.rows} : block;
}

/* The size of a contiguous matrix, saturated at INT64_MAX. */
int64_t get_matrix_bytes(DataType type, int64_t rows, int64_t cols);

/* A contiguous, uninitialised matrix. Release it with free(view->data). */
[[nodiscard]] bool allocate_matrix(View *view, DataType type, int64_t rows, int64_t cols,
                                   Error *error);

/* These split a rows x cols matrix, in row-major order, into blocks of at most `max_entries`: whole
 * rows, or parts of one row if a row is longer than that. */
int64_t count_blocks(int64_t rows, int64_t cols, int64_t max_entries);
BlockRange get_block_range(int64_t rows, int64_t cols, int64_t max_entries, int64_t index);

/* The position of a block's entry `index`, counted in row-major order. */
static inline Position get_block_position(BlockRange block, int64_t index)
{
    return (Position){block.row + index / block.cols, block.col + index % block.cols};
}

#endif
