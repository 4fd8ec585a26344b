/* A float is scaled by a power of ten, so that the digits to print are its integer part. With a
 * relative error of SCALING_ERROR, that decides all but a few floats, which are left out. */
#include "text/digit_batch.h"

#include "base/simd.h"
#include "text/byte_search.h"
#include "text/lanes.h"

/* The index in FloatDigits.digits after the units of the scaled value. */
constexpr int DIGITS_END = 24;

/* Exceeds the absolute error of a scaled value, which is at most 10^17. */
constexpr double TOLERANCE = 1e17 * SCALING_ERROR;

/* The state of LANE_COUNT floats, which become the decimals (high * 10^8 + low) * 10^exponents. */
typedef struct {
    Floats magnitudes, high, low;
    Integers exponents;
    Integers is_zero, is_unknown;
} ScaledFloats;

/* The same decimals with 17 digits, in the form that the scalar layout reads. */
typedef struct {
    Words first_words;           /* the first digit after seven zeros, as text */
    Words even_pairs, odd_pairs; /* of the other 16: digits 0, 1, 4, 5, ... and 2, 3, 6, 7, ... */
    Integers points;             /* as FloatDigits.point in fixed notation */
    Integers notations;
} DigitGroup;

/* To the nearest integer, for magnitudes below 2^51. */
LANE_FUNCTION Floats round_floats(Floats values)
{
    return values + 0x1.8p52 - 0x1.8p52;
}

LANE_FUNCTION Integers round_to_integers(Floats values)
{
    return (Integers)(values + 0x1.8p52) - (Integers)((Floats){} + 0x1.8p52);
}

LANE_FUNCTION Floats get_magnitudes(Floats values)
{
    return (Floats)((Integers)values & INT64_MAX);
}

LANE_FUNCTION Integers is_near(Floats values, Floats targets)
{
    return get_magnitudes(values - targets) < TOLERANCE;
}

/* Splits each half of a lane, which must be below 10^8, into two numbers of four digits. */
LANE_FUNCTION BytePairs split_into_quads(Words words)
{
    const HalfWords high = (HalfWords)words / 10000;
    return (BytePairs)(high | ((HalfWords)words - high * 10000) << 16);
}

/* Splits numbers below 100 into two digits. */
LANE_FUNCTION Words split_pairs(BytePairs pairs)
{
    const BytePairs tens = pairs * 103 >> 10;
    return (Words)(tens | (pairs - tens * 10) << 8);
}

/* floor(log10(2^(e - shift))), for the binary exponent e of each magnitude. */
LANE_FUNCTION Integers get_decimal_exponents(Floats magnitudes, int shift)
{
    const Floats exponents =
        convert_small_integers((Words)magnitudes >> 52) - (double)(1023 + shift);
    /* No product is within 1e-4 of an integer, except 0. */
    return round_to_integers(exponents * 0.30102999566398120 - (0.5 - 1e-6));
}

/* The exponents that leave `precision` digits before the point. */
LANE_FUNCTION Integers get_precision_exponents(Floats magnitudes, int precision)
{
    /* The next power of ten may lie between the magnitude and the power of two below it. */
    const Integers next = get_decimal_exponents(magnitudes, 0) + 1;
    const DoubleDoubles power =
        multiply_by_powers_of_ten((DoubleDoubles){.head = (Floats){} + 1}, &next);
    return next - precision - (magnitudes - power.head >= power.tail);
}

/* Zeros, subnormal floats and exponents beyond the table continue as 1. */
LANE_FUNCTION void start_scaling(ScaledFloats *scaled, Floats values, int precision,
                                 int significand_bits)
{
    const Floats magnitudes = get_magnitudes(values);
    const double min = significand_bits == FLT_MANT_DIG ? (double)FLT_MIN : 1e-250;
    const Integers is_regular = (magnitudes > min) & (magnitudes < 1e250);
    scaled->is_zero = magnitudes == 0;
    scaled->is_unknown = ~(is_regular | scaled->is_zero);
    scaled->magnitudes = select_lanes(is_regular, magnitudes, (Floats){} + 1);
    scaled->exponents = precision > 0
                            ? get_precision_exponents(scaled->magnitudes, precision)
                            : get_decimal_exponents(scaled->magnitudes, significand_bits - 1);
}

/* Divides by 10^exponents. `low` keeps the fraction, and may be slightly outside 0 to 10^8. */
LANE_FUNCTION void scale_floats(ScaledFloats *scaled)
{
    const Integers powers = -scaled->exponents;
    const DoubleDoubles product =
        multiply_by_powers_of_ten(split_floats(scaled->magnitudes), &powers);
    scaled->high = round_floats((product.head + product.tail) * 1e-8 - 0.5);
    /* `high` has 30 bits and 10^8 has 19, so only the last addition rounds. */
    scaled->low = product.head - scaled->high * 1e8 + product.tail;
}

