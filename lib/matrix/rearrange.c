#include "matrix/rearrange.h"

#include <string.h>

/* Wider vectors would gain little, since their shuffles work within 16-byte lanes. */
enum { VECTOR_BYTES = 16 };
typedef uint8_t Vector [[gnu::vector_size(VECTOR_BYTES)]];
typedef uint16_t Vector16 [[gnu::vector_size(VECTOR_BYTES)]];
typedef uint32_t Vector32 [[gnu::vector_size(VECTOR_BYTES)]];
typedef uint64_t Vector64 [[gnu::vector_size(VECTOR_BYTES)]];

#define INDICES_1(i, n) (i), (i) + (n)
#define INDICES_2(i, n) INDICES_1(i, n), INDICES_1((i) + 1, n)
#define INDICES_4(i, n) INDICES_2(i, n), INDICES_2((i) + 2, n)
#define INDICES_8(i, n) INDICES_4(i, n), INDICES_4((i) + 4, n)
#define INTERLEAVE(Type, half)                                                                  \
    (out[0] = (Vector)__builtin_shufflevector((Type)a, (Type)b, INDICES_##half(0, 2 * (half))), \
     out[1] = (Vector)__builtin_shufflevector((Type)a, (Type)b, INDICES_##half(half, 2 * (half))))

/* Alternates the entries of `a` and `b`, which have `size` bytes. */
[[gnu::always_inline]] static inline void interleave(Vector out[2], Vector a, Vector b, int size)
{
    if (size == 1)
        INTERLEAVE(Vector, 8);
    else if (size == 2)
        INTERLEAVE(Vector16, 4);
    else if (size == 4)
        INTERLEAVE(Vector32, 2);
    else
        INTERLEAVE(Vector64, 1);
}

/* A square of n vectors is transposed by log2(n) perfect shuffles. Strides are in bytes. */
[[gnu::always_inline]] static inline void
transpose_square(char *to, int64_t to_stride, const char *from, int64_t from_stride, int size)
{
    const int n = VECTOR_BYTES / size;
    Vector rows[VECTOR_BYTES], shuffled[VECTOR_BYTES];
    for (int i = 0; i < n; i++)
        memcpy(&rows[i], from + i * from_stride, VECTOR_BYTES);
#pragma GCC unroll 4
    for (int round = 1; round < n; round *= 2) {
        for (int i = 0; i < n / 2; i++)
            interleave(&shuffled[2 * i], rows[i], rows[n / 2 + i], size);
        for (int i = 0; i < n; i++)
            rows[i] = shuffled[i];
    }
    for (int i = 0; i < n; i++)
        memcpy(to + i * to_stride, &rows[i], VECTOR_BYTES);
}

[[gnu::always_inline]] static inline void rearrange_fixed_size(View to, View from, int size)
{
    /* The part of a transposition that consists of whole squares. */
    const int n = VECTOR_BYTES / size;
    const int64_t square_rows = to.col_stride == 1 && from.row_stride == 1 ? to.rows / n * n : 0;
    const int64_t square_cols = to.cols / n * n;
    for (int64_t i = 0; i < to.rows; i++) {
        char *target = (char *)to.data + i * to.row_stride * size;
        const char *source = (const char *)from.data + i * from.row_stride * size;
        if (from.col_stride == 0 && to.col_stride == 1) { /* a fill, which is vectorised */
            int64_t entry;
            memcpy(&entry, source, (size_t)size);
            for (int64_t j = 0; j < to.cols; j++)
                memcpy(target + j * size, &entry, (size_t)size);
            continue;
        }
        for (int64_t j = 0; i < square_rows && i % n == 0 && j < square_cols; j += n)
            transpose_square(target + j * size, to.row_stride * size,
                             source + j * from.col_stride * size, from.col_stride * size, size);
#pragma GCC unroll 8
        for (int64_t j = i < square_rows ? square_cols : 0; j < to.cols; j++)
            memcpy(target + j * to.col_stride * size, source + j * from.col_stride * size,
                   (size_t)size);
    }
}

/* A constant size makes each memcpy one instruction. */
void rearrange_entries(View to, View from)
{
    switch (get_type_size(to.type)) {
    case 1:
        rearrange_fixed_size(to, from, 1);
        break;
    case 2:
        rearrange_fixed_size(to, from, 2);
        break;
    case 4:
        rearrange_fixed_size(to, from, 4);
        break;
    default:
        rearrange_fixed_size(to, from, 8);
    }
}
