/* An entry is a sum of k terms. Let s be the sum of their magnitudes, and q the sum of the
 * magnitudes of the partial sums in index order. The tolerance is the larger of two bounds.
 *
 * The running bound, epsilon * (q + sqrt(k) * s), contains Wilkinson's running error bound for the
 * index order. Epsilon is two unit roundoffs: one for C, and one for the sum computed here.
 *
 * The reordering bound covers every other order. No partial sum exceeds the larger of the positive
 * and the negative terms' sums, so no addition errs by more than h, a unit roundoff of that sum.
 * The worst case is k * h. Independent errors add up to only about sqrt(k) * h, and using that is
 * what keeps the check sensitive. But they are independent only if the bits that rounding drops
 * from the terms are uniformly distributed, so that distribution is measured. */
#include "matrix/verify/tolerance.h"

#include <float.h>

static_assert(LDBL_MAX_EXP >= 4 * DBL_MAX_EXP && LDBL_MANT_DIG >= 64,
              "products of doubles must neither overflow nor underflow in long double");

/* TermSums in a range that no sum exceeds, with the magnitudes of each sign apart. */
typedef struct {
    long double sum, positive, negative, running_error;
} ExtendedSums;

constexpr double FLOAT16_EPSILON = 0x1p-10;
constexpr double FLOAT16_MIN = 0x1p-14;
constexpr double FLOAT16_MAX = 65504;

/* An error that is uniform in [-h, h] has the standard deviation h / sqrt(3), so this is 6.9 of
 * them. */
constexpr double CONFIDENCE_FACTOR = 4;

/* The histograms of the dropped bits, for the largest partial sums' binade and those below it. */
constexpr int BINADE_COUNT = 16;
constexpr int BIN_BITS = 4;
constexpr int BIN_COUNT = 1 << BIN_BITS;

RoundingModel get_rounding_model(const CheckInput *input)
{
    DataType type = get_promoted_type(input->c.type);
    if (!is_float_type(type))
        type = get_common_type(get_promoted_type(input->a.type), get_promoted_type(input->b.type));
    const bool is_float32 = type == TYPE_FLOAT32;
    return (RoundingModel){.epsilon = is_float32 ? FLT_EPSILON : DBL_EPSILON,
                           .min = is_float32 ? FLT_MIN : DBL_MIN,
                           .max = is_float32 ? FLT_MAX : DBL_MAX,
                           .rounds_to_float16 = input->c.type == TYPE_FLOAT16,
                           .term_count = (double)input->a.cols};
}

/* The errors that no order avoids: underflow of the terms, and the rounding to float16. */
static long double get_base_bound(ExtendedSums sums, const RoundingModel *model)
{
    return (long double)model->min * model->epsilon * model->term_count +
           (model->rounds_to_float16 ? FLOAT16_EPSILON * (fabsl(sums.sum) + FLOAT16_MIN) : 0);
}

static long double get_running_bound(ExtendedSums sums, const RoundingModel *model)
{
    return sums.running_error +
           model->epsilon * sqrt(model->term_count) * (sums.positive + sums.negative);
}

/* Whether terms of one sign, whose magnitudes sum to this, overflow in some order. */
static bool can_overflow(long double magnitude, const RoundingModel *model)
{
    return magnitude * (1 + (model->term_count + 2) * model->epsilon) >=
           (model->rounds_to_float16 ? FLOAT16_MAX : model->max);
}

static bool passes_running_bound(double entry, ExtendedSums sums, const RoundingModel *model)
{
    if (isnan(entry))
        return isnan(sums.sum) ||
               (can_overflow(sums.positive, model) && can_overflow(sums.negative, model));
    if (isinf(entry))
        return can_overflow(entry > 0 ? sums.positive : sums.negative, model);
    const long double bound = get_running_bound(sums, model) + get_base_bound(sums, model);
    return isfinite(bound) && fabsl(entry - sums.sum) <= bound;
}

static ExtendedSums split_by_sign(long double sum, long double magnitude)
{
    return (ExtendedSums){
        .sum = sum, .positive = (magnitude + sum) / 2, .negative = (magnitude - sum) / 2};
}

bool is_within_running_bound(double entry, TermSums sums, const RoundingModel *model)
{
    if (!isfinite(sums.magnitude))
        return entry == sums.sum || (isnan(entry) && isnan(sums.sum));
    ExtendedSums extended = split_by_sign(sums.sum, sums.magnitude);
    extended.running_error = (long double)model->epsilon * sums.partial_magnitude;
    return passes_running_bound(entry, extended, model);
}

