#include "text/import/chunk.h"

#include "text/charconv.h"
#include "text/digits.h"

#include <math.h>

static void record_location(SourceLocation *location, const Tokenizer *tokenizer, TextField field)
{
    if (!location->line)
        *location = (SourceLocation){tokenizer->line, tokenizer->column, format_excerpt(field)};
}

static bool fail_out_of_range(TextField field, const NumberFormat *format, Error *error)
{
    const Excerpt excerpt = format_excerpt(field);
    const DataType type = format->type;
    if (parse_field(field, format->decimal, TYPE_FLOAT64).number.kind == NUMBER_OUT_OF_RANGE ||
        type == TYPE_FLOAT32)
        return FAIL(error, "%s is too large for %s", excerpt.text,
                    get_type_name(type == TYPE_NONE ? TYPE_FLOAT64 : type));
    if (type == TYPE_NONE)
        return FAIL(error, "%s does not fit 64 bits; --type float64 would round it", excerpt.text);
    return FAIL(error, "%s is not an integer that %s can hold", excerpt.text, get_type_name(type));
}

static bool fail_invalid_number(TextField field, const TextChunk *chunk, Error *error)
{
    const NumberFormat *format = chunk->format;
    const Excerpt excerpt = format_excerpt(field);
    const size_t length = (size_t)get_field_length(field);
    if (length > MAX_NUMBER_LENGTH)
        return FAIL(error, "%s is longer than a number's limit of %d bytes", excerpt.text,
                    MAX_NUMBER_LENGTH);
    if (!format->has_layout_options)
        return FAIL(error, "%s is not a number", excerpt.text);
    if (is_missing_field(field))
        return FAIL(error, "the field is %s; --missing gives such fields a value",
                    length ? excerpt.text : "empty");
    const FieldKind kind = classify_field(field, nullptr);
    if (kind == FIELD_NUMBER && format->decimal)
        return FAIL(error, "%s is not a number with --decimal '%c'", excerpt.text, format->decimal);
    if (kind == FIELD_NUMBER)
        return FAIL(error, "%s is not a plain number; specify --decimal or --delimiter",
                    excerpt.text);
    const bool may_be_fields = kind == FIELD_NUMBER_LIST || memchr(field.start, ',', length) ||
                               memchr(field.start, ';', length) || memchr(field.start, '|', length);
    return FAIL(error, "%s is not a number; %s", excerpt.text,
                may_be_fields
                    ? "if it is several fields, specify --delimiter; otherwise --cols can "
                      "exclude a column"
                : count_values(&chunk->values) < chunk->tokenizer.column
                    ? "--cols can exclude a column, and --header a first row"
                    : "--cols can exclude a column");
}

bool append_field_value(TextChunk *chunk, TextField field, Error *error)
{
    const NumberFormat *format = chunk->format;
    ParseStats *stats = &chunk->stats;
    FieldValue value = {.number = format->missing, .mark = MARK_NONE};
    if (format->missing.kind != NUMBER_INVALID && is_missing_field(field))
        stats->filled_count++;
    else
        value = parse_field(field, format->decimal, format->type);

    Number number = value.number;
    if (number.kind == NUMBER_INVALID ||
        (value.mark == MARK_COMMA && !format->allows_decimal_comma))
        return fail_invalid_number(field, chunk, error);
    if (number.kind == NUMBER_OUT_OF_RANGE)
        return fail_out_of_range(field, format, error);
    if (value.mark != MARK_NONE) {
        record_location(&stats->first_marks[value.mark], &chunk->tokenizer, field);
        stats->is_proven[value.mark] |=
            !value.is_mark_ambiguous || !format->needs_proof[value.mark];
    }
    if (number.kind == NUMBER_INTEGER && !is_exact_in_float(number.as.integer, TYPE_FLOAT64)) {
        record_location(&stats->first_inexact, &chunk->tokenizer, field);
        if (format->type == TYPE_NONE)
            chunk->plain_range = get_type_range(TYPE_INT64);
    }
    if (value.has_exponent && format->allows_integer_exponents && !chunk->values.is_float) {
        const Number integer = parse_field(field, format->decimal, TYPE_INT64).number;
        if (integer.kind == NUMBER_INTEGER && number.kind == NUMBER_FLOAT) {
            number = integer;
            stats->exponent_count++;
        }
    }
    if (value.has_minus && format->type == TYPE_NONE && number.kind == NUMBER_INTEGER &&
        number.as.integer == 0)
        return append_negative_zero(&chunk->values, error);
    return append_value(&chunk->values, number, error);
}

