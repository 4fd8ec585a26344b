#include "matrix/random.h"

#include "base/simd.h"
#include "base/size.h"
#include "matrix/copy.h"

#define R123_USE_SSE 0
#include <Random123/threefry.h>
#include <math.h>
#include <unistd.h>

constexpr int64_t BATCH_ENTRIES = 512;

bool get_random_seed(uint64_t *seed, Error *error)
{
    return getentropy(seed, sizeof *seed) == 0 || fail_with_errno(error, "random seed");
}

/* Words 2 * first onwards, two for each counter. Threefry only adds, rotates and xors, so this
 * loop runs on every lane of a vector. */
VECTORISED static void generate_word_pairs(uint64_t seed, uint64_t first, int64_t count,
                                           uint64_t *words)
{
    const threefry2x64_key_t key = {{seed, 0}};
    for (int64_t i = 0; i < count; i++) {
        const threefry2x64_ctr_t counter = {{first + (uint64_t)i, 0}};
        const threefry2x64_ctr_t pair = threefry2x64(counter, key);
        words[2 * i] = pair.v[0];
        words[2 * i + 1] = pair.v[1];
    }
}

void generate_random_words(uint64_t seed, uint64_t first, int64_t count, uint64_t *words)
{
    uint64_t pair[2];
    if (count > 0 && first % 2) {
        generate_word_pairs(seed, first++ / 2, 1, pair);
        *words++ = pair[1];
        count--;
    }
    generate_word_pairs(seed, first / 2, count / 2, words);
    if (count > 0 && count % 2) {
        generate_word_pairs(seed, (first + (uint64_t)count) / 2, 1, pair);
        words[count - 1] = pair[0];
    }
}

/* NOLINTBEGIN(clang-analyzer-core.Undefined*): it cannot tell that generate_random_words fills
 * `count` */

/* Takes each word as a fraction of `value_count`, which is below 2^32: so is the bias. */
VECTORISED static void scale_words_to_integers(uint64_t *words, int64_t count, uint64_t min,
                                               uint32_t value_count)
{
    for (int64_t i = 0; i < count; i++) {
        const uint64_t high = words[i] >> 32, low = words[i] & UINT32_MAX;
        words[i] = min + ((high * value_count + (low * value_count >> 32)) >> 32);
    }
}

static void fill_random_integers(View batch, const UniformDistribution *uniform, uint64_t first)
{
    const uint64_t min = (uint64_t)uniform->integers.min;
    const Uint128 value_count = (Uint128)((uint64_t)uniform->integers.max - min) + 1;
    uint64_t words[2 * BATCH_ENTRIES];
    if (value_count <= UINT32_MAX) {
        generate_random_words(uniform->seed, first, batch.cols, words);
        scale_words_to_integers(words, batch.cols, min, (uint32_t)value_count);
    } else { /* a 64-bit fraction would be biased for so many values */
        generate_random_words(uniform->seed, 2 * first, 2 * batch.cols, words);
        for (int64_t i = 0; i < batch.cols; i++)
            words[i] =
                min +
                (uint64_t)((words[2 * i] * value_count + (words[2 * i + 1] * value_count >> 64)) >>
                           64);
    }
    copy_view(batch, make_view(words, TYPE_INT64, 1, batch.cols));
}

/* Interpolates, since high - low can overflow, and clamps the rounded value to [min, max]. */
VECTORISED static void scale_words_to_floats(double *values, const uint64_t *words, int64_t count,
                                             const UniformDistribution *uniform, double min,
                                             double max)
{
    const double low = uniform->low, high = uniform->high;
    for (int64_t i = 0; i < count; i++) {
        const double fraction = (double)(int64_t)(words[i] >> 11) * 0x1p-53;
        const double value = low * (1 - fraction) + high * fraction;
        const double at_least_min = value < min ? min : value;
        values[i] = at_least_min > max ? max : at_least_min;
    }
}

/* NOLINTEND(clang-analyzer-core.Undefined*) */

FloatRange get_float_range(const UniformDistribution *uniform, DataType type)
{
    const double min = uniform->low, max = nextafter(uniform->high, -INFINITY);
    if (type == TYPE_FLOAT64)
        return (FloatRange){min, max};
    return (FloatRange){(float)min < min ? nextafterf((float)min, INFINITY) : (float)min,
                        (float)max > max ? nextafterf((float)max, -INFINITY) : (float)max};
}

static void fill_random_floats(View batch, const UniformDistribution *uniform, uint64_t first)
{
    const FloatRange range = get_float_range(uniform, batch.type);
    uint64_t words[BATCH_ENTRIES];
    double values[BATCH_ENTRIES];
    generate_random_words(uniform->seed, first, batch.cols, words);
    scale_words_to_floats(values, words, batch.cols, uniform, range.min, range.max);
    copy_view(batch, make_view(values, TYPE_FLOAT64, 1, batch.cols));
}

void fill_random(View view, const UniformDistribution *uniform, int64_t first)
{
    const View all = flatten_view(view);
    for (int64_t offset = 0; offset < all.cols; offset += BATCH_ENTRIES) {
        const View batch = slice_view(all, 0, offset, 1, min64(BATCH_ENTRIES, all.cols - offset));
        (is_float_type(view.type) ? fill_random_floats : fill_random_integers)(
            batch, uniform, (uint64_t)(first + offset));
    }
}
