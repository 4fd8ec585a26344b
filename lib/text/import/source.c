#include "text/import/source.h"

#include "base/size.h"
#include "io/content_type.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

constexpr int HEAD_ROWS = 6;            /* a title, a header and some data */
constexpr int MAX_HEAD_LINES = 1000000; /* including comments and blank lines */
constexpr int SIGNATURE_BYTES = 256;

void add_location(const TextSource *source, int64_t line, int64_t column, Error *error)
{
    char location[64];
    snprintf(location, sizeof location,
             column ? "line %" PRId64 ", column %" PRId64 : "line %" PRId64, line, column);
    if (line)
        prefix_error(error, location);
    prefix_error(error, source->bytes.input.name);
}

static bool read_bytes(TextSource *source, Buffer *into, int64_t count, Error *error)
{
    int64_t length;
    if (!reserve_buffer(into, count, error))
        return fail_with_location(source, 0, 0, error);
    if (!read_decompressed(&source->bytes, get_buffer_end(into), count, &length, error))
        return false;
    into->length += length;
    source->has_ended = length < count;
    return true;
}

static bool decode_bytes(TextSource *source, Buffer *into, Error *error)
{
    char *input = source->encoded.bytes;
    size_t remaining = (size_t)source->encoded.length, capacity = 2 * remaining;
    if (!reserve_buffer(into, (int64_t)capacity, error))
        return fail_with_location(source, 0, 0, error);
    char *output = get_buffer_end(into);
    if (iconv(source->decoder, &input, &remaining, &output, &capacity) == (size_t)-1 &&
        (errno != EINVAL || source->has_ended))
        return FAIL_AT(source, 0, 0, error,
                       "byte %" PRId64 " is not in the encoding that the byte-order mark names",
                       source->bytes.byte_count - (int64_t)remaining + 1);
    into->length = output - into->bytes;
    source->encoded.length = (int64_t)remaining;
    memmove(source->encoded.bytes, input, remaining);
    return true;
}

/* Appends about `count` bytes of UTF-8, or more. */
static bool read_text(TextSource *source, Buffer *into, int64_t count, Error *error)
{
    if (!source->has_decoder)
        return read_bytes(source, into, count, error);
    return read_bytes(source, &source->encoded, 4 * count, error) &&
           decode_bytes(source, into, error);
}

/* The position after the last line end in [start, end), or nullptr. */
static const char *find_last_line_start(const char *start, const char *end)
{
    const char *lf = memrchr(start, '\n', (size_t)(end - start));
    start = lf ? lf + 1 : start;
    const char *cr = memrchr(start, '\r', (size_t)(end - start));
    return cr ? cr + 1 : lf ? start : nullptr;
}

/* The start of the last `line_count` lines, not counting blank lines at the very end. */
static const char *find_footer(const char *start, const char *end, int64_t line_count)
{
    while (line_count > 0 && end > start && (is_line_end(end[-1]) || strchr(" \t", end[-1])))
        end--;
    for (; line_count > 0 && end > start; line_count--) {
        end -= end[-1] == '\n';
        end -= end > start && end[-1] == '\r';
        while (end > start && !is_line_end(end[-1]))
            end--;
    }
    return end;
}

static bool has_odd_quote_count(const char *start, const char *end)
{
    unsigned char is_odd = 0;
    for (const char *next = memchr(start, '"', (size_t)(end - start)); next && next < end; next++)
        is_odd ^= *next == '"';
    return is_odd;
}

/* The last row boundary in [start, end), or nullptr. Line ends before `unsearched` are known to be
 * quoted. A final CR is no boundary, since an LF may follow. */
static const char *find_chunk_end(const char *start, const char *unsearched, const char *end)
{
    const char *last =
        unsearched < end ? find_last_line_start(unsearched, end - (end[-1] == '\r')) : nullptr;
    if (!last || !has_odd_quote_count(start, last))
        return last;
    const char *first_quoted = last;
    bool is_quoted = true;
    for (const char *next = last - 1; next > start; next--) {
        is_quoted ^= *next == '"';
        if (!is_line_end(next[-1]))
            continue;
        if (!is_quoted && !is_line_end(*next))
            return next;
        if (is_quoted)
            first_quoted = next;
    }
    /* No field is this long, so the unmatched quote is an ordinary character. */
    return last - first_quoted > MAX_FIELD_LENGTH ? last : nullptr;
}

static bool has_delimiter(const TextSource *source, const char *start, const char *end)
{
    for (const char *next = start; next < end; next++)
        if (*next && (*next == source->options->delimiter || strchr(" \t,;\r\n", *next) ||
                      (source->options->digits && is_digit(*next))))
            return true;
    return false;
}

bool read_chunk(TextSource *source, Buffer *chunk, Error *error)
{
    const int64_t base = chunk->length, footer_lines = source->options->footer_lines;
    if (!append_bytes(chunk, source->pending.bytes, source->pending.length, error))
        return fail_with_location(source, 0, 0, error);
    source->pending.length = 0;
    const char *cut = nullptr;
    while (!cut && !source->has_ended) {
        /* A footer is searched again after each read, so the reads grow with it. */
        const int64_t old_length = chunk->length;
        if (!read_text(source, chunk, TEXT_CHUNK_BYTES + (footer_lines ? old_length - base : 0),
                       error))
            return false;
        if (source->has_ended)
            break;
        const char *start = chunk->bytes + base, *added = chunk->bytes + old_length;
        const char *end = get_buffer_end(chunk);
        if (!has_delimiter(source, added, end))
            return FAIL_AT(source, 0, 0, error, "a field is longer than the limit of %d bytes",
                           MAX_FIELD_LENGTH);
        cut = find_chunk_end(start, footer_lines ? start : added,
                             find_footer(start, end, footer_lines));
        if (cut && !append_bytes(&source->pending, cut, end - cut, error))
            return fail_with_location(source, 0, 0, error);
    }
    if (!cut)
        cut = find_footer(chunk->bytes + base, get_buffer_end(chunk), footer_lines);
    chunk->length = cut - chunk->bytes;
    return pad_text(chunk, error) || fail_with_location(source, 0, 0, error);
}

