#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    const Context *context;
    ParallelLoop loop;
    char *scratch;
    pthread_mutex_t mutex; /* guards failed_index and error */
    int64_t failed_index;
    Error *error;
    alignas(CACHE_LINE) _Atomic int64_t next_index;
} LoopState;

static void record_failure(LoopState *state, int64_t index, const Error *error)
{
    state->next_index = state->loop.task_count;
    pthread_mutex_lock(&state->mutex);
    if (index < state->failed_index) {
        state->failed_index = index;
        *state->error = *error;
    }
    pthread_mutex_unlock(&state->mutex);
}

static void run_tasks(void *user_data, int thread_index)
{
    LoopState *state = user_data;
    const ParallelLoop loop = state->loop;
    Task task = {.thread_index = thread_index};
    if (state->scratch)
        task.scratch = state->scratch + thread_index * loop.scratch_bytes;
    for (;;) {
        if (thread_index == 0 && loop.task_count > 0)
            run_callbacks(state->context, (double)min64(state->next_index, loop.task_count) /
                                              (double)loop.task_count);
        if ((task.index = state->next_index++) >= loop.task_count)
            return;
        Error error;
        if (!loop.run(loop.user_data, task, &error))
            record_failure(state, task.index, &error);
    }
}

bool parallel_for(const Context *context, ParallelLoop loop, Error *error)
{
    loop.thread_count = (int)clamp64(loop.task_count, 1, max64(1, loop.thread_count));
    loop.scratch_bytes = round_up(loop.scratch_bytes, CACHE_LINE);
    AUTO_FREE char *scratch = nullptr;
    if (loop.scratch_bytes > 0 &&
        !(scratch = allocate_unaligned(loop.thread_count * loop.scratch_bytes + CACHE_LINE,
                                       "the threads' buffers", error)))
        return false;
    LoopState state = {.context = context,
                       .loop = loop,
                       .scratch = scratch ? align_to_cache_line(scratch) : nullptr,
                       .mutex = PTHREAD_MUTEX_INITIALIZER,
                       .failed_index = loop.task_count,
                       .error = error};
    run_on_threads(context->pool, loop.thread_count, run_tasks, &state);
    return state.failed_index == loop.task_count;
}
