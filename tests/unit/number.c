/* Numbers as text, against the C library's conversions and known cases. */
#include "text/number.h"
#include "text/decimals.h"
#include "text/digit_batch.h"
#include "text/digits.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static Number parse_string(const char *text, DataType type)
{
    return parse_number(text, text + strlen(text), type);
}

static void assert_integer(const char *text, DataType type, int64_t expected)
{
    assert_int_equal(parse_string(text, type).kind, NUMBER_INTEGER);
    assert_int_equal(parse_string(text, type).as.integer, expected);
}

static void assert_float(const char *text, DataType type, double expected)
{
    const Number number = parse_string(text, type);
    assert_int_equal(number.kind, NUMBER_FLOAT);
    assert_memory_equal(&number.as.float64, &expected, sizeof expected);
}

static uint64_t generate_word(uint64_t *state)
{
    return *state = *state * UINT64_C(6364136223846793005) + 1;
}

static void integers_of_every_length_match_printf(void **)
{
    uint64_t state = 1;
    for (int i = 0; i < 200000; i++) {
        const int64_t value = i == 0 ? INT64_MIN : (int64_t)generate_word(&state) >> i % 64;
        char expected[2 * NUMBER_CAPACITY] = "";
        const int length = sprintf(expected, "%" PRId64, value);
        assert_string_equal(format_integer(value).text, expected);
        assert_integer(expected, TYPE_NONE, value);

        int64_t scanned = 0;
        const bool is_read = value != INT64_MIN;
        assert_ptr_equal(scan_integer(expected, &scanned), expected + (is_read ? length : 0));
        assert_true(!is_read || scanned == value);
    }
}

static void floats_read_back_to_the_same_bits(void **)
{
    uint64_t state = 2;
    for (int i = 0; i < 100000; i++) {
        const double value = ldexp((double)(int64_t)generate_word(&state), i % 2090 - 1140);
        const NumberText text = format_float(value, TYPE_FLOAT64);
        assert_true(strtod(text.text, nullptr) == value);
        assert_float(text.text, TYPE_NONE, value);
    }
}

