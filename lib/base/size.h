/* Arithmetic on counts and byte sizes, which are never negative. */
#ifndef RINGMAT_BASE_SIZE_H
#define RINGMAT_BASE_SIZE_H

#include <stdckdint.h>
#include <stdint.h>

constexpr int64_t KIB = 1024;
constexpr int64_t MIB = 1024 * KIB;
constexpr int64_t GIB = 1024 * MIB;

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamp64(int64_t value, int64_t min, int64_t max)
{
    return max64(min, min64(value, max));
}

static inline int64_t ceil_div(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

static inline int64_t round_up(int64_t count, int64_t unit)
{
    return ceil_div(count, unit) * unit;
}

/* The start of part `index` when `count` items are split into `parts` nearly equal parts. */
static inline int64_t get_part_start(int64_t count, int64_t parts, int64_t index)
{
    return parts == 1 ? count * index : (int64_t)((Int128)count * index / parts);
}

/* The half-open range [start, end). */
typedef struct {
    int64_t start, end;
} IndexRange;

static inline int64_t get_length(IndexRange range)
{
    return range.end - range.start;
}

/* Part `index` of a range that is split into `part_count` nearly equal parts. */
static inline IndexRange split_range(IndexRange range, int64_t part_count, int64_t index)
{
    return (IndexRange){range.start + get_part_start(get_length(range), part_count, index),
                        range.start + get_part_start(get_length(range), part_count, index + 1)};
}

/* These two saturate at INT64_MAX, which no memory or file can hold. */
static inline int64_t saturating_mul(int64_t a, int64_t b)
{
    int64_t product;
    return ckd_mul(&product, a, b) ? INT64_MAX : product;
}

static inline int64_t saturating_add(int64_t a, int64_t b)
{
    int64_t sum;
    return ckd_add(&sum, a, b) ? INT64_MAX : sum;
}

typedef struct {
    char text[24];
} SizeText;

/* A size with a binary unit, such as "3.6 TiB". */
SizeText format_size(int64_t bytes);

#endif
