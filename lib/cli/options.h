/* The table that describes a tool's command line. */
#ifndef RINGMAT_CLI_OPTIONS_H
#define RINGMAT_CLI_OPTIONS_H

/* Exactly one of `flag` and `value` is set, and is left alone if the option is absent. */
typedef struct {
    const char *name;     /* without the dashes */
    char letter;          /* or 0 */
    const char *argument; /* the value's name in the help */
    const char *help;
    bool *flag;
    const char **value;
} Option;

/* clang-format off */
#define OPTION_FLAG(name, flag, help) {name, 0, nullptr, help, flag, nullptr}
#define OPTION_VALUE(name, argument, value, help) {name, 0, argument, help, nullptr, value}
#define OPTION_OUTPUT(value) \
    {"output", 'o', "file", "write to this file, not to standard output", nullptr, value}
/* clang-format on */
#define OPTION_TYPE(value) \
    OPTION_VALUE("type", "T", value, "result type: int8, int16, int32, int64, float32 or float64")

constexpr int MAX_TOOL_OPTIONS = 32;
constexpr int ANY_OPERAND_COUNT = -1;

typedef struct {
    const char *name;
    const char *synopsis; /* follows "Usage: name " */
    const char *summary;  /* a sentence or a few lines, with no final newline */
    int min_operands, max_operands;
    bool has_diff_status;             /* failure has status 2, since 1 means "differs" */
    bool uses_mpi;                    /* an MPI program: only rank 0 prints; see cli/ranks.h */
    Option options[MAX_TOOL_OPTIONS]; /* besides --help, --version, -q, -v and --progress */
} Tool;

#endif
