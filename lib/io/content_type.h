/* Telling text from binary data. */
#ifndef RINGMAT_IO_CONTENT_TYPE_H
#define RINGMAT_IO_CONTENT_TYPE_H

#include <stdint.h>
#include <string.h>

/* In order of increasing certainty that the bytes are text. */
typedef enum {
    CONTENT_BINARY,       /* has a NUL */
    CONTENT_CONTROL,      /* has another control character that is not white space */
    CONTENT_TEXT,         /* has neither, which is true of some int32 arrays too */
    CONTENT_NUMERIC_TEXT, /* has digits in text that is too regular to be an int32 array */
} ContentType;

/* Classifies the first bytes of an input. */
ContentType classify_content(const char *bytes, int64_t count);

/* 3 if a string starts with UTF-8's byte-order mark, and otherwise 0. */
static inline int get_utf8_mark_length(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

#endif
