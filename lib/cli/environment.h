/* The tool's Context, configured from the environment variables of ringmat(7). */
#ifndef RINGMAT_CLI_ENVIRONMENT_H
#define RINGMAT_CLI_ENVIRONMENT_H

#include "base/context.h"

[[nodiscard]] bool create_tool_context(ProgressCallback progress, Error *error);

/* Valid from start_tool until the process exits. */
const Context *get_tool_context(void);

#endif
