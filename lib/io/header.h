/* The .npy header: see ringmat(5). */
#ifndef RINGMAT_IO_HEADER_H
#define RINGMAT_IO_HEADER_H

#include "matrix/view.h"

constexpr int HEADER_PREAMBLE_BYTES = 12; /* the bytes that get_header_length needs */
constexpr int WRITTEN_HEADER_BYTES = 128; /* the length of every header that format_header writes */
constexpr int MAX_HEADER_BYTES = 1 << 20; /* the maximum length that is read */

typedef struct {
    DataType type; /* as stored; get_promoted_type gives the type that users see */
    int64_t rows, cols;
    int64_t offset;        /* of the first entry; 0 in a headerless file */
    bool is_swapped;       /* not in this machine's byte order */
    bool is_fortran_order; /* column by column; false for a single row or column */
    bool is_vector;        /* 1-D, given here as one column */
    bool is_transposed;    /* the other members describe the transpose of the file's matrix */
} Header;

/* Whether the bytes begin with the .npy signature, or with a prefix of it. */
bool has_npy_signature(const char *bytes, int64_t count);

/* The whole header's length, from the first `count` bytes of a file with the signature. */
[[nodiscard]] bool get_header_length(const char *bytes, int64_t count, int64_t *length,
                                     Error *error);

/* Parses the header at the start of `count` bytes. */
[[nodiscard]] bool parse_header(const char *bytes, int64_t count, Header *header, Error *error);

/* The header that numpy.save writes for a row-major array of a result type. */
void format_header(char bytes[WRITTEN_HEADER_BYTES], DataType type, int64_t rows, int64_t cols);

/* The size of the whole file; INT64_MAX if it is larger than that. */
int64_t get_file_size(const Header *header);

#endif
