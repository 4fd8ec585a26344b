#include "text/import/layout/foreign_lines.h"

#include <inttypes.h>

/* Lines that start with "!" (GEO, Fortran) or "//" pass for titles, unless they look like data. */
static bool check_foreign_comments(const RowSample *sample, const TextSource *source, Error *error)
{
    bool follows_data = false;
    for (const SampleRow *row = sample->rows; row < sample->rows + sample->row_count; row++) {
        const char *text = row->start.position;
        const bool is_marked = text[0] == '!' || (text[0] == '/' && text[1] == '/');
        if (is_marked && (row->numbers > 0 || follows_data || source->options->map) &&
            source->options->labels != CHOICE_YES)
            return FAIL_AT(
                source, row->start.line, 0, error,
                "this line may be a comment or a row; specify --comment '%c', or put its "
                "label in quotes",
                text[0]);
        follows_data |= row->numbers > 0;
    }
    return true;
}

/* MATLAB displays a common factor, as in "1.0e+03 *", above entries that it has rounded. */
static bool check_no_scale_factor(const RowSample *sample, const TextSource *source, Error *error)
{
    for (const SampleRow *row = sample->rows; row < sample->rows + sample->row_count; row++)
        if (row->field_count == 2 && row->points == 1 && row->start.delimiter == BLANKS &&
            *row->start.position == '1' && MATCHES_ANY_WORD(peek_field(row->start, 1), "*") &&
            memchr(row->start.position, 'e', (size_t)get_field_length(get_row_text(row))))
            return FAIL_AT(source, row->start.line, 0, error,
                           "this is the scale factor of MATLAB's rounded display; export the "
                           "matrix with writematrix");
    return true;
}

/* Fortran's list-directed output may write 2*0 for two zeros. It also wraps long rows, so its lines
 * do not give the shape. */
static bool check_no_repeat_counts(const RowSample *sample, const TextSource *source, Error *error)
{
    const ImportOptions *options = source->options;
    if (options->map || options->cols || options->labels == CHOICE_YES)
        return true;
    for (const SampleRow *row = sample->rows + (options->header == CHOICE_YES);
         row < sample->rows + sample->row_count; row++) {
        if (row->placeholders == 0 || row->placeholders < row->words)
            continue;
        Tokenizer fields = row->start;
        for (TextField field; fields.has_field && read_field(&fields, &field, error);) {
            const char *star = field.start + strspn(field.start, "0123456789");
            if (star > field.start && star + 1 < field.end && *star == '*' &&
                classify_field((TextField){.start = star + 1, .end = field.end}, nullptr) ==
                    FIELD_NUMBER)
                return FAIL_AT(
                    source, row->start.line, fields.column, error,
                    "%s may be a Fortran repeat count, which is not supported; write the "
                    "matrix with an explicit format, or specify --header or --labels if "
                    "it is a name",
                    format_excerpt(field).text);
        }
    }
    return true;
}

/* A row of placeholders directly above the first number is data that was lost, unless it closes a
 * frame of asterisks around a title. */
static bool check_no_placeholder_row(const RowSample *sample, const TextSource *source,
                                     Error *error)
{
    const SampleRow *top = sample->rows, *data = top, *end = top + sample->row_count;
    while (data < end && data->numbers == 0)
        data++;
    if (data == top || data == end || source->options->map)
        return true;
    const SampleRow *row = data - 1;
    const bool has_label = row->field_count == data->field_count &&
                           data->first_kind == FIELD_WORD &&
                           !is_placeholder(peek_field(row->start, 0));
    const bool is_frame = row - top >= 2 && row->field_count == 1 && top->field_count == 1 &&
                          top->placeholders == 1 && row[-1].words > row[-1].placeholders;
    if (row->placeholders == 0 || row->placeholders + has_label < row->words || is_frame ||
        (row == top && source->options->header == CHOICE_YES))
        return true;
    return FAIL_AT(source, row->start.line, 0, error,
                   "%s may be a title or a row whose numbers were not written; correct the row, or "
                   "specify --skip %" PRId64 " to drop it",
                   format_excerpt(get_row_text(row)).text, row->after.line);
}

bool check_no_foreign_lines(const RowSample *sample, const TextSource *source, Error *error)
{
    return check_foreign_comments(sample, source, error) &&
           check_no_scale_factor(sample, source, error) &&
           check_no_repeat_counts(sample, source, error) &&
           check_no_placeholder_row(sample, source, error);
}
