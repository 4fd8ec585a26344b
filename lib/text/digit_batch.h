/* Printing a sequence of numbers. Their digits are computed a batch ahead, one number in each
 * vector lane. The text is that of number.h, to which the rare cases are left. */
#ifndef RINGMAT_TEXT_DIGIT_BATCH_H
#define RINGMAT_TEXT_DIGIT_BATCH_H

#include "text/digits.h"
#include "text/number.h"

constexpr int DIGIT_BATCH_COUNT = 128;
constexpr int BATCH_NUMBER_CAPACITY = 48; /* as NUMBER_CAPACITY */

typedef struct {
    DataType type; /* TYPE_INT64, or the float type whose digits are printed */
    int precision; /* significant digits of floats, or 0 */
} NumberStyle;

/* The last has the bits of both others. */
typedef enum : uint8_t { NOTATION_FIXED, NOTATION_SCIENTIFIC, NOTATION_UNKNOWN = 3 } Notation;

/* The digits of a float with zeros on both sides. Of those, [start, end) are printed, with a point
 * before the index `point`. */
typedef struct {
    char digits[26];
    uint8_t start, point, end;
    Notation notation;
    int16_t exponent; /* of scientific notation */
} FloatDigits;

/* Holds the digits of DIGIT_BATCH_COUNT numbers. */
typedef union {
    uint64_t integers[DIGIT_BATCH_COUNT];      /* as from split_eight_digits; unused from 10^8 on */
    FloatDigits floats[DIGIT_BATCH_COUNT + 1]; /* printing reads into the next one */
} DigitBatch;

/* `count` is at most DIGIT_BATCH_COUNT. */
void compute_digits(DigitBatch *batch, const Value *values, int count, NumberStyle style);

/* Prints one number without a batch. */
static inline char *print_styled_number(char *to, Value value, NumberStyle style)
{
    return style.type == TYPE_INT64 ? print_integer_inline(to, value.integer)
           : style.precision > 0    ? print_rounded_float(to, value.float64, style.precision)
                                    : print_float(to, value.float64, style.type);
}

static inline char *print_float_digits(char *to, const FloatDigits *number)
{
    const int start = number->start, point = number->point, end = number->end;
    const char *digits = (const char *)number;
    to = (char *)memcpy(to, digits + start, 24) + (point - start);
    *to = '.';
    to = (char *)memcpy(to + 1, digits + point, 24) + (end - point);
    if (number->notation == NOTATION_FIXED)
        return to;
    const int exponent = number->exponent, magnitude = exponent < 0 ? -exponent : exponent;
    to -= end == point;
    *to++ = 'e';
    *to++ = exponent < 0 ? '-' : '+';
    *to = (char)('0' + magnitude / 100);
    to += magnitude >= 100;
    *to++ = (char)('0' + magnitude / 10 % 10);
    *to++ = (char)('0' + magnitude % 10);
    return to;
}

/* Prints the batch's number `index`, which is `value`. */
[[gnu::always_inline]] static inline char *
print_from_batch(char *to, const DigitBatch *batch, int64_t index, Value value, NumberStyle style)
{
    const bool is_integer = style.type == TYPE_INT64;
    const bool has_digits = is_integer ? (uint64_t)value.integer + (TEN_TO_8 - 1) < 2 * TEN_TO_8 - 1
                                       : batch->floats[index].notation != NOTATION_UNKNOWN;
    if (__builtin_expect(!has_digits, 0))
        return print_styled_number(to, value, style);
    *to = '-';
    to += value.integer < 0; /* the sign bit of a float too */
    return is_integer ? print_digit_word(to, batch->integers[index], false)
                      : print_float_digits(to, &batch->floats[index]);
}

#endif
