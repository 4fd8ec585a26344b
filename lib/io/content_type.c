#include "io/content_type.h"

#include <ctype.h>

ContentType classify_content(const char *bytes, int64_t count)
{
    if (memchr(bytes, '\0', (size_t)count))
        return CONTENT_BINARY;
    /* Words count as numeric text only in lines that are too long to be ASCII by chance. */
    const bool allows_words = count >= 16 && memchr(bytes, '\n', (size_t)count);
    bool has_digit = false, is_regular = true;
    for (int64_t i = 0; i < count; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        if (iscntrl(byte) && !isspace(byte))
            return CONTENT_CONTROL;
        has_digit |= isdigit(byte) != 0;
        is_regular &=
            (allows_words && isprint(byte)) || strchr("0123456789+-.,;eEdD\" \t\r\n", byte);
    }
    return has_digit && is_regular ? CONTENT_NUMERIC_TEXT : CONTENT_TEXT;
}
