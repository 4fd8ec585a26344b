#include "matrix/range.h"

#include "base/simd.h"
#include "base/size.h"
#include "matrix/copy.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Entries that are converted at a time, in the L1 cache. */
constexpr int64_t CHUNK_ENTRIES = 1024;

/* The rows of a block are far apart in memory, beyond the reach of the hardware prefetcher. */
#define DEFINE_RANGE_FINDER(name, Entry)                                  \
    VECTORISED static ValueRange name(View view)                          \
    {                                                                     \
        const Entry *row = view.data;                                     \
        Entry min = *row, max = *row;                                     \
        for (int64_t i = 0; i < view.rows; i++, row += view.row_stride) { \
            if (i + PREFETCH_ROWS < view.rows)                            \
                prefetch_row(row + PREFETCH_ROWS * view.row_stride,       \
                             view.cols * (int64_t)sizeof *row);           \
            for (int64_t j = 0; j < view.cols; j++) {                     \
                min = row[j] < min ? row[j] : min;                        \
                max = row[j] > max ? row[j] : max;                        \
            }                                                             \
        }                                                                 \
        return (ValueRange){min, max};                                    \
    }

DEFINE_RANGE_FINDER(find_int8_range, int8_t)
DEFINE_RANGE_FINDER(find_uint8_range, uint8_t)
DEFINE_RANGE_FINDER(find_int16_range, int16_t)
DEFINE_RANGE_FINDER(find_uint16_range, uint16_t)
DEFINE_RANGE_FINDER(find_int32_range, int32_t)
DEFINE_RANGE_FINDER(find_uint32_range, uint32_t)
DEFINE_RANGE_FINDER(find_int64_range, int64_t)

/* Any nonzero byte is true. */
static ValueRange find_bool_range(View view)
{
    const ValueRange bytes = find_uint8_range(view);
    return (ValueRange){bytes.min != 0, bytes.max != 0};
}

ValueRange find_value_range(View view)
{
    static ValueRange (*const finders[TYPE_COUNT])(View) = {
        [TYPE_BOOL] = find_bool_range,     [TYPE_INT8] = find_int8_range,
        [TYPE_UINT8] = find_uint8_range,   [TYPE_INT16] = find_int16_range,
        [TYPE_UINT16] = find_uint16_range, [TYPE_INT32] = find_int32_range,
        [TYPE_UINT32] = find_uint32_range, [TYPE_INT64] = find_int64_range,
        [TYPE_UINT64] = find_int64_range,
    };
    view = transpose_view_if(is_column_major(view), view);
    const int64_t chunk_count = count_blocks(view.rows, view.cols, CHUNK_ENTRIES);
    if (chunk_count > 0 && view.col_stride == 1)
        return finders[view.type](is_contiguous(view) ? flatten_view(view) : view);

    const DataType type = get_promoted_type(view.type);
    ValueRange all = {};
    for (int64_t i = 0; i < chunk_count; i++) {
        int64_t scratch[CHUNK_ENTRIES];
        const View chunk =
            slice_block(view, get_block_range(view.rows, view.cols, CHUNK_ENTRIES, i));
        const ValueRange range = finders[type](flatten_view(convert_view(chunk, type, scratch)));
        all = i == 0 ? range : (ValueRange){min64(all.min, range.min), max64(all.max, range.max)};
    }
    return all;
}

typedef enum {
    RULE_INTEGER_FITS,     /* an integer is exact in the type */
    RULE_FLOAT_IS_INTEGER, /* a float is a value of the integer type */
    RULE_FLOAT32_RANGE,
} EntryRule;

/* `range` is that of `type`. & and | keep the loops over this function branch-free. */
[[gnu::always_inline]] static inline bool
satisfies_rule(EntryRule rule, const void *entries, int64_t index, DataType type, ValueRange range)
{
    if (rule == RULE_INTEGER_FITS) {
        const int64_t integer = ((const int64_t *)entries)[index];
        return contains_range(range, (ValueRange){integer, integer}) ||
               (is_float_type(type) && is_exact_in_float(integer, type));
    }
    const double value = ((const double *)entries)[index];
    if (rule == RULE_FLOAT32_RANGE)
        return !overflows_float32(value);
    return (value >= (double)range.min) & (value < (double)range.max + 1) & (rint(value) == value);
}