static void floats_print_as_python_prints_them(void **)
{
    const char *const texts[] = {"0.0",   "-0.0",   "100000.0", "0.1", "0.0001", "1e-05",
                                 "1e+16", "5e-324", "nan",      "inf", "-inf"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_string_equal(format_float(strtod(texts[i], nullptr), TYPE_FLOAT64).text, texts[i]);
    assert_string_equal(format_float(0.1F, TYPE_FLOAT32).text, "0.1");
}

static void a_required_integer_never_passes_through_a_double(void **)
{
    assert_integer("9007199254740993.0", TYPE_INT64, 9007199254740993);
    assert_integer("-9.223372036854775808D+18", TYPE_INT64, INT64_MIN);
    assert_integer("+1500e-2", TYPE_INT32, 15);
    assert_integer("0e99999999999999999999", TYPE_INT32, 0);
    assert_int_equal(parse_string("1.00000000000000000001", TYPE_INT64).kind, NUMBER_OUT_OF_RANGE);
    assert_int_equal(parse_string("2147483648", TYPE_INT32).kind, NUMBER_OUT_OF_RANGE);
    assert_int_equal(parse_string("9223372036854775808", TYPE_NONE).kind, NUMBER_OUT_OF_RANGE);
    assert_int_equal(parse_string("nan", TYPE_INT32).kind, NUMBER_OUT_OF_RANGE);
}

static void floats_round_once_and_do_not_overflow(void **)
{
    assert_float("7.038531e-26", TYPE_FLOAT32, 7.038531e-26F);
    assert_float("-.6000D+00", TYPE_NONE, -0.6);
    assert_float("-1e-999", TYPE_NONE, -0.0);
    assert_float("0.001e-60", TYPE_FLOAT32, 0);
    assert_int_equal(parse_string("0.001e999", TYPE_NONE).kind, NUMBER_OUT_OF_RANGE);
    assert_int_equal(parse_string("1e39", TYPE_FLOAT32).kind, NUMBER_OUT_OF_RANGE);
}

static void other_text_is_no_number(void **)
{
    const char *const texts[] = {"", "-", ".", "1e", "1e+", "e5", "+-1", "1 ", "0x10", "nan(1)"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_int_equal(parse_string(texts[i], TYPE_NONE).kind, NUMBER_INVALID);
}

/* Fields for convert_decimals, with a comma before and after each. */
typedef struct {
    char text[64 * MAX_DECIMAL_COUNT];
    int32_t separators[MAX_DECIMAL_COUNT + 1];
} FieldList;

typedef int FieldGenerator(char *to, uint64_t *state);

static int generate_below(uint64_t *state, int limit)
{
    return (int)((generate_word(state) >> 33) % (uint64_t)limit);
}

static double generate_float(uint64_t *state, int max_exponent)
{
    const int exponent = generate_below(state, 2 * max_exponent) - max_exponent;
    return ldexp((double)(int64_t)generate_word(state), exponent - 63);
}

static int generate_scientific(char *to, uint64_t *state)
{
    const int precision = generate_below(state, 19);
    return sprintf(to, precision % 2 ? "%.*e" : "%.*G", precision, generate_float(state, 800));
}

static int generate_fixed(char *to, uint64_t *state)
{
    const int precision = generate_below(state, 13);
    return sprintf(to, "%.*f", precision, generate_float(state, 20));
}

static int generate_short(char *to, uint64_t *state)
{
    const int precision = generate_below(state, 5);
    return sprintf(to, "%.*f", precision, generate_float(state, 9));
}

static int generate_integer(char *to, uint64_t *state)
{
    const int shift = generate_below(state, 62);
    return sprintf(to, "%" PRId64, (int64_t)generate_word(state) >> shift);
}

/* The midpoint of two neighbouring float32 or float64, to 17 or 19 digits. Many are exact. */
static int generate_midpoint(char *to, uint64_t *state)
{
    const int bits = generate_below(state, 2) ? 25 : 54;
    const uint64_t odd = generate_word(state) >> (64 - bits) | UINT64_C(1) << (bits - 1) | 1;
    const int max_exponent = generate_below(state, 2) ? 8 : 180;
    const int exponent = generate_below(state, 2 * max_exponent) - max_exponent;
    return sprintf(to, "%.*Le", 16 + 2 * generate_below(state, 2), ldexpl(odd, exponent));
}

/* Mostly digits, so that many fields are numbers or have one wrong character. */
static int generate_noise(char *to, uint64_t *state)
{
    static const char others[] = "..--+eeE /:d\0\xb5\xff";
    const int length = generate_below(state, generate_below(state, 2) ? 10 : 32);
    for (int i = 0; i < length; i++)
        to[i] = (char)(generate_below(state, 6) ? "0009123456789"[generate_below(state, 13)]
                                                : others[generate_below(state, sizeof others - 1)]);
    return length;
}

static void assert_matches_c_library(const char *start, const char *end, DataType type, Value value)
{
    char *parsed_end;
    errno = 0;
    const Value expected = type == TYPE_INT64 ? (Value){.integer = strtoll(start, &parsed_end, 10)}
                           : type == TYPE_FLOAT32 ? (Value){.float64 = strtof(start, &parsed_end)}
                                                  : (Value){.float64 = strtod(start, &parsed_end)};
    if (parsed_end != end || start == end || errno != 0 || expected.integer != value.integer)
        fail_msg("'%.*s' was converted to 0x%" PRIx64, (int)(end - start), start, value.integer);
}

/* Checks every accepted field, and returns their fraction. */
static double check_decimals(FieldGenerator *generate, DataType type, DecimalLength max_length)
{
    constexpr int BATCH_COUNT = 200;
    static FieldList list = {.separators = {LONG_DECIMAL_BYTES}};
    const DecimalSyntax syntax = {type, type == TYPE_INT64 ? 0 : '.', {INT64_MIN, INT64_MAX}};
    const FieldOffsets fields = {.text = list.text,
                                 .before = list.separators,
                                 .after = list.separators + 1,
                                 .count = MAX_DECIMAL_COUNT};
    uint64_t state = 3;
    int accepted_count = 0;
    for (int batch = 0; batch < BATCH_COUNT; batch++) {
        for (int i = 0; i < fields.count; i++) {
            const int32_t start = fields.before[i] + 1;
            list.separators[i + 1] = start + generate(list.text + start, &state);
            list.text[fields.after[i]] = ',';
        }
        Value values[MAX_DECIMAL_COUNT];
        uint8_t flags[MAX_DECIMAL_COUNT];
        convert_decimals(fields, syntax, max_length, values, flags);
        for (int i = 0; i < fields.count; i++) {
            if (flags[i] & DECIMAL_REJECTED)
                continue;
            const char *start = list.text + fields.before[i] + 1,
                       *end = list.text + fields.after[i];
            assert_matches_c_library(start, end, type, values[i]);
            assert_int_equal(flags[i],
                             start + strspn(start, "-0123456789") < end ? DECIMAL_NOT_DIGITS : 0);
            accepted_count++;
        }
    }
    return (double)accepted_count / (BATCH_COUNT * MAX_DECIMAL_COUNT);
}

static void batches_convert_common_notations_as_the_c_library_does(void **)
{
    assert_true(check_decimals(generate_scientific, TYPE_FLOAT64, DECIMALS_LONG) > 0.99);
    assert_true(check_decimals(generate_fixed, TYPE_FLOAT64, DECIMALS_LONG) == 1);
    assert_true(check_decimals(generate_fixed, TYPE_FLOAT32, DECIMALS_LONG) > 0.99);
    assert_true(check_decimals(generate_short, TYPE_FLOAT64, DECIMALS_SHORT) == 1);
    assert_true(check_decimals(generate_short, TYPE_FLOAT64, DECIMALS_LONG) == 1);
    assert_true(check_decimals(generate_short, TYPE_FLOAT32, DECIMALS_SHORT) == 1);
    assert_true(check_decimals(generate_integer, TYPE_INT64, DECIMALS_LONG) == 1);
}

static void batches_reject_what_they_cannot_convert_exactly(void **)
{
    FieldGenerator *const generators[] = {generate_midpoint, generate_noise, generate_integer,
                                          generate_scientific};
    const DataType types[] = {TYPE_INT64, TYPE_FLOAT32, TYPE_FLOAT64};
    for (int i = 0; i < COUNT_OF(generators); i++)
        for (int j = 0; j < COUNT_OF(types); j++)
            assert_true(check_decimals(generators[i], types[j], DECIMALS_SHORT) <=
                        check_decimals(generators[i], types[j], DECIMALS_LONG));
}

/* Any bits, short decimals, dyadic fractions (which give ties), and neighbours of powers. */
static double generate_printed_float(uint64_t *state)
{
    const int exponent = generate_below(state, 2200) - 1100, steps = generate_below(state, 5) - 2;
    char text[NUMBER_CAPACITY];
    Value value = {.integer = (int64_t)generate_word(state)};
    switch (generate_below(state, 6)) {
    case 0:
        return value.float64;
    case 1:
        return generate_float(state, 60);
    case 2:
        return ldexp(generate_below(state, 1 << generate_below(state, 30)), exponent / 30);
    case 3:
        value.float64 = ldexp(1, exponent);
        break;
    case 4:
        sprintf(text, "1e%d", exponent / 3);
        value.float64 = strtod(text, nullptr);
        break;
    default:
        sprintf(text, "%de%d", generate_below(state, 100000), exponent / 40);
        return strtod(text, nullptr);
    }
    value.integer += value.integer > 2 ? steps : 0;
    return value.float64;
}

static void check_digit_batches(NumberStyle style, int batch_count)
{
    uint64_t state = 4;
    for (int i = 0; i < batch_count; i++) {
        const int count = DIGIT_BATCH_COUNT - i % 4;
        Value values[DIGIT_BATCH_COUNT];
        DigitBatch batch;
        for (int j = 0; j < count; j++) {
            const double value = generate_printed_float(&state);
            values[j] = style.type == TYPE_INT64
                            ? (Value){.integer = (int64_t)generate_word(&state) >> j % 64}
                            : (Value){.float64 = style.type == TYPE_FLOAT32 ? (float)value : value};
        }
        compute_digits(&batch, values, count, style);
        for (int j = 0; j < count; j++) {
            char text[BATCH_NUMBER_CAPACITY], expected[NUMBER_CAPACITY];
            *print_from_batch(text, &batch, j, values[j], style) = '\0';
            *print_styled_number(expected, values[j], style) = '\0';
            assert_string_equal(text, expected);
        }
    }
}

static void batches_print_as_to_chars_does(void **)
{
    check_digit_batches((NumberStyle){.type = TYPE_INT64}, 500);
    check_digit_batches((NumberStyle){.type = TYPE_FLOAT64}, 4000);
    check_digit_batches((NumberStyle){.type = TYPE_FLOAT32}, 2000);
    for (int precision = 1; precision <= DBL_DECIMAL_DIG; precision++)
        check_digit_batches((NumberStyle){TYPE_FLOAT64, precision}, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_of_every_length_match_printf),
        cmocka_unit_test(floats_read_back_to_the_same_bits),
        cmocka_unit_test(floats_print_as_python_prints_them),
        cmocka_unit_test(a_required_integer_never_passes_through_a_double),
        cmocka_unit_test(floats_round_once_and_do_not_overflow),
        cmocka_unit_test(other_text_is_no_number),
        cmocka_unit_test(batches_convert_common_notations_as_the_c_library_does),
        cmocka_unit_test(batches_reject_what_they_cannot_convert_exactly),
        cmocka_unit_test(batches_print_as_to_chars_does),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
