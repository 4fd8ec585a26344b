/* A tool's messages on standard error, and its exit status. */
#include "base/escape.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/ranks.h"
#include "cli/tool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ToolState tool_state;

/* Prints one line, whatever a file's name or content put into the arguments. */
[[gnu::format(printf, 2, 0)]] static void log_formatted(const char *prefix, const char *format,
                                                        va_list arguments)
{
    if (tool_state.silent)
        return;
    char line[2 * sizeof(Error)];
    vsnprintf(line, sizeof line, format, arguments);
    clear_progress();
    fprintf(stderr, "%s%s%.*s\n", prefix ? prefix : tool_state.tool->name, prefix ? "" : ": ",
            (int)replace_control_characters(line, strlen(line)), line);
}

/* A `prefix` of nullptr stands for the tool's name. */
PRINTF_LIKE(2) static void log_message(const char *prefix, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_formatted(prefix, format, arguments);
    va_end(arguments);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!tool_state.quiet)
        log_formatted(nullptr, format, arguments);
    va_end(arguments);
}

void log_verbose(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (tool_state.verbose)
        log_formatted(nullptr, format, arguments);
    va_end(arguments);
}

void log_finished(const char *verb, const char *path)
{
    if (!tool_state.quiet && strcmp(path, "-") != 0)
        log_message("Finished ", "%s %s", verb, path);
}

[[noreturn]] void usage_error(const char *format, ...)
{
    if (!tool_state.silent)
        fprintf(stderr, "Usage: %s %s\n", tool_state.tool->name, tool_state.tool->synopsis);
    Error error = {.status = RM_INVALID_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    finish_tool(false, &error);
    exit(2);
}

int finish_tool(bool succeeded, const Error *error)
{
    Error cause = succeeded ? (Error){} : *error;
    succeeded = reduce_outcome(succeeded, &cause);
    clear_progress();
    if (!succeeded)
        log_message(nullptr, "%s", cause.message);
    leave_ranks();
    return succeeded ? 0 : get_failure_status();
}

bool is_quiet(void)
{
    return tool_state.quiet;
}

bool is_verbose(void)
{
    return tool_state.verbose;
}
