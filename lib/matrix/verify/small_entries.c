#include "matrix/verify/small_entries.h"

#include "base/memory.h"
#include "base/simd.h"
#include "matrix/verify/tolerance.h"

/* Columns are handled in groups, with one bit of a word for each. */
constexpr int64_t GROUP_COLS = 64;

/* A scalar, strided term costs about as much as this many terms in the block product. */
constexpr int64_t SCALAR_TERM_COST = 256;

constexpr int64_t JOINED_ROWS = 8; /* see check_tile */

/* Where a matrix is not zero. */
typedef struct {
    uint64_t *words;     /* for each row, one word per group */
    IndexRange *extents; /* for each row, the groups outside which its words are zero */
    int64_t group_count;
} NonzeroPattern;

typedef struct {
    const SmallEntryCheck *check;
    RoundingModel model;
    NonzeroPattern a, b;
} SmallEntryPass;

/* Bit i of a mask stands for column GROUP_COLS * index + i. */
typedef struct {
    int64_t index;
    uint64_t pending;  /* still below the threshold */
    uint64_t started;  /* has a term; the other sums are undefined */
    uint64_t nonzeros; /* in C */
} CandidateGroup;

/* The candidates in one row of a tile. */
typedef struct {
    int64_t row, first_col;
    int64_t budget; /* the terms that may still be added */
    int group_count;
    CandidateGroup groups[VERIFY_TILE_COLS / GROUP_COLS + 1]; /* by ascending index */
    TermSums sums[VERIFY_TILE_COLS];
} RowCandidates;

static_assert(sizeof(RowCandidates) <= VERIFY_TILE_ENTRIES * sizeof(double),
              "must fit a tile's scratch");

/* Bit i is set if the segment's entry i is below the threshold. */
[[gnu::always_inline]] static inline uint64_t find_candidates(const SmallEntryCheck *check,
                                                              RowSegment segment, double threshold)
{
    const double *weights = check->weights + segment.col;
    uint64_t candidates = 0;
    for (int64_t i = 0; i < segment.count; i++)
        candidates |= (uint64_t)(fabs(segment.entries[i]) * weights[i] < threshold) << i;
    return candidates;
}

[[gnu::always_inline]] static inline uint64_t find_nonzeros(RowSegment segment)
{
    uint64_t nonzeros = 0;
    for (int64_t i = 0; i < segment.count; i++)
        nonzeros |= (uint64_t)(segment.entries[i] != 0) << i;
    return nonzeros;
}

/* A magnitude that has overflowed may be small all the same. */
static inline bool reaches_threshold(double magnitude, double weight, double threshold)
{
    return magnitude * weight >= threshold && isfinite(magnitude);
}

/* Most candidates are small only through cancellation, which their first few terms show. Subtracts
 * the terms that it adds from *budget. */
static inline bool has_large_terms(const SmallEntryCheck *check, int64_t row, int64_t col,
                                   double threshold, int64_t *budget)
{
    const CheckInput *input = check->input;
    double magnitude = 0;
    for (int64_t i = 0; i < check->screened_term_count && *budget > 0; i++, --*budget) {
        magnitude += fabs(load_as_float64(&input->a, row, i) * load_as_float64(&input->b, i, col));
        if (reaches_threshold(magnitude, check->weights[col], threshold))
            return true;
    }
    return false;
}

VECTORISED static bool is_row_covered(const SmallEntryCheck *check, VerifyTile tile, int64_t row)
{
    const double threshold = get_threshold(check, tile.origin.row + row);
    const int64_t terms_per_entry = 4 + check->input->a.cols / (2 * SCALAR_TERM_COST);
    int64_t budget = check->screened_term_count + terms_per_entry * tile.entries.cols;
    for (int64_t col = 0; col < tile.entries.cols;) {
        const RowSegment segment = get_segment(tile, row, col, GROUP_COLS);
        for (uint64_t bits = find_candidates(check, segment, threshold); bits; bits &= bits - 1)
            if (!has_large_terms(check, segment.row, segment.col + __builtin_ctzll(bits), threshold,
                                 &budget))
                return false;
        col += segment.count;
    }
    return true;
}

