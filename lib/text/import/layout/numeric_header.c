#include "text/import/layout/numeric_header.h"

#include "text/import/layout/column_names.h"

#include <math.h>

static bool is_scale(const NumberSeries *series)
{
    return (series->count >= 1 && series->has_only_years) ||
           (series->count >= 3 && series->has_constant_step) ||
           (series->count >= 4 && series->is_increasing);
}

/* Whether the first row looks like years or a scale, and not all of the others do. */
static bool starts_with_scale(RowSpan rows)
{
    for (const SampleRow *row = rows.first + 1; row < rows.end; row++)
        if (!is_scale(&row->series) ||
            row->series.has_only_years != rows.first->series.has_only_years)
            return is_scale(&rows.first->series);
    return false;
}

/* In an edge list, "0,1" and "0,1,2" are also common edges. */
static bool differs_from_edges(const SampleRow *top, RowSpan below)
{
    if (below.first->first_kind == FIELD_WORD)
        return true;
    bool has_vertex_0 = false, has_float_weights = true;
    for (const SampleRow *row = below.first; row < below.end; row++) {
        has_vertex_0 |= row->first_value == 0 || row->series.first == 0;
        has_float_weights &= row->points > 0;
    }
    const bool is_long = count_rows(below) >= 3;
    return top->extent == 3 &&
           ((has_float_weights && (is_long || top->start.delimiter != BLANKS)) ||
            (top->start.delimiter == ',' && !has_vertex_0 && is_long));
}

/* Whether an integer matrix has a structure that explains a first row of consecutive integers: a
 * range or a table of sums or products, permutations, powers, distances, or sorted or binary pairs.
 */
static bool is_structured_matrix(const TableLayout *layout)
{
    const RowSpan data = layout->data;
    const SampleRow *top = data.first;
    const int64_t width = top->extent, row_count = count_rows(data);
    bool are_progressions = true, have_equal_sums = true, has_unit_steps = true;
    bool has_zero_diagonal = true, has_constant_start = true;
    for (const SampleRow *row = top + 1; row < data.end; row++) {
        const double step = row->first_value - row[-1].first_value;
        has_unit_steps &= fabs(step) <= 1;
        has_constant_start &= step == 0;
        are_progressions &=
            width == 2 || (row->series.has_constant_step &&
                           row->series.first - row->first_value == row->series.step);
        have_equal_sums &= row->first_value + row->series.sum == top->first_value + top->series.sum;
        has_zero_diagonal =
            has_zero_diagonal && MATCHES_ANY_WORD(peek_field(row->start, row - top), "0");
    }
    if (have_equal_sums || (width == 2 && has_unit_steps) ||
        (are_progressions && is_first_column_evenly_spaced(data)))
        return true;
    /* The few sampled rows of a large sparse table often have zeros in the same column. */
    const bool is_square = layout->sample.is_complete && row_count == width;
    const bool may_be_square = is_square || (!layout->sample.is_complete && row_count < width);
    return (may_be_square && first_column_counts_from(data, (int64_t)top->first_value)) ||
           (is_square && (has_zero_diagonal || has_constant_start));
}

/* Whether the 0 that starts a single column may be the name of a pandas Series. A vector starts
 * with 0 too often to ask unless the 0 differs from the other entries. */
static bool may_be_series_name(RowSpan below)
{
    constexpr int64_t MIN_FLOATS = 3;
    constexpr int64_t MIN_INTEGERS = 8;
    double min = INFINITY, max = 0;
    bool is_increasing = true;
    for (const SampleRow *row = below.first; row < below.end; row++) {
        is_increasing &= row->first_value > row[-1].first_value;
        min = fmin(min, fabs(row->first_value));
        max = fmax(max, fabs(row->first_value));
    }
    if (has_only_floats(below))
        return has_padded_fraction(below) || (count_rows(below) >= MIN_FLOATS && !is_increasing);
    return count_rows(below) >= MIN_INTEGERS && min < max && max - min < min;
}

