#include "driver/schedule.h"

#include "comm/communicator.h"

/* On both rings rank i keeps row block i of A and C, and shifts B's panels to rank i + 1. On p
 * ranks that takes p steps and sends (p - 1) |B| bytes.
 *
 * Row-column: each step completes a block, C(i, j) = A(i, 0) * B(0, j) for j = i, i - 1, ...
 * Row-row: each step adds to all of the rank's rows, C(i, 0) += A(i, l) * B(l, 0) for l = i, ... */
static Schedule make_ring_schedule(ScheduleKind kind, int rank, int p)
{
    const bool splits_k = kind == SCHEDULE_ROW_ROW;
    return (Schedule){
        .kind = kind,
        .grid_rows = p,
        .grid_cols = 1,
        .step_count = p,
        .parts = {p, splits_k ? p : 1, splits_k ? 1 : p},
        .first = {rank, splits_k ? rank : 0, splits_k ? 0 : rank},
        .stride = {0, splits_k ? -1 : 0, splits_k ? 0 : -1},
        .shifts = {[OPERAND_A] = {p, PROC_NULL, PROC_NULL},
                   [OPERAND_B] = {1, (rank + 1) % p, (rank + p - 1) % p}},
    };
}

/* Entries sent per unit of k. */
static int64_t count_traffic(int grid_rows, int p, int64_t m, int64_t n)
{
    return (p / grid_rows - 1) * m + (grid_rows - 1) * n;
}

/* The grid that is closest to square, as in the textbooks, unless another halves the traffic. */
static int choose_grid_rows(int p, int64_t m, int64_t n)
{
    int min_dimension = 1, best = 1;
    for (int rows = 1; rows <= p; rows++) {
        if (p % rows == 0 && rows <= p / rows)
            min_dimension = rows;
        if (p % rows == 0 && count_traffic(rows, p, m, n) < count_traffic(best, p, m, n))
            best = rows;
    }
    const int square = m >= n ? p / min_dimension : min_dimension;
    return 2 * count_traffic(best, p, m, n) < count_traffic(square, p, m, n) ? best : square;
}

/* Cannon's algorithm on an r x c torus. Rank (i, j) keeps C(i, j) while A's panels shift left and
 * B's shift up. k is split into L = lcm(r, c) panels, and the rank starts at panel i L/r + j L/c.
 * Its left neighbour then needs each panel of A L/c steps later, and its upper neighbour each panel
 * of B L/r steps later. On a square grid that is the textbook skew, which takes no messages here
 * because a rank reads the panels that it starts with. It sends (c - 1) |A| + (r - 1) |B| bytes. */
static Schedule make_cannon_schedule(int rank, int p, int64_t m, int64_t n)
{
    const int r = choose_grid_rows(p, m, n), c = p / r, i = rank / c, j = rank % c;
    int lcm = r;
    while (lcm % c != 0)
        lcm += r;
    return (Schedule){
        .kind = SCHEDULE_CANNON,
        .grid_rows = r,
        .grid_cols = c,
        .step_count = lcm,
        .parts = {r, lcm, c},
        .first = {i, i * (lcm / r) + j * (lcm / c), j},
        .stride = {.k = 1},
        .shifts = {[OPERAND_A] = {lcm / c, i * c + (j + c - 1) % c, i * c + (j + 1) % c},
                   [OPERAND_B] = {lcm / r, (i + r - 1) % r * c + j, (i + 1) % r * c + j}},
    };
}

Schedule make_schedule(ScheduleKind kind, int rank, int rank_count, int64_t m, int64_t n)
{
    return kind == SCHEDULE_CANNON ? make_cannon_schedule(rank, rank_count, m, n)
                                   : make_ring_schedule(kind, rank, rank_count);
}

static int wrap_index(int index, int count)
{
    return count == 1 ? 0 : (index % count + count) % count;
}

BlockIndex get_step_blocks(const Schedule *schedule, int step)
{
    const BlockIndex first = schedule->first, stride = schedule->stride, parts = schedule->parts;
    return (BlockIndex){wrap_index(first.row + step * stride.row, parts.row),
                        wrap_index(first.k + step * stride.k, parts.k),
                        wrap_index(first.col + step * stride.col, parts.col)};
}

IterationRange get_step_range(const Schedule *schedule, IterationRange round, int step)
{
    const BlockIndex blocks = get_step_blocks(schedule, step), parts = schedule->parts;
    return (IterationRange){split_range(round.rows, parts.row, blocks.row),
                            split_range(round.k, parts.k, blocks.k),
                            split_range(round.cols, parts.col, blocks.col)};
}

IterationRange get_rank_range(const Schedule *schedule, IterationRange round)
{
    const IterationRange first = get_step_range(schedule, round, 0);
    return (IterationRange){schedule->stride.row ? round.rows : first.rows,
                            schedule->stride.k ? round.k : first.k,
                            schedule->stride.col ? round.cols : first.cols};
}

BlockRange get_operand_block(IterationRange range, Operand operand)
{
    const IndexRange rows = operand == OPERAND_A ? range.rows : range.k;
    const IndexRange cols = operand == OPERAND_A ? range.k : range.cols;
    return (BlockRange){rows.start, cols.start, get_length(rows), get_length(cols)};
}
