#include "cli/launcher_output.h"

#include "base/memory.h"
#include "cli/launcher.h"
#include "io/output.h"

#include <argz.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A regular file that is reopened has an offset of its own, so later output through mpirun's
 * descriptor would overwrite ours. The bytes from `start` on are therefore also forwarded at the
 * end: mpirun writes them over their copies, which needs no disk space and advances its offset. */
static struct {
    int fd; /* the rank's original standard output; 0 if nothing needs forwarding */
    int64_t start;
} forwarding;

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Not a daemon on another host, whose standard output is not the user's. */
static bool is_mpirun(const char *command)
{
    const char *name = basename(command);
    return has_prefix(name, "mpirun") || has_prefix(name, "mpiexec") ||
           has_prefix(name, "orterun") || has_prefix(name, "prterun");
}

/* As --tag-output, --output-filename and --xml do, but not "--output :raw". */
static bool transforms_output(const char *option, const char *value)
{
    return (option[0] == '-' || has_prefix(option, "orte_")) && strcmp(value, ":raw") != 0 &&
           (strstr(option, "output") || strstr(option, "xml") || strstr(option, "xterm"));
}

/* The last `argc` words of the parent's command line are this process's own. */
static bool is_parent_plain_mpirun(int argc)
{
    size_t size;
    AUTO_FREE char *words = read_parent_file("cmdline", &size);
    if (!words || !is_mpirun(words))
        return false;
    const int launcher_word_count = (int)argz_count(words, size) - 1 - argc;
    const char *word = words;
    for (int i = 0; i < launcher_word_count; i++, word += strlen(word) + 1)
        if (transforms_output(word, word + strlen(word) + 1))
            return false;
    return true;
}

/* Shares the parent's open file, offset included. Needs the right to trace the parent, which Yama
 * and container runtimes often deny. */
static int duplicate_parent_output(void)
{
    const int pidfd = (int)syscall(SYS_pidfd_open, getppid(), 0);
    if (pidfd < 0)
        return -1;
    const int fd = (int)syscall(SYS_pidfd_getfd, pidfd, STDOUT_FILENO, 0);
    close(pidfd);
    return fd;
}

static bool read_parent_output_state(int64_t *offset, int *flags)
{
    size_t size;
    AUTO_FREE char *info = read_parent_file("fdinfo/1", &size);
    const char *flags_line = info ? strstr(info, "flags:") : nullptr;
    if (!flags_line || !has_prefix(info, "pos:"))
        return false;
    *offset = strtoll(info + strlen("pos:"), nullptr, 10);
    *flags = (int)strtol(flags_line + strlen("flags:"), nullptr, 8);
    return true;
}

static int reopen_parent_output(void)
{
    char path[64], stderr_path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/1", getppid());
    snprintf(stderr_path, sizeof stderr_path, "/proc/%d/fd/2", getppid());
    struct stat output, errors;
    int64_t offset;
    int flags;
    if (stat(path, &output) != 0 || stat(stderr_path, &errors) != 0 ||
        !read_parent_output_state(&offset, &flags) || (flags & O_ACCMODE) == O_RDONLY)
        return -1;
    if (!S_ISREG(output.st_mode) || (flags & O_APPEND)) {
        const int fd = open(path, O_WRONLY | O_NONBLOCK); /* a FIFO may have lost its reader */
        if (fd >= 0)
            fcntl(fd, F_SETFL, flags & O_APPEND);
        return fd;
    }
    if (offset != output.st_size ||
        (output.st_dev == errors.st_dev && output.st_ino == errors.st_ino))
        return -1;
    const int fd = open(path, O_RDWR | O_APPEND);
    if (fd >= 0) {
        forwarding.fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        forwarding.start = offset;
    }
    return fd;
}

void attach_launcher_output(int argc)
{
    /* Open MPI forwards through a pseudo-terminal. Hydra and srun use pipes. */
    if (!isatty(STDOUT_FILENO) || is_terminal(STDOUT_FILENO) || !is_parent_plain_mpirun(argc))
        return;
    int fd = duplicate_parent_output();
    if (fd < 0)
        fd = reopen_parent_output();
    if (fd >= 0) {
        dup2(fd, STDOUT_FILENO);
        close(fd);
    }
}

bool detach_launcher_output(Error *error)
{
    static const char name[] = "standard output";
    struct stat output;
    if (forwarding.fd == 0)
        return true;
    if (fstat(STDOUT_FILENO, &output) != 0)
        return fail_with_errno(error, name);
    char buffer[8 * KIB];
    for (ssize_t count; forwarding.start < output.st_size; forwarding.start += count) {
        if ((count = pread(STDOUT_FILENO, buffer, sizeof buffer, forwarding.start)) <= 0)
            return fail_with_errno(error, name);
        if (!write_fully(forwarding.fd, buffer, count, -1, name, error))
            return false;
    }
    return dup2(forwarding.fd, STDOUT_FILENO) >= 0 || fail_with_errno(error, name);
}
