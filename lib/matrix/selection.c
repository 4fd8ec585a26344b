#include "matrix/selection.h"

#include "base/size.h"
#include "matrix/view.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define WHITESPACE " \t\r\n"
constexpr int64_t NO_NUMBER = -1;

/* Saturates at DIMENSION_MAX + 1. */
static int64_t scan_number(const char **text)
{
    int64_t number = isdigit((unsigned char)**text) ? 0 : NO_NUMBER;
    for (; isdigit((unsigned char)**text); ++*text)
        number = min64(number * 10 + (**text - '0'), DIMENSION_MAX + 1);
    return number;
}

static bool parse_list_item(Selection *selection, const char *item, size_t length, Error *error)
{
    const int shown_length = (int)min64((int64_t)length, 40);
    const char *cursor = item;
    const int64_t low = scan_number(&cursor);
    int64_t high = low;
    if (*cursor == '-') {
        cursor++;
        high = scan_number(&cursor);
    }
    if (cursor != item + length || (low == NO_NUMBER && high == NO_NUMBER))
        return FAIL(error, "'%.*s' is not a number or a range such as 2-5", shown_length, item);
    if (low == 0 || high == 0)
        return FAIL(error, "'%.*s': rows and columns count from 1", shown_length, item);
    if (max64(low, high) > DIMENSION_MAX)
        return FAIL(error, "'%.*s' is past the limit of %" PRId64, shown_length, item,
                    DIMENSION_MAX);
    if (high != NO_NUMBER && high < low)
        return FAIL(error, "the range '%.*s' decreases", shown_length, item);

    selection->ranges[selection->count++] =
        (IndexRange){low == NO_NUMBER ? 0 : low - 1, high == NO_NUMBER ? DIMENSION_MAX : high};
    selection->max_number = max64(selection->max_number, max64(low, high));
    return true;
}

static int compare_range_starts(const void *left, const void *right)
{
    const IndexRange *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void merge_ranges(Selection *selection)
{
    IndexRange *ranges = selection->ranges;
    qsort(ranges, (size_t)selection->count, sizeof *ranges, compare_range_starts);
    int64_t last = 0;
    for (int64_t i = 1; i < selection->count; i++) {
        if (ranges[i].start <= ranges[last].end)
            ranges[last].end = max64(ranges[last].end, ranges[i].end);
        else
            ranges[++last] = ranges[i];
    }
    selection->count = last + 1;
}

bool parse_selection(Selection *selection, const char *list, Error *error)
{
    *selection = (Selection){.ranges = calloc(list ? strlen(list) / 2 + 1 : 1, sizeof(IndexRange))};
    if (!selection->ranges)
        return fail_with_errno(error, "the list");
    if (!list) {
        selection->ranges[selection->count++] = (IndexRange){0, DIMENSION_MAX};
        return true;
    }
    for (const char *item = list;; item += 1 + strspn(item + 1, WHITESPACE)) {
        const size_t length = strcspn(item, "," WHITESPACE);
        if (!parse_list_item(selection, item, length, error))
            return false;
        item += length;
        if (!*item)
            break;
    }
    merge_ranges(selection);
    return true;
}

bool bound_selection(Selection *selection, int64_t extent, const char *unit, Error *error)
{
    if (selection->max_number > extent)
        return FAIL(error, "has %" PRId64 " %s%s, so there is no %s %" PRId64, extent, unit,
                    extent == 1 ? "" : "s", unit, selection->max_number);
    if (extent == 0)
        selection->count = 0;
    if (selection->count > 0) {
        IndexRange *last = &selection->ranges[selection->count - 1];
        last->end = min64(last->end, extent);
    }
    return true;
}

int64_t get_selection_size(const Selection *selection)
{
    int64_t size = 0;
    for (int64_t i = 0; i < selection->count; i++)
        size += get_length(selection->ranges[i]);
    return size;
}

int64_t list_selected(const Selection *selection, IndexRange range, int32_t *offsets)
{
    const IndexRange *selected = selection->ranges, *end = selected + selection->count;
    for (const IndexRange *limit = end; selected < limit;) {
        const IndexRange *middle = selected + (limit - selected) / 2;
        if (middle->end <= range.start)
            selected = middle + 1;
        else
            limit = middle;
    }
    int64_t count = 0;
    for (; selected < end && selected->start < range.end; selected++) {
        const int64_t first = max64(selected->start, range.start);
        const int64_t length = min64(selected->end, range.end) - first;
        for (int64_t i = 0; offsets && i < length; i++)
            offsets[count + i] = (int32_t)(first - range.start + i);
        count += length;
    }
    return count;
}

void free_selection(Selection *selection)
{
    free(selection->ranges);
    *selection = (Selection){};
}
