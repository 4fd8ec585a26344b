/* An input's bytes, decompressed if they are in the gzip, zstd, xz or bzip2 format. */
#ifndef RINGMAT_TEXT_IMPORT_DECOMPRESSOR_H
#define RINGMAT_TEXT_IMPORT_DECOMPRESSOR_H

#include "io/input_stream.h"

/* May not be moved. Errors name the file. */
typedef struct {
    InputStream input;
    int64_t input_offset;
    char *block;             /* the most recent input bytes */
    int64_t unread_bytes;    /* of the block: all of it, until a library has been given it */
    struct archive *archive; /* nullptr for gzip */
    bool is_empty;
    Error *error;            /* of the current call */
    bool has_io_error;       /* the read callback has set *error */
    int64_t byte_count;      /* delivered so far */
    struct z_stream_s *gzip; /* nullptr for any other format */
    bool is_inside_member;   /* of a gzip file */
} Decompressor;

/* Opens a path or "-". Call close_decompressor even after a failure. */
[[nodiscard]] bool open_decompressor(Decompressor *decompressor, const char *path, Error *error);
void close_decompressor(Decompressor *decompressor);

/* Reads up to `count` bytes. *length is less only at the end. */
[[nodiscard]] bool read_decompressed(Decompressor *decompressor, char *into, int64_t count,
                                     int64_t *length, Error *error);

/* The number of bytes that remain, or -1 if that is unknown. */
int64_t count_remaining_bytes(const Decompressor *decompressor);

#endif
