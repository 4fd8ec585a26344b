#include "text/import/field.h"

#include "base/escape.h"

#include <ctype.h>
#include <math.h>

#define DIGITS "0123456789"

/* Copies to a string, with the ASCII forms of the Unicode minus and no-break spaces. */
static bool copy_as_ascii(TextField field, char *copy)
{
    static const struct {
        const char *utf8;
        char ascii;
    } replacements[] = {{"\xe2\x88\x92", '-'}, {"\xc2\xa0", ' '}, {"\xe2\x80\xaf", ' '}};
    if (get_field_length(field) > MAX_NUMBER_LENGTH)
        return false;
    for (const char *next = field.start; next < field.end; next++, copy++) {
        if (!(*copy = *next))
            return false;
        for (int i = 0; (*copy & 0x80) && i < COUNT_OF(replacements); i++) {
            const size_t length = strlen(replacements[i].utf8);
            if (strncmp(next, replacements[i].utf8, length) == 0) {
                *copy = replacements[i].ascii;
                next += length - 1;
            }
        }
    }
    *copy = '\0';
    return true;
}

/* The end of a prefix such as -12,345,678 whose thousands `separator` separates; or nullptr. */
static char *find_grouped_end(char *text, char separator)
{
    char *next = text + (*text == '-' || *text == '+');
    const size_t leading = strspn(next, DIGITS);
    if (leading < 1 || leading > 3 || *next == '0' || next[leading] != separator)
        return nullptr;
    for (next += leading; *next == separator; next += 4)
        if (strspn(next + 1, DIGITS) != 3)
            return nullptr;
    return next;
}

static void remove_thousands_separators(char *text, char separator)
{
    const char *end = find_grouped_end(text, separator);
    if (!end)
        return;
    char *to = text;
    for (const char *next = text; *next; next++)
        if (*next != separator || next >= end)
            *to++ = *next;
    *to = '\0';
}

/* Fortran omits the letter of a three-digit exponent, as in 3.14-114. Needs one spare byte. */
static void restore_exponent_letter(char *fraction)
{
    char *sign = fraction + strspn(fraction, DIGITS);
    if (sign > fraction && (*sign == '-' || *sign == '+') && sign[1] != '0' &&
        strspn(sign + 1, DIGITS) == 3 && sign[4] == '\0') {
        memmove(sign + 1, sign, sizeof "+100");
        *sign = 'e';
    }
}

static const char *const boolean_words[] = {"false", "true", nullptr};

FieldValue parse_field(TextField field, char decimal, DataType type)
{
    FieldValue value = {.number.kind = NUMBER_INVALID, .mark = MARK_NONE};
    const int truth = *field.start >= 'F' ? find_word(field, boolean_words) : -1;
    if (truth >= 0)
        value.number = (Number){NUMBER_INTEGER, {.integer = truth}};
    char copy[MAX_NUMBER_LENGTH + 2];
    if (truth >= 0 || !copy_as_ascii(field, copy))
        return value;
    char *text = copy + strspn(copy, " ");
    for (char *end = strchr(text, '\0'); end > text && end[-1] == ' ';)
        *--end = '\0';
    if (decimal) {
        remove_thousands_separators(text, decimal == '.' ? ',' : '.');
        remove_thousands_separators(text, ' ');
    }
    char *mark = strpbrk(text, ".,");
    if (mark) {
        if ((decimal && *mark != decimal) || (*mark == ',' && !is_digit(mark[1])))
            return value;
        const char *end = find_grouped_end(text, *mark);
        value.is_mark_ambiguous = end && !*end;
        value.mark = *mark == '.' ? MARK_POINT : MARK_COMMA;
        if (*mark == '.')
            restore_exponent_letter(mark + 1);
        *mark = '.';
    }
    value.number = parse_number(text, strchr(text, '\0'), type);
    value.has_minus = *text == '-';
    value.has_exponent = strpbrk(text, "eEdD");
    return value;
}

int find_word(TextField field, const char *const words[])
{
    const size_t length = (size_t)get_field_length(field);
    for (int i = 0; words[i]; i++)
        if ((length == 0 || (*field.start | 0x20) == (*words[i] | 0x20)) &&
            strlen(words[i]) == length && strncasecmp(field.start, words[i], length) == 0)
            return i;
    return -1;
}

bool is_missing_field(TextField field)
{
    return MATCHES_ANY_WORD(field, "", "NA", "N/A", "#N/A", "<NA>", "NULL");
}

bool is_placeholder(TextField field)
{
    const size_t length = (size_t)get_field_length(field);
    if (length == 0 || isalpha((unsigned char)*field.start))
        return false;
    if (memchr(field.start, '*', length))
        return strspn(field.start, DIGITS "*.+-eEdD") >= length;
    return MATCHES_ANY_WORD(field, "?", ".", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?");
}

bool has_only_digits(TextField field)
{
    const char *next = field.start;
    while (next < field.end && is_digit(*next))
        next++;
    return next == field.end && next > field.start;
}

static bool is_number_list(TextField field)
{
    int count = 0;
    for (TextField item = field; item.start < field.end; count++) {
        for (item.end = item.start; item.end < field.end && !isblank((unsigned char)*item.end);)
            item.end++;
        if (parse_field(item, 0, TYPE_FLOAT64).number.kind == NUMBER_INVALID)
            return false;
        item.start = skip_blanks(item.end, BLANKS);
    }
    return count > 1;
}

FieldKind classify_field(TextField field, double *value)
{
    if (is_missing_field(field))
        return field.start == field.end ? FIELD_EMPTY : FIELD_NEUTRAL;
    /* A shortcut for dates and times, the most common labels that start as a number does. */
    const char *after_digits = field.start + strspn(field.start, DIGITS);
    if (after_digits > field.start && after_digits < field.end && strchr("-/:", *after_digits))
        return FIELD_WORD;
    static const char decimals[] = {0, '.', ','};
    const bool starts_with_letter = isalpha((unsigned char)*field.start);
    for (int i = 0; i < (starts_with_letter ? 1 : COUNT_OF(decimals)); i++) {
        const Number number = parse_field(field, decimals[i], TYPE_FLOAT64).number;
        if (number.kind == NUMBER_INTEGER)
            return FIELD_BOOLEAN;
        if (value)
            *value = number.as.float64;
        if (number.kind != NUMBER_INVALID)
            return isfinite(number.as.float64) ? FIELD_NUMBER : FIELD_NEUTRAL;
    }
    return !starts_with_letter && is_number_list(field) ? FIELD_NUMBER_LIST : FIELD_WORD;
}

Excerpt format_excerpt(TextField field)
{
    Excerpt excerpt = {"'"};
    constexpr int64_t MAX_LENGTH = sizeof excerpt.text - sizeof "'...'";
    char *text = excerpt.text + 1;
    int64_t length = unquote_field(text, MAX_LENGTH + 1, field) - text;
    const bool is_truncated = length > MAX_LENGTH;
    while (is_truncated && length > 0 && (text[--length] & 0xc0) == 0x80) {
        /* to the start of a UTF-8 character */
    }
    stpcpy(text + replace_control_characters(text, (size_t)length), is_truncated ? "...'" : "'");
    return excerpt;
}
