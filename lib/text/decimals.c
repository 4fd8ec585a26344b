/* A lane holds eight characters of one field. All steps are free of branches on single fields. */
#include "text/decimals.h"

#include "base/simd.h"
#include "text/digits.h"
#include "text/lanes.h"

enum { MAX_WORDS = LONG_DECIMAL_BYTES / 8 };
constexpr int STEP_COUNT = 96; /* fields whose state stays in the first-level cache */
static_assert(DECIMAL_GROUP % LANE_COUNT == 0);

/* The state of LANE_COUNT fields. */
typedef struct {
    Integers lengths; /* of the mantissas, without their signs */
    Integers is_negative;
    Integers exponents, flags;
    Words digits[MAX_WORDS]; /* their values, with the last eight in digits[0] */
    Words significands;
} Decimals;

LANE_FUNCTION Words gather_words(const char *text, const int32_t offsets[LANE_COUNT])
{
    Words words = {};
    for (int i = 0; i < LANE_COUNT; i++)
        words[i] = load_bytes(text + offsets[i]);
    return words;
}

LANE_FUNCTION Words match_character(Words text, char c)
{
    return (Words)((Bytes)text == (int8_t)c);
}

LANE_FUNCTION Words match_non_digits(Words text)
{
    return (Words)((Bytes)(text ^ EACH_BYTE('0' + 0x80)) > INT8_MIN + 9);
}

/* A mask of the bytes that are among a text's last `lengths`, in the word that has `word_index`
 * words after it. Only the low byte of a length counts. */
LANE_FUNCTION Words mask_last_bytes(Integers lengths, int word_index)
{
    const uint64_t distances = UINT64_C(0x0001020304050607) + EACH_BYTE(8) * (uint64_t)word_index;
    return (Words)(repeat_low_bytes((Words)lengths) > (Bytes)broadcast_word(distances));
}

/* As combine_digits, for eight digits. Narrow multiplications are the fastest. */
LANE_FUNCTION Words combine_lane_digits(Words digits)
{
    const BytePairs pair_weights = (BytePairs)broadcast_word(UINT64_C(0x0001006400010064));
    const HalfWords quad_weights = (HalfWords)broadcast_word(UINT64_C(1) << 32 | 10000);
    const HalfWords pairs = (HalfWords)(((BytePairs)digits * (1 + (10 << 8)) >> 8) * pair_weights);
    const Words quads = (Words)(((pairs + (pairs << 16)) >> 16) * quad_weights);
    return (quads + (quads << 32)) >> 32;
}

LANE_FUNCTION void start_decimals(Decimals *decimals, FieldOffsets fields, int index)
{
    const Words starts = gather_words(fields.text, fields.before + index);
    const Integers is_negative = (starts & 0xff00) == '-' << 8;
    Integers lengths = {};
    for (int i = 0; i < LANE_COUNT; i++)
        lengths[i] = fields.after[index + i] - fields.before[index + i];
    decimals->lengths = lengths - 1 + is_negative;
    decimals->is_negative = is_negative;
    decimals->exponents = (Integers){};
    decimals->flags = ((starts & 0xff) == '\n') & DECIMAL_STARTS_LINE;
}

/* Takes exponents of up to three digits off the fields that end at `ends`, and moves those back. */
LANE_FUNCTION void split_exponents(Decimals *decimals, const char *text, int32_t ends[LANE_COUNT])
{
    const Words last = gather_words(text - 8, ends);
    const Words letters =
        match_character(last | EACH_BYTE(0x20), 'e') & mask_last_bytes(decimals->lengths, 0);
    if (merge_lanes(letters) == 0)
        return;
    const Words suffix = letters | -letters; /* from the first letter on */
    const Words minus = match_character(last, '-') & letters << 8;
    const Words digit_mask = suffix << 8 & ~(minus | (match_character(last, '+') & letters << 8));
    const Words digits = last & digit_mask & EACH_BYTE(0xf);
    const Integers magnitudes = (Integers)combine_lane_digits(digits), is_positive = minus == 0;
    const Integers is_valid = ((Integers)digit_mask < 0) &
                              ((match_non_digits(last) & digit_mask) == 0) &
                              (magnitudes <= MAX_DECIMAL_EXPONENT - LONG_DECIMAL_BYTES);
    const Integers suffix_lengths = sum_bytes(suffix & EACH_BYTE(1));
    decimals->exponents = (is_positive - (magnitudes ^ is_positive)) & is_valid;
    decimals->lengths -= suffix_lengths;
    decimals->flags |= (letters != 0) & (DECIMAL_NOT_DIGITS | (~is_valid & DECIMAL_REJECTED));
    for (int i = 0; i < LANE_COUNT; i++)
        ends[i] -= (int32_t)suffix_lengths[i];
}

