/* 192-bit two's complement sums. 2^31 products of int64 entries need 158 bits. _BitInt(192) is not
 * used because GCC multiplies it through a library call. */
#ifndef RINGMAT_GEMM_INT192_H
#define RINGMAT_GEMM_INT192_H

#include "base/size.h"

typedef struct {
    uint64_t low, middle, high;
} Int192;

static inline Int192 add_int192(Int192 a, Int192 b)
{
    const Uint128 low = (Uint128)a.low + b.low;
    const Uint128 middle = (Uint128)a.middle + b.middle + (low >> 64);
    return (Int192){(uint64_t)low, (uint64_t)middle, a.high + b.high + (uint64_t)(middle >> 64)};
}

/* The low half of `a` counts as unsigned, so neither partial product overflows. */
static inline Int192 multiply_to_int192(Int128 a, int64_t b)
{
    const Int128 low = (Int128)(uint64_t)a * b;
    const Int128 high = (Int128)(int64_t)(a >> 64) * b + (low >> 64);
    return (Int192){(uint64_t)low, (uint64_t)high, (uint64_t)(high >> 64)};
}

static inline bool fits_int64(Int192 value)
{
    const uint64_t sign = value.low >> 63 ? UINT64_MAX : 0;
    return value.middle == sign && value.high == sign;
}

#endif
