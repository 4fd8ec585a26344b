/* Which rank gets which entries of a matrix, in the terms of MPI's derived datatypes.
 *
 * Every pattern sends units. A unit is a block of the matrix, which MPI_Type_vector describes. MPI
 * takes unit k to begin k extents into the matrix, so the extent determines the pattern. */
#ifndef RINGMAT_SCATTER_PLAN_H
#define RINGMAT_SCATTER_PLAN_H

#include "base/error.h"

#include <stdint.h>

typedef enum {
    PATTERN_EQUAL,
    PATTERN_UNEVEN,
    PATTERN_COLUMN,
    PATTERN_COLUMNS,
    PATTERN_DIAGONAL,
    PATTERN_BLOCKS,
    PATTERN_COUNT
} ScatterPattern;

/* Terminated by nullptr. */
extern const char *const pattern_names[PATTERN_COUNT + 1];

typedef enum { BY_SCATTER, BY_SCATTERV, BY_SEND } ScatterMethod;

typedef struct {
    int rows, cols;
} BlockShape;

/* One rank gets `count` units, from unit number `start`. */
typedef struct {
    BlockShape unit;
    int count, start;
} RankShare;

/* A call sends units of one shape. Uneven blocks differ by a row, a column or both. */
enum { MAX_CALLS = 4 };

typedef struct {
    ScatterPattern pattern;
    int rows, cols, ranks;
    int64_t extent;    /* in entries */
    RankShare *shares; /* for each rank; release it with free(3) */
    ScatterMethod method;
    int call_count;
    BlockShape units[MAX_CALLS]; /* for each call */
} ScatterPlan;

/* For at most INT_MAX entries. `counts` is nullptr, or each rank's entries in PATTERN_UNEVEN. */
[[nodiscard]] bool create_scatter_plan(ScatterPlan *plan, ScatterPattern pattern, int rows,
                                       int cols, int ranks, const int *counts, Error *error);

/* Whether the units are derived datatypes, not single entries. */
static inline bool uses_derived_type(const ScatterPlan *plan)
{
    return plan->pattern != PATTERN_EQUAL && plan->pattern != PATTERN_UNEVEN;
}

/* The units that a rank gets in one of the calls. */
int count_units(const ScatterPlan *plan, int call, int rank);

/* The entries that a rank gets in all. */
int count_entries(const ScatterPlan *plan, int rank);

/* The row-major offset in the matrix of the k-th of them. */
int64_t get_source_offset(const ScatterPlan *plan, int rank, int k);

#endif
