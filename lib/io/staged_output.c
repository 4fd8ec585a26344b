#include "io/staged_output.h"

#include "io/spool.h"

#include <errno.h>
#include <unistd.h>

StagedOutput make_staged_output(Output *output, const char *spool_directory)
{
    return (StagedOutput){.output = output, .spool = {.name = spool_directory, .fd = -1}};
}

void close_staged_output(StagedOutput *staged)
{
    close_output(&staged->spool);
}

bool reserve_staged(StagedOutput *staged, int64_t bytes, Error *error)
{
    Output *spool = &staged->spool;
    if (staged->output->is_stream && spool->fd < 0 &&
        (spool->fd = create_spool_file(spool->name, error)) < 0)
        return false;
    const Output *backing = get_backing_file(staged);
    return reserve_disk_space(backing->fd, bytes, backing->name, error);
}

void preallocate_staged(StagedOutput *staged, int64_t size)
{
    preallocate_output(staged->output->is_stream ? &staged->spool : staged->output, size);
}

bool write_staged(StagedOutput *staged, const void *bytes, int64_t count, int64_t offset,
                  Error *error)
{
    if (!staged->is_streaming)
        return write_output_at(get_backing_file(staged), bytes, count, offset, error);
    staged->unsent_bytes -= count;
    if (staged->unsent_bytes == 0 && count > 0)
        staged->last_byte = ((const char *)bytes)[--count];
    return write_output(staged->output, bytes, count, error);
}

bool read_staged(const StagedOutput *staged, void *bytes, int64_t count, int64_t offset,
                 Error *error)
{
    const Output *backing = get_backing_file(staged);
    errno = EIO;
    return pread(backing->fd, bytes, (size_t)count, offset) == count ||
           fail_with_errno(error, backing->name);
}

void start_streaming(StagedOutput *staged, int64_t total_bytes)
{
    staged->is_streaming = true;
    staged->unsent_bytes = total_bytes > 0 ? total_bytes : -1;
}

bool send_spooled(StagedOutput *staged, IndexRange range, void *buffer, int64_t buffer_bytes,
                  Error *error)
{
    for (int64_t offset = range.start; offset < range.end; offset += buffer_bytes) {
        const int64_t count = min64(buffer_bytes, range.end - offset);
        if (!read_staged(staged, buffer, count, offset, error) ||
            !write_staged(staged, buffer, count, offset, error))
            return false;
    }
    return true;
}

bool finish_streaming(StagedOutput *staged, Error *error)
{
    return write_output(staged->output, &staged->last_byte, staged->unsent_bytes == 0, error);
}
