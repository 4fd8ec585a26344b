#include "io/operands.h"

#include <inttypes.h>

bool is_transposed_pair(const Reader *a, const Reader *b)
{
    const InputStream *left = a->input, *right = b->input;
    return a->header.is_transposed != b->header.is_transposed &&
           (left == right || (left->is_file && right->is_file && left->start == right->start &&
                              left->status.st_dev == right->status.st_dev &&
                              left->status.st_ino == right->status.st_ino));
}

bool match_operands(Reader *a, Reader *b, Transposition transposition, Error *error)
{
    treat_vector_as_row(a);
    if (transposition.a)
        transpose_reader(a);
    if (transposition.b)
        transpose_reader(b);
    return a->header.cols == b->header.rows ||
           FAIL(error,
                "inner dimensions differ: %s%s is %" PRId64 "x%" PRId64 " and %s%s is %" PRId64
                "x%" PRId64,
                transposition.a ? "the transpose of " : "", get_reader_name(a), a->header.rows,
                a->header.cols, transposition.b ? "the transpose of " : "", get_reader_name(b),
                b->header.rows, b->header.cols);
}
