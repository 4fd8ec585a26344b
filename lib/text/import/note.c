#include "text/import/note.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void append_note(ImportNote *note, const char *format, ...)
{
    const size_t length = strlen(note->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note->text + length, sizeof note->text - length, format, arguments);
    va_end(arguments);
}
