#include "cli/job.h"
#include "matrix/elementwise.h"
#include "matrix/range.h"
#include "text/number.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static JobOptions options;

static const Tool tool = {
    .name = "calcMatrix",
    .synopsis = "add|sub|mul|div|mod|pow|min|max|fillnan|eq|ne|lt|le|gt|ge A B\n"
                "       calcMatrix neg|abs|sqrt|log|exp|round|isnan [A]",
    .summary = "Compute entry by entry. Either operand may be one row, one column or a number.",
    .min_operands = 1,
    .max_operands = ANY_OPERAND_COUNT,
    .options = {OPTION_OUTPUT(&options.output), OPTION_TYPE(&options.type)},
};

typedef struct {
    CalcOperation operation;
    CalcTraits traits;
    const char *number_text; /* nullptr unless an operand is a number */
    int number_index;
    Number number;
    DataType result_type;
    bool checks_integers; /* they are converted to float64, and must be exact there */
    BlockReader operands[2];
} Calculation;

static bool is_number_operand(const Calculation *calculation, int index)
{
    return calculation->number_text && index == calculation->number_index;
}

static bool calculate_block(void *user_data, WorkItem *item, Error *error)
{
    const Calculation *calculation = user_data;
    const BlockReader *operands = calculation->operands;
    const Position origin = get_item_origin(item);
    for (int i = 0; calculation->checks_integers && i < calculation->traits.operand_count; i++)
        if (!check_fits_type(item->inputs[i], TYPE_FLOAT64, origin, error))
            return fail_with_prefix(error, operands[i].name);
    return calculate_entries(calculation->operation, item->inputs, calculation->result_type, origin,
                             get_item_buffers(item, 1), &item->output, error) ||
           fail_with_prefix(error, operands[is_number_operand(calculation, 0) ? 1 : 0].name);
}

/* Orients a 1-D operand, and finds the shape to which both are repeated. */
static bool broadcast_shapes(Reader *a, Reader *b, OutputSpec *spec, Error *error)
{
    const Header *x = &a->header, *y = &b->header;
    const bool has_one_vector = x->is_vector != y->is_vector;
    const bool is_a_column = x->is_vector && y->cols == 1 && (y->rows == 1 || y->rows == x->rows);
    if (has_one_vector && !is_a_column)
        treat_vector_as_row(x->is_vector ? a : b);
    spec->rows = x->rows == 1 ? y->rows : x->rows;
    spec->cols = x->cols == 1 ? y->cols : x->cols;
    /* A 1-D array beside a column of its length is more likely a column than an outer operation. */
    const bool is_ambiguous =
        y->is_vector && !x->is_vector && x->cols == 1 && x->rows == y->cols && x->rows != 1;
    if (!is_ambiguous && (y->rows == 1 || y->rows == spec->rows) &&
        (y->cols == 1 || y->cols == spec->cols))
        return true;
    return FAIL(error, SHAPE_FORMAT " and " SHAPE_FORMAT ": %s%s", SHAPE_OF(a), SHAPE_OF(b),
                is_ambiguous ? "a 1-D array beside a column is ambiguous"
                             : "each dimension must be the same in both, or 1 in either",
                has_one_vector ? "; catMatrix makes a 1-D array a column, and transposeMatrix a row"
                               : "");
}

static bool open_matrix_operand(BlockReader *operand, Reader *reader, OutputSpec spec, Error *error)
{
    if (reader->header.rows == spec.rows && reader->header.cols == spec.cols)
        return open_block_reader(operand, reader, ORDER_ORIGINAL, error);
    View matrix;
    if (!load_matrix(reader, &matrix, error))
        return false;
    *operand =
        make_block_reader(broadcast_view(matrix, spec.rows, spec.cols), get_reader_name(reader));
    return true;
}

/* As in NumPy, a number takes the matrix's type if that is of its kind and can hold it. */
static DataType get_number_type(Number number, DataType matrix_type)
{
    if (matrix_type != TYPE_FLOAT32)
        return number.kind == NUMBER_INTEGER ? TYPE_INT32 : TYPE_FLOAT64;
    const double value = number.as.float64;
    const bool fits = number.kind == NUMBER_INTEGER
                          ? is_exact_in_float(number.as.integer, TYPE_FLOAT32)
                          : !isfinite(value) || value == 0 || isnormal((float)value);
    return fits ? TYPE_FLOAT32 : TYPE_FLOAT64;
}