/* After Schubfach (Giulietti, 2020): the scale makes the rounding interval 1 to 10 units wide. The
 * shortest decimal is then the one multiple of 10 inside it, or else the nearest integer. */
LANE_FUNCTION void find_shortest(ScaledFloats *scaled, int significand_bits)
{
    const Floats magnitudes = scaled->magnitudes;
    const Floats low = scaled->low, power_of_two = (Floats)((Words)magnitudes >> 52 << 52);
    const double half_unit = 1 / (double)(UINT64_C(1) << significand_bits);
    const Floats above = (scaled->high * 1e8 + low) * (power_of_two / magnitudes) * half_unit;
    const Floats below = above * select_floats(magnitudes == power_of_two, 0.5, 1);
    const Floats nearest = round_floats(low), multiple = round_floats(low * 0.1) * 10;
    const Floats distance = multiple - low;
    const Integers is_inside = (distance < above) & (distance > -below);
    scaled->low = select_lanes(is_inside, multiple, nearest);
    /* Below a power of two the interval is narrower, and may exclude the nearest of either kind. */
    const Integers needs_care =
        (get_magnitudes(nearest - low) > 0.5 - TOLERANCE) | (magnitudes == power_of_two);
    /* Fixed notation prints all digits of an integer, whether or not they are needed. */
    const Integers is_large = (magnitudes >= 1 / half_unit) & (magnitudes < 1e16);
    scaled->is_unknown |=
        is_near(distance, above) | is_near(distance, -below) | (~is_inside & needs_care) | is_large;
}

LANE_FUNCTION void round_to_nearest(ScaledFloats *scaled)
{
    const Floats nearest = round_floats(scaled->low);
    const Integers may_overflow = scaled->high >= 1e9 - 1; /* to 18 digits */
    scaled->is_unknown |= (get_magnitudes(nearest - scaled->low) > 0.5 - TOLERANCE) | may_overflow;
    scaled->low = nearest;
}

/* Leaves the last 16 digits in `even_pairs`, as two numbers below 10^8. */
LANE_FUNCTION void start_digits(DigitGroup *group, const ScaledFloats *scaled, int precision)
{
    const Integers low = round_to_integers(scaled->low), borrows = low < 0,
                   carries = low >= (int64_t)TEN_TO_8;
    const Integers high = (round_to_integers(scaled->high) + borrows - carries) & ~scaled->is_zero;
    const Integers rest = low + (borrows & (int64_t)TEN_TO_8) - (carries & (int64_t)TEN_TO_8);
    const HalfWords first = (HalfWords)high / (uint32_t)TEN_TO_8;
    group->first_words = (Words)first << 56 | EACH_BYTE('0');
    group->even_pairs = (Words)((HalfWords)high - first * (uint32_t)TEN_TO_8) |
                        (Words)(rest & ~scaled->is_zero) << 32;
    /* At the bounds of a precision's fixed notation, it depends on the rounding. */
    const Integers is_fixed = precision > 0
                                  ? (scaled->exponents + precision > -4) & (scaled->exponents < 0)
                                  : (scaled->magnitudes >= 1e-4) & (scaled->magnitudes < 1e16);
    group->points = DIGITS_END + scaled->exponents;
    group->notations = (scaled->is_unknown & (int)NOTATION_UNKNOWN) |
                       (~(is_fixed | scaled->is_zero) & (int)NOTATION_SCIENTIFIC);
}

LANE_FUNCTION void split_lane_digits(DigitGroup *group)
{
    const BytePairs quads = split_into_quads(group->even_pairs), hundreds = quads / 100;
    group->even_pairs = split_pairs(hundreds);
    group->odd_pairs = split_pairs(quads - hundreds * 100);
}

/* Returns a bit for each digit that is not zero. */
LANE_FUNCTION uint32_t store_digits(FloatDigits *number, const DigitGroup *group, int lane)
{
    typedef uint16_t FourPairs [[gnu::vector_size(8)]];
    const uint64_t first = group->first_words[lane];
    const ByteVector digits = '0' | (ByteVector)__builtin_shufflevector(
                                        (FourPairs)group->even_pairs[lane],
                                        (FourPairs)group->odd_pairs[lane], 0, 4, 1, 5, 2, 6, 3, 7);
    memcpy(number->digits, &first, sizeof first);
    memcpy(number->digits + sizeof first, &digits, sizeof digits);
    number->digits[DIGITS_END] = '0';
    return (uint32_t)(get_match_bits(digits > '0') << 1 | (first != EACH_BYTE('0'))) << 7;
}

