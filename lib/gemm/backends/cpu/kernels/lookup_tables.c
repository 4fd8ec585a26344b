#include "gemm/backends/cpu/kernels/lookup_tables.h"

/* A table is linear in the limbs of its word, so as one 128-bit integer it is a sum of multiples of
 * a few basis tables. The borrows between bytes cancel, since every final byte is in range. */

#define BYTE(f, limb, b) ((Uint128)f(b, limb) << 8 * (b))
#define FOUR_BYTES(f, limb, b) \
    (BYTE(f, limb, b) + BYTE(f, limb, (b) + 1) + BYTE(f, limb, (b) + 2) + BYTE(f, limb, (b) + 3))
#define BASIS(f, limb)                                                          \
    (FOUR_BYTES(f, limb, 0) + FOUR_BYTES(f, limb, 4) + FOUR_BYTES(f, limb, 8) + \
     FOUR_BYTES(f, limb, 12))

/* The value of one limb of a word. The bits of -2 never occur in a ternary word, and count as 0
 * so that its unused entries stay in range too. */
#define BIT(word, limb) ((word) >> (limb) & 1)
#define QUATERNARY(word, limb) (BIT(word, 2 * (limb)) - 2 * BIT(word, 2 * (limb) + 1))
#define TERNARY(word, limb) (QUATERNARY(word, limb) * BIT(word, 2 * (limb)))

constexpr LookupTable ONES = ~(Uint128)0 / 255;
constexpr LookupTable BIT_0 = BASIS(BIT, 0);
constexpr LookupTable BIT_1 = BASIS(BIT, 1);
constexpr LookupTable BIT_2 = BASIS(BIT, 2);
constexpr LookupTable BIT_3 = BASIS(BIT, 3);
constexpr LookupTable TERNARY_0 = BASIS(TERNARY, 0);
constexpr LookupTable TERNARY_1 = BASIS(TERNARY, 1);
constexpr LookupTable QUATERNARY_0 = BASIS(QUATERNARY, 0);
constexpr LookupTable QUATERNARY_1 = BASIS(QUATERNARY, 1);

#define TERM(f, word, limb) ((Uint128)f(word, limb) * f##_##limb)
#define BINARY_TABLE(a) (TERM(BIT, a, 0) + TERM(BIT, a, 1) + TERM(BIT, a, 2) + TERM(BIT, a, 3))
#define TERNARY_TABLE(a) (TERNARY_BIAS * ONES + TERM(TERNARY, a, 0) + TERM(TERNARY, a, 1))
#define QUATERNARY_TABLE(a) \
    (QUATERNARY_BIAS * ONES + TERM(QUATERNARY, a, 0) + TERM(QUATERNARY, a, 1))

/* The tables of all 16 words, each plus `high`; and those of all 256 pairs of words. */
#define ROW(t, high)                                                                          \
    t(0) + (high), t(1) + (high), t(2) + (high), t(3) + (high), t(4) + (high), t(5) + (high), \
        t(6) + (high), t(7) + (high), t(8) + (high), t(9) + (high), t(10) + (high),           \
        t(11) + (high), t(12) + (high), t(13) + (high), t(14) + (high), t(15) + (high)
#define FOUR_ROWS(t, a) \
    ROW(t, 16 * t(a)), ROW(t, 16 * t((a) + 1)), ROW(t, 16 * t((a) + 2)), ROW(t, 16 * t((a) + 3))
#define PAIRS(t) FOUR_ROWS(t, 0), FOUR_ROWS(t, 4), FOUR_ROWS(t, 8), FOUR_ROWS(t, 12)

const LookupTable binary_tables[256] = {PAIRS(BINARY_TABLE)};
const LookupTable ternary_tables[256] = {PAIRS(TERNARY_TABLE)};
const LookupTable quaternary_tables[16] = {ROW(QUATERNARY_TABLE, 0)};
