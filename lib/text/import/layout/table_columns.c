#include "text/import/layout/table_columns.h"

#include "text/import/layout/column_names.h"
#include "text/import/layout/totals.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Row names that the layout does not provide come from the first selected column if that has words,
 * and otherwise from an unselected first column. */
static int64_t choose_label_column(const TableLayout *layout, const ImportOptions *options,
                                   int64_t first)
{
    if (options->cols && options->name_outputs[ROW_NAMES] && layout->metadata_columns <= 1) {
        if (classify_field(peek_field(layout->data.first->start, first), nullptr) == FIELD_WORD)
            return first;
        if (first > 0)
            return 0;
    }
    return layout->label_column <= first ? layout->label_column : NO_COLUMN;
}

/* IDs may also follow the labels or end the row. An empty name there is a further level of pandas'
 * index. Names that are all like ID_1 are those of data. */
static bool check_no_further_ids(const TableLayout *layout, const TextSource *source, Error *error)
{
    constexpr int64_t MAX_ID_COLUMNS = 8;
    constexpr int64_t MIN_ROWS = 3;
    if (!layout->header || layout->is_header_comment || source->options->cols ||
        source->options->labels != CHOICE_AUTO)
        return true;
    const bool has_index = layout->header->first_kind == FIELD_EMPTY;
    if (!has_index && count_rows(layout->data) < MIN_ROWS)
        return true;
    const int64_t first = layout->metadata_columns, last = layout->width - 1;
    int64_t start = first;
    for (; first > 0 && start <= last && start < MAX_ID_COLUMNS; start++) {
        const TextField name = get_column_name(layout, start);
        const bool is_index_level = name.start == name.end && has_index;
        if (!is_id_name(name) && !is_index_level)
            break;
    }
    const bool ends_with_id = is_id_name(get_column_name(layout, last));
    const int64_t column = start > first ? first : last;
    if (start > last || start == MAX_ID_COLUMNS || (start == first && !ends_with_id) ||
        !has_only_digits(peek_field(layout->data.first->start, column)))
        return true;
    return FAIL_AT(source, layout->first_line, column + 1, error,
                   "this column may hold IDs or data; specify --cols %" PRId64 "-%" PRId64
                   " to drop it, or --cols %" PRId64 "- to keep it",
                   start + 1, last + 1 - ends_with_id, first + 1);
}

bool choose_table_columns(TableColumns *columns, const TableLayout *layout,
                          const TextSource *source, Error *error)
{
    Selection *selection = &columns->selection;
    if (layout->width > DIMENSION_MAX)
        return FAIL_AT(source, 0, 0, error, "has more columns than the limit of %" PRId64,
                       DIMENSION_MAX);
    if (!check_no_further_ids(layout, source, error) || !check_no_totals(layout, source, error))
        return false;
    if (!parse_selection(selection, source->options->cols, error) ||
        !bound_selection(selection, layout->width, "column", error))
        return fail_with_location(source, 0, 0, error);
    if (!source->options->cols)
        selection->ranges[0].start = layout->metadata_columns;
    columns->label_column =
        choose_label_column(layout, source->options, selection->ranges[0].start);
    if (selection->ranges[0].start == columns->label_column)
        selection->ranges[0].start++;
    if (get_length(selection->ranges[0]) == 0)
        memmove(selection->ranges, selection->ranges + 1,
                (size_t)--selection->count * sizeof(IndexRange));
    if (selection->count == 0)
        return FAIL_AT(source, layout->first_line, 1, error,
                       "the only column holds labels, not numbers");
    if (source->options->name_outputs[ROW_NAMES] && columns->label_column == NO_COLUMN)
        return FAIL_AT(source, layout->first_line, 1, error,
                       "there are no labels for --row-names; --labels takes them from this column");

    const int64_t ends[] = {selection->ranges[0].start,
                            selection->ranges[selection->count - 1].end - 1};
    for (int i = 0; i < 2; i++) {
        const TextField name = get_column_name(layout, ends[i]);
        columns->end_names[i] = format_excerpt(name);
        if (name.start == name.end || layout->is_header_comment)
            snprintf(columns->end_names[i].text, sizeof(Excerpt), "%" PRId64, ends[i] + 1);
    }
    columns->ends_with_totals = !source->options->cols && ends[0] < ends[1] &&
                                is_total_label(get_column_name(layout, ends[1]));
    return true;
}

bool write_column_names(const TableColumns *columns, const TableLayout *layout,
                        const TextSource *source, Output *output, Error *error)
{
    if (!layout->header)
        return FAIL_AT(source, layout->first_line, 0, error,
                       "there is no header for --col-names; --header takes it from this row");
    Tokenizer header = layout->header->start;
    Buffer lines = {};
    bool ok = true;
    for (int64_t i = 0; ok && i < columns->selection.count; i++) {
        const IndexRange range = columns->selection.ranges[i];
        for (int64_t column = range.start; ok && column < range.end; column++) {
            TextField name = {.start = header.end, .end = header.end};
            ok = skip_fields(&header, column - layout->header_offset, error) &&
                 (column < layout->header_offset ||
                  ((header.has_field ||
                    FAIL(error, "the header has no name for column %" PRId64, column + 1)) &&
                   read_field(&header, &name, error))) &&
                 append_name_line(&lines, name, error);
        }
    }
    ok = (ok || fail_with_location(source, header.line, 0, error)) &&
         write_output(output, lines.bytes, lines.length, error);
    free(lines.bytes);
    return ok;
}
