/* Worker threads, started on first use. OpenMP's runtime is not used, because it can be configured
 * only through the environment and exits the process when it cannot start a thread. */
#ifndef RINGMAT_BASE_THREAD_POOL_H
#define RINGMAT_BASE_THREAD_POOL_H

#include "base/error.h"

typedef struct ThreadPool ThreadPool;

/* `thread_count` includes the calling thread; 0 selects this process's share of its CPUs. */
[[nodiscard]] ThreadPool *create_thread_pool(int thread_count, Error *error);
void destroy_thread_pool(ThreadPool *pool);

/* Declares that `process_count` processes, this one included, run on the same CPUs. */
void share_cpus(ThreadPool *pool, int process_count);

/* The requested count, or else the CPUs in the affinity mask and the cgroup's quota. Either is
 * reduced to what the address space limit allows. At least 1. */
int get_max_threads(ThreadPool *pool);

typedef void ThreadFunction(void *user_data, int thread_index);

/* Calls `function` on the calling thread, with index 0, and on up to thread_count - 1 workers, with
 * distinct indices below `thread_count`. A worker that has not started when the caller's function
 * returns is not used, so the function must take its work from a shared queue. A call from within
 * such a function uses no workers. */
void run_on_threads(ThreadPool *pool, int thread_count, ThreadFunction *function, void *user_data);

#endif
