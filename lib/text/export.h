/* Writing a matrix in the formats of getMatrix(1). */
#ifndef RINGMAT_TEXT_EXPORT_H
#define RINGMAT_TEXT_EXPORT_H

#include "base/context.h"
#include "io/output.h"
#include "io/reader.h"

typedef enum {
    FORMAT_ENTRIES, /* name[1][2] = 3 */
    FORMAT_TABLE,   /* right-aligned columns; takes two passes, so a stream is buffered */
    FORMAT_CSV,
    FORMAT_TSV,
    FORMAT_EDGES,  /* the row, column and value of each nonzero */
    FORMAT_MTX,    /* Matrix Market's array form; column-major, so a stream is buffered */
    FORMAT_BINARY, /* two native int32 for the shape, and the entries in their promoted type */
} ExportFormat;

typedef struct {
    ExportFormat format;
    const char *matrix_name;   /* for FORMAT_ENTRIES */
    int precision;             /* significant digits of floats; 0 for the shortest exact form */
    const char *name_paths[2]; /* by NameAxis, or nullptr; if has_name_support */
} ExportOptions;

static inline bool has_name_support(ExportFormat format)
{
    return format >= FORMAT_TABLE && format <= FORMAT_EDGES;
}

/* Writes the whole matrix and calls finish_reading. If that fails after a stream has received any
 * bytes, the stream ends with write_failure_marker. */
[[nodiscard]] bool export_matrix(const Context *context, Reader *reader,
                                 const ExportOptions *options, Output *output, Error *error);

/* Appends a line that is invalid in every format, so that a reader of incomplete output fails. On a
 * full disk it overwrites the last bytes instead. Async-signal-safe. */
void write_failure_marker(int fd);

#endif
