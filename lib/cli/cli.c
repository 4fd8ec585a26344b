/* The command line: a tool's table of options drives both the parser and the help. */
#include "cli/cli.h"

#include "base/size.h"
#include "cli/launcher.h"
#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/signals.h"
#include "cli/tool.h"

#include <ctype.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool help_requested, version_requested, progress_requested;

static const Option common_options[] = {
    {"quiet", 'q', nullptr, "print no notes, only errors", &tool_state.quiet, nullptr},
    {"verbose", 'v', nullptr, "report what was chosen and where the time went", &tool_state.verbose,
     nullptr},
    OPTION_FLAG("progress", &progress_requested, "show progress even when not on a terminal"),
    {"help", 'h', nullptr, "print this help", &help_requested, nullptr},
    OPTION_FLAG("version", &version_requested, "print the version"),
};

enum {
    MAX_OPTIONS = MAX_TOOL_OPTIONS + COUNT_OF(common_options),
    OPERAND_CODE = 1,     /* getopt_long's result for an operand, given a leading "-" */
    FIRST_LONG_CODE = 256 /* plus its index, for an option with no letter */
};

typedef struct {
    int count;
    Option options[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 1];
    char short_options[2 * MAX_OPTIONS + 3];
} OptionTable;

static void add_option(OptionTable *table, Option option)
{
    const int index = table->count++;
    table->options[index] = option;
    table->long_options[index] =
        (struct option){option.name, option.value ? required_argument : no_argument, nullptr,
                        option.letter ? option.letter : FIRST_LONG_CODE + index};
    if (option.letter)
        snprintf(strchr(table->short_options, '\0'), 3, "%c%s", option.letter,
                 option.value ? ":" : "");
}

static void print_help(const Tool *tool, const OptionTable *table)
{
    printf("Usage: %s %s\n%s\n\nOptions:\n", tool->name, tool->synopsis, tool->summary);
    for (const Option *option = table->options; option < table->options + table->count; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->argument ? option->argument : "");
        printf("%*s %s\n", (int)max64(0, 25 - width), "", option->help);
    }
    printf("\nSee %s(1) and ringmat(7).\n", tool->name);
}

static bool is_negative_number(const char *argument)
{
    return argument[0] == '-' &&
           (isdigit((unsigned char)argument[1]) || argument[1] == '.' ||
            strcasecmp(argument, "-inf") == 0 || strcasecmp(argument, "-infinity") == 0 ||
            strcasecmp(argument, "-nan") == 0);
}

static void apply_option(const OptionTable *table, int code, const char *argument)
{
    for (int i = 0; i < table->count; i++) {
        if (table->long_options[i].val != code)
            continue;
        if (table->options[i].value)
            *table->options[i].value = optarg;
        else
            *table->options[i].flag = true;
        return;
    }
    usage_error(code == ':' ? "%s needs a value" : "bad option %s; --help lists the options",
                argument);
}

static void parse_command_line(const OptionTable *table, int argc, char **argv,
                               Arguments *arguments)
{
    /* getopt_long would take -1 for an option, so it sees negative numbers without their sign. */
    char **unsigned_argv = arguments->values + argc;
    for (int i = 0; i < argc; i++)
        unsigned_argv[i] = argv[i] + is_negative_number(argv[i]);
    for (int start = optind, code; (code = getopt_long(argc, unsigned_argv, table->short_options,
                                                       table->long_options, nullptr)) != -1;
         start = optind) {
        if (optarg == unsigned_argv[optind - 1])
            optarg = argv[optind - 1];
        if (code == OPERAND_CODE)
            arguments->values[arguments->count++] = optarg;
        else
            apply_option(table, code, argv[start]);
    }
    while (optind < argc)
        arguments->values[arguments->count++] = argv[optind++];
}

/* Otherwise a file could be opened on the descriptor of a closed standard stream. */
static void reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool has_tool_option(const char *name)
{
    const Option *options = tool_state.tool->options;
    for (int i = 0; i < MAX_TOOL_OPTIONS && options[i].name; i++)
        if (strcmp(options[i].name, name) == 0)
            return true;
    return false;
}

Arguments start_tool(const Tool *tool, int argc, char **argv)
{
    tool_state = (ToolState){.tool = tool};
    reserve_standard_descriptors();
    install_signal_handlers(tool->name, get_failure_status());
    Error error;
    const bool has_joined = join_ranks(tool->name, tool->uses_mpi, argc, argv, &error);
    tool_state.silent = is_silent_rank();
    if (!has_joined)
        exit(finish_tool(false, &error));

    OptionTable table = {.short_options = "-:"};
    for (int i = 0; i < MAX_TOOL_OPTIONS && tool->options[i].name; i++)
        add_option(&table, tool->options[i]);
    for (int i = 0; i < COUNT_OF(common_options); i++)
        add_option(&table, common_options[i]);

    static Arguments arguments; /* `values` lives as long as argv */
    arguments.values = calloc(2 * (size_t)argc + 1, sizeof(char *));
    if (!arguments.values)
        exit(finish_tool(fail_with_errno(&error, "arguments"), &error));
    parse_command_line(&table, argc, argv, &arguments);

    if (help_requested && !tool_state.silent)
        print_help(tool, &table);
    else if (version_requested && !tool_state.silent)
        printf("%s (ringmat) %s\n", tool->name, RINGMAT_VERSION);
    if (help_requested || version_requested)
        exit(finish_tool(true, nullptr));
    if (arguments.count < tool->min_operands)
        usage_error("too few operands; see --help");
    if (tool->max_operands != ANY_OPERAND_COUNT && arguments.count > tool->max_operands)
        usage_error("extra operand %s%s", arguments.values[tool->max_operands],
                    has_tool_option("output") ? "; -o names an output file" : "");
    const bool shows_progress =
        !tool_state.silent &&
        (progress_requested || (!tool_state.quiet && is_terminal(STDERR_FILENO)));
    if (!create_tool_context(shows_progress ? enable_progress(tool->name) : (ProgressCallback){},
                             &error))
        exit(finish_tool(false, &error));
    return arguments;
}

const Communicator *start_ranks(void)
{
    /* This matches the reduction in finish_tool, on a rank that has failed since join_ranks. */
    Error error;
    if (!share_status(true, &error))
        exit(finish_tool(false, &error));
    const Communicator *world = get_world();
    if (world->size > 1)
        share_cpus(get_tool_context()->pool, analyze_cpu_affinity(world).sharing_ranks);
    return world;
}
