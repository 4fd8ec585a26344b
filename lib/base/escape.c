#include "base/escape.h"

#include <string.h>

/* The length of the well-formed multi-byte sequence at `bytes` (Unicode, table 3-7), or 0. */
static size_t get_sequence_length(const unsigned char *bytes, size_t available)
{
    const unsigned char lead = bytes[0];
    const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    const unsigned char min_second = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned char max_second = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (lead < 0xc2 || lead > 0xf4 || length > available || bytes[1] < min_second ||
        bytes[1] > max_second)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

size_t replace_control_characters(char *text, size_t length)
{
    size_t written = 0;
    for (size_t offset = 0; offset < length;) {
        const unsigned char *bytes = (const unsigned char *)text + offset;
        const size_t size = bytes[0] < 0x80 ? 1 : get_sequence_length(bytes, length - offset);
        const bool is_c1 = size == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0;
        if (size == 0 || is_c1 || bytes[0] < 0x20 || bytes[0] == 0x7f) {
            text[written++] = '?';
        } else {
            memmove(text + written, bytes, size);
            written += size;
        }
        offset += size == 0 ? 1 : size;
    }
    return written;
}
