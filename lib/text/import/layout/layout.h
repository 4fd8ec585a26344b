/* Where the data of a table or an edge list is. The files of this directory hold every heuristic,
 * with the rules that putMatrix(1) states. Their pointers into the text are valid until run_scan.
 */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_LAYOUT_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_LAYOUT_H

#include "text/import/layout/sample.h"

constexpr int64_t NO_COLUMN = -1;

/* A first line of sizes, whose meaning is settled once the rows have been counted. */
typedef struct {
    enum {
        SIZES_ABSENT,
        SIZES_SKIPPED,   /* it cannot be data, so it must match */
        SIZES_AMBIGUOUS, /* it was read as data, so it must not match */
    } state;
    bool has_entry_count; /* as in Matrix Market */
    int64_t line;
    int64_t row_count;    /* of the rows after it */
    int64_t vertex_count; /* of an edge list */
} SizeLine;

typedef struct {
    RowSample sample;
    RowSpan data;
    Tokenizer start;    /* before the first row of data */
    int64_t first_line; /* of that row */
    int64_t width;      /* fields in a row, without the empty ones that end every row */
    int64_t title_count;
    int64_t margin_rows; /* of empty fields, above data that has no header */
    SizeLine sizes;

    const SampleRow *header; /* or nullptr */
    bool is_header_comment;
    int64_t index_columns; /* of labels, if the header has several levels; otherwise 0 */
    int64_t header_offset; /* 1 if the header has no field for the first column */

    int64_t label_column;     /* or NO_COLUMN */
    int64_t metadata_columns; /* leading columns that are not data, the labels included */
    bool has_inferred_labels; /* only the absence of numbers marks them */
} TableLayout;

/* The header's field for a column; an empty one if there is none. */
static inline TextField get_column_name(const TableLayout *layout, int64_t column)
{
    if (!layout->header || column < layout->header_offset)
        return (TextField){.start = layout->sample.start.end, .end = layout->sample.start.end};
    return peek_field(layout->header->start, column - layout->header_offset);
}

#endif
