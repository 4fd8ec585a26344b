#include "io/spool.h"

#include "base/size.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

int create_spool_file(const char *directory, Error *error)
{
    int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/ringmat-XXXXXX", directory);
        fd = mkostemp(path, O_CLOEXEC);
        if (fd >= 0)
            unlink(path);
    }
    if (fd < 0)
        set_errno_error(error, directory);
    return fd;
}

/* A failing fallocate would first take all free space from other programs. */
static bool exceeds_free_space(int fd, int64_t bytes)
{
    struct statvfs disk;
    struct stat file;
    return fstatvfs(fd, &disk) == 0 && disk.f_blocks > 0 && fstat(fd, &file) == 0 &&
           (uint64_t)max64(0, bytes - 512 * file.st_blocks) / disk.f_frsize > disk.f_bfree;
}

bool reserve_disk_space(int fd, int64_t bytes, const char *name, Error *error)
{
    if (bytes < MIB)
        return true;
    if (exceeds_free_space(fd, bytes))
        errno = ENOSPC;
    else if (fallocate(fd, 0, 0, bytes) == 0 ||
             (errno != ENOSPC && errno != EDQUOT && errno != EFBIG))
        return true;
    set_errno_error(error, name);
    append_error(error, ": the matrix needs %s", format_size(bytes).text);
    return false;
}

void preallocate_disk_space(int fd, IndexRange range)
{
    /* Space that may stay unused must not make another write fail. */
    constexpr uint64_t FREE_SPACE_FACTOR = 64;
    struct statfs disk;
    if (fstatfs(fd, &disk) == 0 && disk.f_type == EXT4_SUPER_MAGIC &&
        disk.f_bavail * (uint64_t)disk.f_bsize / FREE_SPACE_FACTOR >= (uint64_t)get_length(range))
        fallocate(fd, FALLOC_FL_KEEP_SIZE, range.start, get_length(range));
}

bool release_surplus_space(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && ftruncate(fd, file.st_size) == 0;
}
