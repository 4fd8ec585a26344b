/* A vector as R prints it, which becomes a column. Each line starts with the index of its first
 * entry: "[1] 5 0 7". */
#include "text/digits.h"
#include "text/import/formats.h"
#include "text/import/scan.h"

#include <inttypes.h>

typedef struct {
    int64_t index;       /* from 1 */
    int64_t value_count; /* in the chunk, before this line */
    int64_t line;
} VectorLine;

typedef struct {
    const TextSource *source;
    int64_t value_count; /* of the chunks consumed so far */
} VectorState;

/* Reads the field "[index]", which must have another after it. */
static bool read_line_index(Tokenizer *row, int64_t *index, Error *error)
{
    TextField field;
    if (!read_field(row, &field, error))
        return false;
    return (*field.start == '[' && is_digit(field.start[1]) && field.end[-1] == ']' &&
            scan_integer(field.start + 1, index) == field.end - 1 && row->has_field) ||
           FAIL(error, "expected an index such as [1] and the entries of an R vector, not %s",
                format_excerpt(field).text);
}

/* If the second index does not continue the first line, the indices are the labels of a table. */
bool has_r_vector(const TextSource *source)
{
    Tokenizer row = get_head_tokenizer(source, BLANKS);
    Error ignored;
    int64_t index = 0;
    if (!advance_to_row(&row) || !read_line_index(&row, &index, &ignored) || index != 1 ||
        *row.position == '[' || classify_field(peek_field(row, 1), nullptr) == FIELD_WORD ||
        !skip_fields(&row, INT64_MAX, &ignored))
        return false;
    const int64_t next_index = row.column;
    return !advance_to_row(&row) ||
           (read_line_index(&row, &index, &ignored) && index == next_index);
}

static bool parse_vector_lines(const void *, TextChunk *chunk, Error *error)
{
    constexpr int64_t BATCH_SIZE = 64; /* read_numbers reserves memory for its count */
    for (Tokenizer *row = &chunk->tokenizer; advance_to_row(row);) {
        VectorLine record = {.value_count = count_values(&chunk->values), .line = row->line};
        if (!read_line_index(row, &record.index, error) ||
            !append_bytes(&chunk->records, &record, sizeof record, error))
            return false;
        while (row->has_field)
            if (!read_numbers(chunk, BATCH_SIZE, error))
                return false;
    }
    return true;
}

static bool check_line_indices(void *user_data, TextChunk *chunk, int64_t line_offset, Error *error)
{
    VectorState *state = user_data;
    const VectorLine *records = (void *)chunk->records.bytes;
    for (int64_t i = 0; i < COUNT_IN(chunk->records, VectorLine); i++) {
        const int64_t expected = state->value_count + records[i].value_count + 1;
        if (records[i].index != expected)
            return FAIL_AT(state->source, line_offset + records[i].line, 1, error,
                           "expected the index [%" PRId64 "] in this R vector, not [%" PRId64 "]",
                           expected, records[i].index);
    }
    return (state->value_count += count_values(&chunk->values)) <= DIMENSION_MAX ||
           FAIL_AT(state->source, 0, 0, error, "has more entries than the limit of %" PRId64,
                   DIMENSION_MAX);
}

bool import_r_vector(const Importer *importer, Error *error)
{
    VectorState state = {.source = importer->source};
    TextScan scan = {.importer = importer,
                     .format = {.type = importer->options->type,
                                .allows_integer_exponents = true,
                                .missing = importer->options->missing},
                     .start = get_head_tokenizer(importer->source, BLANKS),
                     .cols = 1,
                     .user_data = &state,
                     .parse = parse_vector_lines,
                     .consume = check_line_indices};
    return run_scan(&scan, error);
}
