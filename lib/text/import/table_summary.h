/* What the import of a table has read and skipped. */
#ifndef RINGMAT_TEXT_IMPORT_TABLE_SUMMARY_H
#define RINGMAT_TEXT_IMPORT_TABLE_SUMMARY_H

#include "text/import/layout/table_columns.h"
#include "text/import/note.h"

/* What a chunk holds besides its values, or all chunks so far. */
typedef struct {
    int64_t row_count, comment_count;
    int64_t empty_row_count, first_empty_line; /* of the rows of empty fields after the last row */
    bool has_gap;                              /* a row of data follows those */
    int64_t total_line;                        /* of the last row if it holds totals, or 0 */
    int64_t last_line;                         /* that is not blank */
    Excerpt first_label, last_label;
} TableSummary;

/* Writes the note for the user, which stays empty if nothing was skipped or filled. */
void describe_table(const TableLayout *layout, const TableColumns *columns,
                    const TableSummary *summary, int64_t filled_count, ImportNote *note);

#endif