static bool is_exact_decimal(const char *text)
{
    char decimal[MAX_NUMBER_LENGTH + 1];
    snprintf(decimal, sizeof decimal, "%s", text);
    char *fortran_exponent = strpbrk(decimal, "dD");
    if (fortran_exponent)
        *fortran_exponent = 'e';
    fesetround(FE_DOWNWARD);
    const double below = strtod(decimal, nullptr);
    fesetround(FE_UPWARD);
    const double above = strtod(decimal, nullptr);
    fesetround(FE_TONEAREST);
    return !(below < above);
}

/* Whether the conversion of the number to float64 rounds it in a way that --type does not allow. */
static bool is_number_rounded(const Calculation *calculation)
{
    const Number number = calculation->number;
    if (number.kind == NUMBER_INTEGER)
        return calculation->checks_integers && !is_exact_in_float(number.as.integer, TYPE_FLOAT64);
    if (is_float_type(calculation->result_type) || calculation->traits.kind == CALC_PREDICATE)
        return false;
    /* A selected number that does not look like an int64 is refused when it is written. */
    const double value = number.as.float64;
    return (calculation->traits.kind != CALC_SELECTION ||
            (rint(value) == value && fabs(value) <= 0x1p63)) &&
           !is_exact_decimal(calculation->number_text);
}

/* `type` is the common type of both operands. */
static bool open_number_operand(Calculation *calculation, DataType type, OutputSpec spec,
                                Error *error)
{
    if (is_number_rounded(calculation))
        return FAIL_AS(error, RM_INEXACT, "float64 cannot hold %s exactly",
                       calculation->number_text);
    Number *number = &calculation->number;
    if (number->kind == NUMBER_FLOAT && type == TYPE_FLOAT32 &&
        (calculation->result_type == TYPE_FLOAT32 || calculation->traits.kind == CALC_PREDICATE))
        number->as.float64 = (float)number->as.float64;
    if (number->kind == NUMBER_INTEGER && is_float_type(type) &&
        is_exact_in_float(number->as.integer, TYPE_FLOAT64))
        *number = (Number){NUMBER_FLOAT, {.float64 = (double)number->as.integer}};
    const View entry =
        make_view(&number->as, number->kind == NUMBER_INTEGER ? TYPE_INT64 : TYPE_FLOAT64, 1, 1);
    calculation->operands[calculation->number_index] =
        make_block_reader(broadcast_view(entry, spec.rows, spec.cols), calculation->number_text);
    return true;
}

/* Whether an int32 result may need int64. If not, a pipe need not wait for the result's type. */
static bool may_overflow_int32(const Calculation *calculation)
{
    const CalcOperation operation = calculation->operation;
    const bool can_grow = calculation->traits.kind == CALC_ARITHMETIC && operation != CALC_MOD;
    const ValueRange safe_range = get_type_range(can_grow ? TYPE_INT16 : TYPE_INT32);
    bool is_safe = operation != CALC_POW;
    for (int i = 0; i < calculation->traits.operand_count; i++) {
        const int64_t number = calculation->number.as.integer;
        is_safe &= contains_range(safe_range, is_number_operand(calculation, i)
                                                  ? (ValueRange){number, number}
                                                  : get_type_range(calculation->operands[i].type));
    }
    return !is_safe && calculation->traits.kind != CALC_PREDICATE;
}

static DataType get_default_type(const Calculation *calculation, DataType common_type)
{
    if (calculation->traits.kind == CALC_PREDICATE)
        return TYPE_INT32;
    const bool gives_floats =
        calculation->traits.kind == CALC_FUNCTION || calculation->operation == CALC_DIV;
    return gives_floats && !is_float_type(common_type) ? TYPE_FLOAT64 : common_type;
}

