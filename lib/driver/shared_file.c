#include "driver/shared_file.h"

#include "matrix/random.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int64_t lock_offset; /* 0 if the file is not shared */
    bool has_path;
    pid_t process;
    int fd;
    struct stat status;
} SharedFileInfo;

static struct flock make_identity_lock(short type, int64_t offset)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

static SharedFileInfo publish_file(int fd, bool has_path)
{
    SharedFileInfo info = {.has_path = has_path, .process = getpid(), .fd = fd};
    uint64_t random;
    Error ignored;
    if (fd >= 0 && fstat(fd, &info.status) == 0 && get_random_seed(&random, &ignored)) {
        struct flock lock = make_identity_lock(F_RDLCK, (int64_t)(random >> 3 | UINT64_C(1) << 61));
        info.lock_offset = fcntl(fd, F_OFD_SETLK, &lock) == 0 ? lock.l_start : 0;
    }
    return info;
}

/* Another program's lock on the whole file conflicts too, but starts elsewhere. An NFS client may
 * have the right file and a stale cache of it, so the size and time must match as well. */
static bool is_published_file(int fd, const SharedFileInfo *info)
{
    struct flock lock = make_identity_lock(F_WRLCK, info->lock_offset);
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size == info->status.st_size &&
           status.st_mtim.tv_sec == info->status.st_mtim.tv_sec &&
           status.st_mtim.tv_nsec == info->status.st_mtim.tv_nsec &&
           fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_RDLCK &&
           lock.l_start == info->lock_offset;
}

static int open_published_file(const Communicator *comm, const SharedFileInfo *info,
                               const char *path, int flags)
{
    char descriptor_path[64];
    if (!info->has_path) {
        /* In another container that process ID is someone else, whose files must not be opened. */
        snprintf(descriptor_path, sizeof descriptor_path, "/proc/%d/fd/%d", info->process,
                 info->fd);
        path = descriptor_path;
        struct stat status;
        if (!comm->is_on_root_host || stat(path, &status) != 0 ||
            status.st_dev != info->status.st_dev || status.st_ino != info->status.st_ino)
            return -1;
    }
    const int fd = open(path, flags | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || is_published_file(fd, info))
        return fd;
    close(fd);
    return -1;
}

FileAccess share_file(const Communicator *comm, int fd, const char *path, int flags)
{
    const bool is_root = comm->rank == ROOT_RANK;
    SharedFileInfo info = is_root && comm->size > 1 ? publish_file(fd, path) : (SharedFileInfo){};
    broadcast_bytes(comm, &info, sizeof info);
    if (!is_root)
        fd = info.lock_offset ? open_published_file(comm, &info, path, flags) : -1;

    int64_t count = is_root || fd >= 0;
    const int64_t index = exclusive_scan(comm, count);
    allreduce_int64(comm, &count, 1, REDUCE_SUM);
    if (is_root && info.lock_offset) {
        struct flock unlock = make_identity_lock(F_UNLCK, info.lock_offset);
        fcntl(fd, F_OFD_SETLK, &unlock);
    }
    return (FileAccess){fd, (int)count, (int)index};
}