/* Whether the first row may number the columns, as 0,1,2,... or 1,2,3,... does. */
static bool may_be_column_numbers(const TableLayout *layout, const ImportOptions *options)
{
    constexpr int64_t MIN_LONG_ROW = 5;
    const SampleRow *top = layout->data.first;
    const RowSpan below = {top + 1, layout->data.end};
    const bool is_from_0 = numbers_columns_from(top, 0);
    if (count_rows(below) == 0 || !(is_from_0 || numbers_columns_from(top, 1)))
        return false;
    if (options->edges)
        return is_from_0 && differs_from_edges(top, below);
    if (is_one_field_short(top, below.first))
        return is_from_0 && (top->extent > 1 || count_rows(below) >= 3);
    if (top->extent == 1)
        return is_from_0 && may_be_series_name(below);
    if (has_only_floats(below))
        return is_from_0 ||
               (top->extent >= 3 && count_rows(below) >= 3 - has_padded_fraction(below));
    /* pandas counts from 0 and seldom writes blanks, whereas a typed matrix is often 1 2 3. */
    const int evidence_count = is_from_0 + (top->start.delimiter != BLANKS) +
                               (top->extent >= MIN_LONG_ROW && count_rows(below) >= 2);
    return evidence_count >= 2 && !is_structured_matrix(layout);
}

/* R quotes names that are integers, but no values. */
static bool has_quoted_names(const SampleRow *top, RowSpan below)
{
    const SampleRow *data = below.first;
    if (count_rows(below) == 0 || top->plain_integers < top->numbers ||
        !peek_field(top->start, 0).quote || !peek_field(top->start, top->extent - 1).quote)
        return false;
    if (top->first_kind == FIELD_NUMBER && top->extent == data->extent &&
        peek_field(data->start, 0).quote)
        return false;
    return !peek_field(data->start, data->extent - 1).quote;
}

bool detect_numeric_header(const TableLayout *layout, const TextSource *source, bool *is_header,
                           Error *error)
{
    const ImportOptions *options = source->options;
    const SampleRow *top = layout->data.first;
    const RowSpan below = {top + 1, layout->data.end};
    const bool fills = options->missing.kind != NUMBER_INVALID;
    const bool has_corner = top->first_kind == FIELD_EMPTY && count_rows(below) > 0;
    const bool has_numbers_below = count_first_fields(below, FIELD_NUMBER) > 0;
    const bool is_default_frame = counts_up_from(top, 0) && first_column_counts_from(below, 0);
    *is_header =
        has_corner && (has_word_labels(below) || (!fills && is_default_frame) ||
                       options->labels == CHOICE_YES || (options->edges && has_numbers_below));
    /* A word above numbers cannot be data, unless --labels or --cols excludes its column. */
    const bool names_index = top->first_kind == FIELD_WORD && !options->edges && !options->cols &&
                             options->labels != CHOICE_YES && has_numbers_below;
    *is_header |= names_index && has_named_default_index(top, below);
    *is_header |= has_corner && has_quoted_names(top, below);
    *is_header |= !options->edges && has_numbers_below && is_id_name(peek_field(top->start, 0)) &&
                  count_first_fields(below, FIELD_WORD) == 0;
    if (*is_header)
        return true;
    if (has_corner && has_numbers_below &&
        (!fills || starts_with_scale(layout->data) || is_default_frame))
        return FAIL_AT(source, top->start.line, 1, error,
                       "the field is empty, so this row may be a header or lack a value; specify "
                       "--header, or --no-header and --missing");
    if (names_index && top->numbers >= max64(top->words, 2))
        return FAIL_AT(source, top->start.line, 1, error,
                       "%s is not a number; if this row is a header, specify --header --labels, or "
                       "--header alone if the column holds data",
                       format_excerpt(peek_field(top->start, 0)).text);
    const bool has_labels = has_word_labels(below) || options->labels == CHOICE_YES;
    if ((!options->edges && top->first_kind == FIELD_WORD && has_labels &&
         starts_with_scale(layout->data)) ||
        may_be_column_numbers(layout, options) || has_quoted_names(top, below))
        return FAIL_AT(source, top->start.line, 0, error,
                       "this row may be a header or data; specify --header or --no-header");
    return true;
}
