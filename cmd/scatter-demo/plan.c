#include "plan.h"

#include "base/memory.h"

const char *const pattern_names[PATTERN_COUNT + 1] = {
    [PATTERN_EQUAL] = "equal",     [PATTERN_UNEVEN] = "uneven",     [PATTERN_COLUMN] = "column",
    [PATTERN_COLUMNS] = "columns", [PATTERN_DIAGONAL] = "diagonal", [PATTERN_BLOCKS] = "blocks",
};

/* Divides `units` units of one shape evenly among the ranks. */
static void assign_evenly(ScatterPlan *plan, BlockShape unit, int units)
{
    for (int rank = 0; rank < plan->ranks; rank++) {
        const IndexRange range = split_range((IndexRange){0, units}, plan->ranks, rank);
        plan->shares[rank] = (RankShare){unit, (int)get_length(range), (int)range.start};
    }
}

/* Without counts: an even split, from which the middle rank gives one entry to rank 0. */
static void assign_unevenly(ScatterPlan *plan, const int *counts)
{
    RankShare *shares = plan->shares;
    assign_evenly(plan, (BlockShape){1, 1}, plan->rows * plan->cols);
    if (shares[plan->ranks / 2].count > 0) {
        shares[plan->ranks / 2].count--;
        shares[0].count++;
    }
    for (int rank = 0, start = 0; rank < plan->ranks; start += shares[rank++].count) {
        shares[rank].count = counts ? counts[rank] : shares[rank].count;
        shares[rank].start = start;
    }
}

/* Block (i, j) of a matrix that is split into grid_rows x grid_cols. The extent must divide its
 * offset. */
static RankShare get_block_share(const ScatterPlan *plan, int i, int grid_rows, int j,
                                 int grid_cols)
{
    const IndexRange rows = split_range((IndexRange){0, plan->rows}, grid_rows, i);
    const IndexRange cols = split_range((IndexRange){0, plan->cols}, grid_cols, j);
    if (get_length(rows) == 0 || get_length(cols) == 0)
        return (RankShare){};
    const int64_t offset = rows.start * plan->cols + cols.start;
    return (RankShare){
        {(int)get_length(rows), (int)get_length(cols)}, 1, (int)(offset / plan->extent)};
}

/* Equal blocks follow one another at a fixed distance: one block down, and one across. */
static void assign_diagonal(ScatterPlan *plan)
{
    const int p = plan->ranks;
    if (plan->rows % p == 0 && plan->cols % p == 0)
        plan->extent = (int64_t)plan->rows / p * plan->cols + plan->cols / p;
    for (int rank = 0; rank < p; rank++)
        plan->shares[rank] = get_block_share(plan, rank, p, rank, p);
}

/* The grid of ranks is as square as possible, and no wider than tall. Blocks of equal width all
 * begin at multiples of that width. */
static void assign_blocks(ScatterPlan *plan)
{
    int grid_cols = 1;
    for (int divisor = 2; divisor * divisor <= plan->ranks; divisor++)
        grid_cols = plan->ranks % divisor == 0 ? divisor : grid_cols;
    if (plan->cols % grid_cols == 0)
        plan->extent = plan->cols / grid_cols;
    for (int rank = 0; rank < plan->ranks; rank++)
        plan->shares[rank] = get_block_share(plan, rank / grid_cols, plan->ranks / grid_cols,
                                             rank % grid_cols, grid_cols);
}

static bool is_same_shape(BlockShape a, BlockShape b)
{
    return a.rows == b.rows && a.cols == b.cols;
}

/* MPI_Scatter suffices when all ranks get equal counts of one shape, in rank order. */
static void choose_calls(ScatterPlan *plan)
{
    bool regular = plan->pattern != PATTERN_UNEVEN;
    for (int rank = 0; rank < plan->ranks; rank++) {
        const RankShare share = plan->shares[rank], first = plan->shares[0];
        regular = regular && is_same_shape(share.unit, first.unit) && share.count == first.count &&
                  share.start == rank * share.count;

        int call = 0;
        while (call < plan->call_count && !is_same_shape(plan->units[call], share.unit))
            call++;
        if (call == plan->call_count && count_entries(plan, rank) > 0)
            plan->units[plan->call_count++] = share.unit;
    }
    plan->method = plan->pattern == PATTERN_COLUMN ? BY_SEND : regular ? BY_SCATTER : BY_SCATTERV;
}

bool create_scatter_plan(ScatterPlan *plan, ScatterPattern pattern, int rows, int cols, int ranks,
                         const int *counts, Error *error)
{
    *plan =
        (ScatterPlan){.pattern = pattern, .rows = rows, .cols = cols, .ranks = ranks, .extent = 1};
    plan->shares = allocate_memory(ranks * (int64_t)sizeof(RankShare), "the plan", error);
    if (!plan->shares)
        return false;
    memset(plan->shares, 0, (size_t)ranks * sizeof(RankShare));

    if (pattern == PATTERN_EQUAL)
        assign_evenly(plan, (BlockShape){1, 1}, rows * cols);
    else if (pattern == PATTERN_UNEVEN)
        assign_unevenly(plan, counts);
    else if (pattern == PATTERN_COLUMN)
        plan->shares[ranks - 1] = (RankShare){{rows, 1}, cols > 0, 0};
    else if (pattern == PATTERN_COLUMNS)
        assign_evenly(plan, (BlockShape){rows, 1}, cols);
    else if (pattern == PATTERN_DIAGONAL)
        assign_diagonal(plan);
    else
        assign_blocks(plan);
    choose_calls(plan);
    return true;
}

int count_units(const ScatterPlan *plan, int call, int rank)
{
    const RankShare share = plan->shares[rank];
    return is_same_shape(share.unit, plan->units[call]) ? share.count : 0;
}

int count_entries(const ScatterPlan *plan, int rank)
{
    const RankShare share = plan->shares[rank];
    return share.count * share.unit.rows * share.unit.cols;
}

int64_t get_source_offset(const ScatterPlan *plan, int rank, int k)
{
    const RankShare share = plan->shares[rank];
    const int size = share.unit.rows * share.unit.cols, within = k % size;
    return (share.start + k / size) * plan->extent + within / share.unit.cols * plan->cols +
           within % share.unit.cols;
}
