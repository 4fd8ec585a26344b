/* An ordered pipeline over a sequence of items, in constant memory. Each thread in turn reads an
 * item and processes it concurrently with the others. Items are written in the order of reading, by
 * whichever thread finds them ready, so a thread that is ahead continues with another item. The
 * reported failure is the first in the sequence. */
#ifndef RINGMAT_BASE_PIPELINE_H
#define RINGMAT_BASE_PIPELINE_H

#include "base/context.h"

#include <stddef.h>

constexpr int64_t ITEM_COUNT_UNKNOWN = INT64_MAX;

typedef struct {
    void *user_data;
    size_t item_size;   /* there are up to two more items than threads, zeroed at first and then
                           reused */
    int64_t item_count; /* an estimate, for the thread count and progress; or ITEM_COUNT_UNKNOWN */

    /* Serial, but concurrent with `write`. Sets *ended, and reads nothing, at the end. */
    bool (*read)(void *user_data, void *item, bool *ended, Error *error);
    /* Parallel. */
    bool (*process)(const void *user_data, void *item, Error *error);
    /* Serial and in order. */
    bool (*write)(void *user_data, void *item, Error *error);
    /* Frees what an item owns, which is nothing if it was never read. */
    void (*release)(void *item);
} Pipeline;

[[nodiscard]] bool run_pipeline(const Context *context, const Pipeline *pipeline, Error *error);

#endif
