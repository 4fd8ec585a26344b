#include "text/import/table.h"

#include "base/memory.h"
#include "text/import/layout/column_names.h"
#include "text/import/layout/detect.h"
#include "text/import/layout/size_line.h"
#include "text/import/layout/table_columns.h"
#include "text/import/scan.h"
#include "text/import/table_summary.h"

#include <inttypes.h>

typedef struct {
    const Importer *importer;
    const TableLayout *layout;
    TableColumns columns;
    bool has_plain_rows; /* every field is selected, and a batch holds several rows */
    TableSummary summary;
} TableImport;

static bool read_label(const TableImport *table, TextChunk *chunk, Error *error)
{
    Tokenizer *row = &chunk->tokenizer;
    TextField label;
    if (!skip_fields(row, table->columns.label_column, error))
        return false;
    if (!row->has_field)
        return true;
    if (!read_field(row, &label, error))
        return false;
    if (table->layout->has_inferred_labels && classify_field(label, nullptr) == FIELD_NUMBER)
        return FAIL(error, "%s is a number in a column of labels; --labels accepts it",
                    format_excerpt(label).text);
    return !table->importer->options->name_outputs[ROW_NAMES] ||
           append_name_line(&chunk->names, label, error);
}

static bool check_row_width(const TableLayout *layout, Tokenizer *row, Error *error)
{
    if (!skip_fields(row, layout->width, error))
        return false;
    int64_t width = row->column;
    for (TextField field; row->has_field;) {
        if (!read_field(row, &field, error))
            return false;
        width = field.start < field.end ? row->column : width;
    }
    if (width == layout->width)
        return true;
    row->column = min64(width, layout->width) + 1;
    return FAIL(error, "the row has %" PRId64 " field%s, but line %" PRId64 " has %" PRId64, width,
                get_plural_suffix(width), layout->first_line, layout->width);
}

/* Reads the selected fields from the tokenizer's column up to `end_column`. */
static inline bool read_row_part(const TableImport *table, TextChunk *chunk, int64_t end_column,
                                 Error *error)
{
    Tokenizer *row = &chunk->tokenizer;
    if (row->column <= table->columns.label_column && !read_label(table, chunk, error))
        return false;
    const IndexRange *range = table->columns.selection.ranges,
                     *end = range + table->columns.selection.count;
    for (; range < end && range->start < end_column && row->has_field; range++)
        if (range->end > row->column &&
            (!skip_fields(row, range->start, error) ||
             !read_numbers(chunk, min64(range->end, end_column) - row->column, error)))
            return false;
    return true;
}

static bool check_table_comment(const TableImport *table, const Tokenizer *line, Error *error)
{
    /* A label may start as a comment does: "% change", "# of cars". */
    const bool may_be_row =
        table->columns.label_column != NO_COLUMN && line->delimiter != BLANKS &&
        *line->position != line->comment &&
        classify_field(peek_field(*line, table->layout->width - 1), nullptr) == FIELD_NUMBER;
    if (may_be_row)
        return FAIL(error,
                    "this may be a comment or a row; put its label in quotes, or specify "
                    "--comment '%c'",
                    *line->position);
    return !table->importer->check_comment || table->importer->check_comment(line, error);
}

static bool is_total_row(const TableImport *table, Tokenizer row)
{
    return !table->importer->options->keeps_total_row && is_total_label(peek_field(row, 0));
}

static bool fail_for_total_row(const TableImport *table, int64_t line_count, Error *error)
{
    set_error(error, RM_INVALID_INPUT,
              "this row may hold totals or data; specify --skip-footer %" PRId64,
              line_count + table->importer->options->footer_lines);
    if (table->columns.ends_with_totals)
        append_error(error, " --cols %" PRId64 "-%" PRId64 " (the last column holds totals too)",
                     table->columns.selection.ranges[0].start + 1, table->layout->width - 1);
    if (table->importer->options->footer_lines == 0)
        append_error(error, " to drop it, or --skip-footer 0 to keep it");
    return false;
}

/* A row of totals often lacks fields, or has a word under numeric IDs, and notes may follow it. */
static bool explain_row_failure(const TableImport *table, TextChunk *chunk, Tokenizer row,
                                Tokenizer previous, Error *error)
{
    constexpr int MAX_FOOTER_LINES = 16;
    if (previous.position && is_total_row(table, previous))
        row = previous;
    else if (!is_total_row(table, row))
        return false;
    int64_t last_line = row.line;
    for (Tokenizer rest = row; advance_to_line(&rest);)
        if ((last_line = rest.line) - row.line >= MAX_FOOTER_LINES)
            return false;
    chunk->tokenizer = row;
    return fail_for_total_row(table, last_line - row.line + 1, error);
}

static void summarise_labels(const TableImport *table, Tokenizer first, Tokenizer last,
                             TableSummary *summary)
{
    const int64_t column = max64(table->columns.label_column, 0);
    summary->first_label = format_excerpt(peek_field(first, column));
    summary->last_label = format_excerpt(peek_field(last, column));
    /* A spreadsheet's row of sums often has no label. */
    const bool lacks_label =
        table->columns.label_column == 0 && table->layout->data.first->first_kind != FIELD_EMPTY &&
        get_field_length(peek_field(last, 0)) == 0 && !table->importer->options->keeps_total_row;
    summary->total_line = lacks_label || is_total_row(table, last) ? last.line : 0;
}

/* Reads the rest of the row at *row, or more rows if they are plain, and moves *row to the last of
 * them. A row that is cut counts in the chunk where it ends. */
