#include "text/import/layout/detect.h"

#include "base/memory.h"
#include "text/import/layout/foreign_lines.h"
#include "text/import/layout/header.h"
#include "text/import/layout/labels.h"
#include "text/import/layout/size_line.h"
#include "text/import/note.h"

#include <inttypes.h>

/* Lines such as "1,5" may each be one number. They are read as two unless there is a single name
 * above them, a 0 after the comma as in "1,05" and "2,000", or a semicolon after them. */
static bool check_commas_delimit(const TableLayout *layout, const TextSource *source, Error *error)
{
    const RowSpan data = layout->data;
    const SampleRow *title = data.first - (layout->title_count > 0), *suspect = nullptr;
    if (source->options->delimiter || data.first->start.delimiter != ',')
        return true;
    if (title < data.first && title->field_count == 1 &&
        title->after.line + 1 == data.first->start.line)
        suspect = data.first;
    for (const SampleRow *row = data.first; row < data.end; row++) {
        const TextField text = get_row_text(row);
        const char *comma = memchr(text.start, ',', (size_t)get_field_length(text));
        if (get_field_length(text) > MAX_NUMBER_LENGTH ||
            classify_field(text, nullptr) != FIELD_NUMBER ||
            (*text.start == '0' && is_digit(text.start[1])))
            return true;
        if (!suspect && comma && (*text.end == ';' || (comma[1] == '0' && is_digit(comma[2]))))
            suspect = row;
    }
    return !suspect ||
           FAIL_AT(source, suspect->start.line, 0, error,
                   "%s may be one number or several; specify --delimiter , for several, or "
                   "--delimiter tab and --decimal for one",
                   format_excerpt(get_row_text(suspect)).text);
}

/* Whether a digit string is rare as a number but typical of bits or genotypes. */
static bool resembles_genotypes(TextField digits)
{
    const size_t length = (size_t)get_field_length(digits);
    const bool is_year = length == 4 && strncmp(digits.start, "20", 2) == 0;
    return length >= 3 && !is_year && strspn(digits.start, length >= 6 ? "0129" : "012") == length;
}

/* One column of equally long digit strings may be rows of single digits: if one starts with 0, if
 * they are too long for integers, or if they form a square or look like genotypes but not like
 * round or evenly spaced numbers. */
static bool check_not_digit_rows(const TableLayout *layout, const TextSource *source, Error *error)
{
    constexpr int64_t MAX_INTEGER_DIGITS = 19;
    constexpr int64_t MIN_SQUARE = 8;
    const RowSpan data = layout->data;
    const int64_t column = layout->metadata_columns, row_count = count_rows(data);
    if (source->options->delimiter || layout->width != column + 1)
        return true;
    const TextField first = peek_field(data.first->start, column);
    const int64_t length = get_field_length(first);
    bool has_leading_zero = false, are_round = true,
         are_genotypes = row_count >= (length < 6 ? 3 : 2);
    for (const SampleRow *row = data.first; row < data.end; row++) {
        const TextField field = peek_field(row->start, column);
        if (get_field_length(field) != length || !has_only_digits(field))
            return true;
        has_leading_zero |= length > 1 && *field.start == '0';
        are_round &= field.end[-1] == '0';
        are_genotypes &= resembles_genotypes(field);
    }
    const bool is_too_long = length > MAX_INTEGER_DIGITS && !is_float_type(source->options->type);
    const char delimiter = layout->sample.start.delimiter;
    const bool is_square =
        layout->sample.is_complete && row_count == length && length >= MIN_SQUARE;
    const bool is_progression = row_count >= 3 && is_first_column_evenly_spaced(data) &&
                                data.first[0].first_value != data.first[1].first_value;
    return !(has_leading_zero || is_too_long ||
             ((is_square || are_genotypes) && !are_round && !is_progression)) ||
           FAIL_AT(source, layout->first_line, 0, error,
                   "%s may be one number or a row of digits; specify %s--digits, or --delimiter "
                   "%s%s for one number",
                   format_excerpt(first).text,
                   layout->header && !layout->is_header_comment ? "--header " : "",
                   delimiter == BLANKS ? "' '"
                   : delimiter == '\t' ? "tab"
                   : delimiter == ','  ? ","
                                       : "';'",
                   is_too_long ? " --type float64" : "");
}