WorstCaseBound get_worst_case_bound(const RoundingModel *model)
{
    const double factor = 2 * (model->term_count + 2) * model->epsilon;
    const double last_rounding = model->rounds_to_float16 ? FLOAT16_EPSILON : 0;
    return (WorstCaseBound){.relative = factor + last_rounding,
                            .absolute = 2 * factor * model->min + last_rounding * FLOAT16_MIN};
}

bool is_within_worst_case_bound(double entry, long double sum, long double magnitude,
                                const RoundingModel *model)
{
    if (!isfinite(entry))
        return passes_running_bound(entry, split_by_sign(sum, magnitude), model);
    const WorstCaseBound bound = get_worst_case_bound(model);
    return fabsl(entry - sum) <= bound.relative * magnitude + bound.absolute;
}

static long double get_term(const CheckInput *input, Position position, int64_t index)
{
    return (long double)load_as_float64(&input->a, position.row, index) *
           load_as_float64(&input->b, index, position.col);
}

/* The Euclidean distance of a histogram from the uniform one. It is about sqrt(count) for
 * independent values, and about `count` for equal ones. */
static double get_distance_from_uniform(const uint32_t histogram[BIN_COUNT])
{
    double count = 0, square_sum = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        count += histogram[bin];
        square_sum += (double)histogram[bin] * histogram[bin];
    }
    return sqrt(fmax(0, square_sum - count * count / BIN_COUNT));
}

/* How many errors of size h the additions amount to, where the largest partial sums have this ulp.
 * A term that is a multiple of a binade's ulp causes no error there. */
static double measure_error_growth(const CheckInput *input, Position position, long double ulp)
{
    uint32_t histograms[BINADE_COUNT][BIN_COUNT] = {};
    for (int64_t i = 0; i < input->a.cols; i++) {
        const long double ulps = get_term(input, position, i) / ulp;
        uint32_t fraction = (uint32_t)llrintl((ulps - rintl(ulps)) * 0x1p32L);
        for (int binade = 0; binade < BINADE_COUNT && fraction != 0; binade++, fraction <<= 1)
            histograms[binade][fraction >> (32 - BIN_BITS)]++;
    }
    double growth = sqrt((double)input->a.cols);
    for (int binade = 0; binade < BINADE_COUNT; binade++)
        growth = fmax(growth, ldexp(get_distance_from_uniform(histograms[binade]), -binade));
    return growth;
}

static long double get_reordering_bound(const CheckInput *input, Position position,
                                        ExtendedSums sums, long double max_term,
                                        const RoundingModel *model)
{
    const double k = model->term_count, unit_roundoff = model->epsilon / 2;
    const long double max_sum = fmaxl(sums.positive, sums.negative);
    if (max_sum == 0)
        return 0;
    /* Where two terms can make up the largest partial sum, assume nothing about the others. */
    double growth = k * (double)fminl(1, 2 * max_term / max_sum);
    if (growth < k) {
        const long double ulp = ldexpl(model->epsilon, ilogbl(max_sum));
        growth = fmax(growth, CONFIDENCE_FACTOR * measure_error_growth(input, position, ulp));
    }
    /* The second factor allows for the errors of the partial sums themselves. */
    const long double h = unit_roundoff * max_sum * fmin(2, 1 + k * unit_roundoff);
    /* Each term has the errors of its multiplication and of converting its factors. Last comes the
     * error of the sum computed here. */
    return fmin(k, growth) * h + 2 * model->epsilon * (sums.positive + sums.negative) +
           sums.running_error / model->epsilon * LDBL_EPSILON;
}

void verify_entry(const CheckInput *input, Position position, CheckResult *result)
{
    const RoundingModel model = get_rounding_model(input);
    ExtendedSums sums = {};
    long double max_term = 0;
    for (int64_t i = 0; i < input->a.cols; i++) {
        const long double term = get_term(input, position, i);
        sums.sum += term;
        sums.positive += term > 0 ? term : 0;
        sums.negative -= term < 0 ? term : 0;
        sums.running_error += model.epsilon * fabsl(sums.sum);
        max_term = fabsl(term) > max_term ? fabsl(term) : max_term;
    }
    const double entry = load_as_float64(&input->c, position.row, position.col);
    if (passes_running_bound(entry, sums, &model))
        return;

    long double tolerance = 0;
    if (isfinite(sums.sum)) {
        tolerance = get_base_bound(sums, &model) +
                    fmaxl(get_running_bound(sums, &model),
                          get_reordering_bound(input, position, sums, max_term, &model));
        if (fabsl(entry - sums.sum) <= tolerance)
            return;
    }
    *result =
        (CheckResult){.is_wrong = true, .position = position, .floating = {sums.sum, tolerance}};
}
