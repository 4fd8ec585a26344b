/* All that distinguishes the three algorithms: which blocks a rank multiplies at each step, and
 * which of them it shifts to whom. */
#ifndef RINGMAT_DRIVER_SCHEDULE_H
#define RINGMAT_DRIVER_SCHEDULE_H

#include "gemm/operand_stats.h"

typedef enum { SCHEDULE_ROW_COLUMN, SCHEDULE_ROW_ROW, SCHEDULE_CANNON } ScheduleKind;

/* One number per axis of C(row, col) += A(row, k) * B(k, col). */
typedef struct {
    int row, k, col;
} BlockIndex;

/* A rank starts with an operand's panels for the first `initial_count` steps. It sends each one as
 * it uses it and receives the one for `initial_count` steps later, while there is such a step. */
typedef struct {
    int initial_count;
    int destination, source;
} ShiftPattern;

typedef struct {
    ScheduleKind kind;
    int grid_rows, grid_cols; /* rank = row * grid_cols + column; a ring is one column */
    int step_count;
    BlockIndex parts;  /* the number of blocks along each axis */
    BlockIndex first;  /* this rank's at step 0 */
    BlockIndex stride; /* -1, 0 or 1, added at each step, modulo the parts */
    ShiftPattern shifts[OPERAND_COUNT];
} Schedule;

/* One rank's schedule for an m x n result. */
Schedule make_schedule(ScheduleKind kind, int rank, int rank_count, int64_t m, int64_t n);

BlockIndex get_step_blocks(const Schedule *schedule, int step);

/* Whether the panel of this step is sent on. An operand is stationary if that of step 0 is not. */
static inline bool is_shifted(const Schedule *schedule, Operand operand, int step)
{
    return step + schedule->shifts[operand].initial_count < schedule->step_count;
}

/* A product, or a part of one that is itself a product. */
typedef struct {
    IndexRange rows, k, cols;
} IterationRange;

/* The part of `round` that the rank multiplies at one step, and over all steps. */
IterationRange get_step_range(const Schedule *schedule, IterationRange round, int step);
IterationRange get_rank_range(const Schedule *schedule, IterationRange round);

/* The entries of an operand that a range needs. */
BlockRange get_operand_block(IterationRange range, Operand operand);

#endif
