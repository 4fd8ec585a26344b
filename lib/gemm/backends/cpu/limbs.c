#include "gemm/backends/cpu/limbs.h"

uint64_t get_span(ValueRange range)
{
    return (uint64_t)range.max - (uint64_t)range.min;
}

int count_span_bits(ValueRange range)
{
    return range.min == range.max ? 0 : 64 - __builtin_clzll(get_span(range));
}

Limbs split_into_limbs(ValueRange range, LimbSplit split)
{
    const int count = (count_span_bits(range) + split.width - 1) / split.width;
    const uint64_t max_top_digit = count == 0 ? 0 : get_span(range) >> (split.width * (count - 1));
    return (Limbs){split, count, range, (uint32_t)max_top_digit};
}

static uint32_t get_max_digit(const Limbs *limbs, int limb)
{
    return limb == limbs->count - 1 ? limbs->max_top_digit : (1U << limbs->split.width) - 1;
}

/* Always below the largest digit, so that the zero point is within the block's range and fits
 * int64. */
uint32_t get_limb_bias(const Limbs *limbs, int limb)
{
    const uint32_t max_digit = get_max_digit(limbs, limb);
    return limbs->split.is_unsigned || max_digit == 1 ? 0 : (max_digit + 1) / 2;
}

/* At least 1. */
static int32_t get_max_magnitude(const Limbs *limbs, int limb)
{
    const uint32_t bias = get_limb_bias(limbs, limb);
    return (int32_t)max64(bias, get_max_digit(limbs, limb) - bias);
}

int64_t get_zero_point(const Limbs *limbs)
{
    uint64_t zero_point = (uint64_t)limbs->range.min;
    for (int limb = 0; limb < limbs->count; limb++)
        zero_point += (uint64_t)get_limb_bias(limbs, limb) << (limbs->split.width * limb);
    return (int64_t)zero_point;
}

int count_planes(const Limbs *limbs)
{
    return limbs->split.karatsuba ? limbs->count * (limbs->count + 1) / 2 : limbs->count;
}

int get_sum_plane(const Limbs *limbs, int low, int high)
{
    return limbs->count + high * (high - 1) / 2 + low;
}

/* Karatsuba: a[i] b[j] + a[j] b[i] = (a[i] + a[j]) (b[i] + b[j]) - a[i] b[i] - a[j] b[j]. So among
 * the limbs that both blocks have, one product serves for two, and the subtractions go into the
 * weights of the products a[i] b[i]. A limb starts at bit 63 at most, so weights fit. */
int list_terms(const Limbs *a, const Limbs *b, Term terms[MAX_TERMS])
{
    const int shared = a->split.karatsuba ? (int)min64(a->count, b->count) : 0;
    int count = 0;
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++) {
            Term term = {.weight = (Int128)1 << (a->split.width * i + b->split.width * j),
                         .a_plane = i,
                         .b_plane = j,
                         .max_a = get_max_magnitude(a, i),
                         .max_b = get_max_magnitude(b, j)};
            if (i < shared && j < shared) {
                if (i > j)
                    continue;
                if (i < j) {
                    term.a_plane = get_sum_plane(a, i, j);
                    term.b_plane = get_sum_plane(b, i, j);
                    term.max_a += get_max_magnitude(a, j);
                    term.max_b += get_max_magnitude(b, i);
                }
                for (int other = 0; i == j && other < shared; other++)
                    term.weight -= (Int128)(other != i) << (a->split.width * (i + other));
            }
            terms[count++] = term;
        }
    return count;
}
