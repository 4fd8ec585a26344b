/* How a block's entries are split into limbs, and which products of limbs make up their product.
 *
 * entry - min is split into digits of `width` bits. A limb is a digit minus its bias, which centres
 * it on zero:
 *
 *     entry = zero_point + limb[0] + limb[1] * 2^width + limb[2] * 2^(2 * width) + ...
 *
 * A plane is one limb of every entry of the block, so a constant block has none. For Karatsuba's
 * method, further planes hold the sums of each pair of limbs. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_LIMBS_H
#define RINGMAT_GEMM_BACKENDS_CPU_LIMBS_H

#include "base/size.h"
#include "matrix/type.h"

/* Only a kernel that takes no wider limbs gets narrower ones, and then only if they are few. */
constexpr int MIN_LIMB_WIDTH = 5;
constexpr int MAX_LIMBS = (64 + MIN_LIMB_WIDTH - 1) / MIN_LIMB_WIDTH;
constexpr int MAX_TERMS = MAX_LIMBS * MAX_LIMBS;

/* The same for all blocks of an operand. */
typedef struct {
    int width;
    bool is_unsigned; /* the bias is 0 */
    bool karatsuba;   /* then both operands have the same width */
} LimbSplit;

typedef struct {
    LimbSplit split;
    int count;
    ValueRange range;
    uint32_t max_top_digit;
} Limbs;

Limbs split_into_limbs(ValueRange range, LimbSplit split);

/* max - min, and the number of bits in that. */
uint64_t get_span(ValueRange range);
int count_span_bits(ValueRange range);

uint32_t get_limb_bias(const Limbs *limbs, int limb);
int64_t get_zero_point(const Limbs *limbs);
int count_planes(const Limbs *limbs);

/* The plane of limb[low] + limb[high], for low < high. */
int get_sum_plane(const Limbs *limbs, int low, int high);

/* The product of two blocks minus their zero points is the sum of weight * a_plane * b_plane. */
typedef struct {
    Int128 weight;
    int a_plane, b_plane;
    int32_t max_a, max_b; /* the magnitudes of these planes' limbs; at least 1 */
} Term;

/* Returns the number of terms. */
int list_terms(const Limbs *a, const Limbs *b, Term terms[MAX_TERMS]);

#endif
