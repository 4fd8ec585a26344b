/* A growable byte array. A zeroed Buffer is empty; release one with free(buffer.bytes). */
#ifndef RINGMAT_TEXT_BUFFER_H
#define RINGMAT_TEXT_BUFFER_H

#include "base/error.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    char *bytes;
    int64_t length, capacity;
} Buffer;

/* The number of elements in a buffer that holds an array of `type`. */
#define COUNT_IN(buffer, type) ((buffer).length / (int64_t)sizeof(type))

[[nodiscard]] bool grow_buffer(Buffer *buffer, int64_t extra_bytes, Error *error);

/* Ensures capacity for `extra_bytes` beyond the length. May move the bytes. */
[[nodiscard]] static inline bool reserve_buffer(Buffer *buffer, int64_t extra_bytes, Error *error)
{
    return buffer->length + extra_bytes < buffer->capacity ||
           grow_buffer(buffer, extra_bytes, error);
}

static inline void *get_buffer_end(const Buffer *buffer)
{
    return buffer->bytes + buffer->length;
}

[[nodiscard]] static inline bool append_bytes(Buffer *buffer, const void *bytes, int64_t count,
                                              Error *error)
{
    if (!reserve_buffer(buffer, count, error))
        return false;
    if (count > 0)
        memcpy(get_buffer_end(buffer), bytes, (size_t)count);
    buffer->length += count;
    return true;
}

#endif
