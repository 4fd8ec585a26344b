#include "io/stream_buffer.h"

#include "base/memory.h"
#include "io/output.h"
#include "io/spool.h"

#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

/* Space for a whole stream is reserved only once this much has arrived, so that a header that
 * declares terabytes is reported as truncated rather than as too large. */
constexpr int64_t TRUSTED_BYTES = 8 * MIB;

/* A stream that is being spooled passes through the end of its buffer. The header stays in front.
 */
constexpr int64_t TRANSFER_BYTES = MIB;

static bool start_spooling(InputStream *input, int64_t required, const char *directory,
                           Error *error)
{
    input->spool_fd = create_spool_file(directory, error);
    return (input->spool_fd >= 0 &&
            reserve_disk_space(input->spool_fd, required - 1, directory, error) &&
            write_fully(input->spool_fd, input->bytes, input->buffered, 0, directory, error)) ||
           fail_with_prefix(error, input->name);
}

static bool finish_spooling(InputStream *input, const char *directory, Error *error)
{
    const char *name = input->name;
    const int64_t size = input->position;
    const int fd = input->spool_fd;
    input->spool_fd = -1;
    close_input(input);
    /* The reserved space is longer than a truncated stream. */
    const bool is_resized = ftruncate(fd, size) == 0 || fail_with_errno(error, directory);
    const bool ok = adopt_input(input, fd, name, error) && is_resized;
    input->is_spool = true;
    return ok;
}

/* Makes a full buffer larger, or starts spooling. `reserved_bytes` is memory that other streams
 * have reserved and not yet filled. One stream takes at most a quarter of what is available. */
static bool grow_buffer(InputStream *input, int64_t required, int64_t reserved_bytes,
                        const char *directory, Error *error)
{
    int64_t capacity = min64(required, max64(MIB, 2 * input->capacity));
    if (input->buffered >= TRUSTED_BYTES) {
        if (required > min64(get_free_address_space(), get_available_memory() - reserved_bytes) / 4)
            return start_spooling(input, required, directory, error);
        capacity = required;
    }
    const size_t size = (size_t)round_up(capacity, capacity < HUGE_PAGE ? 4 * KIB : HUGE_PAGE);
    void *bytes = input->bytes ? mremap(input->bytes, (size_t)input->capacity, size, MREMAP_MAYMOVE)
                               : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return fail_with_errno(error, input->name);
    madvise(bytes, size, MADV_HUGEPAGE);
    input->bytes = bytes;
    input->capacity = (int64_t)size;
    return true;
}

static bool buffer_more(InputStream *input, int64_t required, int64_t reserved_bytes,
                        const char *directory, Error *error)
{
    const int64_t position = input->position;
    if (input->spool_fd >= 0) {
        char *transfer = input->bytes + input->capacity - TRANSFER_BYTES;
        return read_available(input, transfer, min64(TRANSFER_BYTES, required - position), error) &&
               (write_fully(input->spool_fd, transfer, input->position - position, position,
                            directory, error) ||
                fail_with_prefix(error, input->name));
    }
    if (position != input->buffered)
        return errno = ESPIPE, fail_with_errno(error, input->name);
    if (position == input->capacity)
        return grow_buffer(input, required, reserved_bytes, directory, error);
    const bool ok = read_available(input, input->bytes + position,
                                   min64(required, input->capacity) - position, error);
    input->buffered = input->position;
    return ok;
}

bool buffer_inputs(InputStream *const inputs[], int count, RequiredBytes *get_required,
                   const void *user_data, const char *spool_directory, Error *error)
{
    AUTO_FREE struct pollfd *polls =
        allocate_memory(count * (int64_t)sizeof *polls, "reading", error);
    if (!polls)
        return false;
    for (;;) {
        bool any_needs_data = false;
        int64_t reserved_bytes = 0;
        for (int i = 0; i < count; i++) {
            InputStream *input = inputs[i];
            const int64_t stored = input->spool_fd >= 0 ? input->position : input->buffered;
            const bool needs_data = input->size < 0 && stored < get_required(input, user_data);
            if (!needs_data && input->spool_fd >= 0 &&
                !finish_spooling(input, spool_directory, error))
                return false;
            polls[i] = (struct pollfd){.fd = needs_data ? input->fd : -1, .events = POLLIN};
            any_needs_data |= needs_data;
            reserved_bytes += needs_data ? input->capacity - input->buffered : 0;
        }
        if (!any_needs_data)
            return true;
        poll(polls, (nfds_t)count, -1);
        for (int i = 0; i < count; i++)
            if (polls[i].revents && !buffer_more(inputs[i], get_required(inputs[i], user_data),
                                                 reserved_bytes, spool_directory, error))
                return false;
    }
}
