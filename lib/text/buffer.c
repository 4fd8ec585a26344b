#include "text/buffer.h"

#include "base/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

bool grow_buffer(Buffer *buffer, int64_t extra_bytes, Error *error)
{
    const int64_t capacity =
        max64(buffer->length + extra_bytes + 1, buffer->capacity * 3 / 2 + KIB);
    if (!check_memory_available(capacity - buffer->capacity, "the text buffer", error))
        return false;
    char *bytes = realloc(buffer->bytes, (size_t)capacity);
    if (!bytes)
        return FAIL_AS(error, RM_OUT_OF_MEMORY, "cannot allocate %s of memory for the text buffer",
                       format_size(capacity).text);
    /* Faulting in a very long line page by page would take longer than parsing it. */
    if (capacity > 8 * MIB) {
        const size_t page_offset = (uintptr_t)bytes % (size_t)getpagesize();
        madvise(bytes - page_offset, page_offset + malloc_usable_size(bytes), MADV_HUGEPAGE);
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}
