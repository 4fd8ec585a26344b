/* The shapes of a product's operands, for every tool that makes or checks one. */
#ifndef RINGMAT_IO_OPERANDS_H
#define RINGMAT_IO_OPERANDS_H

#include "io/reader.h"

typedef struct {
    bool a, b;
} Transposition;

/* Takes a 1-D A as a row, applies the transposition to the readers, and fails unless the inner
 * dimensions agree. */
[[nodiscard]] bool match_operands(Reader *a, Reader *b, Transposition transposition, Error *error);

/* Whether matched operands are one input and its transpose, so that their product is symmetric. */
bool is_transposed_pair(const Reader *a, const Reader *b);

#endif
