/* Matrix literals, as Python, NumPy, JSON, MATLAB and Mathematica write them: [[1, 2], [3, 4]],
 * [1 2; 3 4], or one bracketed row on each line. Threads convert the numbers and record the
 * punctuation, whose nesting is followed in order. */
#include "text/import/formats.h"
#include "text/import/scan.h"

#include <ctype.h>
#include <inttypes.h>

typedef enum {
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_SEMICOLON,
    TOKEN_COMMA,
    TOKEN_LINE_END,
    TOKEN_WORD,
} TokenKind;

/* A bracket, a semicolon, or a line end that directly follows a number. */
typedef struct {
    TokenKind kind;
    int64_t value_count; /* in the chunk, before the token */
    int64_t line;
} Punctuation;

typedef struct {
    const TextSource *source;
    bool line_ends_row; /* as in MATLAB, within one pair of brackets */
    int64_t depth;
    int64_t min_depth;  /* since the last row */
    int64_t row_depth;  /* of the first row; 0 before it */
    int64_t row_length; /* so far */
    bool is_wrapped;    /* the row has had a line end */
    int64_t cols, line;
} LiteralState;

static TokenKind read_token(Tokenizer *tokenizer, TextField *token)
{
    const char *start = skip_blanks(tokenizer->position, BLANKS);
    if (is_line_end(*start) || *start == '#' || *start == '%')
        return TOKEN_LINE_END;
    const size_t length = strcspn(start, "[](){},; \t\r\n");
    *token = (TextField){.start = start, .end = start + (length > 0 ? length : 1)};
    tokenizer->position = token->end;
    if (length > 2 && strchr("\"'", *start) && token->end[-1] == *start)
        *token = (TextField){.start = start + 1, .end = token->end - 1};
    return length > 0 || !*start   ? TOKEN_WORD
           : *start == ','         ? TOKEN_COMMA
           : *start == ';'         ? TOKEN_SEMICOLON
           : strchr("[({", *start) ? TOKEN_OPEN
                                   : TOKEN_CLOSE;
}

/* NumPy ends its repr with ", dtype=int32)". */
static bool is_dtype_suffix(TextField token)
{
    return strncmp(token.start, "dtype=", strlen("dtype=")) == 0;
}

/* Moves to the first bracket, past "name =" or "array", and tells whether there was a name. */
static bool skip_literal_prefix(Tokenizer *row)
{
    const char *end = row->position;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.')
        end++;
    const char *next = skip_blanks(end, BLANKS);
    if (end > row->position && *next == '=') {
        row->position = skip_blanks(next + 1, BLANKS);
        return true;
    }
    const TextField name = {.start = row->position, .end = end};
    if (MATCHES_ANY_WORD(name, "array", "np.array", "matrix", "tensor"))
        row->position = end;
    return false;
}

/* Labels and headings have brackets too, such as [1,] and [,1] in R, (0,5] and [kg]. */
bool has_bracketed_rows(const TextSource *source)
{
    constexpr int MAX_TOKENS = 64;
    Tokenizer row = get_head_tokenizer(source, BLANKS);
    TextField token;
    if (!advance_to_row(&row))
        return false;
    skip_literal_prefix(&row);
    if (read_token(&row, &token) != TOKEN_OPEN)
        return false;
    if (row.position[-1] == '[' && *row.position == '[')
        return true;
    TokenKind previous = TOKEN_OPEN, kind;
    for (int i = 0, depth = 1;
         i < MAX_TOKENS && (kind = read_token(&row, &token)) != TOKEN_LINE_END;
         i++, previous = kind) {
        depth += (kind == TOKEN_OPEN) - (kind == TOKEN_CLOSE);
        if (kind == TOKEN_COMMA && previous == TOKEN_OPEN)
            return false;
        if (kind == TOKEN_WORD && (depth <= 0 || (previous == TOKEN_OPEN &&
                                                  classify_field(token, nullptr) == FIELD_WORD)))
            return false;
    }
    return true;
}

