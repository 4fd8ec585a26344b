/* The meaning of one field, in the notations of spreadsheets, programs and people. */
#ifndef RINGMAT_TEXT_IMPORT_FIELD_H
#define RINGMAT_TEXT_IMPORT_FIELD_H

#include "text/number.h"
#include "text/tokenizer.h"

typedef enum { MARK_POINT, MARK_COMMA, MARK_NONE } DecimalMark;

typedef struct {
    Number number;
    DecimalMark mark;
    bool is_mark_ambiguous; /* as in 1,234, where it could be a thousands separator */
    bool has_minus, has_exponent;
} FieldValue;

/* If `decimal` is set, the other mark or a space may separate thousands. If it is 0, either mark is
 * a decimal mark. `type` is as for parse_number. */
FieldValue parse_field(TextField field, char decimal, DataType type);

typedef enum {
    FIELD_EMPTY,
    FIELD_NEUTRAL, /* NA, nan or inf: a possible value, and a possible name */
    FIELD_NUMBER,  /* in any notation, whether or not this text allows it */
    FIELD_BOOLEAN,
    FIELD_NUMBER_LIST, /* numbers separated by blanks */
    FIELD_WORD,
} FieldKind;

/* Sets *value for a FIELD_NUMBER, unless `value` is nullptr. */
FieldKind classify_field(TextField field, double *value);

/* Whether the field is empty, or NA or a synonym. */
bool is_missing_field(TextField field);

/* Whether a word stands in for numbers: Fortran's ***** or 2*0, #DIV/0! and the like, ? or a point.
 */
bool is_placeholder(TextField field);

bool has_only_digits(TextField field);

/* The index of the field in `words`, which ends with nullptr, in any letter case; or -1. */
int find_word(TextField field, const char *const words[]);

#define MATCHES_ANY_WORD(field, ...) \
    (find_word(field, (const char *const[]){__VA_ARGS__, nullptr}) >= 0)

typedef struct {
    char text[48];
} Excerpt;

/* The start of a field in quotes, for a message. */
Excerpt format_excerpt(TextField field);

#endif
