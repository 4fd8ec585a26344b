/* pandas writes a row for each level, and then a row for the names of the index if it has any:
 *
 *     ,A,A,B,B        k,A,A,B,B        A,A,B,B
 *     ,1,2,1,2        l,1,2,1,2        1,2,1,2
 *     0,5,0,3,1       i,,,,            5,0,3,1
 *                     0,5,0,3,1
 */
#include "text/import/layout/header_levels.h"

#include "text/import/layout/column_names.h"

#include <inttypes.h>

constexpr int MAX_LEVELS = 4;
constexpr int MAX_COMPARED_NAMES = 64;

static bool are_fields_equal(const SampleRow *row, int64_t first, int64_t second)
{
    const TextField a = peek_field(row->start, first), b = peek_field(row->start, second);
    return a.start < a.end && get_field_length(a) == get_field_length(b) &&
           memcmp(a.start, b.start, (size_t)get_field_length(a)) == 0;
}

/* An outer level repeats its name above each column of a group. */
static bool has_repeated_name(const SampleRow *row)
{
    for (int64_t column = 1; column < min64(row->extent, MAX_COMPARED_NAMES); column++)
        if (are_fields_equal(row, column - 1, column))
            return true;
    return false;
}

/* Whether the first two groups of `outer` have the same names in `inner`, as 1,2,1,2 under A,A,B,B.
 */
static bool repeats_in_each_group(const SampleRow *outer, const SampleRow *inner)
{
    int64_t size = 1;
    while (size < MAX_COMPARED_NAMES && are_fields_equal(outer, 0, size))
        size++;
    for (int64_t column = 0; column < size; column++)
        if (!are_fields_equal(outer, size, size + column) ||
            !are_fields_equal(inner, column, size + column))
            return false;
    return !are_fields_equal(inner, 0, 1) && size > 1;
}

/* A header with no index column has no empty field that marks its levels. */
static bool check_no_unmarked_level(const SampleRow *top, const SampleRow *end,
                                    const TextSource *source, Error *error)
{
    const SampleRow *second = top + 1;
    if (source->options->header != CHOICE_AUTO || top->numbers > 0 || second->numbers == 0 ||
        !has_repeated_name(top))
        return true;
    const bool differs_in_type =
        second->plain_integers == second->extent && has_only_floats((RowSpan){second + 1, end});
    if (!differs_in_type && !repeats_in_each_group(top, second))
        return true;
    return FAIL_AT(source, second->start.line, 0, error,
                   "this row may be a second level of the header or data; specify --skip %" PRId64
                   " --header, or --header alone for data",
                   top->after.line);
}

/* The row that names the index, below two or more levels that start at `top`; or nullptr. */
static const SampleRow *find_index_names(const SampleRow *top, const SampleRow *end)
{
    const SampleRow *row = top;
    while (row < end && row - top < MAX_LEVELS && row->extent == top->extent &&
           row->first_kind != FIELD_NUMBER)
        row++;
    if (row - top < 2 || end - row < 2 || row->field_count != top->field_count ||
        row->words != row->extent || row->extent >= top->extent || row[1].numbers == 0)
        return nullptr;
    /* Otherwise it is a row of missing values below labelled rows. */
    const SampleRow *inner = row - 1;
    return row[1].first_kind == FIELD_NUMBER || inner->first_kind == FIELD_EMPTY ||
                   (top->numbers == 0 && (is_heading(inner) || has_repeated_name(top)))
               ? row
               : nullptr;
}

/* The last of two or more levels with an empty first field, above an index; or nullptr. */
static const SampleRow *find_unnamed_level(const SampleRow *top, const SampleRow *end)
{
    const SampleRow *row = top;
    while (row < end && row - top < MAX_LEVELS && row->extent == top->extent &&
           row->first_kind == FIELD_EMPTY)
        row++;
    return row - top >= 2 && row < end && row->first_kind != FIELD_EMPTY && row->numbers > 0 &&
                   !is_total_label(peek_field(row->start, 0))
               ? row - 1
               : nullptr;
}

/* A printed frame has the name of its index on a line that blanks pad to the width of the table. */
static bool skip_printed_index_name(TableLayout *layout)
{
    const RowSpan all = layout->data;
    if (layout->sample.start.delimiter != BLANKS)
        return false;
    for (int64_t i = 1; i + 1 < count_rows(all) && i <= MAX_LEVELS; i++) {
        const SampleRow *name = all.first + i, *inner = name - 1, *data = name + 1;
        const int64_t offset = data->extent - inner->extent;
        const bool is_padded_name =
            name->extent == 1 && name->words == 1 &&
            get_field_length(get_row_text(name)) == get_field_length(get_row_text(data));
        const bool names_columns = offset == 1 || (offset == 0 && inner->first_kind == FIELD_WORD &&
                                                   data->first_kind == FIELD_NUMBER);
        if (is_padded_name && names_columns && data->numbers > 0 &&
            name->after.position[-1] == ' ' && (i == 1 || all.first->numbers == 0)) {
            layout->header = inner;
            layout->header_offset = offset;
            layout->index_columns = 1;
            layout->data.first = data;
            return true;
        }
    }
    return false;
}

bool detect_header_levels(TableLayout *layout, const TextSource *source, Error *error)
{
    const ImportOptions *options = source->options;
    const SampleRow *top = layout->data.first, *end = layout->data.end;
    if (options->edges || options->header == CHOICE_NO || skip_printed_index_name(layout))
        return true;
    while (top < end && top->numbers == 0 && top->extent < end[-1].extent)
        top++;
    if (end - top < 3)
        return true;
    const SampleRow *names = find_index_names(top, end);
    const SampleRow *inner = names ? names - 1 : find_unnamed_level(top, end);
    if (!inner)
        return check_no_unmarked_level(top, end, source, error);
    const SampleRow *last = names ? names : inner;
    const bool has_numeric_index = last[1].first_kind == FIELD_NUMBER;
    /* --missing makes numbers beside an empty field a valid row. */
    const bool fills = options->missing.kind != NUMBER_INVALID;
    if (fills && top->numbers > 0 && inner->numbers > 0 && !(names && has_numeric_index))
        return true;
    const bool is_grouped = has_repeated_name(top), has_words = inner->numbers == 0;
    const bool is_certain =
        !names ? is_grouped || has_words
               : has_numeric_index ||
                     (!fills && (inner->first_kind == FIELD_EMPTY || (is_grouped && has_words)));
    const int64_t index_columns = names ? names->extent : 1;
    if (!is_certain)
        return options->header == CHOICE_YES ||
               FAIL_AT(source, last->start.line, 0, error,
                       "this row may end a header of several levels or be data; specify --skip "
                       "%" PRId64 " --no-header --cols %" PRId64 "-, or --header for data",
                       last->after.line, index_columns + 1);
    layout->header = inner;
    layout->index_columns = index_columns;
    layout->data.first = last + 1;
    return true;
}