static bool parse_literal_line(TextChunk *chunk, Error *error)
{
    Tokenizer *tokenizer = &chunk->tokenizer;
    bool has_separator[2] = {}; /* blanks or a comma, between two numbers */
    TokenKind previous = TOKEN_LINE_END, before_previous = TOKEN_LINE_END, kind;
    do {
        TextField token;
        kind = read_token(tokenizer, &token);
        if (kind == TOKEN_WORD && is_dtype_suffix(token))
            continue;
        if ((kind == TOKEN_COMMA && previous == TOKEN_COMMA) ||
            (previous == TOKEN_OPEN && (kind == TOKEN_COMMA || kind == TOKEN_CLOSE)))
            return FAIL(error, "a number is missing before %s", format_excerpt(token).text);
        if (kind == TOKEN_WORD) {
            tokenizer->column++;
            has_separator[0] |= previous == TOKEN_WORD;
            has_separator[1] |= previous == TOKEN_COMMA && before_previous == TOKEN_WORD;
            if (has_separator[0] && has_separator[1])
                return FAIL(error, "both commas and blanks separate the numbers in these brackets");
            if (!chunk->format->missing.kind && is_missing_field(token))
                return FAIL(error, "the entry is %s; --missing gives such entries a value",
                            format_excerpt(token).text);
            if (!append_field_value(chunk, token, error))
                return false;
        } else if (kind != TOKEN_COMMA && (kind != TOKEN_LINE_END || previous == TOKEN_WORD)) {
            const Punctuation record = {kind, count_values(&chunk->values), tokenizer->line};
            if (!append_bytes(&chunk->records, &record, sizeof record, error))
                return false;
        }
        before_previous = previous;
        previous = kind;
    } while (kind != TOKEN_LINE_END);
    return true;
}

static bool parse_literal(const void *, TextChunk *chunk, Error *error)
{
    while (advance_to_row(&chunk->tokenizer))
        if (!parse_literal_line(chunk, error))
            return false;
    return true;
}

static bool extend_literal_row(LiteralState *state, int64_t count, Error *error)
{
    if (count == 0)
        return true;
    if (state->depth == 0)
        return FAIL(error, "a number is outside the brackets");
    if (state->row_depth == 0)
        state->row_depth = state->min_depth = state->depth;
    if (state->depth != state->row_depth || state->min_depth < state->depth - 1)
        return FAIL(error, "the brackets do not form one array of 2 dimensions");
    if (state->is_wrapped && state->depth == 1)
        return FAIL(error, "a line end within the brackets may end a row or continue it; end each "
                           "row with ';', or put it in its own brackets");
    state->row_length += count;
    state->min_depth = state->depth;
    return true;
}

static bool apply_punctuation(LiteralState *state, TokenKind kind, Error *error)
{
    if (kind == TOKEN_LINE_END && !(state->line_ends_row && state->depth == 1)) {
        state->is_wrapped = true;
        return true;
    }
    state->depth += (kind == TOKEN_OPEN) - (kind == TOKEN_CLOSE);
    state->min_depth = min64(state->min_depth, state->depth);
    if (state->depth < 0)
        return FAIL(error, "a closing bracket has no opening one");
    if (kind == TOKEN_OPEN || state->row_length == 0)
        return true;
    if (state->cols > 0 && state->row_length != state->cols)
        return FAIL(error, "the row has %" PRId64 " number%s, but the first has %" PRId64,
                    state->row_length, get_plural_suffix(state->row_length), state->cols);
    state->cols = state->row_length;
    state->row_length = 0;
    state->is_wrapped = false;
    return true;
}

static bool follow_nesting(void *user_data, TextChunk *chunk, int64_t line_offset, Error *error)
{
    LiteralState *state = user_data;
    const Punctuation *records = (void *)chunk->records.bytes;
    int64_t value_count = 0;
    for (int64_t i = 0; i < COUNT_IN(chunk->records, Punctuation); i++) {
        state->line = line_offset + records[i].line;
        if (!extend_literal_row(state, records[i].value_count - value_count, error) ||
            !apply_punctuation(state, records[i].kind, error))
            return fail_with_location(state->source, state->line, 0, error);
        value_count = records[i].value_count;
    }
    return extend_literal_row(state, count_values(&chunk->values) - value_count, error) ||
           fail_with_location(state->source, state->line, 0, error);
}

bool import_brackets(const Importer *importer, Error *error)
{
    const ImportOptions *options = importer->options;
    LiteralState state = {.source = importer->source};
    TextScan scan = {.importer = importer,
                     .format = {.type = options->type,
                                .allows_integer_exponents = true,
                                .missing = options->missing},
                     .start = get_head_tokenizer(importer->source, BLANKS),
                     .cols = DIMENSION_MAX,
                     .user_data = &state,
                     .parse = parse_literal,
                     .consume = follow_nesting};
    advance_to_row(&scan.start);
    state.line_ends_row = skip_literal_prefix(&scan.start) ||
                          is_line_end(*skip_blanks(scan.start.position + 1, BLANKS));
    scan.start.in_row = false;
    if (!run_scan(&scan, error))
        return false;
    if (state.depth > 0 || state.cols == 0)
        return FAIL_AT(importer->source, state.line, 0, error,
                       state.depth > 0 ? "the text ends inside a bracket"
                                       : "the brackets are empty");
    importer->writer->spec.cols = state.cols;
    return true;
}