/* The next two return the end of a number that needs no further check, or else `text`. */
static inline const char *scan_plain_integer(const char *text, ValueRange range, Value *value)
{
    int64_t integer = 0;
    const char *end = scan_integer(text, &integer);
    value->integer = integer;
    return __builtin_expect(integer >= range.min && integer <= range.max, 1) ? end : text;
}

static inline const char *scan_plain_float(TextChunk *chunk, const char *text, Value *value)
{
    if (!chunk->stats.is_proven[MARK_POINT]) {
        const char *mark = text + (*text == '-');
        while (is_digit(*mark))
            mark++;
        if (*mark == '.')
            return text;
    }
    const char *end = parse_float_prefix(text, chunk->tokenizer.end,
                                         chunk->format->type == TYPE_FLOAT32, &value->float64);
    /* A larger value may be an integer that was rounded. */
    const bool is_checked =
        fabs(value->float64) < (double)FLOAT64_EXACT_MAX ||
        (isfinite(value->float64) && text + 1 + strspn(text + 1, "0123456789") < end);
    return is_checked && end - text <= MAX_NUMBER_LENGTH ? end : text;
}

/* Converts groups of four fields of one digit each, such as genotypes, and returns the number of
 * fields. At least one more field follows them in the row. */
static inline int64_t scan_single_digits(const char *text, char delimiter, int64_t max_count,
                                         Value *values, bool is_float)
{
    constexpr uint64_t EACH_PAIR = UINT64_C(0x0001000100010001);
    const uint64_t delimiters = EACH_PAIR * (uint64_t)((delimiter ^ '0') << 8);
    int64_t count = 0;
    for (; count + 4 <= max_count; count += 4, text += 8) {
        const uint64_t word = load_digits(text) ^ delimiters;
        if (((word | (word + EACH_PAIR * 6)) & EACH_PAIR * 0xfff0) != 0 || text[8] <= '#' ||
            text[8] == ';')
            break;
        for (int i = 0; i < 4; i++) {
            const int64_t digit = (int64_t)(word >> 16 * i & 0xf);
            values[count + i] = is_float ? (Value){.float64 = (double)digit} : (Value){digit};
        }
    }
    return count;
}

/* Appends up to `max_count` fields while they are plain numbers, with any blanks or quotes around
 * them, and returns their number. It is compiled once for each value of the flags. */
[[gnu::always_inline]] static inline int64_t
read_plain_numbers(TextChunk *chunk, int64_t max_count, bool is_float, bool has_single_digits)
{
    const ValueRange range = chunk->plain_range;
    const char delimiter = chunk->tokenizer.delimiter, *position = chunk->tokenizer.position;
    Value *values = get_buffer_end(&chunk->values.buffer);
    int64_t count = 0;
    bool has_field = true;
    for (bool has_next; has_field && count < max_count; count++) {
        if (has_single_digits) {
            const int64_t digit_count = scan_single_digits(
                position, delimiter, max_count - count - 1, values + count, is_float);
            count += digit_count;
            position += 2 * digit_count;
        }
        const char *start = position;
        if (__builtin_expect_with_probability(*position == '"', 0, 1.0))
            start++;
        const char *end = is_float ? scan_plain_float(chunk, start, &values[count])
                                   : scan_plain_integer(start, range, &values[count]);
        if (__builtin_expect(end == start || (start != position && *end++ != '"'), 0))
            break;
        /* Blanks, line ends, '#' and ';' lie outside this range, and numbers start inside it. */
        if (__builtin_expect(*end == delimiter && end[1] >= '+' && end[1] <= '9', 1)) {
            position = end + 1;
        } else if ((end = find_next_field(end, delimiter, &has_next))) {
            position = end;
            has_field = has_next;
        } else {
            break;
        }
    }
    chunk->tokenizer.position = position;
    chunk->tokenizer.has_field = has_field;
    chunk->tokenizer.column += count;
    chunk->values.buffer.length += count * (int64_t)sizeof(Value);
    return count;
}