void screen_small_entries(const SmallEntryCheck *check, VerifyTile tile, int64_t row)
{
    RowCoverage *coverage = &check->coverage[tile.origin.row + row];
    if (*coverage == ROW_COVERED && !is_row_covered(check, tile, row))
        *coverage = ROW_MAY_BE_SMALL;
}

VECTORISED static void add_tile_to_pattern(const void *user_data, VerifyTile tile)
{
    const NonzeroPattern *pattern = user_data;
    for (int64_t row = 0; row < tile.entries.rows; row++)
        for (int64_t col = 0; col < tile.entries.cols;) {
            const RowSegment segment = get_segment(tile, row, col, GROUP_COLS);
            const int64_t group = segment.col / GROUP_COLS;
            const uint64_t nonzeros = find_nonzeros(segment) << segment.col % GROUP_COLS;
            pattern->words[segment.row * pattern->group_count + group] |= nonzeros;
            IndexRange *extent = &pattern->extents[segment.row];
            extent->start = extent->end > 0 ? extent->start : group;
            extent->end = nonzeros ? group + 1 : extent->end;
            col += segment.count;
        }
}

/* Release it with free(pattern->extents). */
static bool build_pattern(Context context, View matrix, NonzeroPattern *pattern, Error *error)
{
    pattern->group_count = ceil_div(matrix.cols, GROUP_COLS);
    const size_t row_bytes = sizeof(IndexRange) + (size_t)pattern->group_count * sizeof(uint64_t);
    pattern->extents = allocate_memory(matrix.rows * (int64_t)row_bytes, "the check", error);
    if (!pattern->extents)
        return false;
    memset(pattern->extents, 0, (size_t)matrix.rows * row_bytes);
    pattern->words = (uint64_t *)(pattern->extents + matrix.rows);
    const TileVisitor visitor = {
        .type = TYPE_FLOAT64, .visit = add_tile_to_pattern, .user_data = pattern};
    return visit_tiles(&context, matrix, visitor, error);
}

/* Adds term `index` to the group's entries in `mask`. */
static void add_candidate_terms(const SmallEntryCheck *check, RowCandidates *candidates,
                                CandidateGroup *group, int64_t index, uint64_t mask)
{
    const double threshold = get_threshold(check, candidates->row);
    const double a = load_as_float64(&check->input->a, candidates->row, index);
    for (; mask; mask &= mask - 1, candidates->budget--) {
        const uint64_t bit = mask & -mask;
        const int64_t col = group->index * GROUP_COLS + __builtin_ctzll(mask);
        TermSums *sums = &candidates->sums[col - candidates->first_col];
        *sums = add_term(group->started & bit ? *sums : (TermSums){},
                         a * load_as_float64(&check->input->b, index, col));
        group->started |= bit;
        if (reaches_threshold(sums->magnitude, check->weights[col], threshold))
            group->pending &= ~bit;
    }
}

/* Adds term `index` wherever it is not zero, and drops each group that has none pending any more.
 */
static inline void add_term_to_groups(const SmallEntryPass *pass, RowCandidates *candidates,
                                      int64_t index)
{
    CandidateGroup *groups = candidates->groups;
    const IndexRange extent = pass->b.extents[index];
    if (candidates->group_count == 0 || groups[candidates->group_count - 1].index < extent.start)
        return;
    const uint64_t *words = pass->b.words + index * pass->b.group_count;
    for (int i = 0; i < candidates->group_count && groups[i].index < extent.end; i++) {
        const uint64_t mask = words[groups[i].index] & groups[i].pending;
        if (!mask)
            continue;
        add_candidate_terms(pass->check, candidates, &groups[i], index, mask);
        if (!groups[i].pending) {
            candidates->group_count--;
            memmove(&groups[i], &groups[i + 1],
                    (size_t)(candidates->group_count - i) * sizeof *groups);
            i--;
        }
    }
}

