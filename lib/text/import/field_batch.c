#include "text/import/field_batch.h"

#include "base/simd.h"
#include "text/byte_search.h"
#include "text/lanes.h"

constexpr int MAX_BATCH_BYTES = 32 * KIB;

/* With shorter runs, as between labels or in aligned columns, a batch is slower than parsing one
 * number at a time. The next one is then tried SUSPENDED_BYTES later. */
constexpr int MIN_RUN_BYTES = 32;
constexpr int SUSPENDED_BYTES = 128 * KIB;

constexpr uint8_t STRUCTURE_FLAGS = DECIMAL_REJECTED | DECIMAL_STARTS_LINE;

void reset_batch(FieldBatch *batch, const char *text_start, DecimalSyntax syntax)
{
    batch->text_start = batch->resume_position = text_start;
    batch->syntax = syntax;
    batch->count = batch->index = batch->run_count = 0;
}

/* NOLINTBEGIN(clang-analyzer-security.ArrayBound): it takes counts of bits to be negative */

/* Sets `separators`, and returns the number of fields. */
VECTORISED static int find_separators(FieldBatch *batch, const Tokenizer *tokenizer)
{
    const char *text = batch->origin = tokenizer->position, delimiter = tokenizer->delimiter;
    const int length = (int)min64(tokenizer->end - text, MAX_BATCH_BYTES);
    int32_t *after = batch->separators + 1;
    int count = 0;
    after[-1] = -1;
    for (int offset = 0; offset < length && count <= MAX_DECIMAL_COUNT - SEARCH_BLOCK_BYTES;
         offset += SEARCH_BLOCK_BYTES) {
        uint64_t bits = find_separator_bits(text + offset, delimiter);
        int32_t *next = after + count;
        count += __builtin_popcountll(bits);
        /* In groups, whose number is more predictable. The excess is overwritten or ignored. */
        for (; next < after + count; next += 4)
            for (int i = 0; i < 4; i++, bits &= bits - 1)
                next[i] = offset + __builtin_ctzll(bits |= UINT64_C(1) << 63);
    }
    while (count > 0 && after[count - 1] >= length)
        count--;
    for (int i = count; i % DECIMAL_GROUP != 0; i++)
        after[i] = after[i - 1] + 1;
    return count;
}

static inline int32_t get_field_end(const FieldBatch *batch, int index)
{
    const char *end = batch->origin + batch->separators[index + 1];
    return batch->separators[index + 1] - (*end == '\n' && end[-1] == '\r');
}

/* Converts the rejected fields again: as long decimals, and without the CR of a CR LF. */
static void retry_rejected_fields(FieldBatch *batch)
{
    int32_t indices[MAX_DECIMAL_COUNT], before[MAX_DECIMAL_COUNT], after[MAX_DECIMAL_COUNT];
    uint8_t flags[MAX_DECIMAL_COUNT];
    Value values[MAX_DECIMAL_COUNT];
    int count = 0;
    for (int i = 0; i < batch->count; i++) {
        indices[count] = i;
        count += batch->flags[i] & DECIMAL_REJECTED;
    }
    for (int i = 0; i < count; i++) {
        before[i] = batch->separators[indices[i]];
        after[i] = get_field_end(batch, indices[i]);
    }
    for (int i = count; i % DECIMAL_GROUP != 0; i++)
        before[i] = -1, after[i] = 0;
    convert_decimals(
        (FieldOffsets){.text = batch->origin, .before = before, .after = after, .count = count},
        batch->syntax, DECIMALS_LONG, values, flags);
    for (int i = 0; i < count; i++) {
        batch->values[indices[i]] = values[i];
        batch->flags[indices[i]] = flags[i];
    }
}

VECTORISED static void fill_batch(FieldBatch *batch, const Tokenizer *tokenizer)
{
    const int count = batch->count = find_separators(batch, tokenizer);
    const FieldOffsets fields = {.text = batch->origin,
                                 .before = batch->separators,
                                 .after = batch->separators + 1,
                                 .count = count};
    uint8_t *flags = batch->flags, all_flags = 0;
    int long_count = 0;
    for (int i = 0; i < count; i++)
        long_count += fields.after[i] - fields.before[i] - 1 > SHORT_DECIMAL_BYTES + 1;
    convert_decimals(fields, batch->syntax, long_count > count / 2 ? DECIMALS_LONG : DECIMALS_SHORT,
                     batch->values, flags);
    for (int i = 0; i < count; i++)
        all_flags |= flags[i];
    if (all_flags & DECIMAL_REJECTED)
        retry_rejected_fields(batch);

    /* A sentinel ends every run. */
    memset(flags + count, DECIMAL_REJECTED, sizeof(uint64_t));
    flags[count] |= fields.text[batch->separators[count]] == '\n' ? DECIMAL_STARTS_LINE : 0;
    batch->index = 0;
}

