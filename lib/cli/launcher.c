#include "cli/launcher.h"

#include "base/memory.h"

#include <argz.h>
#include <envz.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* A batch script has SLURM_NTASKS and SLURM_PROCID too; only the tasks of an srun step have this.
 */
static const char SLURM_TASK_COUNT[] = "SLURM_STEP_NUM_TASKS";

/* The first match counts: an mpirun inside a Slurm job passes on the variables of its own step. */
static const struct {
    const char *rank, *size, *host_size;
} launcher_variables[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"}, /* Hydra, and srun --mpi=pmi2 */
    {"PMI_ID", nullptr, "MPI_LOCALNRANKS"},      /* Hydra with -pmi-port */
    {"PMIX_RANK", SLURM_TASK_COUNT, nullptr},    /* srun --mpi=pmix */
    {"PALS_RANKID", SLURM_TASK_COUNT, nullptr},  /* srun --mpi=cray_shasta, and PALS's mpiexec */
};

/* 0 if the variable is not set. */
static int get_integer_variable(const char *name)
{
    const char *value = name ? getenv(name) : nullptr;
    return value ? (int)clamp64(strtoll(value, nullptr, 10), 0, INT_MAX) : 0;
}

static Launcher find_launcher(void)
{
    for (int i = 0; i < COUNT_OF(launcher_variables); i++)
        if (getenv(launcher_variables[i].rank))
            return (Launcher){.marker = launcher_variables[i].rank,
                              .supports_mpi = true,
                              .rank = get_integer_variable(launcher_variables[i].rank),
                              .size = get_integer_variable(launcher_variables[i].size),
                              .host_size = get_integer_variable(launcher_variables[i].host_size)};
    if (get_integer_variable(SLURM_TASK_COUNT) > 1)
        return (Launcher){.marker = SLURM_TASK_COUNT,
                          .rank = get_integer_variable("SLURM_PROCID"),
                          .size = get_integer_variable(SLURM_TASK_COUNT)};
    return (Launcher){};
}

Launcher detect_launcher(void)
{
    return is_mpi_mode("off") ? (Launcher){} : find_launcher();
}

bool is_mpi_mode(const char *mode)
{
    const char *value = getenv("RINGMAT_MPI");
    return strcmp(value ? value : "", mode) == 0;
}

bool check_mpi_mode(Error *error)
{
    return is_mpi_mode("") || is_mpi_mode("off") || is_mpi_mode("untuned") ||
           FAIL(error, "RINGMAT_MPI must be off or untuned, not '%s'", getenv("RINGMAT_MPI"));
}

char *read_parent_file(const char *name, size_t *size)
{
    char path[64], chunk[4 * KIB], *content = nullptr;
    snprintf(path, sizeof path, "/proc/%d/%s", getppid(), name);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    *size = 0;
    if (fd < 0)
        return nullptr;
    for (ssize_t count; (count = read(fd, chunk, sizeof chunk)) > 0;)
        if (argz_append(&content, size, chunk, (size_t)count) != 0)
            break;
    close(fd);
    if (argz_add(&content, size, "") == 0)
        return content;
    free(content);
    *size = 0;
    return nullptr;
}

/* False also if the parent belongs to another user, as Slurm's daemon does. */
static bool has_parent_variable(const char *name)
{
    size_t size;
    AUTO_FREE char *environment = read_parent_file("environ", &size);
    return envz_entry(environment, size, name) != nullptr;
}

/* Whether `text` ends with the words after argv[0], separated by spaces. */
static bool ends_with_arguments(const char *text, char **argv)
{
    AUTO_FREE char *suffix = nullptr;
    size_t size;
    if (argz_create(argv + 1, &suffix, &size) != 0 || size == 0)
        return true;
    argz_stringify(suffix, size, ' ');
    return strlen(text) >= size - 1 && strcmp(text + strlen(text) - (size - 1), suffix) == 0;
}

/* The parent of a script's command has the launcher's variables, unless the shell replaced itself
 * with its last command. Then Bash has set "_" to that command, and Open MPI's record of the
 * arguments is that of the shell. */
bool is_launched_directly(Launcher launcher, char **argv)
{
    const char *shell_command = getenv("_"), *launched_arguments = getenv("OMPI_ARGV");
    return launcher.marker && !has_parent_variable(launcher.marker) &&
           !(shell_command && strcmp(basename(shell_command), basename(argv[0])) == 0) &&
           (!launched_arguments || ends_with_arguments(launched_arguments, argv));
}

/* In a process with MPI, the descriptor's number may well be one of MPI's own. */
bool check_path_reaches_rank(const char *path, Error *error)
{
    const Launcher launcher = detect_launcher();
    if (!launcher.marker || (launcher.size == 1 && access(path, F_OK) == 0))
        return true;
    char digit, next;
    int count = sscanf(path, "/dev/fd/%c%c", &digit, &next);
    if (count < 1)
        count = sscanf(path, "/proc/self/fd/%c%c", &digit, &next);
    return count < 1 || (count == 1 && digit <= '2') ||
           FAIL(error, "%s: a process substitution cannot reach a rank; use a file, a FIFO or -",
                path);
}

bool is_terminal(int fd)
{
    if (!find_launcher().supports_mpi)
        return isatty(fd);
    const bool is_stderr = fd == STDERR_FILENO;
    char link[32], device[16] = "";
    snprintf(link, sizeof link, "/proc/%d/fd/%d", getppid(), is_stderr ? fd : STDOUT_FILENO);
    if (!(is_stderr || isatty(fd)) || readlink(link, device, sizeof device - 1) < 0)
        return false;
    /* A parent that shares our terminal is a script between us and the launcher. */
    const char *own_device = is_stderr ? nullptr : ttyname(fd);
    return (strncmp(device, "/dev/pts/", 9) == 0 || strncmp(device, "/dev/tty", 8) == 0) &&
           !(own_device && strcmp(own_device, device) == 0);
}
