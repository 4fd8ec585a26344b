#include "text/tokenizer.h"

#include "base/simd.h"
#include "base/size.h"
#include "text/byte_search.h"

static_assert(SEARCH_BLOCK_BYTES <= TOKENIZER_PADDING);

const char *find_line_end(const char *text)
{
    if (is_line_end(*text)) /* as after a row that was read to its end */
        return text;
    uint64_t bits;
    while (!(bits = find_separator_bits(text, '\r')))
        text += SEARCH_BLOCK_BYTES;
    return text + __builtin_ctzll(bits);
}

bool pad_text(Buffer *text, Error *error)
{
    if (!reserve_buffer(text, TOKENIZER_PADDING, error))
        return false;
    *(char *)memset(get_buffer_end(text), 0, TOKENIZER_PADDING) = '\n';
    return true;
}

bool find_next_line(Tokenizer *tokenizer)
{
    const char *next = tokenizer->in_row ? find_line_end(tokenizer->position) : tokenizer->position;
    while ((next = skip_blanks(next, tokenizer->delimiter)) < tokenizer->end &&
           is_line_end(*next)) {
        tokenizer->line += *next == '\n' || next[1] != '\n' || next + 1 == tokenizer->end;
        next++;
    }
    tokenizer->position = next;
    tokenizer->column = 0;
    return tokenizer->in_row = tokenizer->has_field = next < tokenizer->end;
}

/* A spreadsheet's error value, such as #DIV/0!, #NAME? or #N/A, must not hide its row. */
static bool is_spreadsheet_error(const char *text)
{
    const size_t length = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strncmp(text, "#N/A", 4) == 0 ||
           (length > 1 && (text[length + 1] == '!' || text[length + 1] == '?'));
}

bool is_at_comment(const Tokenizer *tokenizer)
{
    const char first = *tokenizer->position;
    return first == '%' || (first == '#' && !is_spreadsheet_error(tokenizer->position)) ||
           (first == tokenizer->comment && first != '\0');
}

bool advance_to_row(Tokenizer *tokenizer)
{
    while (advance_to_line(tokenizer))
        if (!is_at_comment(tokenizer))
            return true;
    return false;
}

/* Blanks belong to a field unless they delimit it, or precede a comment after a number. */
static const char *find_unquoted_end(const char *start, char delimiter)
{
    const char *end = start;
    for (const char *next = start;
         *next != delimiter && !is_line_end(*next) && end - start <= MAX_FIELD_LENGTH; next++) {
        if (*next == ';' && is_row_end(next, false))
            break;
        if (*next != ' ' && *next != '\t')
            end = next + 1;
        else if (delimiter == BLANKS ||
                 (next[1] == '#' && next[2] == ' ' && end > start && is_digit(end[-1])))
            break;
    }
    return end;
}

/* The quote that closes the one at the position, or nullptr. An apostrophe may also start a word,
 * so it quotes only within its line. */
static const char *find_closing_quote(const Tokenizer *tokenizer, int64_t *line_count)
{
    const char quote = *tokenizer->position, *start = tokenizer->position + 1;
    for (const char *next = start; next < tokenizer->end && next - start <= MAX_FIELD_LENGTH;
         next++) {
        if (*next == quote && *++next != quote)
            return next - 1;
        if (is_line_end(*next) && quote == '\'')
            break;
        *line_count += *next == '\n' || (*next == '\r' && next[1] != '\n');
    }
    return nullptr;
}

bool read_field(Tokenizer *tokenizer, TextField *field, Error *error)
{
    const char *start = tokenizer->position, delimiter = tokenizer->delimiter;
    tokenizer->column++;
    if (*start == '"' || *start == '\'') {
        int64_t line_count = 0;
        const char *end = find_closing_quote(tokenizer, &line_count);
        if (!end && *start == '"')
            return FAIL(error, "the quote is not closed within the limit of %d bytes",
                        MAX_FIELD_LENGTH);
        /* Quotes that do not enclose the whole field are ordinary characters. */
        const char *next = end ? find_next_field(end + 1, delimiter, &tokenizer->has_field) : end;
        if (next) {
            *field = trim_field((TextField){start + 1, end, *start});
            tokenizer->position = next;
            tokenizer->line += line_count;
            return true;
        }
    }
    *field = (TextField){.start = start, .end = find_unquoted_end(start, delimiter)};
    if (get_field_length(*field) > MAX_FIELD_LENGTH)
        return FAIL(error, "the field is longer than the limit of %d bytes", MAX_FIELD_LENGTH);
    tokenizer->position = find_next_field(field->end, delimiter, &tokenizer->has_field);
    return true;
}

/* Blanks, line ends, quotes and '#' all precede '('. */
static inline bool is_simple_character(char c)
{
    return ((signed char)c >= '(') & (c != ';');
}

/* Advances *text by whole blocks of simple fields, and returns the number of their delimiters. */
VECTORISED static int64_t skip_simple_blocks(const char **text, const char *limit, char delimiter,
                                             int64_t max_count)
{
    int64_t total = 0;
    for (const char *block = *text; limit - block > SIMPLE_BLOCK_BYTES;
         *text = block += SIMPLE_BLOCK_BYTES) {
        uint8_t count = 0, has_other = 0;
        for (int i = 0; i < SIMPLE_BLOCK_BYTES; i++) {
            const bool is_delimiter = block[i] == delimiter;
            const bool precedes_field =
                is_simple_character(block[i + 1]) & (block[i + 1] != delimiter);
            count += is_delimiter;
            has_other |=
                (is_delimiter & !precedes_field) | (!is_delimiter & !is_simple_character(block[i]));
        }
        if (has_other || count == 0 || total + count > max_count)
            break;
        total += count;
    }
    return total;
}

int64_t skip_simple_fields(Tokenizer *tokenizer, int64_t max_column, const char *limit)
{
    const char *start = tokenizer->position, *end = start, delimiter = tokenizer->delimiter;
    if (*start == delimiter)
        return 0;
    const int64_t count =
        skip_simple_blocks(&end, limit, delimiter, max_column - tokenizer->column);
    while (end > start && end[-1] != delimiter)
        end--;
    tokenizer->position = end;
    tokenizer->column += count;
    return count;
}

TextField peek_field(Tokenizer row, int64_t column)
{
    TextField field;
    Error ignored;
    if (skip_fields(&row, column, &ignored) && row.has_field && read_field(&row, &field, &ignored))
        return field;
    return (TextField){.start = row.end, .end = row.end};
}

bool read_integer_field(Tokenizer *tokenizer, int64_t *value)
{
    bool has_field;
    const char *end = scan_integer(tokenizer->position, value);
    if (!tokenizer->has_field || end == tokenizer->position ||
        !(end = find_next_field(end, tokenizer->delimiter, &has_field)))
        return false;
    tokenizer->position = end;
    tokenizer->has_field = has_field;
    tokenizer->column++;
    return true;
}

char *unquote_field(char *to, int64_t capacity, TextField field)
{
    if (!field.quote)
        return mempcpy(to, field.start, (size_t)min64(capacity, get_field_length(field)));
    for (const char *next = field.start; next < field.end && capacity-- > 0; next++) {
        *to++ = *next;
        next += *next == field.quote;
    }
    return to;
}
