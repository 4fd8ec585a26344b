#include "text/import/layout/sample.h"

#include <math.h>

/* Classification is about 10x slower than parsing, so it is limited to a corner of the table. */
constexpr int MAX_CLASSIFIED_FIELDS = 256;
constexpr int ENOUGH_ROWS = 4;
constexpr int ENOUGH_BYTES = 8192;
/* The choice of the delimiter searches no further than this for a character. */
constexpr int64_t MAX_SEARCHED_BYTES = MIB;

static void extend_series(NumberSeries *series, double value)
{
    const double step = value - series->last;
    if (series->count++ == 0) {
        series->first = value;
        series->step = 1;
        series->has_only_years = series->is_increasing = series->has_constant_step = true;
    } else {
        series->is_increasing &= step > 0;
        series->has_constant_step &= step != 0 && (series->count == 2 || step == series->step);
        series->step = step;
    }
    series->has_only_years &= value >= 1800 && value <= 2100 && value == floor(value);
    series->last = value;
    series->sum += value;
}

static void count_field(SampleRow *row, TextField field)
{
    double value = 0;
    const FieldKind kind = classify_field(field, &value);
    row->numbers += kind == FIELD_NUMBER || kind == FIELD_BOOLEAN;
    row->booleans += kind == FIELD_BOOLEAN;
    row->neutrals += kind == FIELD_NEUTRAL;
    row->words += kind == FIELD_WORD;
    row->placeholders += kind == FIELD_WORD && is_placeholder(field);
    row->number_lists += kind == FIELD_NUMBER_LIST;
    if (row->field_count == 1) {
        row->first_kind = kind;
        row->first_value = value;
    }
    if (kind != FIELD_NUMBER)
        return;
    if (row->field_count > 1)
        extend_series(&row->series, value);
    field.start += *field.start == '-' || *field.start == '+';
    row->plain_integers += has_only_digits(field);
    const char *point = memchr(field.start, '.', (size_t)get_field_length(field));
    if (!point)
        return;
    const char *fraction_end = point + 1 + strspn(point + 1, "0123456789");
    row->points++;
    row->padded_fractions += fraction_end[-1] == '0';
    row->padded_mantissas += fraction_end < field.end && fraction_end[-1] == '0';
}

static bool read_sample_row(Tokenizer *tokenizer, SampleRow *row, int64_t max_fields, Error *error)
{
    bool is_first_quoted = false;
    row->start = *tokenizer;
    for (TextField field; tokenizer->has_field && row->field_count < max_fields;) {
        int64_t unused;
        const bool is_classified = row->field_count < MAX_CLASSIFIED_FIELDS || row->numbers == 0;
        if (!is_classified && skip_simple_fields(tokenizer, max_fields - 1, tokenizer->end) > 0)
            row->extent = row->field_count = tokenizer->column;
        if (!is_classified && read_integer_field(tokenizer, &unused)) {
            row->extent = ++row->field_count;
            continue;
        }
        if (!read_field(tokenizer, &field, error))
            return false;
        if (++row->field_count == 1)
            is_first_quoted = field.quote;
        if (field.start < field.end)
            row->extent = row->field_count;
        if (is_classified)
            count_field(row, field);
        row->quotes_first_only = is_first_quoted && !field.quote;
    }
    row->after = *tokenizer;
    return true;
}

/* Whether a row that was read in part has mostly numbers, and is too long to search for its end. */
static bool is_long_numeric_row(const SampleRow *row)
{
    const Tokenizer *rest = &row->after;
    return rest->has_field && row->numbers > row->field_count / 2 &&
           rest->end - rest->position > MAX_SEARCHED_BYTES &&
           !memchr(rest->position, '\n', MAX_SEARCHED_BYTES) &&
           !memchr(rest->position, '\r', MAX_SEARCHED_BYTES);
}

static bool read_sample_rows(RowSample *sample, const TextSource *source, char delimiter,
                             int64_t max_fields, Error *error)
{
    sample->start.delimiter = delimiter;
    sample->row_count = 0;
    sample->is_complete = false;
    Tokenizer tokenizer = sample->start;
    for (int64_t numeric_rows = 0, empty_rows = 0; sample->row_count < SAMPLE_ROWS;) {
        SampleRow row = {.before = tokenizer, .empty_rows_above = empty_rows};
        if (!advance_to_row(&tokenizer)) {
            sample->is_complete = source->has_ended;
            break;
        }
        if (numeric_rows >= ENOUGH_ROWS &&
            row.before.position - sample->start.position > ENOUGH_BYTES)
            break;
        if (!read_sample_row(&tokenizer, &row, max_fields, error))
            return fail_with_location(source, tokenizer.line, tokenizer.column, error);
        numeric_rows += row.numbers > 0;
        empty_rows += row.extent == 0;
        if (row.extent > 0)
            sample->rows[sample->row_count++] = row;
        if (is_long_numeric_row(&row))
            break;
    }
    return true;
}

typedef struct {
    double row_fraction;    /* of the rows that the delimiter splits plausibly */
    double numbers_per_row; /* breaks a tie */
    bool has_number_lists, has_inner_delimiter;
} DelimiterScore;

/* Whether a row that blanks do not split is one number without a comma. */
static bool is_single_number(const SampleRow *row)
{
    const TextField text = get_row_text(row);
    return row->numbers > 0 && !memchr(text.start, ',', (size_t)get_field_length(text));
}

