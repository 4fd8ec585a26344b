/* One number as text, in any locale. Integers never pass through a double, and floats print with
 * the fewest digits that read back to the same bits. */
#ifndef RINGMAT_TEXT_NUMBER_H
#define RINGMAT_TEXT_NUMBER_H

#include "base/size.h"
#include "matrix/view.h"

constexpr int NUMBER_CAPACITY = 32;     /* bytes that printing may overwrite, beyond its end too */
constexpr int MAX_NUMBER_LENGTH = 2048; /* enough for every digit of any float64 */

typedef enum {
    NUMBER_INVALID,
    NUMBER_INTEGER,
    NUMBER_FLOAT,
    NUMBER_OUT_OF_RANGE, /* well formed, but too large, or a fraction where an integer is required
                          */
} NumberKind;

typedef union {
    int64_t integer;
    double float64;
} Value;

typedef struct {
    NumberKind kind;
    Value as;
} Number;

/* Parses all of the text from `text` to `end`: a decimal number with an optional sign and an E or D
 * exponent, or nan, inf or infinity. With TYPE_NONE it is an integer unless it has a point or an
 * exponent. With an integer type it is an exact integer in that range, even if written as 1.5e3.
 * With a float type it is rounded once to that type. */
[[nodiscard]] Number parse_number(const char *text, const char *end, DataType type);

/* These return the end of what they print, and add no NUL. A float always has a point or an
 * exponent, or is nan, inf or -inf. `type` is the float type that it must parse back to. */
char *print_integer(char *to, int64_t value);
char *print_float(char *to, double value, DataType type);
char *print_rounded_float(char *to, double value, int significant_digits);

typedef struct {
    char text[NUMBER_CAPACITY];
} NumberText;

/* The same as strings, for printf. */
NumberText format_integer(int64_t value);
NumberText format_float(double value, DataType type);

typedef struct {
    char text[20 + NUMBER_CAPACITY];
} Int128Text;

Int128Text format_int128(Int128 value);

/* One entry of a matrix, printed as the type that it is read as. */
NumberText format_entry(View view, Position position);

#endif
