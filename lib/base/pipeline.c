#include "base/pipeline.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

/* With these beyond one slot per thread, the write stage finds its next item ready, and need not
 * wait for a thread to wake up. */
constexpr int SPARE_SLOTS = 2;

typedef struct Slot {
    struct Slot *next; /* in the free list or in the queue */
    bool is_processed, ok;
    Error error;
    alignas(max_align_t) char item[];
} Slot;

typedef struct {
    const Context *context;
    const Pipeline *pipeline;
    atomic_bool stopped;
    pthread_mutex_t read_mutex;

    pthread_mutex_t mutex; /* guards this group, and each slot's `next` and `is_processed` */
    pthread_cond_t slot_freed;
    Slot *free_list;          /* a stack, so that the buffers in the cache are reused first */
    Slot *queue, **queue_end; /* the items that are not written yet, in the order of reading */
    bool is_writing;

    /* For the thread that has set is_writing. */
    _Atomic int64_t written_count;
    bool failed;
    Error *error;
} PipelineState;

static Slot *acquire_slot(PipelineState *state)
{
    pthread_mutex_lock(&state->mutex);
    while (!state->free_list)
        pthread_cond_wait(&state->slot_freed, &state->mutex);
    Slot *slot = state->free_list;
    state->free_list = slot->next;
    pthread_mutex_unlock(&state->mutex);
    return slot;
}

/* While the threads run, this requires the mutex. */
static void release_slot(PipelineState *state, Slot *slot)
{
    slot->next = state->free_list;
    state->free_list = slot;
    pthread_cond_signal(&state->slot_freed);
}

/* Queues the next item, or returns nullptr at the end. A failed read is queued too. */
static Slot *read_item(PipelineState *state)
{
    const Pipeline *pipeline = state->pipeline;
    Slot *slot = acquire_slot(state);
    pthread_mutex_lock(&state->read_mutex);
    bool ended = state->stopped;
    slot->ok = ended || pipeline->read(pipeline->user_data, slot->item, &ended, &slot->error);
    if (ended || !slot->ok)
        state->stopped = true;

    pthread_mutex_lock(&state->mutex);
    pthread_mutex_unlock(&state->read_mutex);
    if (ended && slot->ok) {
        release_slot(state, slot);
        slot = nullptr;
    } else {
        slot->is_processed = false;
        slot->next = nullptr;
        *state->queue_end = slot;
        state->queue_end = &slot->next;
    }
    pthread_mutex_unlock(&state->mutex);
    return slot;
}

static void write_item(PipelineState *state, Slot *slot)
{
    const Pipeline *pipeline = state->pipeline;
    if (!state->failed &&
        !(slot->ok && pipeline->write(pipeline->user_data, slot->item, &slot->error))) {
        state->stopped = state->failed = true;
        *state->error = slot->error;
    }
    state->written_count++;
}

static void report_written_items(const PipelineState *state, int thread_index)
{
    const int64_t count = state->pipeline->item_count, written = state->written_count;
    if (thread_index == 0 && written > 0 && written <= count && count != ITEM_COUNT_UNKNOWN)
        report_progress(state->context, (double)written / (double)count);
}

/* Writes the processed items at the front of the queue, unless another thread is doing that. */
static void finish_item(PipelineState *state, Slot *processed, int thread_index)
{
    pthread_mutex_lock(&state->mutex);
    processed->is_processed = true;
    for (Slot *slot; !state->is_writing && (slot = state->queue) && slot->is_processed;) {
        if (!(state->queue = slot->next))
            state->queue_end = &state->queue;
        state->is_writing = true;
        pthread_mutex_unlock(&state->mutex);
        write_item(state, slot);
        report_written_items(state, thread_index);
        pthread_mutex_lock(&state->mutex);
        state->is_writing = false;
        release_slot(state, slot);
    }
    pthread_mutex_unlock(&state->mutex);
}

static void run_stages(void *user_data, int thread_index)
{
    PipelineState *state = user_data;
    const Pipeline *pipeline = state->pipeline;
    for (Slot *slot; (slot = read_item(state));) {
        slot->ok = slot->ok && pipeline->process(pipeline->user_data, slot->item, &slot->error);
        finish_item(state, slot, thread_index);
        report_written_items(state, thread_index);
    }
}

/* Under `ulimit -v`, the thread count allows for the buffers of only one item per thread. */
static int count_slots(int thread_count)
{
    const bool has_spares = thread_count > 1 && get_free_address_space() == INT64_MAX;
    return thread_count + (has_spares ? SPARE_SLOTS : 0);
}

bool run_pipeline(const Context *context, const Pipeline *pipeline, Error *error)
{
    const int thread_count = get_thread_count_for(context, pipeline->item_count, 1);
    const int slot_count = count_slots(thread_count);
    const int64_t slot_bytes = round_up((int64_t)(sizeof(Slot) + pipeline->item_size), CACHE_LINE);
    AUTO_FREE char *slots = allocate_memory(slot_count * slot_bytes, "a pipeline", error);
    if (!slots)
        return false;
    PipelineState state = {
        .context = context,
        .pipeline = pipeline,
        .read_mutex = PTHREAD_MUTEX_INITIALIZER,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .queue_end = &state.queue,
        .error = error,
    };
    for (int i = 0; i < slot_count; i++)
        release_slot(&state, memset(slots + i * slot_bytes, 0, (size_t)slot_bytes));
    run_on_threads(context->pool, thread_count, run_stages, &state);
    for (Slot *slot = state.free_list; slot; slot = slot->next)
        pipeline->release(slot->item);
    return !state.failed;
}
