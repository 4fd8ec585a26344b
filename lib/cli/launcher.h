/* The MPI launcher that started this process, as the environment and /proc describe it. */
#ifndef RINGMAT_CLI_LAUNCHER_H
#define RINGMAT_CLI_LAUNCHER_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *marker; /* the variable that identifies it; nullptr if there is no launcher */
    bool supports_mpi;  /* false for srun with --mpi=none */
    int rank;
    int size, host_size; /* the numbers of ranks in all and on this host; 0 if unknown */
} Launcher;

/* Finds no launcher under RINGMAT_MPI=off. */
Launcher detect_launcher(void);

/* Whether RINGMAT_MPI has this value. */
bool is_mpi_mode(const char *mode);

/* Fails if RINGMAT_MPI has an unknown value. */
[[nodiscard]] bool check_mpi_mode(Error *error);

/* Whether the launcher's command is this process, rather than a script that calls it. */
bool is_launched_directly(Launcher launcher, char **argv);

/* Fails if `path` names a shell's file descriptor, as <(...) does, that a launcher did not pass
 * on. */
[[nodiscard]] bool check_path_reaches_rank(const char *path, Error *error);

/* Whether data written to `fd` reaches a terminal. A launcher gives its ranks a terminal for output
 * and a pipe for errors wherever its own go, so for a rank this examines the launcher's. */
bool is_terminal(int fd);

/* The content of /proc/PARENT/name for free(3), or nullptr. A null byte is appended, and counted in
 * *size. */
char *read_parent_file(const char *name, size_t *size);

#endif
