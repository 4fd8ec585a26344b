#include "cli/ranks.h"

#include "base/memory.h"
#include "cli/launcher.h"
#include "cli/launcher_output.h"

#include <argz.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

/* A launcher kills the job at the first failure. Ranks that fail without MPI cannot tell when rank
 * 0 has printed the error, so they exit after this delay, unless they are killed first. */
constexpr int REPORT_DELAY_SECONDS = 2;

static Communicator world; /* of size 0 until it is initialised */
static bool has_failed;    /* and every rank knows it */
static bool is_silent;
static pid_t parent_pid;

/* On one host Open MPI needs only shared memory, yet probes each network for up to a second. */
static void skip_network_probes(Launcher launcher)
{
    if (is_mpi_mode("untuned") || getenv("OMPI_MCA_pml") || getenv("OMPI_MCA_btl") ||
        getenv("OMPI_MCA_mtl") || launcher.size == 0 || launcher.host_size != launcher.size)
        return;
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self,vader", 0);
}

/* The signal also arrives when only the parent's thread that started this process has ended. */
static void terminate_if_orphaned(int)
{
    if (getppid() != parent_pid)
        raise(SIGTERM);
}

/* Open MPI 5 leaves its ranks running when mpirun is killed. */
static void terminate_with_parent(void)
{
    parent_pid = getppid();
    signal(SIGRTMIN, terminate_if_orphaned);
    prctl(PR_SET_PDEATHSIG, SIGRTMIN);
}

/* The path is relative to this executable, so that a symbolic link to a tool works and an installed
 * tree can be moved. */
bool require_mpi(char **argv, Error *error)
{
    static const char self[] = "/proc/self/exe";
    if (is_mpi_linked)
        return true;
    if (!detach_launcher_output(error))
        return false;
    char directory[PATH_MAX], path[PATH_MAX + NAME_MAX];
    if (!realpath(self, directory))
        return fail_with_errno(error, self);
    char *slash = strrchr(directory, '/');
    *slash = '\0';
    snprintf(path, sizeof path, "%s/../libexec/ringmat/%s", directory, slash + 1);
    execv(path, argv);
    return fail_with_errno(error, path);
}

/* For the executable without MPI. Returns true if the tool is to run in this process, alone. */
static bool select_executable(Launcher launcher, bool uses_mpi, char **argv, Error *error)
{
    if (!launcher.marker || launcher.size == 1)
        return true;
    if (!uses_mpi)
        return (launcher.size == 0 && launcher.host_size <= 1 && launcher.rank == 0) ||
               !is_launched_directly(launcher, argv) ||
               FAIL(error, "this is not an MPI program, so every rank would repeat the same work: "
                           "run it without the launcher, or set RINGMAT_MPI=off");
    if (!launcher.supports_mpi)
        return FAIL(error,
                    "srun started %d tasks with no MPI support: add --mpi=pmix, or set "
                    "RINGMAT_MPI=off to run them separately",
                    launcher.size);
    return require_mpi(argv, error);
}

/* Under another MPI library's launcher, each process believes that it is the only rank. */
static bool check_rank_count(Launcher launcher, Error *error)
{
    const int min_size = (int)max64(launcher.rank + 1L, launcher.host_size);
    return (launcher.size ? world.size == launcher.size : world.size >= min_size) ||
           FAIL(error,
                "the launcher started %s%d ranks, but MPI sees %d: use the mpirun of the MPI "
                "library that ringmat was built with",
                launcher.size ? "" : "at least ", launcher.size ? launcher.size : min_size,
                world.size);
}

/* Collective. Fails on the ranks whose tool or arguments differ from rank 0's. */
static bool check_same_command(const char *tool_name, char **argv, Error *error)
{
    AUTO_FREE char *command = nullptr;
    size_t length;
    if (argz_create(argv + 1, &command, &length) != 0 ||
        argz_insert(&command, &length, command, tool_name) != 0)
        abort_out_of_memory();
    size_t root_length = length;
    broadcast_bytes(&world, &root_length, sizeof root_length);
    AUTO_FREE char *root_command = malloc(root_length);
    if (!root_command)
        abort_out_of_memory();
    if (world.rank == ROOT_RANK)
        memcpy(root_command, command, length);
    broadcast_bytes(&world, root_command, (int64_t)root_length);
    if (length == root_length && memcmp(command, root_command, length) == 0)
        return true;
    argz_stringify(command, length, ' ');
    argz_stringify(root_command, root_length, ' ');
    return FAIL(error,
                "rank 0 runs '%.300s', but rank %d runs '%.300s': give all ranks the same command, "
                "or set RINGMAT_MPI=off to run them separately",
                root_command, world.rank, command);
}

static bool init_ranks(Launcher launcher, const char *tool_name, char **argv, Error *error)
{
    if (is_mpi_linked)
        skip_network_probes(launcher);
    if (launcher.marker)
        terminate_with_parent();
    const bool ok = init_world(&world, error);
    return check_same_command(tool_name, argv, error) && ok && check_rank_count(launcher, error);
}

bool share_status(bool ok, Error *error)
{
    if (!has_failed)
        has_failed = !(world.size > 0 ? allreduce_status(&world, ok, error) : ok);
    return !has_failed;
}

bool join_ranks(const char *tool_name, bool uses_mpi, int argc, char **argv, Error *error)
{
    const Launcher launcher = detect_launcher();
    const bool ok = (is_mpi_linked || select_executable(launcher, uses_mpi, argv, error)) &&
                    (!uses_mpi || init_ranks(launcher, tool_name, argv, error)) &&
                    check_mpi_mode(error);
    /* A script may call the tool on some ranks only, so there each call reports for itself. */
    const bool is_direct = is_launched_directly(launcher, argv);
    is_silent = world.size > 1 ? world.rank != ROOT_RANK : !ok && is_direct && launcher.rank != 0;
    if (!share_status(ok, error))
        return false;
    if (is_direct && launcher.rank == 0)
        attach_launcher_output(argc);
    return true;
}

bool is_silent_rank(void)
{
    return is_silent;
}

const Communicator *get_world(void)
{
    return &world;
}

bool reduce_outcome(bool ok, Error *error)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok)
        ok = fail_with_errno(error, "standard output");
    return share_status(ok && detach_launcher_output(error), error);
}

void leave_ranks(void)
{
    if (has_failed && world.size > 1)
        allreduce_int64(&world, &(int64_t){}, 1, REDUCE_SUM); /* a barrier */
    else if (has_failed && is_silent)
        sleep(REPORT_DELAY_SECONDS);
    if (world.size > 0)
        finalize_world();
}