static inline bool read_table_rows(const TableImport *table, TextChunk *chunk, RowStart *row,
                                   int64_t *row_count, Error *error)
{
    Tokenizer *tokenizer = &chunk->tokenizer;
    const int64_t width = table->layout->width;
    if (row->position == chunk->end_cut.row.position)
        return read_row_part(table, chunk, chunk->end_cut.column, error);
    if (table->has_plain_rows) {
        const ValueRun run =
            take_plain_rows(chunk, (RowPattern){.width = (int)width}, &row->position);
        if (run.count > 0) {
            *row_count += 1 + tokenizer->line - row->line;
            row->line = tokenizer->line;
            return append_run(&chunk->values, run, error);
        }
    }
    ++*row_count;
    return read_row_part(table, chunk, width, error) &&
           ((tokenizer->column == width && !tokenizer->has_field) ||
            check_row_width(table->layout, tokenizer, error));
}

/* Spreadsheets leave rows of empty fields below a table. Within it they are missing values. */
static bool parse_table_rows(const void *user_data, TextChunk *chunk, Error *error)
{
    const TableImport *table = user_data;
    Tokenizer *tokenizer = &chunk->tokenizer;
    RowStart first = {}, last = {};
    TableSummary summary = {};
    for (bool is_resumed = chunk->start_cut.column > 0;
         is_resumed || (!summary.has_gap && advance_to_line(tokenizer)); is_resumed = false) {
        RowStart row =
            is_resumed ? chunk->start_cut.row : (RowStart){tokenizer->position, tokenizer->line};
        const bool is_data = is_resumed || is_digit(*row.position);
        if (!is_data && is_at_comment(tokenizer)) {
            if (!check_table_comment(table, tokenizer, error))
                return false;
            summary.comment_count++;
        } else if (!is_data && !chunk->format->missing.kind && is_at_empty_row(tokenizer)) {
            if (summary.empty_row_count++ == 0)
                summary.first_empty_line = row.line;
        } else if (summary.empty_row_count > 0) {
            summary.has_gap = true;
        } else {
            if (summary.row_count == 0)
                first = row;
            if (!read_table_rows(table, chunk, &row, &summary.row_count, error))
                return explain_row_failure(table, chunk, rewind_to_row(*tokenizer, row),
                                           rewind_to_row(*tokenizer, last), error);
            if (row.position == chunk->end_cut.row.position)
                break;
            last = row;
        }
        summary.last_line = tokenizer->line;
    }
    if (summary.row_count > 0)
        summarise_labels(table, rewind_to_row(*tokenizer, first), rewind_to_row(*tokenizer, last),
                         &summary);
    return append_bytes(&chunk->records, &summary, sizeof summary, error);
}

static bool merge_table_summary(void *user_data, TextChunk *chunk, int64_t line_offset,
                                Error *error)
{
    TableImport *table = user_data;
    TableSummary *all = &table->summary;
    const TableSummary *part = (void *)chunk->records.bytes;
    const TextSource *source = table->importer->source;
    if (all->empty_row_count == 0)
        all->first_empty_line = line_offset + part->first_empty_line;
    if (part->has_gap || (all->empty_row_count > 0 && part->row_count > 0))
        return FAIL_AT(source, all->first_empty_line, 0, error,
                       "the row's fields are all empty; --missing gives such fields a value, and "
                       "--skip-footer drops the last lines");
    if (part->row_count > 0) {
        all->first_label = all->row_count ? all->first_label : part->first_label;
        all->last_label = part->last_label;
        all->total_line = part->total_line ? line_offset + part->total_line : 0;
    }
    all->last_line = part->last_line ? line_offset + part->last_line : all->last_line;
    all->empty_row_count += part->empty_row_count;
    all->comment_count += part->comment_count;
    if ((all->row_count += part->row_count) > DIMENSION_MAX)
        return FAIL_AT(source, 0, 0, error, "has more rows than the limit of %" PRId64,
                       DIMENSION_MAX);
    Output *names = source->options->name_outputs[ROW_NAMES];
    return !names || write_output(names, chunk->names.bytes, chunk->names.length, error);
}

static bool read_table(TableImport *table, Error *error)
{
    const Importer *importer = table->importer;
    const TableSummary *summary = &table->summary;
    Output *column_names = importer->options->name_outputs[COLUMN_NAMES];
    if (!choose_table_columns(&table->columns, table->layout, importer->source, error) ||
        (column_names && !write_column_names(&table->columns, table->layout, importer->source,
                                             column_names, error)))
        return false;
    const int64_t cols = get_selection_size(&table->columns.selection);
    table->has_plain_rows = cols == table->layout->width && cols <= MAX_BATCH_ROW_WIDTH;
    TextScan scan = {.importer = importer,
                     .format = get_number_format(table->layout->data, importer->options),
                     .start = table->layout->start,
                     .cols = cols,
                     .cut_columns = {table->columns.label_column + 1,
                                     table->has_plain_rows ? 0 : table->layout->width},
                     .user_data = table,
                     .parse = parse_table_rows,
                     .consume = merge_table_summary};
    if (!run_scan(&scan, error) ||
        !check_size_line(&table->layout->sizes, summary->row_count, importer->source, error))
        return false;
    if (summary->total_line && summary->row_count > 1)
        return fail_for_total_row(table, summary->last_line - summary->total_line + 1, error) ||
               fail_with_location(importer->source, summary->total_line, 0, error);
    describe_table(table->layout, &table->columns, summary, scan.filled_count, importer->note);
    return true;
}

bool import_table(const Importer *importer, Tokenizer start, int64_t *row_count, Error *error)
{
    start.delimiter = importer->options->delimiter;
    AUTO_FREE TableLayout *layout = detect_layout(importer->source, start, error);
    TableImport table = {.importer = importer, .layout = layout};
    const bool ok = layout && read_table(&table, error);
    *row_count = table.summary.row_count;
    free_selection(&table.columns.selection);
    return ok;
}
