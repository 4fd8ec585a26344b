/* Progress with a time estimate, on standard error, for work that lasts over two seconds. */
#ifndef RINGMAT_CLI_PROGRESS_H
#define RINGMAT_CLI_PROGRESS_H

#include "base/context.h"

/* Starts the clock, and returns the callback that prints the progress line. */
ProgressCallback enable_progress(const char *tool_name);

/* Erases that line from a terminal, before anything else is printed. */
void clear_progress(void);

#endif
