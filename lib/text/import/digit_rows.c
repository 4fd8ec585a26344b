/* Rows with one digit for each entry, such as genotypes or a grid, after an optional label. */
#include "text/import/formats.h"
#include "text/import/scan.h"

#include <inttypes.h>

typedef struct {
    const ImportOptions *options;
    bool has_labels;
    int64_t cols, first_line;
} DigitLayout;

static bool is_digit_separator(char c)
{
    return c == ' ' || c == '\t' || c == ',' || c == ';';
}

static TextField read_digit_label(Tokenizer *row)
{
    TextField label = {.start = row->position, .end = row->position};
    while (!is_line_end(*label.end) && !is_digit_separator(*label.end))
        label.end++;
    row->position = label.end;
    return label;
}

static bool parse_digit_row(const DigitLayout *layout, TextChunk *chunk, Error *error)
{
    Tokenizer *row = &chunk->tokenizer;
    if (layout->has_labels) {
        const TextField label = read_digit_label(row);
        if (layout->options->name_outputs[ROW_NAMES] &&
            !append_name_line(&chunk->names, label, error))
            return false;
    }
    const char *end = find_line_end(row->position);
    if (!reserve_buffer(&chunk->values.buffer, (end - row->position) * (int64_t)sizeof(Value),
                        error))
        return false;
    Value *values = get_buffer_end(&chunk->values.buffer);
    const bool is_float = chunk->values.is_float;
    int64_t count = 0;
    for (const char *next = row->position; next < end; next++) {
        if (is_digit(*next)) {
            values[count++] = is_float ? (Value){.float64 = *next - '0'} : (Value){*next - '0'};
        } else if (!is_digit_separator(*next)) {
            row->column = count + 1;
            return FAIL(error, "%s does not start with a digit",
                        format_excerpt((TextField){.start = next, .end = end}).text);
        }
    }
    row->position = end;
    chunk->values.buffer.length += count * (int64_t)sizeof(Value);
    return count == layout->cols ||
           FAIL(error, "the row has %" PRId64 " digit%s, but line %" PRId64 " has %" PRId64, count,
                get_plural_suffix(count), layout->first_line, layout->cols);
}

static bool parse_digit_rows(const void *user_data, TextChunk *chunk, Error *error)
{
    while (advance_to_row(&chunk->tokenizer))
        if (!parse_digit_row(user_data, chunk, error))
            return false;
    return true;
}

static bool write_digit_labels(void *user_data, TextChunk *chunk, int64_t, Error *error)
{
    Output *output = ((const DigitLayout *)user_data)->options->name_outputs[ROW_NAMES];
    return !output || write_output(output, chunk->names.bytes, chunk->names.length, error);
}

bool import_digit_rows(const Importer *importer, Error *error)
{
    const ImportOptions *options = importer->options;
    Tokenizer start = get_head_tokenizer(importer->source, BLANKS);
    if (options->header == CHOICE_YES)
        advance_to_row(&start);
    Tokenizer row = start;
    advance_to_row(&row);
    DigitLayout layout = {.options = options, .first_line = row.line};
    Tokenizer after_label = row;
    const TextField first = read_digit_label(&after_label);
    layout.has_labels = options->labels == CHOICE_YES || options->name_outputs[ROW_NAMES] ||
                        (options->labels == CHOICE_AUTO && !has_only_digits(first));
    for (const char *next = layout.has_labels ? first.end : first.start; !is_line_end(*next);
         next++)
        layout.cols += is_digit(*next);
    if (layout.cols == 0 || layout.cols > DIMENSION_MAX)
        return FAIL_AT(importer->source, row.line, 0, error,
                       "expected a row of 1 to %" PRId64 " digits%s; --skip drops leading lines",
                       DIMENSION_MAX, layout.has_labels ? " after the label" : "");
    TextScan scan = {.importer = importer,
                     .format.type = options->type,
                     .start = start,
                     .cols = layout.cols,
                     .user_data = &layout,
                     .parse = parse_digit_rows,
                     .consume = write_digit_labels};
    return run_scan(&scan, error);
}
