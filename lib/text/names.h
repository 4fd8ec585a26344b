/* Names of rows, columns and vertices: lists of them, their files, and their form in text. */
#ifndef RINGMAT_TEXT_NAMES_H
#define RINGMAT_TEXT_NAMES_H

#include "text/tokenizer.h"

/* A list of byte strings. A zeroed one is empty. */
typedef struct {
    int64_t count, max_length;
    Buffer bytes;
    Buffer ends; /* of int64_t: the offset in `bytes` of each name's end */
} NameList;

/* Valid until the list changes. */
static inline TextField get_name(const NameList *names, int64_t index)
{
    const int64_t *ends = (const void *)names->ends.bytes;
    return (TextField){.start = names->bytes.bytes + (index > 0 ? ends[index - 1] : 0),
                       .end = names->bytes.bytes + ends[index]};
}

/* Appends an unquoted copy. */
[[nodiscard]] bool append_name(NameList *names, TextField name, Error *error);

void free_names(NameList *names);

typedef enum { ROW_NAMES, COLUMN_NAMES } NameAxis;

/* Reads exactly `count` names into a zeroed list, from a path or "-". The file has one name on each
 * line, or is a vertex map: lines of a number from 1, a tab and a name. In the map of a bipartite
 * graph the numbers restart at the columns, and `axis` selects the part. Errors name the file. */
[[nodiscard]] bool read_names(NameList *names, const char *path, NameAxis axis, int64_t count,
                              Error *error);

typedef enum {
    NAME_IN_LINE, /* never quoted; tabs and line ends become spaces */
    NAME_IN_MAP,  /* as in TSV, but never at the start of a line */
    NAME_IN_TSV,
    NAME_IN_CSV,
} NameSyntax;

static inline int64_t get_printed_name_capacity(int64_t length)
{
    return 2 * length + 3;
}

/* Prints an unquoted name, adds no NUL, and returns its end. Control characters become '?'. As a
 * field, the name is quoted where necessary, and gets a leading apostrophe if a spreadsheet would
 * otherwise evaluate it as a formula. */
char *print_name(char *to, TextField name, NameSyntax syntax);

/* Appends a field, unquoted, as a line of a names file. */
[[nodiscard]] bool append_name_line(Buffer *lines, TextField name, Error *error);

/* Replaces every name with its printed form. */
[[nodiscard]] bool convert_names(NameList *names, NameSyntax syntax, Error *error);

#endif
