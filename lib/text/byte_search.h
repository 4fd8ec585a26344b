/* Searching text in blocks that have one bit of a word for each byte. */
#ifndef RINGMAT_TEXT_BYTE_SEARCH_H
#define RINGMAT_TEXT_BYTE_SEARCH_H

#include "text/digits.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

constexpr int SEARCH_BLOCK_BYTES = 64;

typedef int8_t ByteVector [[gnu::vector_size(16)]];

/* One bit for each byte of a comparison's result. */
static inline uint64_t get_match_bits(ByteVector matches)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)matches);
#else
    /* The multiplication moves the low bit of each byte to the top byte. */
    uint64_t bits = 0;
    for (int i = 0; i < 16; i += 8)
        bits |= (load_bytes((char *)&matches + i) & EACH_BYTE(1)) * UINT64_C(0x0102040810204080) >>
                56 << i;
    return bits;
#endif
}

/* Bit i tells whether block[i] is `c` or a line feed. */
static inline uint64_t find_separator_bits(const char block[SEARCH_BLOCK_BYTES], char c)
{
    uint64_t bits = 0;
    for (int offset = 0; offset < SEARCH_BLOCK_BYTES; offset += (int)sizeof(ByteVector)) {
        ByteVector bytes;
        memcpy(&bytes, block + offset, sizeof bytes);
        bits |= get_match_bits((bytes == (int8_t)c) | (bytes == '\n')) << offset;
    }
    return bits;
}

#endif
