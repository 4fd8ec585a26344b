/* A preloaded library that injects faults at points that a test cannot hit from outside. FAULT
 * lists the faults, which affect files in the current directory:
 *   close    closing a file that is open for writing fails, as on NFS over quota
 *   fsync    fsync fails, as after a disk error
 *   named    O_TMPFILE is not supported, as on NFS
 *   shrink   A is truncated to its header once the output's space is reserved
 *   stall    after its first write a process appends its PID to ../stalled, and blocks */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_enabled(const char *fault)
{
    const char *faults = getenv("FAULT");
    return faults && strstr(faults, fault);
}

static bool is_output(int fd)
{
    char link[32], path[PATH_MAX] = "", directory[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY &&
           readlink(link, path, sizeof path - 1) > 0 && getcwd(directory, sizeof directory) &&
           strncmp(path, directory, strlen(directory)) == 0;
}

static int fail_call(int error_number)
{
    errno = error_number;
    return -1;
}

int close(int fd)
{
    const bool fails = is_enabled("close") && is_output(fd);
    const int result = (int)syscall(SYS_close, fd);
    return fails ? fail_call(EDQUOT) : result;
}

int fsync(int fd)
{
    return is_enabled("fsync") && is_output(fd) ? fail_call(EIO) : (int)syscall(SYS_fsync, fd);
}

int open(const char *file, int oflag, ...)
{
    const bool is_unnamed = (oflag & O_TMPFILE) == O_TMPFILE;
    if (is_unnamed && is_enabled("named"))
        return fail_call(EOPNOTSUPP);
    va_list arguments;
    va_start(arguments, oflag);
    const mode_t mode = is_unnamed || (oflag & O_CREAT) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return openat(AT_FDCWD, file, oflag, mode);
}

int fallocate(int fd, int mode, off_t offset, off_t len)
{
    if (is_enabled("shrink") && is_output(fd) && truncate("A", 128) != 0)
        abort();
    return (int)syscall(SYS_fallocate, fd, mode, offset, len);
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    const ssize_t written = syscall(SYS_pwrite64, fd, buf, n, offset);
    if (is_enabled("stall") && is_output(fd)) {
        dprintf(openat(AT_FDCWD, "../stalled", O_WRONLY | O_APPEND), "%d\n", getpid());
        for (;;)
            pause();
    }
    return written;
}
