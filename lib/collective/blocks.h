/* Arithmetic on ranks, and on the blocks of a vector. */
#ifndef RINGMAT_COLLECTIVE_BLOCKS_H
#define RINGMAT_COLLECTIVE_BLOCKS_H

#include "base/size.h"

#include <string.h>

constexpr int MAX_LOG2 = 31; /* of a rank count */

static inline int floor_log2(int x)
{
    return 31 - __builtin_clz((unsigned)x);
}

static inline int ceil_log2(int x)
{
    return x == 1 ? 0 : floor_log2(x - 1) + 1;
}

static inline int get_lowest_bit(int x)
{
    return x & -x;
}

/* x mod p, from 0 to p - 1 even for a negative x. An algorithm that needs its root at 0 works on
 * virtual ranks, v = wrap_rank(rank - root, p), and sends to wrap_rank(v + root, p). */
static inline int wrap_rank(int x, int p)
{
    return (x % p + p) % p;
}

/* Block `index` of `count` values. An empty block is still sent, so that no schedule depends on
 * `count`. */
static inline IndexRange split_vector(int64_t count, int block_count, int index)
{
    return split_range((IndexRange){0, count}, block_count, index);
}

/* Does nothing if dest == source. It copies in chunks, as Open MPI does, because one memcpy of many
 * megabytes can be a tenth slower. */
static inline void copy_values(int64_t *dest, const int64_t *source, int64_t count)
{
    constexpr int64_t CHUNK = 1 << 14;
    for (int64_t start = 0; dest != source && start < count; start += CHUNK)
        memcpy(dest + start, source + start, (size_t)min64(CHUNK, count - start) * sizeof *dest);
}

/* dest[(i + shift) mod count] = source[i] */
static inline void copy_rotated(int64_t *dest, const int64_t *source, int64_t count, int64_t shift)
{
    copy_values(dest + shift, source, count - shift);
    copy_values(dest, source + count - shift, shift);
}

#endif
