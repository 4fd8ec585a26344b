/* Converting many numbers at once, one in each vector lane. This covers what programs write:
 * [-]digits[.digits][e[+|-]digits], with up to 19 significant digits and exponents up to 256. The
 * results equal those of parse_number, to which everything else is left. */
#ifndef RINGMAT_TEXT_DECIMALS_H
#define RINGMAT_TEXT_DECIMALS_H

#include "matrix/range.h"
#include "text/number.h"

constexpr int MAX_DECIMAL_COUNT = 512;
constexpr int DECIMAL_GROUP = 4;       /* fields are converted in whole groups */
constexpr int SHORT_DECIMAL_BYTES = 8; /* without the sign */
constexpr int LONG_DECIMAL_BYTES = 24; /* without the sign and the exponent */

typedef struct {
    DataType type;    /* TYPE_INT64, or the float type to round to */
    char mark;        /* the decimal mark of floats, or 0 to allow none */
    ValueRange range; /* of integers */
} DecimalSyntax;

/* Field i lies strictly between text[before[i]] and text[after[i]]. LONG_DECIMAL_BYTES must be
 * readable before it, and 8 after it. That holds for the rest of the last group too. */
typedef struct {
    const char *text;
    const int32_t *before, *after;
    int count; /* at most MAX_DECIMAL_COUNT */
} FieldOffsets;

/* Flags. */
constexpr uint8_t DECIMAL_REJECTED = 1;    /* the value and DECIMAL_NOT_DIGITS are unspecified */
constexpr uint8_t DECIMAL_NOT_DIGITS = 2;  /* it has a mark or an exponent */
constexpr uint8_t DECIMAL_STARTS_LINE = 4; /* the byte before it is a line feed */

/* Short decimals have no exponent, and take about half the time. */
typedef enum { DECIMALS_SHORT, DECIMALS_LONG } DecimalLength;

/* Also rejects the integer -0, whose sign matters if floats follow; a float written as an integer
 * of 2^53 or more; and the few floats that are too close to a rounding boundary. The results
 * need space for whole groups. */
void convert_decimals(FieldOffsets fields, DecimalSyntax syntax, DecimalLength max_length,
                      Value *values, uint8_t *flags);

#endif
