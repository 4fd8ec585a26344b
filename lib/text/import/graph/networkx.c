/* NetworkX's write_edgelist: lines of "from to {'weight': 3, ...}". */
#include "text/import/graph/dialects.h"

/* The text after the key 'weight' in the outermost dictionary of [start, end), or nullptr. */
static const char *find_weight_attribute(const char *start, const char *end)
{
    static const char key[] = "'weight':";
    int64_t depth = 0;
    for (const char *next = start; next < end; next++) {
        if (depth == 1 && strncmp(next, key, strlen(key)) == 0)
            return skip_blanks(next + strlen(key), BLANKS);
        depth += (*next == '{') - (*next == '}');
        if (*next == '\'' || *next == '"')
            for (const char quote = *next++; next < end && *next != quote; next++)
                next += *next == '\\';
    }
    return nullptr;
}

/* An edge without the attribute has the weight 1, as in NetworkX's own matrices. */
static bool read_weight_attribute(TextChunk *chunk, Error *error)
{
    Tokenizer *row = &chunk->tokenizer;
    const char *start = row->position;
    row->column++;
    row->position = find_line_end(start);
    row->has_field = false;
    const char *end = trim_field((TextField){.start = start, .end = row->position}).end;
    if (*start != '{' || end[-1] != '}')
        return FAIL(error, "expected a NetworkX attribute dictionary, such as {'weight': 3}");
    const char *value = find_weight_attribute(start, end);
    if (!value)
        return append_value(&chunk->values, (Number){NUMBER_INTEGER, {.integer = 1}}, error);
    /* NumPy 2 writes its scalars as np.float64(0.5). */
    if (strncmp(value, "np.", 3) == 0 && value[strcspn(value, "(,}")] == '(')
        value += strcspn(value, "(") + 1;
    return append_field_value(
        chunk, (TextField){.start = value, .end = value + strcspn(value, ",})")}, error);
}

bool parse_networkx_header(const TextSource *source, EdgeDialect *dialect, Error *)
{
    Tokenizer row = get_head_tokenizer(source, BLANKS);
    if (!advance_to_row(&row))
        return true;
    const char *brace =
        memchr(row.position, '{', (size_t)(find_line_end(row.position) - row.position));
    if (!brace || brace == row.position || (brace[1] != '\'' && brace[1] != '}') ||
        !strchr(" \t,;|", brace[-1]))
        return true;
    row.delimiter = brace[-1];
    if (peek_field(row, 2).start == brace)
        *dialect = (EdgeDialect){.name = "a NetworkX edge list",
                                 .delimiter = row.delimiter,
                                 .is_weighted = true,
                                 .read_weight = read_weight_attribute};
    return true;
}
