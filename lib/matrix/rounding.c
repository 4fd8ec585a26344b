#include "matrix/rounding.h"

static Uint128 get_magnitude(Int128 value)
{
    return value < 0 ? -(Uint128)value : (Uint128)value;
}

double round_quotient(Int128 dividend, int64_t divisor, DataType type)
{
    const Uint128 numerator = get_magnitude(dividend), denominator = get_magnitude(divisor);
    if (dividend == 0 || divisor == 0 || is_float_division_enough(numerator, denominator, type)) {
        const double quotient = round_integer(dividend, TYPE_FLOAT64) / (double)divisor;
        return type == TYPE_FLOAT32 ? (float)quotient : quotient;
    }
    /* The scaled quotient has at least 64 bits, so its lowest can stand for the remainder. */
    const int shift = __builtin_clzg(numerator) - 1;
    const Uint128 scaled = numerator << shift;
    const Int128 quotient = (Int128)(scaled / denominator | (scaled % denominator != 0));
    return ldexp(round_integer((dividend < 0) != (divisor < 0) ? -quotient : quotient, type),
                 -shift);
}
