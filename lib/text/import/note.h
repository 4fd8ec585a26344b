/* One line for the user about what an import skipped or found. */
#ifndef RINGMAT_TEXT_IMPORT_NOTE_H
#define RINGMAT_TEXT_IMPORT_NOTE_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    char text[512];
} ImportNote;

void append_note(ImportNote *note, const char *format, ...) PRINTF_LIKE(2);

static inline const char *get_plural_suffix(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
