/* Splitting text into rows and fields. Lines end with LF, CR LF or CR. The text must be followed by
 * TOKENIZER_PADDING readable bytes that start with a line end, so that loops need no bounds check.
 */
#ifndef RINGMAT_TEXT_TOKENIZER_H
#define RINGMAT_TEXT_TOKENIZER_H

#include "text/buffer.h"

constexpr int TOKENIZER_PADDING = 64;
constexpr int MAX_FIELD_LENGTH = 65536;
constexpr int SIMPLE_BLOCK_BYTES = 128; /* the step of skip_simple_fields */

/* The delimiter that stands for any run of spaces and tabs. */
constexpr char BLANKS = ' ';

/* A slice of the text, without enclosing quotes and surrounding blanks. */
typedef struct {
    const char *start, *end;
    char quote; /* the enclosing character, which is still doubled inside; or 0 */
} TextField;

typedef struct {
    const char *position, *end;
    char delimiter;
    char comment;   /* starts a comment line, as # and % do; or 0 */
    int64_t line;   /* of `position`, from 1 */
    int64_t column; /* the number of fields read from this row */
    bool in_row;    /* `position` is within a line that has been started */
    bool has_field; /* another field of this row starts at `position` */
} Tokenizer;

static inline int64_t get_field_length(TextField field)
{
    return field.end - field.start;
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* A tab that delimits fields is not a blank. */
static inline const char *skip_blanks(const char *text, char delimiter)
{
    while (*text == ' ' || (*text == '\t' && delimiter != '\t'))
        text++;
    return text;
}

/* Removes the spaces and tabs around a field. */
static inline TextField trim_field(TextField field)
{
    while (field.end > field.start && (field.end[-1] == ' ' || field.end[-1] == '\t'))
        field.end--;
    if (field.start < field.end)
        field.start = skip_blanks(field.start, BLANKS);
    return field;
}

/* Whether the rest of the line holds no data: it is empty, a " # " comment or a final semicolon. */
static inline bool is_row_end(const char *text, bool follows_blank)
{
    return is_line_end(*text) || (follows_blank && *text == '#' && text[1] == ' ') ||
           (*text == ';' && is_line_end(*skip_blanks(text + 1, BLANKS)));
}

/* The start of the field after one that ends at `end`, or the row's end, as *has_field tells.
 * Returns nullptr if no field can end there. */
static inline const char *find_next_field(const char *end, char delimiter, bool *has_field)
{
    const char *next = skip_blanks(end, delimiter);
    *has_field = true;
    if (*next == delimiter)
        return skip_blanks(next + 1, delimiter);
    *has_field = !is_row_end(next, next > end);
    return !*has_field || (delimiter == BLANKS && next > end) ? next : nullptr;
}

/* Whether the row that starts at the position has only empty fields. */
static inline bool is_at_empty_row(const Tokenizer *tokenizer)
{
    const char *next = tokenizer->position;
    for (bool has_field = true; next && has_field;)
        next = find_next_field(next[0] == '"' && next[1] == '"' ? next + 2 : next,
                               tokenizer->delimiter, &has_field);
    return next != nullptr;
}

bool is_at_comment(const Tokenizer *tokenizer);

const char *find_line_end(const char *text);

/* Adds the padding after a buffer's text, outside its length. */
[[nodiscard]] bool pad_text(Buffer *text, Error *error);

/* The general case of advance_to_line. */
bool find_next_line(Tokenizer *tokenizer);

/* Leaves the current row for the next line that is not blank. Returns false at the end. */
static inline bool advance_to_line(Tokenizer *tokenizer)
{
    const char *position = tokenizer->position;
    if (*position != '\n' || position[1] <= ' ' || position + 1 >= tokenizer->end)
        return find_next_line(tokenizer);
    tokenizer->position++;
    tokenizer->line++;
    tokenizer->column = 0;
    return tokenizer->in_row = tokenizer->has_field = true;
}

/* As advance_to_line, but skips comment lines too. */
bool advance_to_row(Tokenizer *tokenizer);

/* Requires `has_field`. Fails on an unclosed quote, or a field longer than MAX_FIELD_LENGTH. */
[[nodiscard]] bool read_field(Tokenizer *tokenizer, TextField *field, Error *error);

/* A shortcut through long rows: skips fields that are not empty and have no blank or quote, and
 * returns their number. It stops before the row's last field, and at the latest at `max_column` or
 * `limit`. Requires `has_field`, and keeps it. */
int64_t skip_simple_fields(Tokenizer *tokenizer, int64_t max_column, const char *limit);

/* Skips fields until `column` of them have been read, or the row ends. */
[[nodiscard]] static inline bool skip_fields(Tokenizer *tokenizer, int64_t column, Error *error)
{
    for (TextField field; tokenizer->has_field && tokenizer->column < column;) {
        if (column - tokenizer->column > SIMPLE_BLOCK_BYTES)
            skip_simple_fields(tokenizer, column - 1, tokenizer->end);
        if (!read_field(tokenizer, &field, error))
            return false;
    }
    return true;
}

/* The field with the zero-based index `column`; an empty one if the row is shorter or malformed. */
TextField peek_field(Tokenizer row, int64_t column);

/* Reads the next field if it is a plain integer, and otherwise changes nothing but *value. */
[[nodiscard]] bool read_integer_field(Tokenizer *tokenizer, int64_t *value);

/* Copies at most `capacity` bytes of a field, with doubled quotes undone. Returns their end. */
char *unquote_field(char *to, int64_t capacity, TextField field);

#endif
