/* Cleaning up when a signal ends the process. */
#ifndef RINGMAT_CLI_SIGNALS_H
#define RINGMAT_CLI_SIGNALS_H

#include "base/context.h"

/* Makes every fatal signal remove the temporary files first, and turns the SIGBUS of a truncated
 * mapped input into an error message and `failure_status`. */
void install_signal_handlers(const char *tool_name, int failure_status);

/* The lists that the handlers traverse. */
FileRegistry *get_file_registry(void);

#endif