/* Replaces the batch, or leaves it empty and suspends the next ones. */
static void renew_batch(FieldBatch *batch, const Tokenizer *tokenizer)
{
    const bool had_long_runs =
        batch->count == 0 || batch->separators[batch->count] >= MIN_RUN_BYTES * batch->run_count;
    batch->count = batch->run_count = 0;
    if (had_long_runs && has_fast_lanes())
        fill_batch(batch, tokenizer);
    if (batch->count == 0)
        batch->resume_position =
            tokenizer->position + min64(tokenizer->end - tokenizer->position, SUSPENDED_BYTES);
}

/* Moves `index` to the tokenizer's position, in a new batch unless this one has `min_count` fields
 * from there on. Returns whether a field starts there. */
static inline bool seek_field(FieldBatch *batch, const Tokenizer *tokenizer, int min_count)
{
    if (tokenizer->position - batch->text_start < LONG_DECIMAL_BYTES ||
        is_batch_suspended(batch, tokenizer))
        return false;
    batch->run_count++;
    for (; batch->index + min_count <= batch->count; batch->index++) {
        const char *start = batch->origin + batch->separators[batch->index] + 1;
        if (start >= tokenizer->position)
            return start == tokenizer->position;
    }
    renew_batch(batch, tokenizer);
    return batch->count >= min_count;
}

/* Moves the tokenizer past the batch's next `count` fields. */
static inline ValueRun take_fields(FieldBatch *batch, Tokenizer *tokenizer, int count)
{
    batch->index += count;
    tokenizer->position = find_next_field(batch->origin + get_field_end(batch, batch->index - 1),
                                          tokenizer->delimiter, &tokenizer->has_field);
    return (ValueRun){batch->values + batch->index - count, count};
}

ValueRun take_batch_fields(FieldBatch *batch, Tokenizer *tokenizer, int64_t max_count)
{
    if (!seek_field(batch, tokenizer, 1))
        return (ValueRun){};
    const uint8_t *flags = batch->flags + batch->index;
    if (flags[0] & DECIMAL_REJECTED)
        return (ValueRun){};
    int count = 1;
    uint64_t stops;
    while (!(stops = load_bytes(flags + count) & EACH_BYTE(STRUCTURE_FLAGS)))
        count += 8;
    count = (int)min64(count + __builtin_ctzll(stops) / 8, max_count);
    tokenizer->column += count;
    return take_fields(batch, tokenizer, count);
}

/* The number of matching lines from `flags` on, which has at least a row's width before its
 * sentinel. */
static int count_matching_rows(const uint8_t *flags, RowPattern pattern)
{
    const int width = pattern.width;
    for (int i = 0; i < width; i++)
        if ((flags[i] & STRUCTURE_FLAGS) != (i == 0 ? DECIMAL_STARTS_LINE : 0))
            return 0;
    /* Each further field must have the flags of the one above it. */
    int end = width;
    uint64_t differences;
    while (!(differences = (load_bytes(flags + end) ^ load_bytes(flags + end - width)) &
                           EACH_BYTE(STRUCTURE_FLAGS)))
        end += 8;
    end += __builtin_ctzll(differences) / 8;
    const int row_count = end / width - !(flags[end - end % width] & DECIMAL_STARTS_LINE);
    for (int row = 0; pattern.index_count > 0 && row < row_count; row++)
        if ((flags[row * width] | flags[row * width + pattern.index_count - 1]) &
            DECIMAL_NOT_DIGITS)
            return row;
    return row_count;
}

ValueRun take_batch_rows(FieldBatch *batch, Tokenizer *tokenizer, RowPattern pattern,
                         const char **last_row)
{
    if (!seek_field(batch, tokenizer, pattern.width))
        return (ValueRun){};
    const int row_count = count_matching_rows(batch->flags + batch->index, pattern);
    if (row_count == 0)
        return (ValueRun){};
    *last_row =
        batch->origin + batch->separators[batch->index + (row_count - 1) * pattern.width] + 1;
    tokenizer->line += row_count - 1;
    tokenizer->column = pattern.width;
    return take_fields(batch, tokenizer, row_count * pattern.width);
}

/* NOLINTEND(clang-analyzer-security.ArrayBound) */