/* A header must cover the columns, or decimal commas may have been taken for delimiters. */
static bool check_header_width(TableLayout *layout, const TextSource *source, Error *error)
{
    const SampleRow *header = layout->header, *data = layout->data.first;
    const ImportOptions *options = source->options;
    if (header->field_count + layout->header_offset >= layout->width &&
        header->extent <= data->field_count) {
        layout->width = max64(layout->width, header->extent);
        return true;
    }
    return options->header == CHOICE_YES || options->edges ||
           (options->labels == CHOICE_NO && is_one_field_short(header, data)) ||
           FAIL_AT(source, data->start.line, 0, error,
                   "the row has %" PRId64 " field%s, but the header on line %" PRId64
                   " has %" PRId64 "; check the delimiter (--delimiter), or specify --header",
                   data->field_count, get_plural_suffix(data->field_count), header->start.line,
                   header->extent);
}

/* Sets the fields that follow from `data` and `header`. */
static void locate_data(TableLayout *layout, const ImportOptions *options)
{
    const SampleRow *first = layout->data.first;
    const SampleRow *header = layout->is_header_comment ? nullptr : layout->header;
    const bool has_sizes = layout->sizes.state == SIZES_SKIPPED;
    for (const SampleRow *row = first; row < layout->data.end; row++)
        layout->width = max64(layout->width, min64(row->extent, first->field_count));
    layout->title_count = (header ? header : first) - layout->sample.rows - has_sizes;
    layout->first_line = first->start.line;
    layout->start = header ? first[-1].after : first->before;
    /* A comment with numbers would otherwise look like a labelled row. */
    if (layout->is_header_comment && layout->header->numbers > 0)
        layout->start = layout->header->after;
    /* Rows of empty fields above a table with no header are a margin, unless they can be filled. */
    if (first == layout->sample.rows && !layout->header && options->missing.kind)
        layout->start = layout->sample.start;
    else if (!header)
        layout->margin_rows = first->empty_rows_above;
}

static bool fill_layout(TableLayout *layout, const TextSource *source, Tokenizer start,
                        Error *error)
{
    const ImportOptions *options = source->options;
    if (!read_sample(&layout->sample, source, start, error) ||
        !check_no_foreign_lines(&layout->sample, source, error) ||
        !detect_header(layout, source, error))
        return false;
    if (count_rows(layout->data) == 0 && options->edges)
        return FAIL_AT(source, 0, 0, error, "has no edges");
    if (count_rows(layout->data) == 0)
        return FAIL_AT(
            source, 0, 0, error,
            "has no row of numbers%s; if commas, semicolons or blanks do not delimit its "
            "fields, specify --delimiter",
            layout->sample.row_count == SAMPLE_ROWS ? " near its start" : "");
    if (!detect_size_line(layout, source, error))
        return false;
    locate_data(layout, options);
    const bool has_header = layout->header && !layout->is_header_comment;
    const bool ends_with_semicolon = *layout->data.first->after.position == ';';
    if (!options->edges && (!has_header || ends_with_semicolon) &&
        !check_commas_delimit(layout, source, error))
        return false;
    return detect_labels(layout, source, error) &&
           (!has_header || check_header_width(layout, source, error)) &&
           (options->edges || check_not_digit_rows(layout, source, error));
}

TableLayout *detect_layout(const TextSource *source, Tokenizer start, Error *error)
{
    TableLayout *layout = allocate_memory(sizeof *layout, "the sample of rows", error);
    if (layout && fill_layout(memset(layout, 0, sizeof *layout), source, start, error))
        return layout;
    free(layout);
    return nullptr;
}
