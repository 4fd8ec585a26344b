#include "cli/job.h"
#include "io/operands.h"
#include "matrix/verify/freivalds.h"
#include "text/number.h"

#include <float.h>
#include <math.h>

static JobOptions options = {.output_kind = OUTPUT_REPORT};
static Transposition transposition;

static const Tool tool = {
    .name = "checkProduct",
    .synopsis = "matrixA matrixB matrixC [M]",
    .summary = "Check that C is the product of A and B, much faster than by multiplying them.\n"
               "The status is 0 if it is, 1 if it is not, and 2 after an error.",
    .min_operands = 3,
    .max_operands = 4,
    .has_diff_status = true,
    .options = {OPTION_FLAG("transpose-a", &transposition.a, "use the transpose of A"),
                OPTION_FLAG("transpose-b", &transposition.b, "use the transpose of B"),
                OPTION_OUTPUT(&options.output)},
};

static bool is_integer_product(const CheckInput *input)
{
    return !is_float_type(input->a.type) && !is_float_type(input->b.type) &&
           !is_float_type(input->c.type);
}

static void report_wrong_entry(Job *job, const CheckInput *input, const CheckResult *result)
{
    const long double value = result->floating.value;
    char expected[128];
    if (is_integer_product(input))
        snprintf(expected, sizeof expected, "%s",
                 result->integer.is_too_large ? "a value beyond 128 bits"
                                              : format_int128(result->integer.value).text);
    else if (!isfinite(value))
        snprintf(expected, sizeof expected, "%s", format_float((double)value, TYPE_FLOAT64).text);
    else if (fabsl(value) > DBL_MAX)
        snprintf(expected, sizeof expected, "%.15Lg, which overflows", value);
    else
        snprintf(expected, sizeof expected, "%s, give or take %.2Lg",
                 format_float((double)value, TYPE_FLOAT64).text, result->floating.tolerance);
    REPORT_DIFFERENCE(job, "%s: entry [%" PRId64 "][%" PRId64 "] is %s, but the product has %s",
                      get_reader_name(&job->readers[2]), result->position.row + 1,
                      result->position.col + 1, format_entry(input->c, result->position).text,
                      expected);
}

static bool check_product(Job *job, void *, Error *error)
{
    Reader *a = job->readers, *b = a + 1, *c = a + 2;
    if (!match_operands(a, b, transposition, error))
        return false;
    const int64_t rows = a->header.rows, cols = b->header.cols;
    if (rows == 1) /* as NumPy saves a row times a matrix */
        treat_vector_as_row(c);
    if (c->header.rows != rows || c->header.cols != cols) {
        REPORT_DIFFERENCE(job, SHAPE_FORMAT ", but the product is %" PRId64 "x%" PRId64,
                          SHAPE_OF(c), rows, cols);
        return true;
    }
    if (rows == 0 || cols == 0)
        return true;

    CheckInput input = {.seed = parse_seed_option(nullptr)};
    if (!load_matrix(a, &input.a, error) || !load_matrix(b, &input.b, error) ||
        !load_matrix(c, &input.c, error))
        return false;
    const bool is_exact = is_integer_product(&input);
    log_verbose(is_exact ? "checking exactly" : "checking to within rounding");
    CheckResult result;
    if (!(is_exact ? check_integer_product : check_float_product)(job->context, &input, &result,
                                                                  error))
        return false;
    if (result.is_wrong)
        report_wrong_entry(job, &input, &result);
    return true;
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    options.inputs = (Arguments){3, arguments.values};
    options.dimension = arguments.values[3];
    return run_job(options, check_product, nullptr);
}
