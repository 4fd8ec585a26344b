#include "text/names.h"

#include "base/escape.h"
#include "base/size.h"
#include "io/content_type.h"
#include "io/input_stream.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* Ends the name that was written between the end of `bytes` and `end`. */
static bool finish_name(NameList *names, const char *end, Error *error)
{
    names->max_length = max64(names->max_length, end - (char *)get_buffer_end(&names->bytes));
    names->bytes.length = end - names->bytes.bytes;
    if (!append_bytes(&names->ends, &names->bytes.length, sizeof(int64_t), error))
        return false;
    names->count++;
    return true;
}

bool append_name(NameList *names, TextField name, Error *error)
{
    const int64_t length = get_field_length(name);
    return reserve_buffer(&names->bytes, length, error) &&
           finish_name(names, unquote_field(get_buffer_end(&names->bytes), length, name), error);
}

void free_names(NameList *names)
{
    free(names->bytes.bytes);
    free(names->ends.bytes);
    *names = (NameList){};
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

/* A leading apostrophe is itself escaped, so that the escape can be undone. */
static bool needs_apostrophe(TextField name)
{
    if (name.start == name.end || !is_one_of(*name.start, "=+-@'\t\r"))
        return false;
    return parse_number(name.start, name.end, TYPE_FLOAT64).kind == NUMBER_INVALID ||
           !is_one_of(name.start[1], "0123456789.");
}

static bool needs_quotes(TextField name, NameSyntax syntax)
{
    for (const char *next = name.start; next < name.end; next++)
        if (is_one_of(*next, syntax == NAME_IN_CSV ? "\t\r\n\",;" : "\t\r\n\""))
            return true;
    return syntax != NAME_IN_MAP && name.start < name.end && is_one_of(*name.start, "#%");
}

/* Copies a name through replace_control_characters, and restores what is harmless in a file: tabs,
 * line ends, and the letters of a single-byte encoding. Returns the end. */
static char *escape_name(char *to, TextField name)
{
    const size_t length = (size_t)get_field_length(name);
    char *end = to + replace_control_characters(memcpy(to, name.start, length), length);
    for (const char *next = name.start; to < end; to++, next++) {
        const bool is_utf8_c1 =
            *next == '\xc2' && next + 1 < name.end && ((unsigned char)next[1] & 0xe0) == 0x80;
        if (is_utf8_c1)
            next++;
        else if ((unsigned char)*next >= 0xa0 || is_one_of(*next, "\t\r\n"))
            *to = *next;
    }
    return end;
}

char *print_name(char *to, TextField name, NameSyntax syntax)
{
    const bool is_field = syntax != NAME_IN_LINE;
    const bool is_quoted = is_field && needs_quotes(name, syntax);
    /* The escaped copy lies at the end of the capacity, where the output cannot overtake it. */
    char *next = to + get_field_length(name) + 3;
    const char *end = escape_name(next, name);
    if (is_quoted)
        *to++ = '"';
    if (is_field && needs_apostrophe(name))
        *to++ = '\'';
    for (; next < end; next++) {
        if (is_quoted && *next == '"')
            *to++ = '"';
        *to++ = !is_field && is_one_of(*next, "\t\r\n") ? ' ' : *next;
    }
    if (is_quoted)
        *to++ = '"';
    return to;
}

bool append_name_line(Buffer *lines, TextField name, Error *error)
{
    /* The unquoted copy lies beyond the capacity that printing needs. */
    const int64_t length = get_field_length(name), capacity = get_printed_name_capacity(length);
    if (!reserve_buffer(lines, capacity + length, error))
        return false;
    char *to = get_buffer_end(lines), *copy = to + capacity;
    to = print_name(to, (TextField){.start = copy, .end = unquote_field(copy, length, name)},
                    NAME_IN_LINE);
    *to = '\n';
    lines->length = to + 1 - lines->bytes;
    return true;
}

bool convert_names(NameList *names, NameSyntax syntax, Error *error)
{
    NameList printed = {};
    bool ok = true;
    for (int64_t i = 0; ok && i < names->count; i++) {
        const TextField name = get_name(names, i);
        ok = reserve_buffer(&printed.bytes, get_printed_name_capacity(get_field_length(name)),
                            error) &&
             finish_name(&printed, print_name(get_buffer_end(&printed.bytes), name, syntax), error);
    }
    free_names(names);
    *names = printed;
    return ok;
}

/* Stops reading, with an error, at the first sign that the file cannot be a list of names. */
static bool read_name_file(InputStream *input, Buffer *text, Error *error)
{
    constexpr int64_t READ_BYTES = 2 * MAX_FIELD_LENGTH;
    for (int64_t length = READ_BYTES; length == READ_BYTES; text->length += length) {
        if (!reserve_buffer(text, READ_BYTES, error))
            return fail_with_prefix(error, input->name);
        char *bytes = get_buffer_end(text);
        if (!read_input(input, text->length, READ_BYTES, bytes, &length, error))
            return false;
        if (memchr(bytes, '\0', (size_t)length))
            return FAIL(error, "%s: has NUL bytes, so it is not a list of names in UTF-8",
                        input->name);
        if (length == READ_BYTES && !memchr(bytes, '\n', READ_BYTES) &&
            !memchr(bytes, '\r', READ_BYTES))
            return FAIL(error, "%s: a name is longer than the limit of %d bytes", input->name,
                        MAX_FIELD_LENGTH);
    }
    return pad_text(text, error) || fail_with_prefix(error, input->name);
}

/* Clears *is_map, and still succeeds, if the text has another form. */
static bool parse_vertex_map(NameList *names, Tokenizer text, NameAxis axis, bool *is_map,
                             Error *error)
{
    int64_t previous = 0, part = 0;
    for (*is_map = false; advance_to_line(&text);) {
        int64_t number;
        TextField name;
        if (!read_integer_field(&text, &number) || !text.has_field)
            return true;
        const bool is_restart = number == 1 && previous > 0 && part++ == 0;
        if (!is_restart && number != previous + 1)
            return true;
        previous = number;
        if (*text.position != '"') {
            name = trim_field(
                (TextField){.start = text.position, .end = find_line_end(text.position)});
        } else if (!read_field(&text, &name, error)) {
            return false;
        }
        name.start += name.start < name.end && *name.start == '\'';
        if (is_restart && axis == COLUMN_NAMES)
            free_names(names);
        if ((part == 0 || axis == COLUMN_NAMES) && !append_name(names, name, error))
            return false;
    }
    *is_map = previous > 0;
    return true;
}

/* An empty line is an empty name, except after the last of `count`. */
static bool parse_name_lines(NameList *names, Tokenizer text, int64_t count, Error *error)
{
    free_names(names);
    for (const char *start = text.position, *end; start < text.end;) {
        end = find_line_end(start);
        const TextField name = trim_field((TextField){.start = start, .end = end});
        if ((names->count < count || name.start < name.end) && !append_name(names, name, error))
            return false;
        start = end + 1 + (end[0] == '\r' && end[1] == '\n');
    }
    return true;
}

static bool parse_names(NameList *names, const Buffer *bytes, NameAxis axis, int64_t count,
                        Error *error)
{
    const Tokenizer text = {.position = bytes->bytes + get_utf8_mark_length(bytes->bytes),
                            .end = get_buffer_end(bytes),
                            .delimiter = '\t'};
    bool is_map;
    if (!parse_vertex_map(names, text, axis, &is_map, error) ||
        !(is_map || parse_name_lines(names, text, count, error)))
        return false;
    const char *unit = axis == ROW_NAMES ? "row" : "column";
    return names->count == count ||
           FAIL(error, "has %" PRId64 " name%s, but the matrix has %" PRId64 " %s%s", names->count,
                names->count == 1 ? "" : "s", count, unit, count == 1 ? "" : "s");
}

bool read_names(NameList *names, const char *path, NameAxis axis, int64_t count, Error *error)
{
    InputStream input;
    Buffer text = {};
    const bool ok =
        open_input(&input, path, error) && read_name_file(&input, &text, error) &&
        (parse_names(names, &text, axis, count, error) || fail_with_prefix(error, input.name));
    free(text.bytes);
    close_input(&input);
    return ok;
}
