/* Text to a matrix file, by the rules of putMatrix(1). */
#ifndef RINGMAT_TEXT_IMPORT_H
#define RINGMAT_TEXT_IMPORT_H

#include "io/writer.h"
#include "text/import/note.h"
#include "text/import/options.h"

/* Reads a path or "-", begins the writer's matrix and appends every entry. Errors name the file,
 * and the line and column if known. The note is empty if there is nothing to report. */
[[nodiscard]] bool import_matrix(const Context *context, const char *path, ImportOptions options,
                                 Writer *writer, ImportNote *note, Error *error);

#endif
