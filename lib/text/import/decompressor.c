#include "text/import/decompressor.h"

#include "base/memory.h"

#include <archive.h>
#include <zlib.h>

constexpr int64_t BLOCK_BYTES = 64 * KIB;

static bool fill_block(Decompressor *decompressor, Error *error)
{
    if (decompressor->unread_bytes > 0)
        return true;
    const bool ok = read_input(&decompressor->input, decompressor->input_offset, BLOCK_BYTES,
                               decompressor->block, &decompressor->unread_bytes, error);
    decompressor->input_offset += decompressor->unread_bytes;
    return ok;
}

static la_ssize_t read_input_block(struct archive *, void *user_data, const void **block)
{
    Decompressor *decompressor = user_data;
    decompressor->has_io_error = !fill_block(decompressor, decompressor->error);
    const int64_t length = decompressor->unread_bytes;
    decompressor->unread_bytes = 0;
    *block = decompressor->block;
    return decompressor->has_io_error ? -1 : length;
}

static bool fail_with_damage(const Decompressor *decompressor, const char *cause, Error *error)
{
    return FAIL(error, "%s: truncated or damaged compressed data: %s", decompressor->input.name,
                cause ? cause : "unknown cause");
}

/* gzip goes through zlib, because libarchive does not verify its checksums. */
static bool read_gzip(Decompressor *decompressor, char *into, int64_t count, int64_t *length,
                      Error *error)
{
    z_stream *stream = decompressor->gzip;
    for (*length = 0; *length < count; *length = (char *)stream->next_out - into) {
        if (stream->avail_in == 0) {
            if (!fill_block(decompressor, error))
                return false;
            stream->next_in = (Bytef *)decompressor->block;
            stream->avail_in = (uInt)decompressor->unread_bytes;
            decompressor->unread_bytes = 0;
        }
        if (stream->avail_in == 0 && !decompressor->is_inside_member)
            break;
        stream->next_out = (Bytef *)into + *length;
        stream->avail_out = (uInt)min64(count - *length, GIB);
        const int status = inflate(stream, Z_NO_FLUSH);
        decompressor->is_inside_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status != Z_OK)
            return fail_with_damage(decompressor,
                                    status == Z_BUF_ERROR ? "it ends inside a member" : stream->msg,
                                    error);
    }
    decompressor->byte_count += *length;
    return true;
}

static bool fail_with_archive_error(const Decompressor *decompressor, Error *error)
{
    return !decompressor->has_io_error &&
           fail_with_damage(decompressor, archive_error_string(decompressor->archive), error);
}

bool open_decompressor(Decompressor *decompressor, const char *path, Error *error)
{
    *decompressor = (Decompressor){.error = error};
    if (!open_input(&decompressor->input, path, error) ||
        !(decompressor->block = allocate_memory(BLOCK_BYTES, "the input buffer", error)) ||
        !fill_block(decompressor, error))
        return false;
    if (decompressor->unread_bytes >= 3 && memcmp(decompressor->block, "\x1f\x8b\x08", 3) == 0)
        return ((decompressor->gzip = calloc(1, sizeof(z_stream))) &&
                inflateInit2(decompressor->gzip, 16 + MAX_WBITS) == Z_OK) ||
               FAIL_AS(error, RM_OUT_OF_MEMORY, "%s: cannot start zlib", decompressor->input.name);
    struct archive *archive = decompressor->archive = archive_read_new();
    if (!archive)
        return fail_with_errno(error, decompressor->input.name);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_read_open(archive, decompressor, nullptr, read_input_block, nullptr);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    decompressor->is_empty = status == ARCHIVE_EOF;
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
        return fail_with_archive_error(decompressor, error);
    return true;
}

void close_decompressor(Decompressor *decompressor)
{
    archive_read_free(decompressor->archive);
    inflateEnd(decompressor->gzip);
    free(decompressor->gzip);
    free(decompressor->block);
    close_input(&decompressor->input);
}

bool read_decompressed(Decompressor *decompressor, char *into, int64_t count, int64_t *length,
                       Error *error)
{
    decompressor->error = error;
    if (decompressor->gzip)
        return read_gzip(decompressor, into, count, length, error);
    /* libarchive would copy plain input once more, in the pipeline's serial stage. */
    const int64_t buffered = decompressor->input_offset - decompressor->byte_count;
    if (archive_filter_count(decompressor->archive) == 1 && count > buffered) {
        if (buffered > 0 && !read_decompressed(decompressor, into, buffered, length, error))
            return false;
        if (!read_input(&decompressor->input, decompressor->input_offset, count - buffered,
                        into + buffered, length, error))
            return false;
        decompressor->byte_count = decompressor->input_offset += *length;
        *length += buffered;
        return true;
    }
    *length =
        decompressor->is_empty ? 0 : archive_read_data(decompressor->archive, into, (size_t)count);
    if (*length < 0 || decompressor->has_io_error)
        return fail_with_archive_error(decompressor, error);
    decompressor->byte_count += *length;
    /* libarchive ignores a last bzip2 member whose header is incomplete. */
    if (*length < count && archive_filter_count(decompressor->archive) > 1 &&
        archive_filter_bytes(decompressor->archive, -1) < decompressor->input_offset)
        return fail_with_damage(decompressor, "bytes follow the last complete member", error);
    return true;
}

int64_t count_remaining_bytes(const Decompressor *decompressor)
{
    return decompressor->input.is_file && decompressor->archive &&
                   archive_filter_count(decompressor->archive) == 1
               ? max64(0, decompressor->input.size - decompressor->byte_count)
               : -1;
}
