/* The next few hundred fields of a text, found and converted ahead of the tokenizer. A batch knows
 * no quotes, comments or columns: it splits the text at every delimiter and line feed. Its results
 * are used only from a position where the tokenizer is at the start of a field. */
#ifndef RINGMAT_TEXT_IMPORT_FIELD_BATCH_H
#define RINGMAT_TEXT_IMPORT_FIELD_BATCH_H

#include "text/decimals.h"
#include "text/import/values.h"
#include "text/tokenizer.h"

/* The widest row for take_batch_rows. A row that a batch holds in part is converted again. */
constexpr int MAX_BATCH_ROW_WIDTH = 48;

typedef struct {
    const char *text_start; /* nothing before it is read */
    DecimalSyntax syntax;
    const char *origin;          /* of the offsets */
    const char *resume_position; /* no batch starts before it */
    int count, index;            /* `index` follows the tokenizer */
    int run_count;               /* of the attempts to take a run */
    int32_t separators[1 + MAX_DECIMAL_COUNT +
                       8]; /* the offsets before each field, and after the last */
    uint8_t flags[MAX_DECIMAL_COUNT + 8];
    Value values[MAX_DECIMAL_COUNT];
} FieldBatch;

/* Empties the batch. */
void reset_batch(FieldBatch *batch, const char *text_start, DecimalSyntax syntax);

static inline bool is_batch_suspended(const FieldBatch *batch, const Tokenizer *tokenizer)
{
    return tokenizer->position < batch->resume_position;
}

/* Reads up to `max_count` fields of the current row, while convert_decimals accepts them. The run
 * is valid until the batch is used again. */
ValueRun take_batch_fields(FieldBatch *batch, Tokenizer *tokenizer, int64_t max_count);

typedef struct {
    int width;       /* at most MAX_BATCH_ROW_WIDTH */
    int index_count; /* 0 to 2 leading fields that must have no mark or exponent */
} RowPattern;

/* From the start of a row, reads consecutive lines while each matches `pattern` and has only such
 * fields. If there are any, the tokenizer stops at the end of the last, which starts at *last_row.
 */
ValueRun take_batch_rows(FieldBatch *batch, Tokenizer *tokenizer, RowPattern pattern,
                         const char **last_row);

#endif
