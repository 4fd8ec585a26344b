#include "text/number.h"

#include "matrix/copy.h"
#include "text/charconv.h"
#include "text/digits.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"

/* The parts of an unsigned decimal number. */
typedef struct {
    const char *mantissa, *mantissa_end; /* digits, and perhaps a point among them */
    int64_t whole_digits;                /* before the point, after applying the exponent */
    bool is_plain;                       /* digits and nothing else */
} Decimal;

/* Also replaces Fortran's exponent letter D with e. */
static bool split_decimal(char *text, Decimal *decimal)
{
    const size_t whole = strspn(text, DIGITS);
    char *next = text + whole;
    *decimal = (Decimal){.mantissa = text, .whole_digits = (int64_t)whole, .is_plain = !*next};
    const size_t fraction = *next == '.' ? strspn(++next, DIGITS) : 0;
    decimal->mantissa_end = next += fraction;
    if (whole + fraction == 0)
        return false;
    if (*next && strchr("eEdD", *next)) {
        *next++ = 'e';
        if (!isdigit((unsigned char)next[*next == '+' || *next == '-']))
            return false;
        /* Beyond these bounds every mantissa gives zero or overflows. */
        decimal->whole_digits +=
            max64(-2 * MAX_NUMBER_LENGTH, min64(strtoll(next, &next, 10), 2 * MAX_NUMBER_LENGTH));
    }
    return !*next;
}

static Number convert_to_integer(const Decimal *decimal, bool negative, ValueRange range)
{
    const Number out_of_range = {.kind = NUMBER_OUT_OF_RANGE};
    const Int128 max_magnitude = negative ? -(Int128)range.min : range.max;
    Int128 magnitude = 0;
    int64_t remaining_digits = decimal->whole_digits;
    for (const char *next = decimal->mantissa; next < decimal->mantissa_end; next++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): it does not know where strspn stops */
        if (*next == '.')
            continue;
        if (remaining_digits-- > 0)
            magnitude = magnitude * 10 + (*next - '0');
        else if (*next != '0')
            return out_of_range;
        if (magnitude > max_magnitude)
            return out_of_range;
    }
    for (; remaining_digits > 0 && magnitude > 0; remaining_digits--)
        if ((magnitude *= 10) > max_magnitude)
            return out_of_range;
    return (Number){NUMBER_INTEGER, {.integer = (int64_t)(negative ? -magnitude : magnitude)}};
}

static Number convert_to_float(const Decimal *decimal, const char *end, bool negative,
                               DataType type)
{
    double value;
    if (parse_float_prefix(decimal->mantissa, end, type == TYPE_FLOAT32, &value) != end) {
        /* Out of range: below 1 it rounds to zero, and above it is too large. */
        const char *first = decimal->mantissa + strspn(decimal->mantissa, "0.");
        const bool after_point =
            memchr(decimal->mantissa, '.', (size_t)(first - decimal->mantissa));
        if (first - decimal->mantissa - after_point < decimal->whole_digits)
            return (Number){.kind = NUMBER_OUT_OF_RANGE};
        value = 0;
    }
    return (Number){NUMBER_FLOAT, {.float64 = negative ? -value : value}};
}

static Number parse_non_finite(const char *word, bool negative, bool requires_integer)
{
    const bool is_nan = strcasecmp(word, "nan") == 0;
    if (!is_nan && strcasecmp(word, "inf") != 0 && strcasecmp(word, "infinity") != 0)
        return (Number){.kind = NUMBER_INVALID};
    const double infinity = negative ? -INFINITY : INFINITY;
    return (Number){requires_integer ? NUMBER_OUT_OF_RANGE : NUMBER_FLOAT,
                    {.float64 = is_nan ? NAN : infinity}};
}

Number parse_number(const char *text, const char *end, DataType type)
{
    const bool negative = text < end && *text == '-';
    text += negative || (text < end && *text == '+');
    const size_t length = (size_t)(end - text);
    if (length > MAX_NUMBER_LENGTH || memchr(text, '\0', length))
        return (Number){.kind = NUMBER_INVALID};
    char copy[MAX_NUMBER_LENGTH + 1];
    *(char *)mempcpy(copy, text, length) = '\0';

    const bool requires_integer = type != TYPE_NONE && !is_float_type(type);
    Decimal decimal;
    if (!split_decimal(copy, &decimal))
        return parse_non_finite(copy, negative, requires_integer);
    if (requires_integer || (type == TYPE_NONE && decimal.is_plain))
        return convert_to_integer(&decimal, negative,
                                  get_type_range(requires_integer ? type : TYPE_INT64));
    return convert_to_float(&decimal, copy + length, negative, type);
}

char *print_integer(char *to, int64_t value)
{
    return print_integer_inline(to, value);
}

char *print_float(char *to, double value, DataType type)
{
    if (isnan(value))
        return mempcpy(to, "nan", 3);
    /* Python's choice between the two notations. */
    const double magnitude = fabs(value);
    const bool is_scientific = magnitude >= 1e16 || (magnitude < 1e-4 && magnitude > 0);
    to = print_shortest_float(to, to + NUMBER_CAPACITY, value, type == TYPE_FLOAT32, is_scientific);
    return !is_scientific && value == (double)(int64_t)value ? mempcpy(to, ".0", 2) : to;
}

char *print_rounded_float(char *to, double value, int significant_digits)
{
    if (!isfinite(value))
        return print_float(to, value, TYPE_FLOAT64);
    char *end = print_general_float(to, to + NUMBER_CAPACITY, value, significant_digits);
    *end = '\0';
    return strpbrk(to, ".e") ? end : mempcpy(end, ".0", 2);
}

NumberText format_integer(int64_t value)
{
    NumberText result;
    *print_integer(result.text, value) = '\0';
    return result;
}

NumberText format_float(double value, DataType type)
{
    NumberText result;
    *print_float(result.text, value, type) = '\0';
    return result;
}

Int128Text format_int128(Int128 value)
{
    char digits[sizeof(Int128Text)], *end = digits + sizeof digits, *start = end;
    Uint128 rest = value < 0 ? -(Uint128)value : (Uint128)value;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--start = '-';
    Int128Text result = {{0}};
    memcpy(result.text, start, (size_t)(end - start));
    return result;
}

NumberText format_entry(View view, Position position)
{
    Value value;
    copy_view(make_view(&value, get_widest_type(view.type), 1, 1),
              slice_view(view, position.row, position.col, 1, 1));
    return is_float_type(view.type) ? format_float(value.float64, get_promoted_type(view.type))
                                    : format_integer(value.integer);
}
