/* Vectors of 64-bit lanes, for code that converts one number in each lane. They are the compiler's
 * generic vectors, so the same code serves every instruction set. A comparison gives a mask: all
 * ones in each lane where it holds. */
#ifndef RINGMAT_TEXT_LANES_H
#define RINGMAT_TEXT_LANES_H

#include "text/powers_of_ten.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

/* Vectors are passed only to inlined functions, so they do not depend on a calling convention. */
#define LANE_FUNCTION [[gnu::always_inline]] static inline

#ifdef __x86_64__
#define VECTOR_BYTES 32
#define EACH_LANE(item) item(0), item(1), item(2), item(3)
#else
#define VECTOR_BYTES 16
#define EACH_LANE(item) item(0), item(1)
#endif
enum { LANE_COUNT = VECTOR_BYTES / 8 };

typedef uint64_t Words [[gnu::vector_size(VECTOR_BYTES)]];
typedef int64_t Integers [[gnu::vector_size(VECTOR_BYTES)]];
typedef double Floats [[gnu::vector_size(VECTOR_BYTES)]];
/* The same bits in narrower elements. */
typedef int8_t Bytes [[gnu::vector_size(VECTOR_BYTES)]];
typedef uint16_t BytePairs [[gnu::vector_size(VECTOR_BYTES)]];
typedef uint32_t HalfWords [[gnu::vector_size(VECTOR_BYTES)]];

/* Without AVX2, GCC expands these vectors' comparisons into code that is slower than converting
 * one number at a time. */
static inline bool has_fast_lanes(void)
{
#if defined(__x86_64__) && !defined(__clang__)
    return __builtin_cpu_supports("x86-64-v3");
#else
    return true;
#endif
}

LANE_FUNCTION Words broadcast_word(uint64_t word)
{
    return (Words){} + word;
}

LANE_FUNCTION Words load_lanes(const void *from)
{
    Words words;
    memcpy(&words, from, sizeof words);
    return words;
}

LANE_FUNCTION Floats select_lanes(Integers mask, Floats if_set, Floats if_clear)
{
    return (Floats)((mask & (Integers)if_set) | (~mask & (Integers)if_clear));
}

LANE_FUNCTION Floats select_floats(Integers mask, double if_set, double if_clear)
{
    return select_lanes(mask, (Floats){} + if_set, (Floats){} + if_clear);
}

/* The bitwise or of all lanes. */
LANE_FUNCTION uint64_t merge_lanes(Words words)
{
    uint64_t merged = 0;
    for (int i = 0; i < LANE_COUNT; i++)
        merged |= words[i];
    return merged;
}

#define LOW_BYTE(lane) (8 * (lane))
#define LOW_BYTE_TWICE(lane) LOW_BYTE(lane), LOW_BYTE(lane)
#define LOW_BYTE_EIGHT_TIMES(lane) \
    LOW_BYTE_TWICE(lane), LOW_BYTE_TWICE(lane), LOW_BYTE_TWICE(lane), LOW_BYTE_TWICE(lane)

/* Fills each lane with its low byte. */
LANE_FUNCTION Bytes repeat_low_bytes(Words words)
{
    return __builtin_shufflevector((Bytes)words, (Bytes)words, EACH_LANE(LOW_BYTE_EIGHT_TIMES));
}

LANE_FUNCTION void store_low_bytes(uint8_t to[LANE_COUNT], Words words)
{
    auto const bytes = __builtin_shufflevector((Bytes)words, (Bytes)words, EACH_LANE(LOW_BYTE));
    memcpy(to, &bytes, LANE_COUNT);
}

/* The sum of each lane's bytes, which must be below 256. */
LANE_FUNCTION Integers sum_bytes(Words words)
{
    words += words >> 32;
    words += words >> 16;
    return (Integers)((words + (words >> 8)) & 0xff);
}

/* For integers below 2^52. A conversion instruction exists only from AVX-512 on. */
LANE_FUNCTION Floats convert_small_integers(Words integers)
{
    return (Floats)(integers | (Words)((Floats){} + 0x1p52)) - 0x1p52;
}

/* The unevaluated sums head + tail. */
typedef struct {
    Floats head, tail;
} DoubleDoubles;

/* Exact, with heads of HEAD_BITS. */
LANE_FUNCTION DoubleDoubles split_floats(Floats values)
{
    const Floats head = (Floats)((Words)values & UINT64_MAX << (DBL_MANT_DIG - HEAD_BITS));
    return (DoubleDoubles){head, values - head};
}

/* Likewise. */
LANE_FUNCTION DoubleDoubles split_integers(Words integers)
{
    const Floats high = convert_small_integers(integers >> 32) * 0x1p32;
    const Floats low = convert_small_integers(integers & UINT32_MAX);
    const Floats head = split_floats(high + low).head;
    return (DoubleDoubles){head, high - head + low};
}

/* Bounds the relative error of multiply_by_powers_of_ten, which is below 2^-75. */
constexpr double SCALING_ERROR = 0x1p-72;

/* `factors` have heads of HEAD_BITS, and |exponents| <= MAX_DECIMAL_EXPONENT. A product's head is
 * exact, so rounding affects only its tail, which is at most 2^-24 of it. */
LANE_FUNCTION DoubleDoubles multiply_by_powers_of_ten(DoubleDoubles factors,
                                                      const Integers *exponents)
{
    Floats head = {}, tail = {};
    for (int i = 0; i < LANE_COUNT; i++) {
        head[i] = powers_of_ten.head[MAX_DECIMAL_EXPONENT + (*exponents)[i]];
        tail[i] = powers_of_ten.tail[MAX_DECIMAL_EXPONENT + (*exponents)[i]];
    }
    return (DoubleDoubles){factors.head * head, factors.head * tail + factors.tail * (head + tail)};
}

#endif
