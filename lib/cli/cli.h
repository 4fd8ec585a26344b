/* Common to every tool: options, usage, messages and the exit status. */
#ifndef RINGMAT_CLI_CLI_H
#define RINGMAT_CLI_CLI_H

#include "cli/environment.h"
#include "cli/options.h"
#include "comm/communicator.h"

#include <stddef.h>

typedef struct {
    int count;
    char **values; /* followed by nullptr */
} Arguments;

/* Parses the command line and sets up signals. Exits after --help, --version or a usage error. An
 * argument such as -1 is an operand. argv is not modified, and `tool` must stay valid. */
Arguments start_tool(const Tool *tool, int argc, char **argv);

/* For an MPI tool, after its own argument checks and before any communication. Returns all ranks,
 * with the CPUs divided among them; one rank without a launcher. Exits if a rank has failed. */
const Communicator *start_ranks(void);

/* Prints the usage line and then the cause, and exits with status 2. */
[[noreturn]] void usage_error(const char *format, ...) PRINTF_LIKE(1);

/* Reports a failure, checks that standard output was written, and returns the exit status. */
int finish_tool(bool succeeded, const Error *error);

/* Lines on standard error. Both start with the tool's name. -q suppresses log_info, and
 * log_verbose needs -v. */
void log_info(const char *format, ...) PRINTF_LIKE(1);
void log_verbose(const char *format, ...) PRINTF_LIKE(1);

/* "Finished <verb> <path>", unless -q is given or the path is "-". */
void log_finished(const char *verb, const char *path);

bool is_quiet(void);
bool is_verbose(void);

#endif
