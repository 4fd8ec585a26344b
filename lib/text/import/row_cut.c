#include "text/import/row_cut.h"

RowCut find_row_cut(Tokenizer *tokenizer, RowCut previous, IndexRange columns, int64_t distance)
{
    const char *target =
        tokenizer->position + min64(distance, tokenizer->end - tokenizer->position);
    RowStart row = previous.row;
    for (bool is_in_row = previous.column > 0; is_in_row || advance_to_row(tokenizer);
         is_in_row = false) {
        if (!is_in_row)
            row = (RowStart){tokenizer->position, tokenizer->line};
        const bool may_cut = is_in_row || !is_at_empty_row(tokenizer);
        while (tokenizer->has_field) {
            TextField field;
            Error ignored; /* the parser reports it */
            skip_simple_fields(tokenizer, INT64_MAX, target);
            if (!read_field(tokenizer, &field, &ignored))
                return (RowCut){};
            if (may_cut && tokenizer->has_field && tokenizer->position >= target &&
                tokenizer->column >= columns.start && tokenizer->column < columns.end)
                return (RowCut){row, tokenizer->column};
        }
    }
    return (RowCut){};
}
