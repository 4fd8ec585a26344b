/* Making untrusted text, such as a file name or a cell, safe for a terminal or a line of output. */
#ifndef RINGMAT_BASE_ESCAPE_H
#define RINGMAT_BASE_ESCAPE_H

#include <stddef.h>

/* Replaces each C0 or C1 control character, DEL, and each byte that is not part of a valid UTF-8
 * sequence with '?', in place. Returns the new length, which is at most `length`. */
[[nodiscard]] size_t replace_control_characters(char *text, size_t length);

#endif