/* Deletes a decimal mark by moving the digits before it one byte towards the end, and returns the
 * number of digits after it. Sets bits of *errors for a second mark, or one at the end. */
LANE_FUNCTION Integers remove_mark(Words digits[], const Words marks[], int word_count,
                                   Words *errors)
{
    Words has_passed_mark = {}, moved_bytes = {};
    *errors |= marks[0] >> 56;
#pragma GCC unroll MAX_WORDS
    for (int j = 0; j < word_count; j++) {
        const Words has_mark = (Words)(marks[j] != 0), mark_bit = marks[j] & EACH_BYTE(1);
        const Words moved = (mark_bit + has_mark) | has_passed_mark, leading = digits[j] & moved;
        *errors |= mark_bit & moved;
        digits[j] = (digits[j] ^ leading) | leading << 8;
        if (j > 0)
            digits[j - 1] |= leading >> 56;
        has_passed_mark |= has_mark;
        moved_bytes += moved & EACH_BYTE(1);
    }
    return (8 * word_count - 1 - sum_bytes(moved_bytes)) & (Integers)has_passed_mark;
}

/* Reads the `word_count` words before `ends`, from the last to the first. */
LANE_FUNCTION void extract_digits(Decimals *decimals, const char *text,
                                  const int32_t ends[LANE_COUNT], int word_count, char mark)
{
    const Integers lengths = decimals->lengths;
    Words digits[MAX_WORDS], marks[MAX_WORDS], errors = {};
#pragma GCC unroll MAX_WORDS
    for (int j = 0; j < word_count; j++) {
        const Words word = gather_words(text - 8 * (j + 1), ends),
                    mask = mask_last_bytes(lengths, j);
        marks[j] = mark ? match_character(word, mark) & mask : (Words){};
        errors |= match_non_digits(word) & (mask ^ marks[j]);
        digits[j] = word & (mask ^ marks[j]) & EACH_BYTE(0xf);
    }
    if (mark) {
        const Integers fraction_digits = remove_mark(digits, marks, word_count, &errors);
        decimals->exponents -= fraction_digits;
        decimals->flags |= (fraction_digits > 0) & DECIMAL_NOT_DIGITS;
    }
    if (word_count == MAX_WORDS)
        errors |= digits[MAX_WORDS - 1] << 24; /* more than 19 digits */
    decimals->flags |=
        ~((errors == 0) & (lengths > 0) & (lengths <= 8 * word_count)) & DECIMAL_REJECTED;
#pragma GCC unroll MAX_WORDS
    for (int j = 0; j < word_count; j++)
        decimals->digits[j] = digits[j];
}

LANE_FUNCTION void combine_significands(Decimals *decimals, int word_count)
{
    Words significands = {};
#pragma GCC unroll MAX_WORDS
    for (int j = word_count - 1; j >= 0; j--)
        significands = significands * TEN_TO_8 + combine_lane_digits(decimals->digits[j]);
    decimals->significands = significands;
}

LANE_FUNCTION Words finish_integers(Decimals *decimals, ValueRange range)
{
    const Words signs = (Words)decimals->is_negative;
    const Integers integers = (Integers)((decimals->significands ^ signs) - signs);
    /* The sign differs for -0, and beyond int64. */
    const Integers has_wrong_sign = (integers < 0) ^ decimals->is_negative;
    decimals->flags |=
        (has_wrong_sign | (integers < range.min) | (integers > range.max)) & DECIMAL_REJECTED;
    return (Words)integers;
}

/* A short significand and its power of ten are exact, so their quotient is rounded once (Clinger,
 * 1990). */
LANE_FUNCTION Floats scale_short_decimals(const Decimals *decimals)
{
    const Integers digit_counts = -decimals->exponents;
    const Floats divisors = select_floats((digit_counts & 1) == 0, 1, 1e1) *
                            select_floats((digit_counts & 2) == 0, 1, 1e2) *
                            select_floats((digit_counts & 4) == 0, 1, 1e4);
    return convert_small_integers(decimals->significands) / divisors;
}

/* The rounding is correct if both ends of the error interval round alike (Ziv, 1991). */
LANE_FUNCTION Floats scale_long_decimals(Decimals *decimals)
{
    const DoubleDoubles product =
        multiply_by_powers_of_ten(split_integers(decimals->significands), &decimals->exponents);
    const Floats margin = product.head * SCALING_ERROR;
    const Floats magnitudes = product.head + (product.tail + margin);
    const Integers is_uncertain = magnitudes != product.head + (product.tail - margin);
    const Integers is_large_integer =
        ((decimals->flags & DECIMAL_NOT_DIGITS) == 0) & (magnitudes >= 0x1p53);
    decimals->flags |= (is_uncertain | is_large_integer) & DECIMAL_REJECTED;
    return magnitudes;
}

