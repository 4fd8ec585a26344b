/* Keeping a rank within its memory budget. A product is split into rounds, each a smaller product
 * that all ranks take through the whole schedule. The rounds of one tile of C are consecutive and
 * accumulate along k. Within a step, A and C are processed in row panels. */
#ifndef RINGMAT_DRIVER_TILING_H
#define RINGMAT_DRIVER_TILING_H

#include "comm/communicator.h"
#include "driver/schedule.h"
#include "gemm/backend.h"

typedef enum {
    TARGET_IN_PLACE, /* memory that serves as the accumulators */
    TARGET_MEMORY,
    TARGET_FILE,
    TARGET_STREAM, /* must be spooled unless whole rows arrive in order */
} TargetKind;

typedef struct {
    const Schedule *schedule;
    const GemmPlan *plan;
    IterationRange whole;
    DataType panel_types[OPERAND_COUNT]; /* as read and sent; TYPE_NONE if borrowed from memory */
    bool is_column_major[OPERAND_COUNT];
    TargetKind target;
    bool is_upper_only;     /* that triangle is computed, and stored twice */
    int64_t matrix_bytes;   /* of A, B and C together */
    int64_t borrowed_bytes; /* the part of that which is in memory already */
} TilingProblem;

/* Sizes are the largest of any rank and round, and byte counts are multiples of the cache line. */
typedef struct {
    IterationRange whole;
    int64_t row_tile_count, col_tile_count, k_slice_count;
    int64_t panel_rows, panel_count;
    int64_t panel_work; /* multiply-adds per row panel */
    bool packs_whole_a; /* all steps use the same A, so it is packed once and not panel by panel */
    bool holds_tile; /* the accumulators hold the rank's part of a tile, not just two row panels */

    int slot_counts[OPERAND_COUNT];
    int64_t slot_bytes[OPERAND_COUNT]; /* for one panel, or for all of a stationary operand */
    int64_t packed_bytes[OPERAND_COUNT];
    int64_t accumulator_bytes;
    int64_t workspace_bytes; /* the sum of all these */
} Tiling;

/* Collective. The cheapest tiling that fits the budget, or else the smallest. Only the byte counts
 * can differ between ranks. */
Tiling choose_tiling(const Context *context, const Communicator *comm,
                     const TilingProblem *problem);

static inline int64_t count_rounds(const Tiling *tiling)
{
    return tiling->row_tile_count * tiling->col_tile_count * tiling->k_slice_count;
}

static inline bool is_single_panel(const Tiling *tiling, const Schedule *schedule)
{
    return tiling->panel_count * count_rounds(tiling) * schedule->step_count == 1;
}

/* Tiles come column by column, so that a B that is not split along k stays packed. */
IterationRange get_round_range(const Tiling *tiling, int64_t round);

#endif
