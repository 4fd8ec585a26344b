/* One pass over a mapped matrix file in storage order. It saves the copy that a read makes, and
 * only the part around the current position stays resident. */
#ifndef RINGMAT_IO_MAPPED_WINDOW_H
#define RINGMAT_IO_MAPPED_WINDOW_H

#include "io/reader.h"

typedef struct {
    View matrix; /* `data` is nullptr if the file must be read instead */
    const InputStream *input;
    int64_t released_bytes;
} MappedWindow;

/* Maps the matrix, or with `transposed` its transpose, if that is possible and worth its cost. */
MappedWindow open_window(Reader *reader, bool transposed);

/* Declares that the entries before `position` are no longer needed. */
void advance_window(MappedWindow *window, Position position);

/* The mapping itself belongs to the reader. Safe on a zeroed window. */
void close_window(MappedWindow *window);

#endif
