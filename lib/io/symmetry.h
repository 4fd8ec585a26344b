/* Whether a matrix file equals its transpose, with values compared as matrix/compare.h does. */
#ifndef RINGMAT_IO_SYMMETRY_H
#define RINGMAT_IO_SYMMETRY_H

#include "base/context.h"
#include "io/reader.h"

/* Stops at the first difference. Makes a square stream seekable, so call it before reading any
 * entry. */
[[nodiscard]] bool check_symmetry(const Context *context, Reader *reader, bool *is_symmetric,
                                  Error *error);

#endif
