/* The resources and settings of a computation. The library reads no environment variable and has no
 * mutable global state: all of that is here. A Context is a value, and its copies share the pool.
 */
#ifndef RINGMAT_BASE_CONTEXT_H
#define RINGMAT_BASE_CONTEXT_H

#include "base/file_registry.h"
#include "base/size.h"
#include "base/thread_pool.h"

/* Callbacks are optional. They are called often, and only on the thread that started the work. */
typedef struct {
    void (*report)(void *user_data, double fraction_done);
    void *user_data;
    double start, end; /* the fractions that the current work's 0 and 1 stand for */
} ProgressCallback;

typedef struct {
    void (*poll)(void *user_data);
    void *user_data;
} PollCallback;

typedef struct {
    ThreadPool *pool;
    int64_t memory_budget;           /* in bytes; 0 derives it from the available memory */
    const char *kernel_name;         /* forces a kernel or back end; nullptr selects by cost */
    const char *temporary_directory; /* for spool files */
    FileRegistry *file_registry;     /* optional */
    ProgressCallback progress;
    PollCallback between_tasks; /* of parallel_for; the driver moves messages and writes in it */
} Context;

static inline int get_thread_count(const Context *context)
{
    return get_max_threads(context->pool);
}

/* The number of threads that have at least `grain` of the `work` each; at least 1. */
static inline int get_thread_count_for(const Context *context, int64_t work, int64_t grain)
{
    return work / grain < 2 ? 1 : (int)min64(get_thread_count(context), work / grain);
}

static inline double map_progress(ProgressCallback progress, double fraction)
{
    return progress.start + fraction * (progress.end - progress.start);
}

static inline void report_progress(const Context *context, double fraction_done)
{
    const ProgressCallback progress = context->progress;
    if (progress.report)
        progress.report(progress.user_data, map_progress(progress, fraction_done));
}

/* For the calling thread within a long task. */
static inline void run_callbacks(const Context *context, double fraction_done)
{
    if (context->between_tasks.poll)
        context->between_tasks.poll(context->between_tasks.user_data);
    report_progress(context, fraction_done);
}

/* A context for the work between two fractions of the current work. */
static inline Context narrow_progress(const Context *context, double start, double end)
{
    Context part = *context;
    part.progress.start = map_progress(context->progress, start);
    part.progress.end = map_progress(context->progress, end);
    return part;
}

/* A context for part `index` of `part_count` equal parts of the current work. */
static inline Context split_progress(const Context *context, int64_t index, int64_t part_count)
{
    return narrow_progress(context, (double)index / (double)part_count,
                           (double)(index + 1) / (double)part_count);
}

/* A context for work that is too short to count. */
static inline Context mute_progress(const Context *context)
{
    Context muted = *context;
    muted.progress.report = nullptr;
    return muted;
}

#endif
