#include "matrix/elementwise_kernels.h"

#include "base/simd.h"
#include "matrix/rounding.h"

#include <string.h>

/* glibc's libmvec has vector forms of these, two to four times faster and within 4 ulp. Its header
 * declares them only under -ffast-math. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
[[gnu::simd("notinbranch")]] double log(double), exp(double), pow(double, double);
#endif

/* A multiple of every vector length. */
constexpr int64_t GROUP_ENTRIES = 16;

static inline double floor_modulo(double a, double b)
{
    /* A small rounded quotient is at most the next integer, and the fused step is exact. That is
     * many times faster than fmod. */
    const double quotient = a / b;
    const bool is_small = fabs(quotient) < (double)FLOAT64_EXACT_MAX / 2 && isfinite(b);
    const double remainder = is_small ? fma(-trunc(quotient), b, a) : fmod(a, b);
    if (remainder == 0)
        return copysign(0, b);
    return remainder + ((remainder < 0) != (b < 0) ? b : 0);
}

static inline double calculate_float_entry(CalcOperation operation, double a, double b)
{
    switch (operation) {
    case CALC_ADD:
        return a + b;
    case CALC_SUB:
        return a - b;
    case CALC_MUL:
        return a * b;
    case CALC_DIV:
        return a / b;
    case CALC_MOD:
        return floor_modulo(a, b);
    case CALC_POW:
        return pow(a, b);
    case CALC_MIN:
        return ((a < b) | (a != a)) ? a : b;
    case CALC_MAX:
        return ((a > b) | (a != a)) ? a : b;
    case CALC_FILLNAN:
        return isnan(a) ? b : a;
    case CALC_NEG:
        return -a;
    case CALC_ABS:
        return fabs(a);
    case CALC_SQRT:
        return sqrt(a);
    case CALC_LOG:
        return log(a);
    case CALC_EXP:
        return exp(a);
    default:
        return rint(a);
    }
}

/* The last group is padded, since a scalar tail could give other results for the same operands. */
[[gnu::always_inline]] static inline void run_grouped_loop(CalcOperation operation, CalcChunk chunk)
{
    for (int64_t start = 0; start < chunk.result.cols; start += GROUP_ENTRIES) {
        const int64_t last = min64(GROUP_ENTRIES, chunk.result.cols - start) - 1;
        const double *a = (const double *)chunk.a + start, *b = (const double *)chunk.b + start;
        double *target = (double *)chunk.result.data + start, padded[3][GROUP_ENTRIES];
        double *results = target;
        if (last < GROUP_ENTRIES - 1) {
            for (int64_t i = 0; i < GROUP_ENTRIES; i++) {
                padded[0][i] = a[min64(i, last)];
                padded[1][i] = b[min64(i, last)];
            }
            a = padded[0], b = padded[1], results = padded[2];
        }
#pragma omp simd
        for (int64_t i = 0; i < GROUP_ENTRIES; i++)
            results[i] = calculate_float_entry(operation, a[i], b[i]);
        if (results != target)
            memcpy(target, results, (size_t)(last + 1) * sizeof *results);
    }
}

[[gnu::always_inline]] static inline void run_float_loop(CalcOperation operation, CalcKind kind,
                                                         CalcChunk chunk, void *restrict results)
{
    if (operation == CALC_LOG || operation == CALC_EXP || operation == CALC_POW) {
        run_grouped_loop(operation, chunk);
        return;
    }
    const double *a = chunk.a, *b = chunk.b;
    for (int64_t i = 0; i < chunk.result.cols; i++) {
        if (kind == CALC_PREDICATE)
            ((int8_t *)results)[i] = (int8_t)EVALUATE_PREDICATE(operation, a[i], b[i]);
        else
            ((double *)results)[i] = calculate_float_entry(operation, a[i], b[i]);
    }
}

/* Each case inlines the loop with a constant operation, which lets it be vectorised. */
VECTORISED static void dispatch_float_loop(CalcChunk chunk)
{
    switch (chunk.operation) {
#define AS_CASE(operation, name, symbol, operand_count, kind)      \
    case operation:                                                \
        run_float_loop(operation, kind, chunk, chunk.result.data); \
        break;
        FOR_EACH_CALC_OPERATION(AS_CASE)
    }
}

void calculate_float_chunk(CalcChunk chunk)
{
    dispatch_float_loop(chunk);
}

static bool is_exact_power(double base, double exponent, double power)
{
    if (exponent == 0 || base == 0 || base == 1)
        return true;
    while (rint(exponent) != exponent) { /* b^e = sqrt(b)^2e */
        const double root = sqrt(base);
        if (fma(root, root, -base) != 0)
            return false;
        base = root;
        exponent *= 2;
    }
    if (exponent < 0 && fma(1 / base, base, -1) != 0)
        return false;
    base = exponent < 0 ? 1 / base : base;
    Int128 exact;
    return rint(base) == base && fabs(base) < 0x1p63 && fabs(exponent) < 0x1p63 &&
           raise_integer((int64_t)base, (uint64_t)fabs(exponent), &exact) && exact == (Int128)power;
}

/* `result` is an integer within int64, so no residual of fma underflows unless `result` is 0. */
static inline bool is_exact_result(CalcOperation operation, double a, double b, double result)
{
    switch (operation) {
    case CALC_ADD:
    case CALC_SUB:
        return add_with_error(&a, operation == CALC_ADD ? b : -b) == 0;
    case CALC_MUL:
        return result == 0 ? a == 0 || b == 0 : fma(a, b, -result) == 0;
    case CALC_DIV:
        return fma(result, b, -a) == 0 || a == 0;
    case CALC_MOD: /* fmod is exact, but the step to the divisor's sign can round */
        double remainder = fmod(a, b);
        return remainder == result || add_with_error(&remainder, b) == 0;
    case CALC_POW:
        return is_exact_power(a, b, result);
    case CALC_SQRT:
        return fma(result, result, -a) == 0;
    case CALC_LOG:
        return a == 1;
    case CALC_EXP:
        return a == 0 || a == -INFINITY;
    default:
        return true;
    }
}

VECTORISED static int64_t count_exact_results(CalcChunk chunk)
{
    const double *a = chunk.a, *b = chunk.b, *results = chunk.result.data;
    int64_t i = 0;
    while (i < chunk.result.cols && (rint(results[i]) != results[i] || fabs(results[i]) > 0x1p63 ||
                                     is_exact_result(chunk.operation, a[i], b[i], results[i])))
        i++;
    return i;
}

int64_t verify_float_chunk(CalcChunk chunk, Error *error)
{
    const int64_t exact_count = count_exact_results(chunk);
    if (exact_count < chunk.result.cols)
        set_error(error, RM_INEXACT, "is not exact in float64");
    return exact_count;
}
