/* A text input, as UTF-8 in chunks of whole rows, without the lines that the user skips. */
#ifndef RINGMAT_TEXT_IMPORT_SOURCE_H
#define RINGMAT_TEXT_IMPORT_SOURCE_H

#include "text/import/decompressor.h"
#include "text/import/options.h"
#include "text/tokenizer.h"

#include <iconv.h>

/* The usual length of a chunk, which with its values stays in the cache. The fuzzers reduce it to
 * reach chunk boundaries. */
#ifndef TEXT_CHUNK_BYTES
#define TEXT_CHUNK_BYTES (256 * 1024)
#endif

typedef struct {
    const ImportOptions *options;
    Decompressor bytes;
    bool has_ended; /* `bytes` has no more */
    bool has_decoder;
    iconv_t decoder;
    Buffer encoded; /* the start of an incomplete character */
    Buffer head;    /* the first chunk, with enough rows to detect the format */
    Buffer pending; /* text after the last whole row */
} TextSource;

/* Opens a path or "-", and reads the head. Fails if the input is empty or is not text. Call
 * close_source even after a failure. */
[[nodiscard]] bool open_source(TextSource *source, const char *path, const ImportOptions *options,
                               Error *error);
void close_source(TextSource *source);

/* A tokenizer before the head's first line. */
Tokenizer get_head_tokenizer(const TextSource *source, char delimiter);

/* Appends the next chunk, padded for a Tokenizer. Appends nothing at the end. */
[[nodiscard]] bool read_chunk(TextSource *source, Buffer *chunk, Error *error);

/* Prefixes the message with the file's name, and with `line` and `column` unless they are 0. */
void add_location(const TextSource *source, int64_t line, int64_t column, Error *error);

#define FAIL_AT(source, line, column, error, ...)                                                \
    (set_error(error, RM_INVALID_INPUT, __VA_ARGS__), add_location(source, line, column, error), \
     false)

static inline bool fail_with_location(const TextSource *source, int64_t line, int64_t column,
                                      Error *error)
{
    add_location(source, line, column, error);
    return false;
}

#endif