static bool has_prefix(const Buffer *bytes, const char *prefix, int64_t length)
{
    return bytes->length >= length && memcmp(bytes->bytes, prefix, (size_t)length) == 0;
}

static void remove_prefix(Buffer *bytes, int64_t length)
{
    bytes->length -= length;
    memmove(bytes->bytes, bytes->bytes + length, (size_t)bytes->length);
}

static bool check_is_text(const Buffer *start, Error *error)
{
    if (has_prefix(start, "\x93NUMPY", 6))
        return FAIL(error, "is a matrix file already");
    if (has_prefix(start, "PK\3\4", 4))
        return memmem(start->bytes, (size_t)start->length, ".npy", 4)
                   ? FAIL(error, "is a NumPy .npz archive: unzip extracts its .npy matrix files")
                   : FAIL(error, "is a workbook or a zip archive: save it as CSV, or unzip it");
    return classify_content(start->bytes, start->length) != CONTENT_BINARY ||
           FAIL(error,
                "has NUL bytes, so it is binary, a tar archive, or UTF-16 with no byte-order "
                "mark; --raw M reads a headerless matrix, and --binary T one that starts "
                "with its shape");
}

/* Reads the first bytes into `pending`, without their byte-order mark. */
static bool read_signature(TextSource *source, Error *error)
{
    Buffer *start = &source->pending;
    if (!read_bytes(source, start, SIGNATURE_BYTES, error))
        return false;
    const char *encoding =
        has_prefix(start, "\xff\xfe\0\0", 4) || has_prefix(start, "\0\0\xfe\xff", 4) ? "UTF-32"
        : has_prefix(start, "\xff\xfe", 2) || has_prefix(start, "\xfe\xff", 2)       ? "UTF-16"
                                                                                     : nullptr;
    if (encoding) {
        source->decoder = iconv_open("UTF-8", encoding);
        if (!(source->has_decoder = (intptr_t)source->decoder != -1))
            return fail_with_errno(error, encoding);
        source->encoded = *start;
        *start = (Buffer){};
        return decode_bytes(source, start, error);
    }
    if (has_prefix(start, "\xef\xbb\xbf", 3))
        remove_prefix(start, 3);
    return check_is_text(start, error) || fail_with_location(source, 0, 0, error);
}

static bool skip_leading_lines(TextSource *source, Error *error)
{
    Buffer *text = &source->pending;
    int64_t remaining = source->options->skipped_lines;
    for (char previous = 0; remaining > 0 || previous == '\r';) {
        int64_t length = 0;
        for (; length < text->length; previous = text->bytes[length++]) {
            const bool completes_crlf = previous == '\r' && text->bytes[length] == '\n';
            if (remaining == 0 && !completes_crlf)
                break;
            remaining -= is_line_end(text->bytes[length]) && !completes_crlf;
        }
        remove_prefix(text, length);
        if (text->length > 0 || source->has_ended)
            break;
        if (!read_text(source, text, TEXT_CHUNK_BYTES, error))
            return false;
    }
    return true;
}

bool open_source(TextSource *source, const char *path, const ImportOptions *options, Error *error)
{
    *source = (TextSource){.options = options};
    if (!open_decompressor(&source->bytes, path, error) || !read_signature(source, error) ||
        !skip_leading_lines(source, error))
        return false;
    int64_t row_count = 0, line_count = 1;
    do {
        const int64_t old_length = source->head.length;
        if (!read_chunk(source, &source->head, error))
            return false;
        Tokenizer tokenizer = get_head_tokenizer(source, BLANKS);
        tokenizer.position += old_length;
        tokenizer.line = 0;
        while (row_count < HEAD_ROWS && advance_to_row(&tokenizer))
            row_count++;
        line_count += tokenizer.line;
    } while (!source->has_ended && row_count < HEAD_ROWS && line_count <= MAX_HEAD_LINES);
    if (!source->has_ended && row_count == 0)
        return FAIL_AT(source, 0, 0, error, "has no data within the limit of %d lines",
                       MAX_HEAD_LINES);
    Tokenizer tokenizer = get_head_tokenizer(source, BLANKS);
    return advance_to_line(&tokenizer) ||
           FAIL_AT(source, 0, 0, error, "is empty%s",
                   options->skipped_lines || options->footer_lines ? " but for the skipped lines"
                                                                   : "");
}

Tokenizer get_head_tokenizer(const TextSource *source, char delimiter)
{
    return (Tokenizer){.position = source->head.bytes,
                       .end = get_buffer_end(&source->head),
                       .delimiter = delimiter,
                       .comment = source->options->comment,
                       .line = 1 + source->options->skipped_lines};
}

void close_source(TextSource *source)
{
    if (source->has_decoder)
        iconv_close(source->decoder);
    free(source->encoded.bytes);
    free(source->head.bytes);
    free(source->pending.bytes);
    close_decompressor(&source->bytes);
}