/* Chooses the digits to print. Scientific notation is final only without a precision. */
LANE_FUNCTION void lay_out_float(FloatDigits *number, const DigitGroup *group, int lane,
                                 int precision)
{
    uint32_t printed = store_digits(number, group, lane);
    int point = (int)group->points[lane];
    number->notation = (uint8_t)group->notations[lane];
    if (number->notation != NOTATION_FIXED) {
        if (number->notation == NOTATION_UNKNOWN)
            return;
        const int first = __builtin_ctz(printed);
        number->exponent = (int16_t)(point - first - 1);
        if (precision > 0 && number->exponent >= -4 && number->exponent < precision)
            number->notation = NOTATION_FIXED;
        else
            point = first + 1;
    }
    if (number->notation == NOTATION_FIXED)
        printed |= 3U << (point - 1); /* a digit on each side of the point */
    number->start = (uint8_t)__builtin_ctz(printed);
    number->point = (uint8_t)point;
    number->end = (uint8_t)(32 - __builtin_clz(printed));
}

/* Each step has its own loop, which is short enough for its iterations to overlap. */
LANE_FUNCTION void compute_float_digits(FloatDigits *numbers, const Value *values, int group_count,
                                        NumberStyle style)
{
    const int precision = style.precision;
    const int significand_bits = style.type == TYPE_FLOAT32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    ScaledFloats scaled[DIGIT_BATCH_COUNT / LANE_COUNT];
    DigitGroup groups[DIGIT_BATCH_COUNT / LANE_COUNT];
    for (int i = 0; i < group_count; i++)
        start_scaling(&scaled[i], (Floats)load_lanes(values + i * LANE_COUNT), precision,
                      significand_bits);
    for (int i = 0; i < group_count; i++)
        scale_floats(&scaled[i]);
    for (int i = 0; i < group_count; i++)
        if (precision > 0)
            round_to_nearest(&scaled[i]);
        else
            find_shortest(&scaled[i], significand_bits);
    for (int i = 0; i < group_count; i++)
        start_digits(&groups[i], &scaled[i], precision);
    for (int i = 0; i < group_count; i++)
        split_lane_digits(&groups[i]);
    for (int i = 0; i < group_count; i++)
#pragma GCC unroll LANE_COUNT
        for (int lane = 0; lane < LANE_COUNT; lane++)
            lay_out_float(&numbers[i * LANE_COUNT + lane], &groups[i], lane, precision);
}

LANE_FUNCTION void compute_integer_digits(uint64_t *words, const Value *values, int group_count)
{
    for (int i = 0; i < group_count * LANE_COUNT; i += LANE_COUNT) {
        const Words integers = load_lanes(values + i), signs = (Words)((Integers)integers < 0);
        const Words quads = (Words)split_into_quads((integers ^ signs) - signs);
        const Words spread = (quads & 0xffff) | (quads & 0xffff0000) << 16;
        memcpy(words + i, &spread, sizeof spread);
    }
    for (int i = 0; i < group_count * LANE_COUNT; i += LANE_COUNT) {
        const BytePairs quads = (BytePairs)load_lanes(words + i), hundreds = quads / 100;
        const Words digits =
            split_pairs(hundreds | (BytePairs)((HalfWords)(quads - hundreds * 100) << 16));
        memcpy(words + i, &digits, sizeof digits);
    }
}

VECTORISED static void compute_in_lanes(DigitBatch *restrict batch, const Value *restrict values,
                                        int count, NumberStyle style)
{
    const int group_count = (count + LANE_COUNT - 1) / LANE_COUNT;
    if (style.type == TYPE_INT64)
        compute_integer_digits(batch->integers, values, group_count);
    else
        compute_float_digits(batch->floats, values, group_count, style);
}

static void compute_without_lanes(DigitBatch *batch, const Value *values, int count, DataType type)
{
    for (int i = 0; i < count; i++)
        if (type == TYPE_INT64)
            batch->integers[i] = split_eight_digits(get_integer_magnitude(values[i].integer));
        else
            batch->floats[i].notation = NOTATION_UNKNOWN;
}

void compute_digits(DigitBatch *batch, const Value *values, int count, NumberStyle style)
{
    Value padded[DIGIT_BATCH_COUNT];
    if (count % LANE_COUNT != 0) {
        memset(padded + count - count % LANE_COUNT, 0, sizeof(Words));
        values = memcpy(padded, values, (size_t)count * sizeof *values);
    }
    if (has_fast_lanes())
        compute_in_lanes(batch, values, count, style);
    else
        compute_without_lanes(batch, values, count, style.type);
}
