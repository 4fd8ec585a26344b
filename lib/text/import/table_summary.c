#include "text/import/table_summary.h"

#include <inttypes.h>

/* Starts the next item in the note's list of what was skipped. */
static ImportNote *start_skipped_item(ImportNote *note)
{
    append_note(note, note->text[0] ? ", " : "skipped ");
    return note;
}

static void note_skipped_count(ImportNote *note, int64_t count, const char *noun)
{
    if (count > 0)
        append_note(start_skipped_item(note), "%" PRId64 " %s%s", count, noun,
                    get_plural_suffix(count));
}

void describe_table(const TableLayout *layout, const TableColumns *columns,
                    const TableSummary *summary, int64_t filled_count, ImportNote *note)
{
    const int64_t cols = get_selection_size(&columns->selection);
    const bool has_labels = columns->label_column != NO_COLUMN;
    note_skipped_count(note, layout->title_count, "title line");
    if (layout->sizes.state == SIZES_SKIPPED)
        append_note(start_skipped_item(note), "the sizes on line %" PRId64, layout->sizes.line);
    if (layout->header && !layout->is_header_comment)
        append_note(start_skipped_item(note), "the header on line %" PRId64,
                    layout->header->start.line);
    if (has_labels)
        append_note(start_skipped_item(note), "the labels in column %" PRId64 " (%s to %s)",
                    columns->label_column + 1, summary->first_label.text, summary->last_label.text);
    note_skipped_count(note, layout->width - cols - has_labels, "unselected column");
    note_skipped_count(note, summary->comment_count, "comment line");
    note_skipped_count(note, layout->margin_rows + summary->empty_row_count, "empty row");
    if (filled_count > 0)
        append_note(note, "%sfilled %" PRId64 " missing value%s", note->text[0] ? "; " : "",
                    filled_count, get_plural_suffix(filled_count));
    if (note->text[0])
        append_note(note, "; kept %" PRId64 " row%s of %" PRId64 " column%s, %s%s%s",
                    summary->row_count, get_plural_suffix(summary->row_count), cols,
                    get_plural_suffix(cols), columns->end_names[0].text, cols > 1 ? " to " : "",
                    cols > 1 ? columns->end_names[1].text : "");
}
