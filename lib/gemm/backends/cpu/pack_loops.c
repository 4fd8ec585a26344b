#include "gemm/backends/cpu/pack_loops.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_SHIFTER(name, Limb, Entry)                                                        \
    VECTORISED static void name(const View *target, const View *entries, int64_t min, int shift) \
    {                                                                                            \
        Limb *restrict limbs = target->data;                                                     \
        const Entry *restrict source = entries->data;                                            \
        for (int64_t i = 0, count = entries->rows * entries->cols; i < count; i++)               \
            limbs[i] = (Limb)((source[i] - (Entry)min) >> (Entry)shift);                         \
    }

DEFINE_SHIFTER(shift_32_to_8_bits, uint8_t, uint32_t)
DEFINE_SHIFTER(shift_32_to_16_bits, uint16_t, uint32_t)
DEFINE_SHIFTER(shift_64_to_8_bits, uint8_t, uint64_t)
DEFINE_SHIFTER(shift_64_to_16_bits, uint16_t, uint64_t)

#define DEFINE_EXTRACTOR(name, Limb)                                                              \
    VECTORISED static void name(const View *limbs, const View *entries, LimbFormula formula,      \
                                KDirection direction, int32_t *restrict digit_sums)               \
    {                                                                                             \
        const Limb min = (Limb)formula.min, mask = (Limb)formula.mask, bias = (Limb)formula.bias; \
        const int64_t cols = entries->cols;                                                       \
        for (int64_t i = 0; i < entries->rows; i++) {                                             \
            const Limb *restrict source = (const Limb *)entries->data + i * entries->row_stride;  \
            Limb *restrict target = (Limb *)limbs->data + i * limbs->row_stride;                  \
            int32_t sum = 0;                                                                      \
            for (int64_t j = 0; j < cols; j++) {                                                  \
                const Limb digit = (Limb)(source[j] - min) & mask;                                \
                target[j] = (Limb)(digit - bias);                                                 \
                if (direction == K_IN_ROWS)                                                       \
                    sum += digit;                                                                 \
                else                                                                              \
                    digit_sums[j] += digit;                                                       \
            }                                                                                     \
            if (direction == K_IN_ROWS)                                                           \
                digit_sums[i] += sum;                                                             \
        }                                                                                         \
    }

DEFINE_EXTRACTOR(extract_uint8_limbs, uint8_t)
DEFINE_EXTRACTOR(extract_uint16_limbs, uint16_t)

/* The limbs of word j start at limb j * word_step, and are limb_step apart. */
#define JOIN_LIMBS(Word, Limb, count, bits, word_step, limb_step)                                \
    for (int64_t i = 0; i < rows; i++) {                                                         \
        Word *restrict target = (Word *)words->data + i * words->row_stride;                     \
        const Limb *restrict source =                                                            \
            (const Limb *)limbs->data + i * ((count) / (word_step)) * stride;                    \
        for (int64_t j = 0; j < cols; j++) {                                                     \
            Word word = 0;                                                                       \
            for (int limb = 0; limb < (count); limb++)                                           \
                word |=                                                                          \
                    (Word)((source[j * (word_step) + limb * (limb_step)] & ((1U << (bits)) - 1)) \
                           << limb * (bits));                                                    \
            target[j] = word;                                                                    \
        }                                                                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

VECTORISED static void join_columns(const View *words, const View *limbs, int limb_bits)
{
    const int64_t rows = words->rows, cols = words->cols, stride = limbs->row_stride;
    if (limb_bits == 1) {
        JOIN_LIMBS(uint8_t, uint8_t, 4, 1, 1, stride)
    } else if (limb_bits == 2) {
        JOIN_LIMBS(uint8_t, uint8_t, 2, 2, 1, stride)
    } else if (limb_bits == 8) {
        JOIN_LIMBS(uint32_t, uint8_t, 4, 8, 1, stride)
    } else {
        JOIN_LIMBS(uint32_t, uint16_t, 2, 16, 1, stride)
    }
}

VECTORISED static void join_rows(const View *words, const View *limbs, int limb_bits)
{
    const int64_t rows = words->rows, cols = words->cols, stride = limbs->row_stride;
    if (limb_bits == 1) {
        JOIN_LIMBS(uint8_t, uint8_t, 4, 1, 4, 1)
    } else {
        JOIN_LIMBS(uint8_t, uint8_t, 2, 2, 2, 1)
    }
}

/* `sign_bits` has the top bit of each limb, where carries stop. */
VECTORISED static void add_words(uint32_t *restrict sum, const uint32_t *a, const uint32_t *b,
                                 int64_t word_count, uint32_t sign_bits)
{
    for (int64_t i = 0; i < word_count; i++)
        sum[i] = ((a[i] & ~sign_bits) + (b[i] & ~sign_bits)) ^ ((a[i] ^ b[i]) & sign_bits);
}

void shift_entries(View target, View entries, int64_t min, int shift)
{
    const bool to_bytes = target.type == TYPE_UINT8;
    if (entries.type == TYPE_INT64)
        (to_bytes ? shift_64_to_8_bits : shift_64_to_16_bits)(&target, &entries, min, shift);
    else
        (to_bytes ? shift_32_to_8_bits : shift_32_to_16_bits)(&target, &entries, min, shift);
}

void extract_limbs(View limbs, View entries, LimbFormula formula, KDirection direction,
                   int32_t *digit_sums)
{
    (limbs.type == TYPE_UINT8 ? extract_uint8_limbs : extract_uint16_limbs)(
        &limbs, &entries, formula, direction, digit_sums);
}

void join_limbs(View words, View limbs, int limb_bits, KDirection direction)
{
    (direction == K_IN_ROWS ? join_rows : join_columns)(&words, &limbs, limb_bits);
}

void add_planes(void *sum, const void *a, const void *b, int64_t bytes, int limb_bits)
{
    add_words(sum, a, b, bytes / 4, limb_bits == 8 ? 0x80808080 : 0x80008000);
}
