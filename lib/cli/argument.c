#include "cli/argument.h"

#include "io/content_type.h"
#include "io/reader.h"
#include "matrix/random.h"
#include "text/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file's name in the position of a number means that the operands are in the wrong order. */
static const char *get_order_advice(const char *text, Number number, const char *name)
{
    const bool is_file = number.kind == NUMBER_INVALID && access(text, F_OK) == 0;
    return is_file && name[0] != '-' ? ", which is a file: check the order of the operands" : "";
}

int64_t parse_integer_argument(const char *text, const char *name, int64_t min, int64_t max)
{
    const Number number = parse_number(text, text + strlen(text), TYPE_INT64);
    if (number.kind != NUMBER_INTEGER || number.as.integer < min || number.as.integer > max)
        usage_error("%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'%s", name,
                    min, max, text, get_order_advice(text, number, name));
    return number.as.integer;
}

double parse_float_argument(const char *text, const char *name)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end != '\0' || isspace((unsigned char)*text) || !isfinite(value))
        usage_error("%s must be a finite number, not '%s'", name, text);
    return value;
}

int parse_choice_argument(const char *text, const char *name, const char *const choices[])
{
    char list[512] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0)
            return i;
        const size_t used = strlen(list);
        const char *last_separator = choices[i + 1] ? ", " : " or ";
        snprintf(list + used, sizeof list - used, "%s%s", i ? last_separator : "", choices[i]);
    }
    usage_error("%s must be %s, not '%s'", name, list, text);
}

DataType parse_type_option(const char *text)
{
    static const DataType types[] = {TYPE_INT8,  TYPE_INT16,   TYPE_INT32,
                                     TYPE_INT64, TYPE_FLOAT32, TYPE_FLOAT64};
    const char *names[COUNT_OF(types) + 1] = {};
    for (int i = 0; i < COUNT_OF(types); i++)
        names[i] = get_type_name(types[i]);
    return text ? types[parse_choice_argument(text, "--type", names)] : TYPE_NONE;
}

uint64_t parse_seed_option(const char *text)
{
    if (text)
        return (uint64_t)parse_integer_argument(text, "--seed", 0, INT64_MAX);
    uint64_t seed;
    Error error;
    if (!get_random_seed(&seed, &error))
        exit(finish_tool(false, &error));
    return seed & INT64_MAX; /* so that it can be passed as --seed */
}

/* A UTF-8 signature and surrounding whitespace are not part of the list. */
static bool parse_list_text(Selection *selection, char *text, ssize_t length, Error *error)
{
    if (length > 0 && text[length - 1] == '\0')
        return FAIL(error, "has NUL bytes, so it is not a list in UTF-8");
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    if (length <= 0)
        return FAIL(error, "the list is empty");
    text += get_utf8_mark_length(text);
    return parse_selection(selection, text + strspn(text, " \t\r\n"), error);
}

static bool read_selection(Selection *selection, const char *path, Error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    FILE *file = is_stdin ? stdin : fopen(path, "re");
    if (!file)
        return fail_with_errno(error, name);
    char *text = nullptr;
    const ssize_t length = getdelim(&text, &(size_t){}, '\0', file);
    const bool ok =
        (length >= 0 || feof(file) || fail_with_errno(error, name)) &&
        (parse_list_text(selection, text, length, error) || fail_with_prefix(error, name));
    free(text);
    if (!is_stdin)
        fclose(file);
    return ok;
}

Selection parse_selection_option(const char *text, const char *name)
{
    Selection selection = {};
    Error error;
    const char *path = get_list_path(text);
    if (path ? read_selection(&selection, path, &error) : parse_selection(&selection, text, &error))
        return selection;
    free_selection(&selection);
    if (!path)
        usage_error("%s: %s", name, error.message);
    exit(finish_tool(false, &error));
}

int64_t parse_dimension_argument(Arguments arguments, int index)
{
    return index < arguments.count
               ? parse_integer_argument(arguments.values[index], "M", 0, DIMENSION_MAX)
               : DIMENSION_UNKNOWN;
}

const char *get_input_argument(Arguments arguments, int index)
{
    return index < arguments.count ? arguments.values[index] : "-";
}

const char *check_output_argument(const char *text)
{
    if (*text && text[strspn(text, "0123456789")] == '\0')
        usage_error(
            "%s is a size where the output file belongs; for a file of that name write ./%s", text,
            text);
    return text;
}