static DelimiterScore score_delimiter(RowSample *sample, const TextSource *source, char delimiter)
{
    DelimiterScore score = {};
    Error ignored; /* a delimiter that leads to an error is scored by the rows before it */
    (void)!read_sample_rows(sample, source, delimiter, MAX_CLASSIFIED_FIELDS, &ignored);
    const bool has_names = source->options->map;
    const SampleRow *end = sample->rows + sample->row_count;
    for (const SampleRow *row = sample->rows; row < end; row++) {
        const bool splits = row->field_count > 1 || (delimiter == BLANKS && is_single_number(row));
        const bool has_values = row->numbers + row->neutrals + row->number_lists > 0;
        /* Otherwise blanks would win by finding a number in a name such as "Day 1". */
        const bool may_be_header = score.numbers_per_row == 0 && row + 1 < end &&
                                   row[1].numbers > 0 && row->field_count == row[1].field_count;
        score.row_fraction += splits && (has_names || has_values || may_be_header);
        score.numbers_per_row += (double)(splits ? row->numbers : 0);
        score.has_number_lists |= row->number_lists > 0;
        score.has_inner_delimiter |= row->extent > 1;
    }
    score.row_fraction /= (double)max64(sample->row_count, 1);
    score.numbers_per_row /= (double)max64(sample->row_count, 1);
    return score;
}

static char choose_delimiter(RowSample *sample, const TextSource *source)
{
    const bool has_decimal_comma = source->options->decimal == ',';
    char best = BLANKS;
    DelimiterScore best_score = {};
    for (const char *next = has_decimal_comma ? "\t;" : "\t;,"; *next; next++) {
        if (source->head.length <= MAX_SEARCHED_BYTES &&
            !memchr(source->head.bytes, *next, (size_t)source->head.length))
            continue;
        const DelimiterScore score = score_delimiter(sample, source, *next);
        /* Semicolons that only end rows, as in MATLAB, delimit no fields. */
        if (*next == ';' && !score.has_inner_delimiter && !has_decimal_comma)
            continue;
        if (score.row_fraction > best_score.row_fraction ||
            (score.row_fraction == best_score.row_fraction &&
             score.numbers_per_row > best_score.numbers_per_row)) {
            best = *next;
            best_score = score;
        }
    }
    /* Labels contain blanks too, so blanks lose a tie, unless they are mixed with tabs. */
    if (best == BLANKS || (best == '\t' && best_score.has_number_lists) ||
        score_delimiter(sample, source, BLANKS).row_fraction > best_score.row_fraction)
        return BLANKS;
    return best;
}

static void read_last_comment(RowSample *sample)
{
    Tokenizer line = sample->start, comment = {};
    while (advance_to_line(&line) && is_at_comment(&line))
        comment = line;
    sample->last_comment = (SampleRow){.before = comment};
    if (!comment.position)
        return;
    Error ignored;
    comment.position = skip_blanks(comment.position + 1, comment.delimiter);
    if (!read_sample_row(&comment, &sample->last_comment, INT64_MAX, &ignored))
        sample->last_comment = (SampleRow){};
}

/* True and False are names in a row above numbers, as in a contingency table. */
static void reclassify_boolean_headings(RowSample *sample)
{
    for (SampleRow *row = sample->rows; row + 1 < sample->rows + sample->row_count; row++) {
        if (row->numbers > row->booleans)
            return;
        if (row->booleans == 0)
            continue;
        const SampleRow *next = row + 1;
        if (next->numbers > next->booleans &&
            next->booleans == (next->first_kind == FIELD_BOOLEAN) &&
            row->booleans > (row->first_kind == FIELD_BOOLEAN)) {
            row->words += row->booleans;
            row->numbers = row->booleans = 0;
            row->first_kind = row->first_kind == FIELD_BOOLEAN ? FIELD_WORD : row->first_kind;
        }
        return;
    }
}

bool read_sample(RowSample *sample, const TextSource *source, Tokenizer start, Error *error)
{
    sample->start = start;
    const char delimiter = start.delimiter ? start.delimiter : choose_delimiter(sample, source);
    if (!read_sample_rows(sample, source, delimiter, INT64_MAX, error))
        return false;
    read_last_comment(sample);
    reclassify_boolean_headings(sample);
    return true;
}

NumberFormat get_number_format(RowSpan data, const ImportOptions *options)
{
    /* With fixed decimals every row has the same number of points or, around nan and 1e+16, of
     * plain integers. Thousands separators come and go with the size of the numbers. */
    bool has_fixed_points = true, has_fixed_integers = true;
    int64_t points = 0, plain_integers = 0, padded_mantissas = 0;
    for (const SampleRow *row = data.first; row < data.end; row++) {
        if (row->numbers == 0)
            continue;
        has_fixed_points &= row->points > 0 && (points == 0 || row->points == points);
        has_fixed_integers &= row->plain_integers == data.first->plain_integers;
        points = max64(points, row->points);
        plain_integers += row->plain_integers;
        padded_mantissas += row->padded_mantissas;
    }
    const bool has_fixed_decimals = has_fixed_points || (has_fixed_integers && points > 0);
    /* Semicolons come from locales where 1.234 exceeds a thousand. Tabs come from all locales. */
    const SampleRow *first = data.first;
    const char delimiter = first->start.delimiter;
    const bool point_needs_proof = delimiter == ';' || (delimiter == '\t' && !has_fixed_decimals);
    return (NumberFormat){
        .type = options->type,
        .decimal = options->decimal,
        .allows_decimal_comma = delimiter != BLANKS || options->delimiter || options->decimal,
        .needs_proof = {[MARK_POINT] = !options->decimal && point_needs_proof,
                        [MARK_COMMA] = !options->decimal && delimiter != ';'},
        .allows_integer_exponents =
            options->type == TYPE_NONE && (plain_integers > 0 || padded_mantissas == 0),
        .has_single_digits = first->extent >= 16 &&
                             get_field_length(get_row_text(first)) < first->extent * 9 / 4 + 32,
        .missing = options->missing,
        .has_layout_options = true,
    };
}
