/* A loop over independent tasks, on the context's threads. */
#ifndef RINGMAT_BASE_PARALLEL_H
#define RINGMAT_BASE_PARALLEL_H

#include "base/context.h"

typedef struct {
    int64_t index;
    int thread_index; /* below the loop's thread_count; 0 is the calling thread */
    void *scratch;    /* this thread's, aligned to a cache line; uninitialised at first */
} Task;

typedef bool TaskFunction(void *user_data, Task task, Error *error);

typedef struct {
    int64_t task_count; /* each should take a microsecond or more */
    int thread_count;   /* an upper bound; see get_thread_count_for */
    int64_t scratch_bytes;
    TaskFunction *run;
    void *user_data;
} ParallelLoop;

/* Starts the tasks in index order, each on the next free thread. After a failure no more are
 * started, and the error is that of the lowest index that fails. Before each of its own tasks, and
 * after the last, the calling thread runs the context's callbacks. */
[[nodiscard]] bool parallel_for(const Context *context, ParallelLoop loop, Error *error);

#endif
