#include "matrix/elementwise.h"

#include "matrix/copy.h"
#include "matrix/elementwise_kernels.h"
#include "matrix/range.h"

#include <float.h>
#include <inttypes.h>

bool is_calculated_in_floats(CalcOperation operation, DataType type)
{
    return is_float_type(type) || get_calc_traits(operation).kind == CALC_FUNCTION;
}

static long double get_exact_entry(View view, int64_t row, int64_t col)
{
    static_assert(LDBL_MANT_DIG >= 63, "long double must hold every int64");
    const View entry = slice_view(view, row, col, 1, 1);
    if (is_float_type(view.type))
        return *(const double *)get_entries_as(entry, TYPE_FLOAT64, &(double){});
    return (long double)*(const int64_t *)get_entries_as(entry, TYPE_INT64, &(int64_t){});
}

/* For floats beside integers that float64 cannot hold. */
static void compare_mixed_entries(CalcOperation operation, View a, View b, int8_t *results)
{
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t col = 0; col < a.cols; col++) {
            const long double x = get_exact_entry(a, row, col), y = get_exact_entry(b, row, col);
            *results++ = (int8_t)EVALUATE_PREDICATE(operation, x, y);
        }
}

static bool fail_at_entry(CalcOperation operation, View a, View b, Position position,
                          Position origin, Error *error)
{
    const CalcTraits traits = get_calc_traits(operation);
    const Error cause = *error;
    set_error(error, cause.status,
              "entry [%" PRId64 "][%" PRId64 "]: ", origin.row + position.row + 1,
              origin.col + position.col + 1);
    if (traits.operand_count == 1)
        append_error(error, "%s(%s) %s", traits.symbol, describe_entry(a, position).text,
                     cause.message);
    else
        append_error(error, "%s %s %s %s", describe_entry(a, position).text, traits.symbol,
                     describe_entry(b, position).text, cause.message);
    return false;
}

static DataType choose_computed_type(CalcKind kind, DataType arithmetic_type, DataType result_type)
{
    if (kind == CALC_PREDICATE)
        return TYPE_INT8;
    return arithmetic_type == TYPE_INT64 && is_float_type(result_type) ? result_type
                                                                       : arithmetic_type;
}

/* An operation on one block, which is done in chunks. */
typedef struct {
    CalcOperation operation;
    CalcOperation chunk_operation; /* CALC_MUL for a square */
    View operands[2];
    bool has_one_operand;     /* both operands of a chunk are the first */
    DataType arithmetic_type; /* to which they are converted */
    DataType computed_type;   /* of a chunk's results */
    bool needs_verification;
    Position origin;
} BlockCalculation;

/* Whether the entries of every chunk are a prefix of those of the first. */
static bool has_repeating_chunks(View view)
{
    return view.row_stride == 0 && (view.col_stride == 0 || view.cols <= CALC_CHUNK_ENTRIES);
}

static bool calculate_chunk(const BlockCalculation *block, CalcChunk chunk, BlockRange range,
                            Error *error)
{
    int64_t done = chunk.result.cols;
    if (block->arithmetic_type == TYPE_INT64)
        done = calculate_integer_chunk(chunk, error);
    else
        calculate_float_chunk(chunk);
    if (block->needs_verification)
        done = verify_float_chunk(chunk, error);
    return done == chunk.result.cols ||
           fail_at_entry(block->operation, block->operands[0], block->operands[1],
                         get_block_position(range, done), block->origin, error);
}

/* Converts each chunk to the type of `result` while it is in the cache. Stops and clears *fits at
 * the first that this type cannot hold. */
static bool calculate_chunks(const BlockCalculation *block, View result, bool *fits, Error *error)
{
    int64_t operand_scratch[2][CALC_CHUNK_ENTRIES], result_scratch[CALC_CHUNK_ENTRIES];
    const void *entries[2] = {};
    const int64_t chunk_count = count_blocks(result.rows, result.cols, CALC_CHUNK_ENTRIES);
    *fits = true;
    for (int64_t i = 0; *fits && i < chunk_count; i++) {
        const BlockRange range = get_block_range(result.rows, result.cols, CALC_CHUNK_ENTRIES, i);
        for (int j = 0; j < (block->has_one_operand ? 1 : 2); j++)
            if (i == 0 || !has_repeating_chunks(block->operands[j]))
                entries[j] = get_entries_as(slice_block(block->operands[j], range),
                                            block->arithmetic_type, operand_scratch[j]);
        const View target = flatten_view(slice_block(result, range));
        const bool converts = result.type != block->computed_type;
        const CalcChunk chunk = {.operation = block->chunk_operation,
                                 .a = entries[0],
                                 .b = entries[block->has_one_operand ? 0 : 1],
                                 .result = make_view(converts ? result_scratch : target.data,
                                                     block->computed_type, 1, target.cols)};
        if (!calculate_chunk(block, chunk, range, error))
            return false;
        if (converts && (*fits = fits_type(chunk.result, result.type, &(Position){})))
            copy_view(target, chunk.result);
    }
    return true;
}

bool calculate_entries(CalcOperation operation, const View operands[2], DataType result_type,
                       Position origin, void *buffer, View *result, Error *error)
{
    const CalcTraits traits = get_calc_traits(operation);
    const View a = operands[0], b = operands[traits.operand_count - 1];
    const DataType type = is_calculated_in_floats(operation, get_common_type(a.type, b.type))
                              ? TYPE_FLOAT64
                              : TYPE_INT64;
    /* A square is common, and its product is faster and correctly rounded. */
    const bool is_square = operation == CALC_POW && b.row_stride == 0 && b.col_stride == 0 &&
                           get_exact_entry(b, 0, 0) == 2;
    const BlockCalculation block = {
        .operation = operation,
        .chunk_operation = is_square ? CALC_MUL : operation,
        .operands = {a, b},
        .has_one_operand = is_square || traits.operand_count == 1,
        .arithmetic_type = type,
        .computed_type = choose_computed_type(traits.kind, type, result_type),
        .needs_verification = type == TYPE_FLOAT64 && !is_float_type(result_type) &&
                              (traits.kind == CALC_ARITHMETIC || traits.kind == CALC_FUNCTION),
        .origin = origin};
    *result = make_view(buffer, block.computed_type, a.rows, a.cols);
    Position unused;
    if (traits.kind == CALC_PREDICATE &&
        !(fits_type(a, type, &unused) && fits_type(b, type, &unused))) {
        compare_mixed_entries(operation, a, b, buffer);
        return true;
    }
    const View converted = make_view(buffer, result_type, a.rows, a.cols);
    bool fits;
    if (!calculate_chunks(&block, converted, &fits, error))
        return false;
    if (!fits)
        return calculate_chunks(&block, *result, &fits, error);
    *result = converted;
    return true;
}
