/* In C++, whose compiler can compute the table. */
#include "text/powers_of_ten.h"

namespace
{
__extension__ using Uint128 = unsigned __int128;

/* Leaves four bits for a multiplication by 10. Each step truncates by less than 2^-119. */
constexpr int SIGNIFICAND_BITS = 124;

/* The value significand * unit, where unit is a power of two. */
struct Power {
    Uint128 significand;
    double unit;
};

constexpr Power normalize_power(Power power)
{
    for (; power.significand >> SIGNIFICAND_BITS != 0; power.unit *= 2)
        power.significand /= 2;
    for (; power.significand >> (SIGNIFICAND_BITS - 1) == 0; power.unit /= 2)
        power.significand *= 2;
    return power;
}

constexpr void store_power(PowersOfTen &table, int exponent, Power power)
{
    const Uint128 tail = power.significand % (Uint128{1} << (SIGNIFICAND_BITS - HEAD_BITS));
    const int index = MAX_DECIMAL_EXPONENT + exponent;
    table.head[index] = static_cast<double>(power.significand - tail) * power.unit;
    table.tail[index] = static_cast<double>(tail) * power.unit;
}

consteval PowersOfTen compute_powers()
{
    PowersOfTen table{};
    Power large = normalize_power({1, 1}), small = large;
    for (int exponent = 0; exponent <= MAX_DECIMAL_EXPONENT; exponent++) {
        store_power(table, exponent, large);
        store_power(table, -exponent, small);
        large = normalize_power({large.significand * 10, large.unit});
        small = normalize_power({small.significand / 10, small.unit});
    }
    return table;
}
} // namespace

constinit const PowersOfTen powers_of_ten = compute_powers();
