#include "matrix/ranking.h"

#include "base/simd.h"
#include "matrix/float_entry.h"

/* The upper half of a RankedEntry is a key: the value's sort key, complemented for RANK_SMALLEST.
 * The lower half is the complement of row * 2^32 + col * 2, plus 1 for a float with its sign bit
 * set. */

/* The key of NaN and of entries outside the region. An int64 entry can have it too. */
constexpr int64_t MIN_KEY = INT64_MIN;
constexpr int64_t MAX_INSERTION_SORT_COUNT = 12;

static inline int64_t get_key_mask(RankingRule rule)
{
    return rule.order == RANK_SMALLEST ? -1 : 0;
}

Position get_ranked_position(RankedEntry entry)
{
    const uint64_t bits = ~(uint64_t)entry;
    return (Position){(int64_t)(bits >> 32), (int64_t)(bits & UINT32_MAX) / 2};
}

int64_t get_ranked_integer(RankingRule rule, RankedEntry entry)
{
    return get_ranked_key(entry) ^ get_key_mask(rule);
}

double get_ranked_float(RankingRule rule, RankedEntry entry)
{
    return copysign(get_sort_key_value(get_ranked_integer(rule, entry)), ~entry & 1 ? -1 : 1);
}

[[gnu::always_inline]] static inline int64_t compute_keys_as(DataType type, View row, int64_t mask,
                                                             int64_t *restrict keys)
{
    int64_t max_key = MIN_KEY;
    for (int64_t i = 0; i < row.cols; i++) {
        if (type == TYPE_INT32) {
            keys[i] = ((const int32_t *)row.data)[i] ^ mask;
        } else if (type == TYPE_INT64) {
            keys[i] = ((const int64_t *)row.data)[i] ^ mask;
        } else {
            const double value = get_float_entry(row.data, type, i) + 0.0; /* -0 becomes 0 */
            keys[i] = isnan(value) ? MIN_KEY : get_sort_key(value) ^ mask;
        }
        max_key = max64(max_key, keys[i]);
    }
    return max_key;
}

/* Returns the largest key. Each call inlines the loop with a constant type. */
VECTORISED static int64_t compute_keys(RankingRule rule, View row, int64_t *restrict keys)
{
    const int64_t mask = get_key_mask(rule);
    switch (row.type) {
    case TYPE_INT32:
        return compute_keys_as(TYPE_INT32, row, mask, keys);
    case TYPE_INT64:
        return compute_keys_as(TYPE_INT64, row, mask, keys);
    case TYPE_FLOAT32:
        return compute_keys_as(TYPE_FLOAT32, row, mask, keys);
    default:
        return compute_keys_as(TYPE_FLOAT64, row, mask, keys);
    }
}

static inline bool is_in_region(MatrixRegion region, Position position)
{
    return region == REGION_ALL || position.col > position.row ||
           (region == REGION_OFF_DIAGONAL && position.col < position.row);
}

static void mask_keys(MatrixRegion region, BlockRange block, int64_t *keys)
{
    for (int64_t row = block.row; row < block.row + block.rows; row++, keys += block.cols) {
        const int64_t diagonal = row - block.col, end = min64(diagonal + 1, block.cols);
        for (int64_t i = region == REGION_UPPER ? 0 : max64(0, diagonal); i < end; i++)
            keys[i] = MIN_KEY;
    }
}

/* A bound that at least k keys reach: the smallest of the maxima of k or more interleaved lanes.
 * Unlike a running k-th key, it is as selective on sorted keys as on random ones. */
VECTORISED static int64_t find_key_bound(const int64_t *keys, int64_t count, int64_t k,
                                         int64_t *restrict maxima)
{
    if (k > count / 4 || count < 64)
        return MIN_KEY;
    const int64_t lane_count = round_up(k, 16);
    for (int64_t lane = 0; lane < lane_count; lane++)
        maxima[lane] = MIN_KEY;
    for (int64_t start = 0; start + lane_count <= count; start += lane_count)
        for (int64_t lane = 0; lane < lane_count; lane++)
            maxima[lane] = max64(maxima[lane], keys[start + lane]);
    int64_t bound = INT64_MAX;
    for (int64_t lane = 0; lane < lane_count; lane++)
        bound = min64(bound, maxima[lane]);
    return bound;
}

