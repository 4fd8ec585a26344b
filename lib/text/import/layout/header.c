#include "text/import/layout/header.h"

#include "text/import/layout/column_names.h"
#include "text/import/layout/header_levels.h"
#include "text/import/layout/numeric_header.h"

#include <ctype.h>

constexpr int MAX_TITLES = 16;
constexpr int MAX_ROWS_ABOVE_NAMES = 4; /* of an edge list */

/* Whether a row with words, such as "Census of 2020", cannot be a row like `data`. */
static bool differs_from_data(const SampleRow *row, const SampleRow *data)
{
    return row->words > 0 && (row->extent != data->extent ||
                              (row->numbers > 0 && row->first_kind == FIELD_WORD &&
                               (data->first_kind == FIELD_NUMBER || row->words > data->words + 1)));
}

/* The first row below the titles and headings. A title may contain a number only if a heading that
 * names every column follows. */
static const SampleRow *skip_headings(RowSpan all)
{
    const SampleRow *first = all.first;
    while (first < all.end && is_heading(first))
        first++;
    for (int64_t i = first - all.first + 2; i < count_rows(all) && i <= MAX_TITLES; i++) {
        const SampleRow *data = all.first + i, *names = data - 1, *title = all.first;
        if (is_heading(data) || !is_heading(names) || names->extent < data->extent ||
            names->words + (names->first_kind == FIELD_EMPTY) < data->extent)
            continue;
        while (title < names && differs_from_data(title, data))
            title++;
        return title == names ? data : first;
    }
    return first;
}

bool has_unnamed_label(const SampleRow *heading, const SampleRow *data,
                       const ImportOptions *options)
{
    /* pandas prints blanks in the corner above an index that starts at 0. */
    const char *start = heading->start.position;
    const bool is_printed_frame = data->start.delimiter == BLANKS &&
                                  start != heading->before.position && start[-1] == ' ' &&
                                  data->first_kind == FIELD_NUMBER && data->first_value == 0;
    if (options->edges)
        return data->quotes_first_only && data->first_kind == FIELD_NUMBER;
    return data->first_kind == FIELD_WORD || data->quotes_first_only || is_printed_frame;
}

/* Whether a heading is written as a title is: "My data", "Results:", "Matrix A", "-----", or one
 * field with a space. */
static bool is_prose(const SampleRow *row)
{
    const TextField text = get_row_text(row);
    if (strchr(":=-*", text.end[-1]) ||
        (row->field_count == 1 && memchr(text.start, ' ', (size_t)get_field_length(text))))
        return true;
    if (row->start.delimiter == BLANKS &&
        (MATCHES_ANY_WORD(peek_field(row->start, 0), "matrix", "table") ||
         MATCHES_ANY_WORD(peek_field(row->start, row->extent - 1), "matrix", "table")))
        return true;
    for (const char *next = text.start + 1; next < text.end; next++)
        if (isupper((unsigned char)*next) || is_digit(*next) || *next == '_')
            return false;
    return isupper((unsigned char)text.start[0]) && islower((unsigned char)text.start[1]);
}

/* Whether a heading that is one field short may name every column but one of numeric IDs. A single
 * name above lines such as "1,5" is left to the rule for decimal commas. */
static bool may_omit_id_name(const SampleRow *heading, RowSpan data, const ImportOptions *options)
{
    const bool may_be_decimal =
        heading->field_count == 1 && data.first->start.delimiter == ',' && !options->delimiter;
    return heading->after.line + 1 == data.first->start.line && !is_prose(heading) &&
           !may_be_decimal && has_distinct_integer_ids(data);
}

/* The heading that names the columns of `data`, or nullptr if all are titles. A title that blanks
 * split may have any number of words. With another delimiter it has fewer than the header. */
static const SampleRow *choose_header(RowSpan headings, RowSpan data, const ImportOptions *options)
{
    const bool is_split_by_blanks = data.first->start.delimiter == BLANKS;
    const SampleRow *best = nullptr;
    for (const SampleRow *row = headings.first; row < headings.end; row++)
        if (row->numbers == 0 && (!best || is_split_by_blanks || row->words >= best->words))
            best = row;
    if (!best)
        return nullptr;
    if (is_one_field_short(best, data.first) &&
        (options->labels == CHOICE_YES || has_unnamed_label(best, data.first, options) ||
         may_omit_id_name(best, data, options)))
        return best;
    if (is_split_by_blanks)
        return best->field_count == data.first->field_count ? best : nullptr;
    return best->words > 1 || best->words + (best->first_kind == FIELD_EMPTY) >= data.first->extent
               ? best
               : nullptr;
}

