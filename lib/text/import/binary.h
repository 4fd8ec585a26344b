/* The binary format of Quinn's "Parallel Programming in C with MPI and OpenMP": two native int32
 * for the rows and the columns, and then the entries in row-major order. */
#ifndef RINGMAT_TEXT_IMPORT_BINARY_H
#define RINGMAT_TEXT_IMPORT_BINARY_H

#include "io/writer.h"

/* Reads a path or "-" whose entries have `stored_type`. The result has `type`, or for TYPE_NONE the
 * promoted stored type. */
[[nodiscard]] bool import_binary(const char *path, DataType stored_type, DataType type,
                                 Writer *writer, Error *error);

#endif
