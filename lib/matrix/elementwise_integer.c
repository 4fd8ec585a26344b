/* A vectorised loop where the operands' widths rule out overflow, and otherwise 128-bit arithmetic.
 */
#include "matrix/elementwise_kernels.h"

#include "base/simd.h"
#include "matrix/copy.h"
#include "matrix/range.h"
#include "matrix/rounding.h"

#include <assert.h>

/* Moves a remainder from the dividend's sign to the divisor's. */
static inline int64_t floor_remainder(int64_t remainder, int64_t divisor)
{
    return remainder != 0 && (remainder ^ divisor) < 0 ? remainder + divisor : remainder;
}

/* Within this width, an integer is the difference of two bit patterns of doubles near 1.5 * 2^52.
 * That converts either way with vector instructions, which AVX2 lacks for a cast. */
constexpr int MAX_CONVERTED_WIDTH = 50;
constexpr double CONVERSION_BIAS = 0x1.8p52;

static inline double divide_narrow_integers(int64_t a, int64_t b)
{
    const int64_t bias = (DoubleBits){CONVERSION_BIAS}.bits;
    return ((DoubleBits){.bits = bias + a}.value - CONVERSION_BIAS) /
           ((DoubleBits){.bits = bias + b}.value - CONVERSION_BIAS);
}

static inline int64_t convert_narrow_float(double whole)
{
    return (DoubleBits){whole + CONVERSION_BIAS}.bits - (DoubleBits){CONVERSION_BIAS}.bits;
}

/* The smallest w such that every value lies in -2^w .. 2^w - 1. */
VECTORISED static int find_bit_width(const int64_t *values, int64_t count)
{
    int64_t bits = 0;
    for (int64_t i = 0; i < count; i++)
        bits |= values[i] < 0 ? ~values[i] : values[i];
    return 63 - __builtin_clrsbll(bits);
}

VECTORISED static bool contains_zero(const int64_t *values, int64_t count)
{
    int64_t zero_count = 0;
    for (int64_t i = 0; i < count; i++)
        zero_count += values[i] == 0;
    return zero_count > 0;
}

/* Whether calculate_narrow_chunk can neither overflow nor round twice on these operands. */
static bool has_narrow_operands(CalcChunk chunk)
{
    const int64_t count = chunk.result.cols;
    if (get_calc_traits(chunk.operation).kind != CALC_ARITHMETIC)
        return true;
    const int a_width = find_bit_width(chunk.a, count);
    const int b_width = chunk.b == chunk.a ? a_width : find_bit_width(chunk.b, count);
    const bool is_convertible = max64(a_width, b_width) <= MAX_CONVERTED_WIDTH;
    switch (chunk.operation) {
    case CALC_MUL:
        return a_width + b_width < 63;
    case CALC_DIV:
        return is_convertible && is_float_type(chunk.result.type) &&
               is_float_division_enough((Uint128)1 << a_width, (Uint128)1 << b_width,
                                        chunk.result.type);
    case CALC_MOD: /* a rounded quotient is then at most the next integer */
        return is_convertible && !contains_zero(chunk.b, count);
    case CALC_POW:
        const ValueRange exponents =
            find_value_range(make_view((void *)chunk.b, TYPE_INT64, 1, count));
        return exponents.min >= 0 && exponents.max < 63 && a_width * exponents.max < 63;
    default:
        return a_width < 63 && b_width < 63;
    }
}

static inline int64_t calculate_narrow_entry(CalcOperation operation, int64_t a, int64_t b)
{
    switch (operation) {
    case CALC_ADD:
        return a + b;
    case CALC_SUB:
        return a - b;
    case CALC_MUL:
        return a * b;
    case CALC_MOD: /* vector units divide floats, but not integers */
        return floor_remainder(a - convert_narrow_float(trunc(divide_narrow_integers(a, b))) * b,
                               b);
    case CALC_MIN:
        return min64(a, b);
    case CALC_MAX:
        return max64(a, b);
    case CALC_NEG:
        return -a;
    case CALC_ABS:
        return a < 0 ? -a : a;
    default: /* fillnan and round */
        return a;
    }
}

/* Square-and-multiply on all entries at once, from the exponents' highest bit. */
static inline void raise_narrow_entries(const int64_t *bases, const int64_t *exponents,
                                        int64_t count, int64_t *restrict powers)
{
    const int width = find_bit_width(exponents, count), top_bit = width > 0 ? width - 1 : 0;
    assert(top_bit >= 0 && top_bit < 63);
    for (int64_t i = 0; i < count; i++)
        powers[i] = exponents[i] >> top_bit ? bases[i] : 1;
    for (int bit = top_bit - 1; bit >= 0; bit--)
        for (int64_t i = 0; i < count; i++)
            powers[i] *= powers[i] * (exponents[i] >> bit & 1 ? bases[i] : 1);
}

[[gnu::always_inline]] static inline void run_narrow_loop(CalcOperation operation, CalcKind kind,
                                                          CalcChunk chunk, void *restrict results)
{
    const int64_t *a = chunk.a, *b = chunk.b, count = chunk.result.cols;
    if (operation == CALC_POW) {
        raise_narrow_entries(a, b, count, results);
        return;
    }
    for (int64_t i = 0; i < count && kind != CALC_FUNCTION; i++) {
        if (kind == CALC_PREDICATE)
            ((int8_t *)results)[i] = (int8_t)EVALUATE_PREDICATE(operation, a[i], b[i]);
        else if (operation == CALC_DIV)
            ((double *)results)[i] = divide_narrow_integers(a[i], b[i]);
        else
            ((int64_t *)results)[i] = calculate_narrow_entry(operation, a[i], b[i]);
    }
}

