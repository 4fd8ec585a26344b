/* Open MPI's mpirun forwards its ranks' standard output, and ignores a failure to write it. A rank
 * whose parent is mpirun can write to that destination itself, and so detect the failure. */
#ifndef RINGMAT_CLI_LAUNCHER_OUTPUT_H
#define RINGMAT_CLI_LAUNCHER_OUTPUT_H

#include "base/error.h"

/* Redirects standard output to the parent's where that is possible and changes no byte of it. Call
 * before any output, in a process that the launcher started directly with `argc` words. */
void attach_launcher_output(int argc);

/* Call after the last output or before an exec, whether or not the redirection took place. */
[[nodiscard]] bool detach_launcher_output(Error *error);

#endif
