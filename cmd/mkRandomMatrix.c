#include "cli/generator.h"
#include "matrix/random.h"

/* The course's range: a product of two such 465 x 465 matrices still fits 32 bits. */
constexpr int64_t DEFAULT_MAX = 2147;

static bool raw;
static const char *type, *seed, *min, *max;

static const Tool tool = {
    .name = "mkRandomMatrix",
    .synopsis = "file M [cols]",
    .summary = "Write an M x M or M x cols matrix of uniform random entries to a file, or to\n"
               "standard output for -.",
    .min_operands = 2,
    .max_operands = 3,
    .options =
        {
            OPTION_VALUE("seed", "N", &seed, "make the same matrix on every run"),
            OPTION_VALUE("min", "a", &min, "the minimum entry (default 0)"),
            OPTION_VALUE("max", "b", &max,
                         "the maximum entry (default 2147); floats stay below it (1)"),
            OPTION_TYPE(&type),
            OPTION_RAW(&raw),
        },
};

/* Without --type or --raw, a range beyond int32 makes the matrix int64. */
static void parse_integer_range(UniformDistribution *uniform, OutputSpec *spec)
{
    const ValueRange allowed = get_type_range(type || raw ? spec->type : TYPE_INT64);
    ValueRange *range = &uniform->integers;
    range->min = min ? parse_integer_argument(min, "--min", allowed.min, allowed.max) : 0;
    range->max = max ? parse_integer_argument(max, "--max", allowed.min, allowed.max)
                     : min64(DEFAULT_MAX, allowed.max);
    if (range->min > range->max)
        usage_error("--min %" PRId64 " is above --max %" PRId64, range->min, range->max);
    if (!contains_range(get_type_range(spec->type), *range))
        spec->type = TYPE_INT64;
}

static void parse_float_range(UniformDistribution *uniform, DataType entry_type)
{
    const char *low = min ? min : "0", *high = max ? max : "1";
    uniform->low = parse_float_argument(low, "--min");
    uniform->high = parse_float_argument(high, "--max");
    if (entry_type == TYPE_FLOAT32 &&
        (overflows_float32(uniform->low) || overflows_float32(uniform->high)))
        usage_error("--min and --max must be within the range of float32");
    if (uniform->low >= uniform->high)
        usage_error("--min %s is not below --max %s", low, high);
    const FloatRange range = get_float_range(uniform, entry_type);
    if (range.min > range.max)
        usage_error("float32 has no value from --min %s up to --max %s", low, high);
}

typedef struct {
    UniformDistribution uniform;
    int64_t cols;
} RandomMatrix;

static void generate_random_block(View block, Position origin, const void *user_data)
{
    const RandomMatrix *matrix = user_data;
    fill_random(block, &matrix->uniform, origin.row * matrix->cols + origin.col);
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    OutputSpec spec = parse_generator_spec(arguments, type, raw);
    RandomMatrix matrix = {.uniform.seed = parse_seed_option(seed), .cols = spec.cols};
    if (is_float_type(spec.type))
        parse_float_range(&matrix.uniform, spec.type);
    else
        parse_integer_range(&matrix.uniform, &spec);
    log_verbose("seed %" PRIu64, matrix.uniform.seed);
    return run_generator(arguments.values[0], spec, generate_random_block, &matrix);
}