/* Each case inlines the loop with a constant operation, which lets it be vectorised. */
VECTORISED static void calculate_narrow_chunk(CalcChunk chunk)
{
    const DataType type = chunk.result.type == TYPE_INT8 ? TYPE_INT8
                          : chunk.operation == CALC_DIV  ? TYPE_FLOAT64
                                                         : TYPE_INT64;
    int64_t scratch[CALC_CHUNK_ENTRIES];
    void *results = type == chunk.result.type ? chunk.result.data : scratch;
    switch (chunk.operation) {
#define AS_CASE(operation, name, symbol, operand_count, kind) \
    case operation:                                           \
        run_narrow_loop(operation, kind, chunk, results);     \
        break;
        FOR_EACH_CALC_OPERATION(AS_CASE)
    }
    if (results == scratch)
        copy_view(chunk.result, make_view(scratch, type, 1, chunk.result.cols));
}

bool raise_integer(int64_t base, uint64_t exponent, Int128 *power)
{
    *power = 1;
    for (int bit = 63 - __builtin_clzg(exponent, 64); bit >= 0; bit--)
        if (ckd_mul(power, *power, *power) || (exponent >> bit & 1 && ckd_mul(power, *power, base)))
            return false;
    return true;
}

typedef enum { RESULT_INTEGER, RESULT_FRACTION, RESULT_HUGE, RESULT_UNDEFINED } ResultClass;

/* `*value` is set for RESULT_INTEGER. RESULT_HUGE is an integer beyond 128 bits. */
static ResultClass calculate_wide_entry(CalcOperation operation, int64_t a, int64_t b,
                                        Int128 *value)
{
    switch (operation) {
    case CALC_DIV:
    case CALC_MOD:
        if (b == 0)
            return RESULT_UNDEFINED;
        const int64_t remainder = b == -1 ? 0 : a % b; /* INT64_MIN % -1 traps */
        *value = operation == CALC_MOD ? floor_remainder(remainder, b)
                 : b == -1             ? -(Int128)a
                                       : a / b;
        return operation == CALC_MOD || remainder == 0 ? RESULT_INTEGER : RESULT_FRACTION;
    case CALC_POW:
        if (b < 0 && a != 1 && a != -1)
            return a == 0 ? RESULT_UNDEFINED : RESULT_FRACTION;
        return raise_integer(a, (uint64_t)(b < 0 ? b & 1 : b), value) ? RESULT_INTEGER
                                                                      : RESULT_HUGE;
    case CALC_MUL:
        *value = (Int128)a * b;
        return RESULT_INTEGER;
    case CALC_ADD:
    case CALC_SUB:
        *value = a + (operation == CALC_ADD ? b : -(Int128)b);
        return RESULT_INTEGER;
    default:
        *value = operation == CALC_NEG || a < 0 ? -(Int128)a : a;
        return RESULT_INTEGER;
    }
}

static bool store_integer_result(CalcOperation operation, int64_t a, int64_t b, int64_t *result,
                                 Error *error)
{
    Int128 value;
    const ResultClass result_class = calculate_wide_entry(operation, a, b, &value);
    if (result_class == RESULT_UNDEFINED)
        return FAIL(error, "divides by zero");
    if (result_class == RESULT_FRACTION)
        return FAIL_AS(error, RM_INEXACT, "is not an integer");
    if (result_class == RESULT_HUGE || value != (int64_t)value)
        return FAIL_AS(error, RM_OVERFLOW, "does not fit int64");
    *result = (int64_t)value;
    return true;
}

static bool store_float_result(CalcOperation operation, int64_t a, int64_t b, DataType type,
                               void *result, Error *error)
{
    Int128 value;
    long double rounded;
    if (operation == CALC_DIV)
        rounded = round_quotient(a, b, type);
    else if (calculate_wide_entry(operation, a, b, &value) == RESULT_INTEGER)
        rounded = round_integer(value, type);
    else if (operation == CALC_MOD)
        return FAIL(error, "divides by zero");
    else /* a power that is a fraction, or beyond 128 bits */
        rounded = powl((long double)a, (long double)b);
    if (type == TYPE_FLOAT32)
        rounded = *(float *)result = (float)rounded;
    else
        rounded = *(double *)result = (double)rounded;
    if (operation == CALC_POW && a != 0 && isinf(rounded))
        return FAIL_AS(error, RM_OVERFLOW, "does not fit %s", get_type_name(type));
    return true;
}

int64_t calculate_integer_chunk(CalcChunk chunk, Error *error)
{
    const View result = chunk.result;
    if (has_narrow_operands(chunk)) {
        calculate_narrow_chunk(chunk);
        return result.cols;
    }
    const int64_t *a = chunk.a, *b = chunk.b, size = get_type_size(result.type);
    for (int64_t i = 0; i < result.cols; i++) {
        void *entry = (char *)result.data + i * size;
        if (!(result.type == TYPE_INT64
                  ? store_integer_result(chunk.operation, a[i], b[i], entry, error)
                  : store_float_result(chunk.operation, a[i], b[i], result.type, entry, error)))
            return i;
    }
    return result.cols;
}
