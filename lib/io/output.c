#include "io/output.h"

#include "base/memory.h"
#include "io/file_attributes.h"
#include "io/spool.h"
#include "matrix/random.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

constexpr int MAX_SYMLINKS = 40;

/* The unit of early writeback: large enough for efficient disk requests, and small enough that
 * little is left for the final fsync. */
constexpr int64_t WRITEBACK_BYTES = 2 * MIB;

/* The range of the space that is allocated beyond the end of a growing file. */
constexpr int64_t MIN_PREALLOCATED_BYTES = MIB;
constexpr int64_t MAX_PREALLOCATED_BYTES = 32 * MIB;

/* Allocates the path of `name`, relative to the directory that contains `path`. */
static char *get_sibling_path(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    const int prefix_length = slash && *name != '/' ? (int)(slash - path) + 1 : 0;
    char *sibling;
    return asprintf(&sibling, "%.*s%s", prefix_length, path, name) < 0 ? nullptr : sibling;
}

/* A link in /proc, such as the target of /dev/stdout, denotes an open file rather than a path. */
static bool is_descriptor_link(const char *path)
{
    AUTO_FREE char *directory = get_sibling_path(path, ".");
    struct statfs file_system;
    return directory && statfs(directory, &file_system) == 0 &&
           file_system.f_type == PROC_SUPER_MAGIC;
}

/* Allocates the path that the symbolic links lead to, which need not exist yet. */
static char *follow_links(const char *path)
{
    char *target = strdup(path);
    for (int link_count = 0; target && link_count < MAX_SYMLINKS; link_count++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0 || is_descriptor_link(target))
            break;
        link[length] = '\0';
        char *next = get_sibling_path(target, link);
        free(target);
        target = next;
    }
    return target;
}

/* Takes ownership of `path`, which may be nullptr. */
static void register_temporary(Output *output, const char *path)
{
    output->temporary.path = path;
    if (path && output->registry)
        register_file(&output->registry->temporary, &output->temporary);
}

static void unregister_temporary(Output *output)
{
    unregister_file(&output->temporary);
    free((char *)output->temporary.path);
    output->temporary.path = nullptr;
}

/* Registers the path before the file exists, so that no signal can arrive in between. */
static bool choose_temporary_path(Output *output, Error *error)
{
    uint64_t suffix;
    if (!get_random_seed(&suffix, error))
        return false;
    char name[32];
    snprintf(name, sizeof name, ".ringmat-%016" PRIx64, suffix);
    register_temporary(output, get_sibling_path(output->target, name));
    return output->temporary.path || fail_with_errno(error, output->name);
}

/* An unnamed file vanishes however the process ends. Not every file system supports O_TMPFILE, and
 * linking such a file requires /proc. */
static bool open_temporary(Output *output, mode_t mode, Error *error)
{
    AUTO_FREE char *directory = get_sibling_path(output->target, ".");
    if (directory && access("/proc/self/fd", F_OK) == 0)
        output->fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (output->fd >= 0)
        return true;
    if (!choose_temporary_path(output, error))
        return false;
    output->fd = open(output->temporary.path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    return output->fd >= 0 || fail_with_errno(error, output->name);
}

static bool open_as_stream(Output *output, int fd, Error *error)
{
    output->is_stream = true;
    output->fd = fd;
    if (fd < 0)
        return fail_with_errno(error, output->name);
    fcntl(fd, F_SETPIPE_SZ, (int)MIB);
    return true;
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0;
}

static Output make_output(const Context *context, const char *path, int fd)
{
    return (Output){.name = is_standard_output(path) ? "standard output" : path,
                    .fd = fd,
                    .registry = context->file_registry};
}

bool open_output(const Context *context, Output *output, const char *path, Error *error)
{
    *output = make_output(context, path, -1);
    if (is_standard_output(path))
        return open_as_stream(output, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), error);
    output->target = follow_links(path);
    if (!output->target)
        return fail_with_errno(error, path);

    struct stat old;
    if (lstat(output->target, &old) != 0)
        return errno == ENOENT && *path ? open_temporary(output, DEFFILEMODE, error)
                                        : fail_with_errno(error, path);
    if (!S_ISREG(old.st_mode))
        return open_as_stream(output, open(path, O_WRONLY | O_APPEND | O_CLOEXEC), error);
    if (faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0)
        return fail_with_errno(error, path);
    output->is_replacement = true;
    return open_temporary(output, S_IRUSR | S_IWUSR, error);
}

void join_output(const Context *context, Output *output, const char *path,
                 const char *temporary_path, int fd)
{
    *output = make_output(context, path, fd);
    struct stat old;
    output->is_replacement =
        !is_standard_output(path) && stat(path, &old) == 0 && S_ISREG(old.st_mode);
    if (*temporary_path)
        register_temporary(output, strdup(temporary_path));
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat status, other_status;
    return path && other_path && stat(path, &status) == 0 && stat(other_path, &other_status) == 0 &&
           status.st_dev == other_status.st_dev && status.st_ino == other_status.st_ino;
}