/* The index of the first key in the range that reaches `min`, or the range's end. */
static inline int64_t find_key(const int64_t *keys, IndexRange range, int64_t min)
{
#pragma GCC unroll 8
    for (int64_t i = range.start; i < range.end; i++)
        if (keys[i] >= min)
            return i;
    return range.end;
}

int64_t rank_block(RankingRule rule, View block, Position origin, int64_t cutoff, int64_t *keys,
                   RankedEntry *entries)
{
    const BlockRange range = {origin.row, origin.col, block.rows, block.cols};
    const int64_t count = block.rows * block.cols;
    if (compute_keys(rule, flatten_view(block), keys) <= cutoff && cutoff != NO_CUTOFF)
        return 0;
    if (rule.region != REGION_ALL)
        mask_keys(rule.region, range, keys);

    /* Of the keys that equal the bound, only the first k can rank. */
    const int64_t bound = max64(cutoff, find_key_bound(keys, count, rule.k, (int64_t *)entries));
    int64_t ties_left = cutoff != NO_CUTOFF && bound == cutoff ? 0 : rule.k, found = 0;
    const bool is_float = rule.type == TYPE_FLOAT64;
    for (int64_t i = 0; i < count && (ties_left > 0 || bound < INT64_MAX); i++) {
        i = find_key(keys, (IndexRange){i, count}, bound + (ties_left == 0));
        if (i == count)
            break;
        const Position position = get_block_position(range, i);
        if (keys[i] == MIN_KEY && (is_float || !is_in_region(rule.region, position)))
            continue;
        ties_left -= keys[i] == bound;
        const uint64_t bits = (uint64_t)(position.row << 32 | position.col << 1) |
                              (is_float && signbit(get_float_entry(block.data, block.type, i)));
        entries[found++] = (RankedEntry)((Uint128)keys[i] << 64 | ~bits);
    }
    return select_ranked_entries(entries, found, rule.k);
}

/* Moves the entries that rank before a pivot to its left, and returns its index. The pivot's index
 * is a hash, so that ordered input is no worse than random input, and the loop has no branch. */
static int64_t partition_entries(RankedEntry *entries, int64_t count)
{
    const uint64_t hash = ((uint64_t)entries[0] + (uint64_t)count) * UINT64_C(0x9e3779b97f4a7c15);
    const int64_t pivot_index = (int64_t)((Uint128)hash * (uint64_t)count >> 64);
    const RankedEntry pivot = entries[pivot_index];
    entries[pivot_index] = entries[count - 1];
    int64_t before_count = 0;
    for (int64_t i = 0; i < count - 1; i++) {
        const RankedEntry entry = entries[i];
        entries[i] = entries[before_count];
        entries[before_count] = entry;
        before_count += entry > pivot;
    }
    entries[count - 1] = entries[before_count];
    entries[before_count] = pivot;
    return before_count;
}

int64_t select_ranked_entries(RankedEntry *entries, int64_t count, int64_t k)
{
    for (IndexRange range = {0, count}; k <= count && get_length(range) > 1;) {
        const int64_t pivot =
            range.start + partition_entries(entries + range.start, get_length(range));
        if (pivot < k - 1)
            range.start = pivot + 1;
        else
            range.end = pivot == k - 1 ? range.start : pivot;
    }
    return min64(count, k);
}

void sort_ranked_entries(RankedEntry *entries, int64_t count)
{
    while (count > MAX_INSERTION_SORT_COUNT) {
        const int64_t pivot = partition_entries(entries, count);
        sort_ranked_entries(entries + pivot + 1, count - pivot - 1);
        count = pivot;
    }
    for (int64_t i = 1; i < count; i++) {
        const RankedEntry entry = entries[i];
        int64_t j = i;
        for (; j > 0 && entries[j - 1] < entry; j--)
            entries[j] = entries[j - 1];
        entries[j] = entry;
    }
}
