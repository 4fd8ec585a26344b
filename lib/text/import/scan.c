#include "text/import/scan.h"

#include "base/pipeline.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const TextScan *scan;
    TextSource *source;
    Tokenizer head; /* at the part of the source's head that is still to be read */
    RowCut cut;     /* likewise */
    ValueSink sink;
    int64_t line_offset, value_count; /* of the chunks consumed so far */
    ParseStats stats;
    bool has_floats;
} ScanState;

/* A parse error is reported in the ordered stage, where its line number is known. */
typedef struct {
    TextChunk chunk;
    View narrowed;
    Buffer scratch;
    bool has_failed;
    Error error;
} ScanItem;

/* The head has several rows however long they are, so a long one is read in parts. They share its
 * text. The last part, which is also consumed last, owns it. */
static void read_head_part(ScanState *state, TextChunk *chunk)
{
    const IndexRange columns = state->scan->cut_columns;
    const bool is_long = state->head.end - state->head.position > 3 * TEXT_CHUNK_BYTES;
    chunk->tokenizer = state->head;
    chunk->start_cut = state->cut;
    chunk->end_cut = state->cut =
        is_long && get_length(columns) > 0
            ? find_row_cut(&state->head, state->cut, columns, TEXT_CHUNK_BYTES)
            : (RowCut){};
    if (chunk->end_cut.column == 0) {
        chunk->text = state->source->head;
        state->source->head = (Buffer){};
    }
}

static bool read_scan_item(void *user_data, void *item, bool *ended, Error *error)
{
    ScanState *state = user_data;
    TextChunk *chunk = &((ScanItem *)item)->chunk;
    if (state->source->head.bytes) {
        read_head_part(state, chunk);
        return true;
    }
    chunk->text.length = 0;
    chunk->start_cut = chunk->end_cut = (RowCut){};
    if (!read_chunk(state->source, &chunk->text, error))
        return false;
    chunk->tokenizer = (Tokenizer){.position = chunk->text.bytes,
                                   .end = get_buffer_end(&chunk->text),
                                   .delimiter = state->head.delimiter,
                                   .comment = state->head.comment,
                                   .line = 1};
    *ended = chunk->text.length == 0;
    return true;
}

static bool parse_scan_item(const void *user_data, void *opaque_item, Error *)
{
    const TextScan *scan = ((const ScanState *)user_data)->scan;
    ScanItem *item = opaque_item;
    reset_chunk(&item->chunk, &scan->format);
    item->has_failed =
        !scan->parse(scan->user_data, &item->chunk, &item->error) ||
        (scan->cols > 0 && !narrow_values(&item->chunk.values, scan->format.type, &item->scratch,
                                          &item->narrowed, &item->error));
    return true;
}

static void keep_first_location(SourceLocation *first, const SourceLocation *later, int64_t offset)
{
    if (!first->line && later->line) {
        *first = *later;
        first->line += offset;
    }
}

static bool merge_parse_stats(ScanState *state, const TextChunk *chunk, Error *error)
{
    ParseStats *stats = &state->stats;
    for (int mark = 0; mark < MARK_NONE; mark++) {
        keep_first_location(&stats->first_marks[mark], &chunk->stats.first_marks[mark],
                            state->line_offset);
        stats->is_proven[mark] |= chunk->stats.is_proven[mark];
    }
    keep_first_location(&stats->first_inexact, &chunk->stats.first_inexact, state->line_offset);
    stats->filled_count += chunk->stats.filled_count;
    stats->exponent_count += chunk->stats.exponent_count;
    state->value_count += count_values(&chunk->values);
    state->has_floats |= chunk->values.is_float;

    const SourceLocation *point = &stats->first_marks[MARK_POINT];
    const SourceLocation *comma = &stats->first_marks[MARK_COMMA], *inexact = &stats->first_inexact;
    if (point->line && comma->line)
        return FAIL_AT(state->source, comma->line, comma->column, error,
                       "%s has a comma, but %s on line %" PRId64
                       " has a point; specify --decimal or --delimiter",
                       comma->excerpt.text, point->excerpt.text, point->line);
    if (state->has_floats && inexact->line)
        return FAIL_AT(state->source, inexact->line, inexact->column, error,
                       "other numbers are floats, and float64 cannot hold %s exactly; "
                       "--type float64 would round it",
                       inexact->excerpt.text);
    return true;
}

static bool consume_scan_item(void *user_data, void *opaque_item, Error *error)
{
    ScanState *state = user_data;
    const TextScan *scan = state->scan;
    ScanItem *item = opaque_item;
    TextChunk *chunk = &item->chunk;
    if (item->has_failed) {
        *error = item->error;
        return fail_with_location(state->source, state->line_offset + chunk->tokenizer.line,
                                  chunk->tokenizer.column, error);
    }
    if (!merge_parse_stats(state, chunk, error) ||
        !scan->consume(scan->user_data, chunk, state->line_offset, error))
        return false;
    if (chunk->end_cut.column == 0) /* else the next part continues the numbering */
        state->line_offset += chunk->tokenizer.line - 1;
    return scan->cols == 0 || write_values(&state->sink, &chunk->values, item->narrowed, error);
}

static void release_scan_item(void *opaque_item)
{
    ScanItem *item = opaque_item;
    free(item->chunk.text.bytes);
    free_values(&item->chunk.values);
    free(item->chunk.records.bytes);
    free(item->chunk.names.bytes);
    free(item->scratch.bytes);
}

static bool check_marks_are_proven(const ScanState *state, Error *error)
{
    for (int mark = 0; mark < MARK_NONE; mark++) {
        const SourceLocation *first = &state->stats.first_marks[mark];
        if (first->line && !state->stats.is_proven[mark])
            return FAIL_AT(
                state->source, first->line, first->column, error,
                "ambiguous separator in %s (decimal or thousands); specify --decimal, or "
                "--delimiter if it is several fields",
                first->excerpt.text);
    }
    return true;
}

bool run_scan(TextScan *scan, Error *error)
{
    TextSource *source = scan->importer->source;
    ScanState state = {
        .scan = scan, .source = source, .head = scan->start, .sink.writer = scan->importer->writer};
    const int64_t remaining = source->has_ended ? 0 : count_remaining_bytes(&source->bytes);
    const Pipeline pipeline = {
        .user_data = &state,
        .item_size = sizeof(ScanItem),
        .item_count = remaining < 0 ? ITEM_COUNT_UNKNOWN
                                    : ceil_div(source->head.length + remaining, TEXT_CHUNK_BYTES),
        .read = read_scan_item,
        .process = parse_scan_item,
        .write = consume_scan_item,
        .release = release_scan_item,
    };
    bool ok =
        (scan->cols == 0 || begin_values(&state.sink, scan->format.type, scan->cols, error)) &&
        run_pipeline(scan->importer->context, &pipeline, error) &&
        check_marks_are_proven(&state, error);
    const ParseStats *stats = &state.stats;
    scan->filled_count = stats->filled_count;
    scan->has_only_exponents = stats->exponent_count > 0 &&
                               stats->exponent_count + stats->filled_count == state.value_count;
    if (ok && scan->cols > 0 && scan->has_only_exponents)
        ok = convert_sink_to_float(&state.sink, error);
    free(state.sink.negative_zeros.bytes);
    return ok;
}
