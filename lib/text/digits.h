/* Decimal integers by SWAR, eight digits in one 64-bit word, for the inner loops. No branch depends
 * on the digit count below 8, which is unpredictable in real data. */
#ifndef RINGMAT_TEXT_DIGITS_H
#define RINGMAT_TEXT_DIGITS_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
constexpr uint64_t TEN_TO_8 = 100000000;

/* Eight bytes, the first in the low byte. */
static inline uint64_t load_bytes(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* Eight characters, with each digit as its value. */
static inline uint64_t load_digits(const char *text)
{
    return load_bytes(text) ^ EACH_BYTE('0');
}

/* The number of bytes before the first that exceeds 9. The addition sets that byte's top bit, and
 * a carry affects only later bytes. */
static inline int count_digits(uint64_t word)
{
    const uint64_t others = (word | (word + EACH_BYTE(0x76))) & EACH_BYTE(0x80);
    return others ? __builtin_ctzll(others) / 8 : 8;
}

/* The value of the first `count` digits, combined in groups of 2, 4 and 8. */
static inline uint64_t combine_digits(uint64_t word, int count)
{
    word = count ? word << (64 - 8 * count) : 0;
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Parses an optional minus and up to 19 digits, and returns their end. Returns `text` if there are
 * none, for a magnitude above INT64_MAX, and for -0, whose sign matters to a float. Eight bytes
 * must be readable after the last digit. */
static inline const char *scan_integer(const char *text, int64_t *value)
{
    static const uint32_t scale[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const bool negative = *text == '-';
    if (text[negative] < '0' || text[negative] > '9')
        return text;
    /* `length` is on the caller's critical path, so it must not depend on `negative`. */
    const uint64_t first = load_digits(text), tail = first & ~UINT64_C(0xff);
    int length = count_digits(tail);
    if (length == 0)
        __builtin_unreachable(); /* the first byte of `tail` is 0 */
    uint64_t magnitude = combine_digits(first & ~(UINT64_C(0xff) * negative), length);
    if (__builtin_expect(length == 8, 0)) {
        for (int more = 8; more == 8 && length <= 20; length += more) {
            const uint64_t word = load_digits(text + length);
            more = count_digits(word);
            magnitude = magnitude * scale[more] + combine_digits(word, more);
        }
        if (length - negative > 19 || magnitude > INT64_MAX)
            return text;
    }
    if (__builtin_expect(magnitude < negative, 0))
        return text;
    *value = (int64_t)((magnitude ^ -(uint64_t)negative) + negative);
    return text + length;
}

/* The eight digits of a value below 10^8, as load_digits would give them. */
static inline uint64_t split_eight_digits(uint64_t value)
{
    /* Split into groups of 4, 2 and 1 digits. The multiplications divide by 100 and by 10. */
    uint64_t word = value / 10000 | value % 10000 << 32;
    uint64_t high = (word * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    word = high | (word - high * 100) << 16;
    high = (word * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return high | (word - high * 10) << 8;
}

/* Prints such digits, and overwrites eight bytes. `padded` keeps leading zeros. */
static inline char *print_digit_word(char *to, uint64_t word, bool padded)
{
    const unsigned zero_bits =
        padded ? 0 : (unsigned)__builtin_ctzll(word | UINT64_C(1) << 56) & 56;
    word = htole64((word | EACH_BYTE('0')) >> zero_bits);
    memcpy(to, &word, sizeof word);
    return to + 8 - zero_bits / 8;
}

static inline char *print_eight_digits(char *to, uint64_t value, bool padded)
{
    return print_digit_word(to, split_eight_digits(value), padded);
}

static inline uint64_t get_integer_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* Overwrites up to seven bytes beyond the end that it returns. */
static inline char *print_integer_inline(char *to, int64_t value)
{
    const uint64_t magnitude = get_integer_magnitude(value);
    *to = '-';
    to += value < 0;
    if (magnitude < TEN_TO_8)
        return print_eight_digits(to, magnitude, false);
    const uint64_t high = magnitude / TEN_TO_8;
    if (high >= TEN_TO_8)
        to = print_eight_digits(to, high / TEN_TO_8, false);
    to = print_eight_digits(to, high % TEN_TO_8, high >= TEN_TO_8);
    return print_eight_digits(to, magnitude % TEN_TO_8, true);
}

#endif
