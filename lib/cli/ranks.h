/* A tool's life under a launcher. An MPI tool is linked twice: bin/TOOL has no MPI library, because
 * merely loading one can take 400 ms, and on several ranks it executes libexec/ringmat/TOOL.
 *
 * MPI starts before the arguments are parsed, so usage_error and finish_tool are collective: the
 * run fails on every rank if it failed on any, and rank 0 reports the lowest such rank's error. */
#ifndef RINGMAT_CLI_RANKS_H
#define RINGMAT_CLI_RANKS_H

#include "comm/communicator.h"

/* Joins the other ranks, if there are any. Fails if the tool cannot serve this launch. */
[[nodiscard]] bool join_ranks(const char *tool_name, bool uses_mpi, int argc, char **argv,
                              Error *error);

/* Whether another rank prints the messages for this one. */
bool is_silent_rank(void);

/* All ranks of a tool that uses MPI. */
const Communicator *get_world(void);

/* Restarts the tool with MPI, which a launcher's only rank otherwise runs without. Call only under
 * a launcher, and before any input or output. */
[[nodiscard]] bool require_mpi(char **argv, Error *error);

/* As allreduce_status, up to the first failure. After it the ranks only exit, so this fails without
 * communicating. */
[[nodiscard]] bool share_status(bool ok, Error *error);

/* Completes standard output, and then calls share_status. */
[[nodiscard]] bool reduce_outcome(bool ok, Error *error);

/* Call after reporting the outcome. After a failure, returns once rank 0 has reported it. */
void leave_ranks(void);

#endif
