#include "io/input_stream.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

bool adopt_input(InputStream *input, int fd, const char *name, Error *error)
{
    *input = (InputStream){.name = name, .fd = fd, .size = -1, .spool_fd = -1};
    if (fd < 0 || fstat(fd, &input->status) != 0)
        return fail_with_errno(error, name);
    if (S_ISDIR(input->status.st_mode))
        return errno = EISDIR, fail_with_errno(error, name);

    input->is_file = S_ISREG(input->status.st_mode);
    if (input->is_file) {
        input->start = lseek(fd, 0, SEEK_CUR);
        input->size = max64(0, input->status.st_size - input->start);
    } else {
        fcntl(fd, F_SETPIPE_SZ, (int)MIB);
    }
    return true;
}

bool open_input(InputStream *input, const char *path, Error *error)
{
    if (strcmp(path, "-") == 0)
        return adopt_input(input, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input", error);
    return adopt_input(input, open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), path, error);
}

void close_input(InputStream *input)
{
    unregister_file(&input->registration);
    if (input->bytes)
        munmap(input->bytes - input->start, (size_t)input->capacity);
    if (input->name && input->fd >= 0)
        close(input->fd);
    if (input->name && input->spool_fd >= 0)
        close(input->spool_fd);
    *input = (InputStream){};
}

bool is_same_stream(const InputStream *a, const InputStream *b)
{
    return !a->is_file && a->status.st_dev == b->status.st_dev &&
           a->status.st_ino == b->status.st_ino;
}

bool read_available(InputStream *input, char *buffer, int64_t count, Error *error)
{
    const ssize_t read_count = read(input->fd, buffer, (size_t)count);
    if (read_count < 0)
        return errno == EAGAIN || errno == EINTR || fail_with_errno(error, input->name);
    input->position += read_count;
    if (read_count == 0)
        input->size = input->position;
    return true;
}

static bool read_stream(InputStream *input, int64_t offset, int64_t count, char *buffer,
                        int64_t *read_count, Error *error)
{
    *read_count = max64(0, min64(count, input->buffered - offset));
    if (*read_count > 0)
        memcpy(buffer, input->bytes + offset, (size_t)*read_count);
    while (*read_count < count && input->size < 0) {
        if (offset + *read_count != input->position)
            return errno = ESPIPE, fail_with_errno(error, input->name);
        /* Until a writer opens it, a FIFO reads as ended but polls as empty. */
        if (poll(&(struct pollfd){input->fd, POLLIN, 0}, 1, -1) > 0 &&
            !read_available(input, buffer + *read_count, count - *read_count, error))
            return false;
        *read_count = input->position - offset;
    }
    return true;
}

bool read_input(InputStream *input, int64_t offset, int64_t count, void *buffer,
                int64_t *read_count, Error *error)
{
    if (!input->is_file)
        return read_stream(input, offset, count, buffer, read_count, error);
    for (*read_count = 0; *read_count < count;) {
        const ssize_t more =
            pread(input->fd, (char *)buffer + *read_count, (size_t)(count - *read_count),
                  input->start + offset + *read_count);
        if (more == 0)
            break;
        if (more < 0 && errno != EINTR)
            return fail_with_errno(error, input->name);
        *read_count += max64(more, 0);
    }
    return true;
}

bool map_input(InputStream *input, FileRegistry *registry, Error *error)
{
    if (input->bytes || input->size == 0)
        return true;
    const int64_t size = input->start + input->size;
    char *bytes = mmap(nullptr, (size_t)size, PROT_READ, MAP_SHARED, input->fd, 0);
    if (bytes == MAP_FAILED) {
        if (errno != ENOMEM || check_memory_available(size, "mapping it", error))
            return fail_with_errno(error, input->name);
        return fail_with_prefix(error, input->name);
    }
    input->bytes = bytes + input->start;
    input->buffered = input->size;
    input->capacity = size;
    input->registration =
        (RegisteredFile){.path = input->name, .mapping = bytes, .mapping_bytes = (size_t)size};
    if (registry)
        register_file(&registry->mapped, &input->registration);
    return true;
}

void release_mapped_range(const InputStream *input, IndexRange range)
{
    char *start = input->bytes + range.start;
    const size_t page_offset = (uintptr_t)start % (size_t)getpagesize();
    madvise(start - page_offset, page_offset + (size_t)get_length(range), MADV_DONTNEED);
}

bool check_input_unchanged(const InputStream *input, Error *error)
{
    if (!input->is_file)
        return true;
    struct stat now;
    if (fstat(input->fd, &now) != 0)
        return fail_with_errno(error, input->name);
    const struct stat *before = &input->status;
    if (now.st_size < before->st_size)
        return FAIL(error, "%s: " INPUT_SHRANK_MESSAGE, input->name);
    if (now.st_size != before->st_size || now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != before->st_mtim.tv_nsec)
        return FAIL(error, "%s: the file changed while it was being read", input->name);
    return true;
}
