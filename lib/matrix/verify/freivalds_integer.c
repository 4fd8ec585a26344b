/* The check on integers runs modulo a random prime p between 2^51 and 2^52.
 *
 * An entry's error is below 2^158, so at most three of the more than 2^45 such primes divide it.
 * For any other p, a random r hides the error with probability 1/p. So a miss is rarer than 2^-43,
 * whatever the error: no fixed modulus could guarantee that. */
#include "matrix/verify/freivalds.h"

#include "base/memory.h"
#include "matrix/copy.h"
#include "matrix/random.h"
#include "matrix/verify/tiles.h"

constexpr int PRIME_BITS = 52;

static_assert(VERIFY_TILE_COLS <= 1 << (126 - 63 - PRIME_BITS),
              "a tile's row must sum within 128 bits");

static uint64_t multiply_mod(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((Uint128)a * b % modulus);
}

/* The Miller-Rabin test of an odd n, to one base. */
static bool is_probable_prime(uint64_t n, uint64_t base)
{
    int shift = __builtin_ctzll(n - 1);
    uint64_t power = 1;
    for (uint64_t odd = (n - 1) >> shift; odd; odd >>= 1, base = multiply_mod(base, base, n))
        if (odd & 1)
            power = multiply_mod(power, base, n);
    if (power == 1)
        return true;
    for (; shift > 1 && power != n - 1; shift--)
        power = multiply_mod(power, power, n);
    return power == n - 1;
}

/* Draws from the seed's sequence, from word `first` on. */
static int64_t generate_prime(uint64_t seed, uint64_t first)
{
    /* No composite below 3.8e18 passes the test to all of these bases. */
    static const uint64_t bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23};
    for (;; first++) {
        uint64_t n;
        generate_random_words(seed, first, 1, &n);
        n = n >> (64 - PRIME_BITS) | UINT64_C(1) << (PRIME_BITS - 1) | 1;
        int passed = 0;
        while (passed < COUNT_OF(bases) && is_probable_prime(n, bases[passed]))
            passed++;
        if (passed == COUNT_OF(bases))
            return (int64_t)n;
    }
}

/* out += matrix * in, modulo the prime. Residues lie between -p and p, with either sign. */
typedef struct {
    int64_t prime;
    const int64_t *in;
    int64_t *out;
} ModularProduct;

static void multiply_tile_mod(const void *user_data, VerifyTile tile)
{
    const ModularProduct *product = user_data;
    const int64_t *entries = tile.entries.data, *in = product->in + tile.origin.col;
    int64_t *out = product->out + tile.origin.row;
    const int64_t cols = tile.entries.cols;
    for (int64_t row = 0; row < tile.entries.rows; row++, entries += tile.entries.row_stride) {
        Int128 sum = out[row];
#pragma GCC unroll 4
        for (int64_t col = 0; col < cols; col++)
            sum += (Int128)entries[col] * in[col];
        out[row] = (int64_t)(sum % product->prime);
    }
}

static bool multiply_vector_mod(Context context, View matrix, ModularProduct product, Error *error)
{
    const TileVisitor visitor = {
        .type = TYPE_INT64, .visit = multiply_tile_mod, .user_data = &product};
    return visit_tiles(&context, matrix, visitor, error);
}

static void negate_mod(int64_t *values, int64_t count, int64_t prime)
{
    for (int64_t i = 0; i < count; i++)
        values[i] = -(values[i] % prime);
}

static int64_t find_nonzero(const int64_t *values, int64_t count)
{
    int64_t index = 0;
    while (index < count && values[index] == 0)
        index++;
    return index;
}

static void copy_integer_row(int64_t *values, View matrix, int64_t row)
{
    copy_view(make_view(values, TYPE_INT64, 1, matrix.cols), slice_rows(matrix, row, 1));
}

/* Computes the true value, and counts how often the sum wraps around 128 bits. */
static void compute_integer_entry(const int64_t *row, View column, CheckResult *result)
{
    int64_t wrap_count = 0, entries[256];
    for (int64_t start = 0; start < column.rows; start += COUNT_OF(entries)) {
        const int64_t count = min64(COUNT_OF(entries), column.rows - start);
        copy_view(make_view(entries, TYPE_INT64, count, 1), slice_rows(column, start, count));
        for (int64_t i = 0; i < count; i++) {
            const Int128 term = (Int128)row[start + i] * entries[i];
            if (ckd_add(&result->integer.value, result->integer.value, term))
                wrap_count += term > 0 ? 1 : -1;
        }
    }
    result->integer.is_too_large = wrap_count != 0;
}

/* Finds the entry of `row` that is wrong modulo the prime. `a_row` and `c_row` are buffers. */
static bool locate_wrong_entry(const Context *context, const CheckInput *input, int64_t prime,
                               int64_t row, int64_t *a_row, int64_t *c_row, CheckResult *result,
                               Error *error)
{
    copy_integer_row(c_row, input->c, row);
    copy_integer_row(a_row, input->a, row);
    negate_mod(a_row, input->a.cols, prime);
    if (!multiply_vector_mod(mute_progress(context), transpose_view(input->b),
                             (ModularProduct){prime, a_row, c_row}, error))
        return false;
    const int64_t col = find_nonzero(c_row, input->c.cols);

    *result = (CheckResult){.is_wrong = true, .position = {row, col}};
    copy_integer_row(a_row, input->a, row);
    compute_integer_entry(a_row, slice_view(input->b, 0, col, input->b.rows, 1), result);
    return true;
}

bool check_integer_product(const Context *context, const CheckInput *input, CheckResult *result,
                           Error *error)
{
    const int64_t m = input->a.rows, k = input->a.cols, n = input->b.cols;
    AUTO_FREE int64_t *r = allocate_memory((n + k + m) * (int64_t)sizeof *r, "the check", error);
    if (!r)
        return false;
    int64_t *b_r = r + n, *residual = b_r + k;
    memset(b_r, 0, (size_t)(k + m) * sizeof *r);

    const int64_t prime = generate_prime(input->seed, (uint64_t)n);
    generate_random_words(input->seed, 0, n, (uint64_t *)r);
    negate_mod(r, n, prime);

    if (!multiply_vector_mod(split_progress(context, 0, 3), input->b,
                             (ModularProduct){prime, r, b_r}, error))
        return false;
    negate_mod(b_r, k, prime);
    if (!multiply_vector_mod(split_progress(context, 1, 3), input->a,
                             (ModularProduct){prime, b_r, residual}, error) ||
        !multiply_vector_mod(split_progress(context, 2, 3), input->c,
                             (ModularProduct){prime, r, residual}, error))
        return false;

    *result = (CheckResult){};
    const int64_t row = find_nonzero(residual, m);
    return row == m || locate_wrong_entry(context, input, prime, row, b_r, r, result, error);
}
