/* The state of the running tool, private to cli/. */
#ifndef RINGMAT_CLI_TOOL_H
#define RINGMAT_CLI_TOOL_H

#include "cli/options.h"

typedef struct {
    const Tool *tool;
    bool silent; /* a rank other than 0 */
    bool quiet, verbose;
} ToolState;

extern ToolState tool_state;

/* Whether the tool's own table has this long option. */
bool has_tool_option(const char *name);

static inline int get_failure_status(void)
{
    return tool_state.tool->has_diff_status ? 2 : 1;
}

#endif
