#include "base/thread_pool.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/size.h"
#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

constexpr int MAX_THREADS = 1024;
constexpr int64_t STACK_BYTES = 2 * MIB;

/* For a worker's stack and buffers. Workers get at most half of a limited address space. */
constexpr int64_t ADDRESS_SPACE_PER_WORKER = 2 * 16 * MIB;

/* A thread polls this long before it sleeps. Waking takes about as long, and polling for longer
 * would keep another process of a shell pipeline off the core. */
constexpr double SPIN_SECONDS = 50e-6;

struct ThreadPool {
    int requested_count, process_count;
    atomic_int max_threads; /* 0 until first needed, since reading the cgroup takes time */
    pthread_mutex_t mutex;  /* guards all below */
    pthread_cond_t job_posted, job_finished;
    ThreadFunction *function; /* of the current job, or nullptr */
    void *user_data;
    int next_index;
    atomic_int open_slots;     /* workers that may still join the job; -1 asks them to exit */
    atomic_int active_workers; /* that are running its function */
    int worker_count;
    pthread_t workers[MAX_THREADS];
};

ThreadPool *create_thread_pool(int thread_count, Error *error)
{
    ThreadPool *pool = allocate_memory(sizeof *pool, "the thread pool", error);
    if (pool)
        *pool = (ThreadPool){.requested_count = thread_count,
                             .process_count = 1,
                             .mutex = PTHREAD_MUTEX_INITIALIZER,
                             .job_posted = PTHREAD_COND_INITIALIZER,
                             .job_finished = PTHREAD_COND_INITIALIZER};
    return pool;
}

void destroy_thread_pool(ThreadPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->open_slots = -1;
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->job_posted);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], nullptr);
    free(pool);
}

void share_cpus(ThreadPool *pool, int process_count)
{
    pool->process_count = process_count;
    pool->max_threads = 0;
}

static int64_t count_usable_cpus(void)
{
    cpu_set_t cpus;
    const bool has_mask = sched_getaffinity(0, sizeof cpus, &cpus) == 0;
    return min64(has_mask ? CPU_COUNT(&cpus) : sysconf(_SC_NPROCESSORS_ONLN),
                 get_cgroup_cpu_limit());
}

int get_max_threads(ThreadPool *pool)
{
    if (pool->max_threads == 0) {
        const int64_t count = pool->requested_count > 0 ? pool->requested_count
                                                        : count_usable_cpus() / pool->process_count;
        const int64_t limit = 1 + get_free_address_space() / ADDRESS_SPACE_PER_WORKER;
        pool->max_threads = (int)clamp64(count, 1, min64(limit, MAX_THREADS));
    }
    return pool->max_threads;
}

/* Waits until (*counter == 0) equals `is_zero`. The mutex is held on entry and on return. */
static void wait_for_counter(ThreadPool *pool, pthread_cond_t *changed, const atomic_int *counter,
                             bool is_zero)
{
    pthread_mutex_unlock(&pool->mutex);
    const double deadline = get_monotonic_time() + SPIN_SECONDS;
    while ((*counter == 0) != is_zero && get_monotonic_time() < deadline)
        continue;
    pthread_mutex_lock(&pool->mutex);
    while ((*counter == 0) != is_zero)
        pthread_cond_wait(changed, &pool->mutex);
}

static void *run_worker(void *argument)
{
    ThreadPool *pool = argument;
    pthread_mutex_lock(&pool->mutex);
    while (wait_for_counter(pool, &pool->job_posted, &pool->open_slots, false),
           pool->open_slots > 0) {
        const int thread_index = pool->next_index++;
        pool->open_slots--;
        pool->active_workers++;
        pthread_mutex_unlock(&pool->mutex);
        pool->function(pool->user_data, thread_index);
        pthread_mutex_lock(&pool->mutex);
        if (--pool->active_workers == 0)
            pthread_cond_signal(&pool->job_finished);
    }
    pthread_mutex_unlock(&pool->mutex);
    return nullptr;
}

/* `cpus` may be nullptr. */
static bool create_worker(ThreadPool *pool, pthread_t *worker, const cpu_set_t *cpus)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (cpus)
        pthread_attr_setaffinity_np(&attributes, sizeof *cpus, cpus);
    const bool ok = pthread_create(worker, &attributes, run_worker, pool) == 0;
    pthread_attr_destroy(&attributes);
    return ok;
}

/* Linux may queue a new thread behind its creator, and take longer to move it than a tool runs. So
 * a worker starts on another CPU, and is then free to run on any. */
static bool create_worker_on_other_cpu(ThreadPool *pool, pthread_t *worker)
{
    cpu_set_t allowed;
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return false;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)current, &others);
    if (CPU_COUNT(&others) == 0 || !create_worker(pool, worker, &others))
        return false;
    pthread_setaffinity_np(*worker, sizeof allowed, &allowed);
    return true;
}

/* If the system refuses a thread, the job runs on fewer. */
static void start_workers(ThreadPool *pool, int worker_count)
{
    for (; pool->worker_count < worker_count; pool->worker_count++) {
        pthread_t *worker = &pool->workers[pool->worker_count];
        if (!create_worker_on_other_cpu(pool, worker) && !create_worker(pool, worker, nullptr))
            return;
    }
}

void run_on_threads(ThreadPool *pool, int thread_count, ThreadFunction *function, void *user_data)
{
    /* pool->function changes only while no function runs, so reading it needs no lock. */
    if (thread_count <= 1 || pool->function) {
        function(user_data, 0);
        return;
    }
    start_workers(pool, thread_count - 1);
    pthread_mutex_lock(&pool->mutex);
    pool->function = function;
    pool->user_data = user_data;
    pool->next_index = 1;
    pool->open_slots = thread_count - 1;
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_broadcast(&pool->job_posted);

    function(user_data, 0);

    pthread_mutex_lock(&pool->mutex);
    pool->open_slots = 0;
    wait_for_counter(pool, &pool->job_finished, &pool->active_workers, true);
    pool->function = nullptr;
    pthread_mutex_unlock(&pool->mutex);
}
