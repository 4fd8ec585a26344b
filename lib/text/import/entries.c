/* Lines such as "R[1][2] = 1386" in row-major order, as getMatrix prints them. */
#include "text/digits.h"
#include "text/import/formats.h"
#include "text/import/scan.h"

#include <inttypes.h>

static const char finished_line[] = "Finished reading ";

typedef struct {
    int64_t row, col, line;
} IndexedLine;

typedef struct {
    const TextSource *source;
    IndexedLine last;
    int64_t cols; /* 0 until the first row has ended */
} EntrySequence;

/* Parses "[12]" backwards from `end`, and returns its start or nullptr. */
static const char *parse_index_before(const char *start, const char *end, int64_t *index)
{
    if (!end || end == start || *--end != ']')
        return nullptr;
    const char *digits = end;
    while (digits > start && is_digit(digits[-1]))
        digits--;
    return digits > start && digits < end && digits[-1] == '[' && scan_integer(digits, index) == end
               ? digits - 1
               : nullptr;
}

/* Moves to the value. The name may have any characters, so the line is parsed from its end. */
static bool read_indices(Tokenizer *tokenizer, IndexedLine *entry)
{
    const char *start = tokenizer->position;
    const char *equals = memrchr(start, '=', (size_t)(find_line_end(start) - start)), *end = equals;
    while (end && end > start && end[-1] == ' ')
        end--;
    if (!equals ||
        !parse_index_before(start, parse_index_before(start, end, &entry->col), &entry->row))
        return false;
    entry->line = tokenizer->line;
    tokenizer->position = skip_blanks(equals + 1, BLANKS);
    return true;
}

bool has_entry_lines(const TextSource *source)
{
    IndexedLine entry;
    for (Tokenizer tokenizer = get_head_tokenizer(source, BLANKS); advance_to_line(&tokenizer);) {
        if (read_indices(&tokenizer, &entry))
            return true;
        if (!is_at_comment(&tokenizer))
            break;
    }
    return false;
}

static bool parse_indexed_lines(const void *, TextChunk *chunk, Error *error)
{
    Tokenizer *tokenizer = &chunk->tokenizer;
    for (IndexedLine entry; advance_to_line(tokenizer);) {
        if (!read_indices(tokenizer, &entry)) {
            if (is_at_comment(tokenizer) ||
                strncmp(tokenizer->position, finished_line, strlen(finished_line)) == 0)
                continue;
            return FAIL(error, "expected an entry, such as A[1][2] = 3");
        }
        const bool ok = read_numbers(chunk, 1, error) &&
                        append_bytes(&chunk->records, &entry, sizeof entry, error);
        tokenizer->column = 0;
        if (!ok || tokenizer->has_field)
            return ok && FAIL(error, "the entry has more than one value");
    }
    return true;
}

static bool check_entry_order(void *user_data, TextChunk *chunk, int64_t line_offset, Error *error)
{
    EntrySequence *sequence = user_data;
    const IndexedLine *entries = (void *)chunk->records.bytes;
    for (int64_t i = 0; i < count_values(&chunk->values); i++) {
        const IndexedLine last = sequence->last, entry = entries[i];
        if (sequence->cols == 0 && entry.row == 2)
            sequence->cols = last.col;
        const bool starts_row = sequence->cols > 0 && last.col == sequence->cols;
        const IndexedLine expected = sequence->last = (IndexedLine){
            last.row + starts_row, starts_row ? 1 : last.col + 1, line_offset + entry.line};
        if (entry.row != expected.row || entry.col != expected.col)
            return FAIL_AT(sequence->source, expected.line, 0, error,
                           "expected entry [%" PRId64 "][%" PRId64 "], not [%" PRId64 "][%" PRId64
                           "]",
                           expected.row, expected.col, entry.row, entry.col);
    }
    return true;
}

bool import_entries(const Importer *importer, Error *error)
{
    EntrySequence sequence = {.source = importer->source, .last.row = 1};
    TextScan scan = {.importer = importer,
                     .format.type = importer->options->type,
                     .start = get_head_tokenizer(importer->source, BLANKS),
                     .cols = DIMENSION_MAX,
                     .user_data = &sequence,
                     .parse = parse_indexed_lines,
                     .consume = check_entry_order};
    if (!run_scan(&scan, error))
        return false;
    importer->writer->spec.cols = sequence.last.col;
    return sequence.last.col >= sequence.cols ||
           FAIL_AT(importer->source, sequence.last.line, 0, error,
                   "the list ends at column %" PRId64 " of %" PRId64, sequence.last.col,
                   sequence.cols);
}
