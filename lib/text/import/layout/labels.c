#include "text/import/layout/labels.h"

#include "text/import/layout/column_names.h"
#include "text/import/layout/header.h"

/* PLINK starts each row with a family ID and a sample ID, and in a .raw file with four more. */
static int64_t count_plink_columns(const TableLayout *layout)
{
    static const char *const names[] = {"FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE", nullptr};
    int count = 0;
    while (names[count] && find_word(get_column_name(layout, count), names) == count)
        count++;
    return count == COUNT_OF(names) - 1 ? count : count >= 2 ? 2 : 0;
}

/* Whether a word may be numbers that touch, or one with a malformed exponent, as 3.14-12 may. */
static bool resembles_number(TextField field)
{
    const char *next = field.start + (*field.start == '-');
    next += strspn(next, "0123456789");
    if (*next != '.' || !is_digit(next[1]))
        return false;
    next += 1 + strspn(next + 1, "0123456789");
    return (*next == '-' || *next == '+') && next + strspn(next, "0123456789.+-eEdD") == field.end;
}

/* Whether the columns may be an index and two vertices, and not two vertices and a weight. */
static bool may_be_indexed_edges(const TableLayout *layout)
{
    constexpr int64_t MIN_PANDAS_ROWS = 3;
    constexpr int64_t MIN_ROWS = 10;
    const RowSpan data = layout->data;
    const char delimiter = layout->sample.start.delimiter;
    const bool is_from_0 = first_column_counts_from(data, 0);
    if (count_rows(data) < 2 || !(is_from_0 || first_column_counts_from(data, 1)) ||
        get_column_role(get_column_name(layout, 2)) == ROLE_WEIGHT)
        return false;
    if (classify_field(peek_field(data.first->start, 2), nullptr) == FIELD_WORD)
        return classify_field(peek_field(data.first->start, 1), nullptr) == FIELD_WORD;
    /* pandas counts from 0 and seldom writes blanks. getMatrix counts from 1 and writes tabs. */
    const bool is_like_pandas = !layout->header && is_from_0 && delimiter != BLANKS;
    const bool is_like_export = !layout->header && !is_from_0 && delimiter == '\t';
    if (is_like_export || count_rows(data) < MIN_PANDAS_ROWS ||
        (count_rows(data) < MIN_ROWS && !is_like_pandas))
        return false;
    bool second_counts = true;
    int64_t indexed_path_count = 0, repeat_count = 0;
    double previous = 0;
    for (const SampleRow *row = data.first; row < data.end; row++) {
        const TextField field = peek_field(row->start, 2);
        double third;
        if (!has_only_digits(field) || classify_field(field, &third) != FIELD_NUMBER)
            return false;
        if (row > data.first) {
            second_counts &= row->series.first == row[-1].series.first + 1 ||
                             (row + 1 == data.end && row->series.first == data.first->first_value);
            indexed_path_count += row->series.first == previous;
            repeat_count += third == previous;
        }
        previous = third;
    }
    /* A constant is a weight. Columns 1 and 2 both count in a weighted path, ring or diagonal, but
     * also in an indexed path, where each edge starts at the target of the previous one. */
    const int64_t pair_count = count_rows(data) - 1;
    return repeat_count < pair_count && (!second_counts || 2 * indexed_path_count > pair_count);
}

/* R quotes row numbers, but no values. */
static bool has_quoted_ids(RowSpan data)
{
    for (const SampleRow *row = data.first; row < data.end; row++)
        if (!row->quotes_first_only || !has_only_digits(peek_field(row->start, 0)))
            return false;
    return true;
}

/* Why a first column that is not evidently labels or data may be either; or nullptr. */
static const char *find_label_doubt(const TableLayout *layout, const ImportOptions *options)
{
    const RowSpan data = layout->data;
    const TextField name = get_column_name(layout, 0);
    if (options->cols || layout->width < (options->edges ? 3 : 2))
        return nullptr;
    if (layout->header_offset)
        return layout->sample.start.delimiter == ',' && !options->edges
                   ? "the header is one field short (for decimal commas, check --delimiter)"
                   : "the header is one field short";
    if (options->edges && layout->header && has_endpoint_names(layout->header->start))
        return nullptr;
    /* A graph's vertices have IDs too. */
    const bool may_be_vertex =
        options->edges &&
        (!has_distinct_integer_ids(data) || get_column_role(get_column_name(layout, 1)) == ROLE_ID);
    /* A comment such as "# sample data" may have a word for each column by chance. */
    const bool may_be_prose = layout->is_header_comment && layout->sample.start.delimiter == BLANKS;
    const bool is_id = (may_be_prose ? is_id_name(name) : get_column_role(name) == ROLE_ID) ||
                       (layout->is_header_comment && name.start == name.end);
    if (is_id && !may_be_vertex && data.first->first_kind == FIELD_NUMBER)
        return "its column is named as IDs are";
    if (!may_be_vertex && has_quoted_ids(data))
        return "its column is quoted and the last is not";
    if (options->edges)
        return may_be_indexed_edges(layout) ? "its column counts the rows" : nullptr;
    const bool has_two_groups = count_rows(data) == 2 &&
                                count_first_fields(data, FIELD_BOOLEAN) == 2 &&
                                data.first[0].booleans + data.first[1].booleans == 2;
    return has_two_groups ? "no other column is True or False" : nullptr;
}