static bool calculate_matrix(Job *job, void *user_data, Error *error)
{
    Calculation *calculation = user_data;
    Reader *first = job->readers, *last = first + job->reader_count - 1;
    OutputSpec spec = {};
    if (!broadcast_shapes(first, last, &spec, error))
        return false;
    DataType type = get_common_type(first->header.type, last->header.type);
    if (calculation->number_text)
        type = get_common_type(type, get_number_type(calculation->number, type));
    spec.type = job->requested_type ? job->requested_type : get_default_type(calculation, type);
    calculation->result_type = spec.type;
    calculation->checks_integers = is_calculated_in_floats(calculation->operation, type) &&
                                   calculation->traits.kind != CALC_PREDICATE &&
                                   !is_float_type(job->requested_type);

    if (calculation->number_text && !open_number_operand(calculation, type, spec, error))
        return false;
    for (int i = 0; i < COUNT_OF(calculation->operands); i++)
        if (i < calculation->traits.operand_count && !is_number_operand(calculation, i) &&
            !open_matrix_operand(&calculation->operands[i], i == 0 ? first : last, spec, error))
            return false;
    spec.may_promote = spec.type == TYPE_INT32 && may_overflow_int32(calculation);
    const BlockPipeline pipeline = {.range = {.rows = spec.rows, .cols = spec.cols},
                                    .readers = calculation->operands,
                                    .reader_count = calculation->traits.operand_count,
                                    .maps_inputs = true,
                                    .user_data = calculation,
                                    .process = calculate_block,
                                    .writer = &job->writer};
    return begin_job_matrix(job, spec, error) && run_block_pipeline(job->context, &pipeline, error);
}

static CalcOperation parse_operation(Arguments arguments)
{
    const char *names[CALC_OPERATION_COUNT + 1] = {};
    for (int i = 0; i < CALC_OPERATION_COUNT; i++)
        names[i] = get_calc_traits((CalcOperation)i).name;
    for (int position = 0; position < arguments.count; position++)
        for (int i = 0; i < CALC_OPERATION_COUNT; i++) {
            if (strcmp(arguments.values[position], names[i]) != 0)
                continue;
            if (position > 0)
                usage_error("the operation %s must come before the operand %s", names[i],
                            arguments.values[0]);
            return (CalcOperation)i;
        }
    usage_error("unknown operation '%s'; the first operand must be one of those above",
                arguments.values[0]);
}

/* For an integer --type, a whole number is an integer however it is written. */
static Number parse_number_operand(const char *text)
{
    const DataType type = parse_type_option(options.type);
    const Number integer = parse_number(text, text + strlen(text), TYPE_INT64);
    if (type && !is_float_type(type) && integer.kind == NUMBER_INTEGER)
        return integer;
    return parse_number(text, text + strlen(text), TYPE_NONE);
}

/* Takes B as a number if it is one, and otherwise A, and leaves the files in `options.inputs`. */
static void parse_operands(Calculation *calculation, Arguments operands)
{
    const CalcTraits traits = calculation->traits;
    if (operands.count > traits.operand_count)
        usage_error("extra operand %s: %s takes %s, and -o names an output file",
                    operands.values[traits.operand_count], traits.name,
                    traits.operand_count == 1 ? "one" : "two");
    if (operands.count < 2 && traits.operand_count == 2)
        usage_error("%s needs two operands; - stands for standard input", traits.name);
    options.inputs = operands;
    for (int i = operands.count - 1; i >= 0; i--) {
        const char *text = operands.values[i];
        const Number number = parse_number_operand(text);
        const bool is_file = access(text, F_OK) == 0;
        if (number.kind == NUMBER_INVALID || (options.inputs.count == 1 && is_file))
            continue;
        if (options.inputs.count == 1)
            usage_error("%s needs a matrix, but %s is a number", traits.name, text);
        if (number.kind == NUMBER_OUT_OF_RANGE)
            usage_error("%s is too large: an integer must fit int64, and a float float64", text);
        if (is_file && i == 0)
            usage_error(
                "%s is both a number and a file; write ./%s for the file, or %s0%s for the number",
                text, text, *text == '-' ? "-" : "", text + (*text == '-'));
        if (is_file)
            log_info("%s is taken as a number; for the file of that name write ./%s", text, text);
        calculation->number_text = text;
        calculation->number_index = i;
        calculation->number = number;
        options.inputs = (Arguments){1, operands.values + 1 - i};
    }
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    Calculation calculation = {.operation = parse_operation(arguments)};
    calculation.traits = get_calc_traits(calculation.operation);
    parse_operands(&calculation, (Arguments){arguments.count - 1, arguments.values + 1});
    return run_job(options, calculate_matrix, &calculation);
}