/* Inlined together, the variants would compete for registers. */
[[gnu::noinline]] static int64_t read_plain_integers(TextChunk *chunk, int64_t max_count)
{
    return read_plain_numbers(chunk, max_count, false, false);
}

[[gnu::noinline]] static int64_t read_plain_floats(TextChunk *chunk, int64_t max_count)
{
    return read_plain_numbers(chunk, max_count, true, false);
}

[[gnu::noinline]] static int64_t read_plain_digits(TextChunk *chunk, int64_t max_count)
{
    return chunk->values.is_float ? read_plain_numbers(chunk, max_count, true, true)
                                  : read_plain_numbers(chunk, max_count, false, true);
}

/* The numbers that append_field_value would accept without recording anything new. */
static inline DecimalSyntax get_plain_syntax(const TextChunk *chunk)
{
    const bool *is_proven = chunk->stats.is_proven;
    if (!chunk->values.is_float)
        return (DecimalSyntax){.type = TYPE_INT64, .range = chunk->plain_range};
    return (DecimalSyntax){.type =
                               chunk->format->type == TYPE_FLOAT32 ? TYPE_FLOAT32 : TYPE_FLOAT64,
                           .mark = (char)(is_proven[MARK_POINT]   ? '.'
                                          : is_proven[MARK_COMMA] ? ','
                                                                  : 0)};
}

/* The chunk's batch, emptied if the syntax has changed since it was converted. */
static inline FieldBatch *get_current_batch(TextChunk *chunk)
{
    const DecimalSyntax syntax = get_plain_syntax(chunk), *old = &chunk->batch.syntax;
    if (syntax.type != old->type || syntax.mark != old->mark || syntax.range.max != old->range.max)
        reset_batch(&chunk->batch, chunk->batch.text_start, syntax);
    return &chunk->batch;
}

ValueRun take_plain_rows(TextChunk *chunk, RowPattern pattern, const char **last_row)
{
    return take_batch_rows(get_current_batch(chunk), &chunk->tokenizer, pattern, last_row);
}

/* Tries the three parsers from the fastest to the most general. */
bool read_numbers(TextChunk *chunk, int64_t count, Error *error)
{
    Tokenizer *tokenizer = &chunk->tokenizer;
    const bool has_single_digits = chunk->format->has_single_digits;
    /* A caller that reads single numbers has other fields, which a batch would convert too. */
    const bool uses_batch = count > 1 && !has_single_digits;
    if (!reserve_buffer(&chunk->values.buffer, count * (int64_t)sizeof(Value), error))
        return false;
    for (const int64_t last = tokenizer->column + count;
         tokenizer->has_field && tokenizer->column < last;) {
        int64_t max_count = last - tokenizer->column;
        if (uses_batch && !is_batch_suspended(get_current_batch(chunk), tokenizer)) {
            const ValueRun run = take_batch_fields(&chunk->batch, tokenizer, max_count);
            if (!append_run(&chunk->values, run, error))
                return false;
            if (run.count > 0)
                continue;
            max_count = 1;
        }
        const int64_t plain_count = has_single_digits ? read_plain_digits(chunk, max_count)
                                    : chunk->values.is_float
                                        ? read_plain_floats(chunk, max_count)
                                        : read_plain_integers(chunk, max_count);
        TextField field;
        if (plain_count < max_count && tokenizer->has_field &&
            !(read_field(tokenizer, &field, error) && append_field_value(chunk, field, error)))
            return false;
    }
    return true;
}

void reset_chunk(TextChunk *chunk, const NumberFormat *format)
{
    chunk->format = format;
    chunk->values.buffer.length = chunk->values.negative_zeros.length = 0;
    chunk->values.is_float = is_float_type(format->type);
    chunk->records.length = chunk->names.length = 0;
    chunk->stats = (ParseStats){};
    chunk->plain_range = get_type_range(format->type == TYPE_NONE ? TYPE_FLOAT64 : format->type);
    reset_batch(&chunk->batch, chunk->tokenizer.position, get_plain_syntax(chunk));
}
