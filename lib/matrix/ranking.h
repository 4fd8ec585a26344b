/* Selecting the largest or smallest entries of a matrix. Runs on the calling thread. */
#ifndef RINGMAT_MATRIX_RANKING_H
#define RINGMAT_MATRIX_RANKING_H

#include "base/size.h"
#include "matrix/view.h"

typedef enum { RANK_LARGEST, RANK_SMALLEST } RankOrder;
typedef enum { REGION_ALL, REGION_OFF_DIAGONAL, REGION_UPPER } MatrixRegion;

typedef struct {
    int64_t k; /* at least 1 */
    RankOrder order;
    MatrixRegion region;
    DataType type; /* int64 or float64 */
} RankingRule;

/* An entry's value and position as one integer, which is larger for the entry that ranks first.
 * Equal values, such as the two zeros, rank in row-major order. */
typedef Int128 RankedEntry;

/* The part of an entry that depends on its value. */
static inline int64_t get_ranked_key(RankedEntry entry)
{
    return (int64_t)(entry >> 64);
}

constexpr int64_t NO_CUTOFF = INT64_MIN;

/* Finds the first k entries of a contiguous block of 32-bit or 64-bit entries at `origin`, in any
 * order, and returns their number. It omits NaN, and keys up to `cutoff` unless that is NO_CUTOFF.
 * `keys` and `entries` have a capacity of the block's entry count. */
int64_t rank_block(RankingRule rule, View block, Position origin, int64_t cutoff, int64_t *keys,
                   RankedEntry *entries);

/* Moves the first k of `count` entries to the front, with the k-th last if there are that many, and
 * returns their number. The expected time is linear. */
int64_t select_ranked_entries(RankedEntry *entries, int64_t count, int64_t k);

void sort_ranked_entries(RankedEntry *entries, int64_t count);

Position get_ranked_position(RankedEntry entry);
int64_t get_ranked_integer(RankingRule rule, RankedEntry entry);
double get_ranked_float(RankingRule rule, RankedEntry entry);

#endif
