/* Powers of ten with about 79 significant bits, for scaling that is almost always exact enough. */
#ifndef RINGMAT_TEXT_POWERS_OF_TEN_H
#define RINGMAT_TEXT_POWERS_OF_TEN_H

#ifdef __cplusplus
extern "C" {
#endif

/* Within this bound, no term of a product with a 64-bit integer overflows or is subnormal. */
constexpr int MAX_DECIMAL_EXPONENT = 280;

constexpr int HEAD_BITS = 26; /* the product of two heads is exact in float64 */

/* 10^q is head[i] + tail[i] for i = MAX_DECIMAL_EXPONENT + q, with a relative error below 2^-77. */
struct PowersOfTen {
    double head[2 * MAX_DECIMAL_EXPONENT + 1], tail[2 * MAX_DECIMAL_EXPONENT + 1];
};

extern const struct PowersOfTen powers_of_ten;

#ifdef __cplusplus
}
#endif

#endif