/* This second rounding can be wrong only for a value halfway between two float32. */
LANE_FUNCTION Floats round_to_float32(Floats magnitudes, Integers *flags)
{
    constexpr uint64_t UNIT = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG);
    const Words raised = (Words)magnitudes + UNIT / 2;
    const Integers is_normal = (magnitudes >= (double)FLT_MIN) & (magnitudes <= (double)FLT_MAX);
    *flags |= ((raised % UNIT == 0) | ~(is_normal | (magnitudes == 0))) & DECIMAL_REJECTED;
    return (Floats)(raised & -UNIT);
}

LANE_FUNCTION void store_decimals(Decimals *decimals, DecimalSyntax syntax, DecimalLength length,
                                  Value *values, uint8_t *flags)
{
    Words bits;
    if (syntax.type == TYPE_INT64) {
        bits = finish_integers(decimals, syntax.range);
    } else {
        Floats magnitudes = length == DECIMALS_SHORT ? scale_short_decimals(decimals)
                                                     : scale_long_decimals(decimals);
        if (syntax.type == TYPE_FLOAT32)
            magnitudes = round_to_float32(magnitudes, &decimals->flags);
        bits = (Words)magnitudes | (Words)decimals->is_negative << 63;
    }
    memcpy(values, &bits, sizeof bits);
    store_low_bytes(flags, (Words)decimals->flags);
}

/* Each step has its own loop, which is short enough for its iterations to overlap. */
LANE_FUNCTION void parse_mantissas(Decimals *groups, int group_count, const char *text,
                                   const int32_t *ends, int word_count, char mark)
{
    for (int i = 0; i < group_count; i++)
        extract_digits(&groups[i], text, ends + i * LANE_COUNT, word_count, mark);
    for (int i = 0; i < group_count; i++)
        combine_significands(&groups[i], word_count);
}

LANE_FUNCTION void convert_groups(FieldOffsets fields, DecimalSyntax syntax, DecimalLength length,
                                  Value *values, uint8_t *flags)
{
    Decimals groups[STEP_COUNT / LANE_COUNT];
    int32_t ends[STEP_COUNT];
    Integers needs_all_words = {};
    const int group_count = (fields.count + LANE_COUNT - 1) / LANE_COUNT;
    for (int i = 0; i < group_count; i++) {
        memcpy(ends + i * LANE_COUNT, fields.after + i * LANE_COUNT, LANE_COUNT * sizeof *ends);
        start_decimals(&groups[i], fields, i * LANE_COUNT);
        if (length == DECIMALS_LONG && syntax.type != TYPE_INT64)
            split_exponents(&groups[i], fields.text, ends + i * LANE_COUNT);
        needs_all_words |= groups[i].lengths > 8 * (MAX_WORDS - 1);
    }
    if (length == DECIMALS_SHORT)
        parse_mantissas(groups, group_count, fields.text, ends, 1, syntax.mark);
    else if (merge_lanes((Words)needs_all_words) == 0)
        parse_mantissas(groups, group_count, fields.text, ends, MAX_WORDS - 1, syntax.mark);
    else
        parse_mantissas(groups, group_count, fields.text, ends, MAX_WORDS, syntax.mark);
    for (int i = 0; i < group_count; i++)
        store_decimals(&groups[i], syntax, length, values + i * LANE_COUNT, flags + i * LANE_COUNT);
}

VECTORISED static void convert_in_lanes(FieldOffsets fields, DecimalSyntax syntax,
                                        DecimalLength max_length, Value *restrict values,
                                        uint8_t *restrict flags)
{
    if (max_length == DECIMALS_LONG)
        convert_groups(fields, syntax, DECIMALS_LONG, values, flags);
    else if (syntax.type == TYPE_INT64) /* compiled separately, without the steps for floats */
        convert_groups(fields, (DecimalSyntax){TYPE_INT64, 0, syntax.range}, DECIMALS_SHORT, values,
                       flags);
    else
        convert_groups(fields, syntax, DECIMALS_SHORT, values, flags);
}

void convert_decimals(FieldOffsets fields, DecimalSyntax syntax, DecimalLength max_length,
                      Value *values, uint8_t *flags)
{
    for (int start = 0; start < fields.count; start += STEP_COUNT) {
        const FieldOffsets part = {.text = fields.text,
                                   .before = fields.before + start,
                                   .after = fields.after + start,
                                   .count = (int)min64(fields.count - start, STEP_COUNT)};
        convert_in_lanes(part, syntax, max_length, values + start, flags + start);
    }
}