bool would_replace(const Output *output, const char *path)
{
    if (output->is_stream)
        return false;
    AUTO_FREE char *other = follow_links(path);
    AUTO_FREE char *directory = get_sibling_path(output->target, ".");
    AUTO_FREE char *other_directory = other ? get_sibling_path(other, ".") : nullptr;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the analyzer ignores cleanup attributes */
    return is_same_file(output->target, path) ||
           (is_same_file(directory, other_directory) &&
            strcmp(basename(output->target), basename(other)) == 0);
}

bool write_fully(int fd, const void *bytes, int64_t count, int64_t offset, const char *name,
                 Error *error)
{
    for (int64_t done = 0; done < count;) {
        const char *rest = (const char *)bytes + done;
        const size_t size = (size_t)(count - done);
        const ssize_t written =
            offset < 0 ? write(fd, rest, size) : pwrite(fd, rest, size, offset + done);
        if (written >= 0)
            done += written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return fail_with_errno(error, name);
    }
    return true;
}

/* The write that reaches the end of a unit starts that unit's writeback, so writers share no state.
 * That is only a hint: flush_output waits for all of the file and reports the errors. */
bool write_output_at(const Output *output, const void *bytes, int64_t count, int64_t offset,
                     Error *error)
{
    if (!output->is_replacement)
        return write_fully(output->fd, bytes, count, offset, output->name, error);
    for (int64_t start = offset, end; start < offset + count; start = end) {
        end = min64(offset + count, round_up(start + 1, WRITEBACK_BYTES));
        if (!write_fully(output->fd, (const char *)bytes + (start - offset), end - start, start,
                         output->name, error))
            return false;
        if (end % WRITEBACK_BYTES == 0)
            sync_file_range(output->fd, end - WRITEBACK_BYTES, WRITEBACK_BYTES,
                            SYNC_FILE_RANGE_WRITE);
    }
    return true;
}

void preallocate_output(Output *output, int64_t size)
{
    if (size > output->preallocated_bytes && size >= MIN_PREALLOCATED_BYTES) {
        output->preallocated_bytes = size + min64(size, MAX_PREALLOCATED_BYTES);
        preallocate_disk_space(output->fd, (IndexRange){size, output->preallocated_bytes});
    }
}

bool write_output(Output *output, const void *bytes, int64_t count, Error *error)
{
    if (output->is_stream)
        return write_fully(output->fd, bytes, count, -1, output->name, error);
    output->appended_bytes += count;
    preallocate_output(output, output->appended_bytes);
    return write_output_at(output, bytes, count, output->appended_bytes - count, error);
}

bool flush_output(const Output *output, Error *error)
{
    /* EINVAL: the file system has no fsync. */
    if (output->is_replacement && fsync(output->fd) != 0 && errno != EINVAL)
        return fail_with_errno(error, output->name);
    /* Closing a duplicate reports delayed write errors while the file can still be discarded. */
    const int duplicate = dup(output->fd);
    return (duplicate >= 0 && close(duplicate) == 0) || fail_with_errno(error, output->name);
}

static bool link_unnamed_file(int fd, const char *path)
{
    char descriptor_path[32];
    snprintf(descriptor_path, sizeof descriptor_path, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, descriptor_path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool commit_output(Output *output, Error *error)
{
    if (output->is_stream)
        return flush_output(output, error);
    if (output->preallocated_bytes > 0 && !release_surplus_space(output->fd))
        return fail_with_errno(error, output->name);
    /* The target may have been created, or its permissions changed, since open_output. */
    struct stat old;
    output->is_replacement = lstat(output->target, &old) == 0 && S_ISREG(old.st_mode);
    if (output->is_replacement && !copy_file_attributes(output->fd, output->target, &old, error))
        return fail_with_prefix(error, output->name);
    if (!flush_output(output, error))
        return false;
    if (!output->temporary.path) {
        if (link_unnamed_file(output->fd, output->target))
            return true;
        if (!choose_temporary_path(output, error))
            return false;
        if (!link_unnamed_file(output->fd, output->temporary.path))
            return fail_with_errno(error, output->name);
    }
    if (rename(output->temporary.path, output->target) != 0)
        return fail_with_errno(error, output->name);
    unregister_temporary(output);
    return true;
}

void close_output(Output *output)
{
    if (output->name && output->fd >= 0)
        close(output->fd);
    if (output->temporary.path)
        unlink(output->temporary.path);
    unregister_temporary(output);
    free(output->target);
    *output = (Output){};
}
