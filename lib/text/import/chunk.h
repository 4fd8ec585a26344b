/* One chunk of text, while a thread converts its fields to values. */
#ifndef RINGMAT_TEXT_IMPORT_CHUNK_H
#define RINGMAT_TEXT_IMPORT_CHUNK_H

#include "text/import/field.h"
#include "text/import/field_batch.h"
#include "text/import/row_cut.h"
#include "text/import/values.h"

/* How the numbers of one text may be written. */
typedef struct {
    DataType type; /* as for parse_number */
    char decimal;  /* as for parse_field */
    bool allows_decimal_comma;
    bool needs_proof[MARK_NONE];   /* some number must use the mark unambiguously */
    bool allows_integer_exponents; /* for TYPE_NONE, 1e+05 is an integer */
    bool has_single_digits;        /* most numbers have one digit, which has its own fast path */
    Number missing;                /* NUMBER_INVALID if a missing value is an error */
    bool has_layout_options;       /* errors may suggest them */
} NumberFormat;

typedef struct {
    int64_t line, column; /* line 0 means that there is no such field */
    Excerpt excerpt;
} SourceLocation;

/* What can be checked only over the whole text. */
typedef struct {
    SourceLocation first_marks[MARK_NONE];
    bool is_proven[MARK_NONE];    /* the mark occurs where it cannot be a thousands separator */
    SourceLocation first_inexact; /* an integer that float64 would round */
    int64_t filled_count;         /* of missing values */
    int64_t exponent_count;       /* of integers that have an exponent */
} ParseStats;

typedef struct {
    const NumberFormat *format;
    Buffer text;
    Tokenizer tokenizer;       /* after a failure, its line and column locate the error */
    RowCut start_cut, end_cut; /* if set, the chunk starts or ends inside a row */
    ValueList values;
    ParseStats stats;
    ValueRange plain_range; /* of the integers that need no further check */
    Buffer records, names;  /* for the format's own use */
    FieldBatch batch;
} TextChunk;

/* Empties everything but the text, the tokenizer and the cuts, and keeps the capacities. */
void reset_chunk(TextChunk *chunk, const NumberFormat *format);

/* Appends the row's next `count` fields to the values, or as many as remain. */
[[nodiscard]] bool read_numbers(TextChunk *chunk, int64_t count, Error *error);

/* As take_batch_rows. The values are floats if those of the chunk are, and are not appended. */
ValueRun take_plain_rows(TextChunk *chunk, RowPattern pattern, const char **last_row);

/* Appends the value of a field in any notation, with every check. */
[[nodiscard]] bool append_field_value(TextChunk *chunk, TextField field, Error *error);

#endif