/* Whether the header may lack a field for the first column, as R and pandas write it. A numeric one
 * that is short may instead give sizes. */
static bool may_omit_first_name(const TableLayout *layout, const ImportOptions *options)
{
    const SampleRow *header = layout->header;
    if (!header || header->field_count != layout->width - 1)
        return false;
    if (options->labels == CHOICE_YES || has_unnamed_label(header, layout->data.first, options))
        return true;
    if (options->edges)
        return header->numbers == 0 && layout->width > 2 && has_distinct_integer_ids(layout->data);
    return header->numbers == 0 || has_word_labels(layout->data) ||
           numbers_columns_from(header, 0) || header->series.has_only_years;
}

/* Whether the header shows that the first column holds labels, whatever they look like. */
static bool header_implies_labels(const TableLayout *layout, const ImportOptions *options)
{
    const SampleRow *header = layout->header;
    if (layout->header_offset)
        return has_unnamed_label(header, layout->data.first, options) ||
               (options->header == CHOICE_YES && !options->edges);
    return (header && !layout->is_header_comment && header->first_kind == FIELD_EMPTY) ||
           (header && has_named_default_index(header, layout->data)) ||
           (!options->edges && get_column_role(get_column_name(layout, 0)) == ROLE_ID &&
            count_first_fields(layout->data, FIELD_WORD) > 0);
}

/* Labels that only the absence of numbers marks may be numbers that were written badly. */
static bool check_labels_are_words(const TableLayout *layout, const TextSource *source,
                                   Error *error)
{
    const RowSpan data = layout->data;
    const SampleRow *suspect = nullptr;
    bool has_names = false;
    for (const SampleRow *row = data.first; row < data.end; row++) {
        const TextField label = peek_field(row->start, 0);
        if (!is_placeholder(label) && (layout->header || !resembles_number(label)))
            has_names |= row->first_kind == FIELD_WORD;
        else if (!suspect)
            suspect = row;
    }
    return !suspect || has_names ||
           FAIL_AT(source, suspect->start.line, 1, error,
                   "%s is not a number; if the column holds labels, specify --labels",
                   format_excerpt(peek_field(suspect->start, 0)).text);
}

bool detect_labels(TableLayout *layout, const TextSource *source, Error *error)
{
    const ImportOptions *options = source->options;
    const RowSpan data = layout->data;
    layout->label_column = NO_COLUMN;
    if (options->labels == CHOICE_NO)
        return true;
    const int64_t plink_columns = options->edges ? 0 : count_plink_columns(layout);
    if (plink_columns > 0 && plink_columns < layout->width) {
        layout->label_column = 1;
        layout->metadata_columns = plink_columns;
        return true;
    }
    if (layout->index_columns > 0 && !options->cols) {
        layout->label_column = 0;
        layout->metadata_columns = layout->index_columns;
        return true;
    }
    layout->header_offset |= may_omit_first_name(layout, options);
    const char *doubt = find_label_doubt(layout, options);
    /* Asking for the row names settles a doubt. */
    const bool is_declared = options->labels == CHOICE_YES ||
                             (!options->cols && header_implies_labels(layout, options)) ||
                             (doubt && options->name_outputs[ROW_NAMES] && !options->edges);
    const bool has_words = !options->edges && has_word_labels(data);
    const bool is_margin = !layout->header && !options->missing.kind && !options->cols &&
                           count_first_fields(data, FIELD_EMPTY) == count_rows(data);
    if (!is_declared && !has_words && !is_margin)
        return !doubt ||
               FAIL_AT(source, data.first->start.line, 1, error,
                       "%s may be a label or data, since %s; specify --labels or --no-labels",
                       format_excerpt(peek_field(data.first->start, 0)).text, doubt);
    layout->label_column = 0;
    layout->metadata_columns = 1;
    layout->has_inferred_labels = !is_declared && !options->cols;
    return !layout->has_inferred_labels || check_labels_are_words(layout, source, error);
}
