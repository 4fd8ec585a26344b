#include "cli/generator.h"

static bool raw;
static const char *type;

static const Tool tool = {
    .name = "mkIdentityMatrix",
    .synopsis = "file M",
    .summary = "Write the M x M identity matrix to a file, or to standard output for -.",
    .min_operands = 2,
    .max_operands = 2,
    .options = {OPTION_TYPE(&type), OPTION_RAW(&raw)},
};

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    return run_generator(arguments.values[0], parse_generator_spec(arguments, type, raw),
                         generate_identity, nullptr);
}