[[gnu::always_inline]] static inline int64_t find_violation(EntryRule rule, const void *entries,
                                                            int64_t count, DataType type)
{
    const ValueRange range = get_type_range(type);
    int64_t satisfied_count = 0, index = 0;
    for (int64_t i = 0; i < count; i++)
        satisfied_count += satisfies_rule(rule, entries, i, type, range);
    if (satisfied_count == count)
        return count;
    while (satisfies_rule(rule, entries, index, type, range))
        index++;
    return index;
}

/* The index of the first entry that violates the rule, or the entry count. */
VECTORISED static int64_t find_violation_in_chunk(EntryRule rule, View chunk, DataType type)
{
    int64_t scratch[CHUNK_ENTRIES];
    const void *entries = get_entries_as(chunk, get_widest_type(chunk.type), scratch);
    const int64_t count = chunk.rows * chunk.cols;
    switch (rule) {
    case RULE_INTEGER_FITS:
        return find_violation(RULE_INTEGER_FITS, entries, count, type);
    case RULE_FLOAT_IS_INTEGER:
        return find_violation(RULE_FLOAT_IS_INTEGER, entries, count, type);
    default:
        return find_violation(RULE_FLOAT32_RANGE, entries, count, type);
    }
}

static bool all_satisfy_rule(EntryRule rule, View view, DataType type, Position *first_failure)
{
    const int64_t chunk_count = count_blocks(view.rows, view.cols, CHUNK_ENTRIES);
    for (int64_t i = 0; i < chunk_count; i++) {
        const BlockRange chunk = get_block_range(view.rows, view.cols, CHUNK_ENTRIES, i);
        const int64_t index = find_violation_in_chunk(rule, slice_block(view, chunk), type);
        if (index < chunk.rows * chunk.cols) {
            *first_failure = get_block_position(chunk, index);
            return false;
        }
    }
    return true;
}

bool fits_type(View view, DataType type, Position *first_failure)
{
    if (!is_float_type(view.type))
        return contains_range(get_type_range(type), get_type_range(view.type)) ||
               contains_range(get_type_range(type), find_value_range(view)) ||
               all_satisfy_rule(RULE_INTEGER_FITS, view, type, first_failure);
    if (is_float_type(type) && view.type <= type)
        return true;
    /* The order matters only once there is a failure to locate. */
    const EntryRule rule = is_float_type(type) ? RULE_FLOAT32_RANGE : RULE_FLOAT_IS_INTEGER;
    return (is_column_major(view) &&
            all_satisfy_rule(rule, transpose_view(view), type, first_failure)) ||
           all_satisfy_rule(rule, view, type, first_failure);
}

EntryText describe_entry(View view, Position position)
{
    const View entry = slice_view(view, position.row, position.col, 1, 1);
    EntryText result;
    if (!is_float_type(view.type)) {
        snprintf(result.text, sizeof result.text, "%" PRId64,
                 *(const int64_t *)get_entries_as(entry, TYPE_INT64, &(int64_t){}));
        return result;
    }
    const double value = *(const double *)get_entries_as(entry, TYPE_FLOAT64, &(double){});
    snprintf(result.text, sizeof result.text, "%.15g", value);
    if (strtod(result.text, nullptr) != value)
        snprintf(result.text, sizeof result.text, "%.17g", value);
    return result;
}

bool check_fits_type(View view, DataType type, Position origin, Error *error)
{
    Position position;
    if (fits_type(view, type, &position))
        return true;
    bool overflows = is_float_type(view.type) == is_float_type(type);
    if (is_float_type(view.type) && !is_float_type(type)) {
        const View entry = slice_view(view, position.row, position.col, 1, 1);
        const double value = *(const double *)get_entries_as(entry, TYPE_FLOAT64, &(double){});
        const ValueRange range = get_type_range(type);
        overflows = value < (double)range.min || value >= (double)range.max + 1;
    }
    return FAIL_AS(error, overflows ? RM_OVERFLOW : RM_INEXACT,
                   "entry [%" PRId64 "][%" PRId64 "] is %s, which %s cannot hold%s",
                   origin.row + position.row + 1, origin.col + position.col + 1,
                   describe_entry(view, position).text, get_type_name(type),
                   overflows && is_float_type(type) ? "" : " exactly");
}