/* Without this, a row of words such as "a,-,-" would turn the real header into a title. */
static bool check_single_header(const TableLayout *layout, const TextSource *source, Error *error)
{
    const SampleRow *header = layout->header, *last = layout->data.first - 1;
    const bool repeats_row_above =
        header > layout->sample.rows && header->words >= 2 && header[-1].words == header->words &&
        header[-1].extent == header->extent && header[-1].after.line + 1 == header->start.line;
    return (last == header && !repeats_row_above) ||
           FAIL_AT(source, last->start.line, 0, error,
                   "this is a second row with no number in it; --header skips both");
}

/* NumPy, SNAP, PLINK and BIOM write the header as the last comment. */
static bool is_commented_header(const TableLayout *layout, const ImportOptions *options)
{
    const SampleRow *comment = &layout->sample.last_comment, *data = layout->data.first;
    if (options->header == CHOICE_NO || data != layout->sample.rows ||
        comment->extent != data->extent)
        return false;
    /* Unless it starts as "#OTU ID" does, it has no numbers, and --header refers to the next row.
     */
    return (comment->start.position == comment->before.position + 1 &&
            get_column_role(peek_field(comment->start, 0)) == ROLE_ID) ||
           (options->header == CHOICE_AUTO && is_heading(comment));
}

static bool is_vertex_in(TextField name, RowSpan rows)
{
    for (const SampleRow *row = rows.first; row < rows.end; row++) {
        for (int column = 0; column < 2; column++) {
            const TextField vertex = peek_field(row->start, column);
            if (get_field_length(vertex) == get_field_length(name) &&
                memcmp(vertex.start, name.start, (size_t)get_field_length(name)) == 0)
                return true;
        }
    }
    return false;
}

/* The first edge of a list with named vertices, where a row without numbers is usually an edge.
 * Sets the header if its names identify it. */
static const SampleRow *find_first_named_edge(TableLayout *layout, RowSpan all,
                                              const ImportOptions *options)
{
    if (options->header == CHOICE_NO)
        return all.first;
    for (const SampleRow *row = all.first;
         row < all.end && row - all.first < MAX_ROWS_ABOVE_NAMES && row->numbers == 0; row++) {
        if (has_endpoint_names(row->start)) {
            layout->header = row;
            return row + 1;
        }
    }
    const RowSpan below = {all.first + 1, all.end};
    bool is_header = all.first->numbers == 0 && count_rows(below) > 0;
    for (const SampleRow *row = below.first; row < below.end; row++)
        is_header &= row->numbers > 0;
    is_header = is_header && !is_vertex_in(peek_field(all.first->start, 0), below) &&
                !is_vertex_in(peek_field(all.first->start, 1), below);
    if (!is_header)
        return all.first;
    layout->header = choose_header((RowSpan){all.first, below.first}, below, options);
    return below.first;
}

bool detect_header(TableLayout *layout, const TextSource *source, Error *error)
{
    const ImportOptions *options = source->options;
    const RowSpan all = {layout->sample.rows, layout->sample.rows + layout->sample.row_count};
    RowSpan *data = &layout->data;
    *data = all;
    if (!detect_header_levels(layout, source, error))
        return false;
    if (count_rows(all) == 0 || layout->header)
        return true;
    data->first = options->map ? find_first_named_edge(layout, all, options) : skip_headings(all);
    if (options->edges && !options->map && (data->first == all.end || options->header == CHOICE_NO))
        data->first = all.first;
    if (data->first == all.end || layout->header)
        return true;

    if (options->header != CHOICE_NO)
        layout->header = choose_header((RowSpan){all.first, data->first}, *data, options);
    if (layout->header) {
        const SampleRow *second = layout->header + 1;
        const bool has_units = second < data->first && second->first_kind == FIELD_EMPTY;
        data->first = second + has_units;
        return options->header == CHOICE_YES || options->edges ||
               check_single_header(layout, source, error);
    }
    if ((layout->is_header_comment = is_commented_header(layout, options))) {
        layout->header = &layout->sample.last_comment;
        return true;
    }
    /* Above an edge list, --header is satisfied by any heading. */
    bool is_header = options->header == CHOICE_YES && !(options->edges && data->first > all.first);
    if (options->header == CHOICE_AUTO && !detect_numeric_header(layout, source, &is_header, error))
        return false;
    if (is_header) {
        layout->header = data->first++;
        return true;
    }
    /* A line as wide as the data is a title only if it cannot be a row with missing values. */
    const bool may_be_row =
        options->header == CHOICE_NO || (options->missing.kind && has_word_labels(*data));
    while (may_be_row && data->first > all.first &&
           data->first[-1].field_count == data->first->field_count)
        data->first--;
    return true;
}
