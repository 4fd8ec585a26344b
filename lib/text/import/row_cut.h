/* Cutting a text inside its long rows, so that several threads can parse one row. */
#ifndef RINGMAT_TEXT_IMPORT_ROW_CUT_H
#define RINGMAT_TEXT_IMPORT_ROW_CUT_H

#include "base/size.h"
#include "text/tokenizer.h"

/* The start of a row, which is cheaper to keep for each row than a whole Tokenizer. */
typedef struct {
    const char *position;
    int64_t line;
} RowStart;

typedef struct {
    RowStart row;
    int64_t column; /* the number of the row's fields before the cut; 0 if there is no cut */
} RowCut;

static inline Tokenizer rewind_to_row(Tokenizer tokenizer, RowStart row)
{
    tokenizer.position = row.position;
    tokenizer.line = row.line;
    tokenizer.column = 0;
    tokenizer.in_row = tokenizer.has_field = true;
    return tokenizer;
}

/* Moves a tokenizer at the cut `previous` to the next one: the start of a field whose index is in
 * `columns`, about `distance` bytes further. Comments and rows of empty fields are not cut. Returns
 * no cut at the end of the text or at a malformed field. */
RowCut find_row_cut(Tokenizer *tokenizer, RowCut previous, IndexRange columns, int64_t distance);

#endif