/* Adds the pending candidates' nonzero terms. False if that exceeds the budget. */
static bool sum_candidates(const SmallEntryPass *pass, RowCandidates *candidates)
{
    const uint64_t *words = pass->a.words + candidates->row * pass->a.group_count;
    const IndexRange extent = pass->a.extents[candidates->row];
    for (int64_t word = extent.start; word < extent.end && candidates->group_count > 0; word++)
        for (uint64_t bits = words[word]; bits; bits &= bits - 1) {
            add_term_to_groups(pass, candidates, word * GROUP_COLS + __builtin_ctzll(bits));
            if (candidates->budget < 0)
                return false;
        }
    return true;
}

VECTORISED static void collect_candidates(const SmallEntryCheck *check, VerifyTile tile,
                                          int64_t row, RowCandidates *candidates)
{
    const int64_t k = check->input->a.cols, cols = tile.entries.cols;
    candidates->row = tile.origin.row + row;
    candidates->first_col = tile.origin.col;
    candidates->budget = GROUP_COLS + (k + cols) / 4 + k * cols / (16 * SCALAR_TERM_COST);
    candidates->group_count = 0;
    const double threshold = get_threshold(check, candidates->row);
    for (int64_t col = 0; col < cols;) {
        const RowSegment segment = get_segment(tile, row, col, GROUP_COLS);
        const int64_t shift = segment.col % GROUP_COLS;
        const uint64_t pending = find_candidates(check, segment, threshold);
        if (pending)
            candidates->groups[candidates->group_count++] =
                (CandidateGroup){.index = segment.col / GROUP_COLS,
                                 .pending = pending << shift,
                                 .nonzeros = find_nonzeros(segment) << shift};
        col += segment.count;
    }
}

/* False if a small entry seems wrong, or if the row has too many terms. */
static bool check_row(const SmallEntryPass *pass, VerifyTile tile, int64_t row)
{
    RowCandidates *candidates = tile.scratch;
    collect_candidates(pass->check, tile, row, candidates);
    if (!sum_candidates(pass, candidates))
        return false;
    const double *entries = get_entry_address(tile.entries, row, 0);
    for (int i = 0; i < candidates->group_count; i++) {
        const CandidateGroup group = candidates->groups[i];
        if (group.pending & ~group.started & group.nonzeros)
            return false;
        for (uint64_t bits = group.pending & group.started; bits; bits &= bits - 1) {
            const int64_t col = group.index * GROUP_COLS + __builtin_ctzll(bits) - tile.origin.col;
            if (!is_within_running_bound(entries[col], candidates->sums[col], &pass->model))
                return false;
        }
    }
    return true;
}

/* After one row has failed, the next ones join it at once: they share its blocks of the product. */
static void check_tile(const void *user_data, VerifyTile tile)
{
    const SmallEntryPass *pass = user_data;
    RowCoverage *coverage = pass->check->coverage + tile.origin.row;
    int64_t end = 0;
    for (int64_t row = 0; row < tile.entries.rows; row++) {
        if (coverage[row] != ROW_MAY_BE_SMALL)
            continue;
        if (row >= end && !check_row(pass, tile, row))
            end = row + JOINED_ROWS;
        if (row < end)
            coverage[row] = ROW_NEEDS_PRODUCT;
    }
}

bool check_small_entries(const Context *context, const SmallEntryCheck *check, Error *error)
{
    const CheckInput *input = check->input;
    if (!memchr(check->coverage, ROW_MAY_BE_SMALL, (size_t)input->c.rows))
        return true;
    SmallEntryPass pass = {.check = check, .model = get_rounding_model(input)};
    const Context last_part = split_progress(context, 2, 3);
    const TileVisitor visitor = {.type = TYPE_FLOAT64, .visit = check_tile, .user_data = &pass};
    const bool succeeded = build_pattern(split_progress(context, 0, 3), input->a, &pass.a, error) &&
                           build_pattern(split_progress(context, 1, 3), input->b, &pass.b, error) &&
                           visit_tiles(&last_part, input->c, visitor, error);
    free(pass.a.extents);
    free(pass.b.extents);
    return succeeded;
}
