/* --bench: the time that the cost model predicts, beside ours and the MPI library's. */
#include "base/clock.h"
#include "demo.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    VALUE_BYTES = sizeof(int64_t),
    FIRST_COUNT = 2,      /* 16 bytes, and then four times as many in each row */
    LAST_COUNT = 1 << 21, /* 16 MiB */
    MAX_BUFFER_LENGTH = 1 << 23,
    PROBE_COUNT = 1 << 17, /* 1 MiB, on which alpha is negligible */
    PING_COUNT = 16,
    BURST_LENGTH = 4,
    MIN_BURSTS = 5,
    MAX_BURSTS = 100,
    MAX_FUNCTIONS = 3,
};

constexpr double NANOSECONDS = 1e9;
constexpr double SECONDS_PER_MEASUREMENT = 0.05;

/* An operation to time, which all ranks call. */
typedef void TimedFunction(const CollectiveAlgorithm *algorithm, CollectiveComm *comm,
                           const CollectiveArgs *args);

static void run_library(const CollectiveAlgorithm *algorithm, CollectiveComm *comm,
                        const CollectiveArgs *args)
{
    run_mpi_collective(comm->base, algorithm->collective, args);
}

static void run_ping_pong(const CollectiveAlgorithm *, CollectiveComm *comm,
                          const CollectiveArgs *args)
{
    begin_collective(comm);
    for (int round = 0; comm->rank < 2 && round < PING_COUNT; round++) {
        if (round % 2 == comm->rank)
            send_in_round(comm, round, 1 - comm->rank, args->sendbuf, 1);
        else
            recv_in_round(comm, round, 1 - comm->rank, args->recvbuf, 1);
    }
}

static void send_once(const CollectiveAlgorithm *, CollectiveComm *comm, const CollectiveArgs *args)
{
    begin_collective(comm);
    if (comm->rank == 0)
        send_in_round(comm, 0, 1, args->sendbuf, args->count);
    else if (comm->rank == 1)
        recv_in_round(comm, 0, 0, args->recvbuf, args->count);
}

static void reduce_once(const CollectiveAlgorithm *, CollectiveComm *, const CollectiveArgs *args)
{
    reduce_local(args->op, args->recvbuf, args->sendbuf, args->sendbuf, args->count);
}

/* A collective's time is that of its slowest rank. The reduction also synchronises the ranks. */
static double time_once(CollectiveComm *comm, TimedFunction *function,
                        const CollectiveAlgorithm *algorithm, const CollectiveArgs *args)
{
    const double start = get_monotonic_time();
    function(algorithm, comm, args);
    double seconds = get_monotonic_time() - start;
    allreduce_float64(comm->base, &seconds, 1, REDUCE_MAX);
    return seconds;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median seconds of each function. They alternate, so that a change in the machine's load
 * affects all alike, and each burst starts with an untimed run that warms the caches. Every rank
 * sees the same times, so all stop together. */
static void measure_medians(CollectiveComm *comm, TimedFunction *const functions[], int count,
                            const CollectiveAlgorithm *algorithm, const CollectiveArgs *args,
                            double medians[])
{
    double times[MAX_FUNCTIONS][MAX_BURSTS * BURST_LENGTH], total_seconds = 0;
    int bursts = 0;
    for (; bursts < MIN_BURSTS || (bursts < MAX_BURSTS && total_seconds < SECONDS_PER_MEASUREMENT);
         bursts++) {
        for (int index = 0; index < count; index++) {
            time_once(comm, functions[index], algorithm, args);
            for (int i = bursts * BURST_LENGTH; i < (bursts + 1) * BURST_LENGTH; i++)
                total_seconds += times[index][i] =
                    time_once(comm, functions[index], algorithm, args);
        }
    }
    for (int index = 0; index < count; index++) {
        qsort(times[index], (size_t)bursts * BURST_LENGTH, sizeof(double), compare_doubles);
        medians[index] = times[index][bursts * BURST_LENGTH / 2];
    }
}

static bool measure_cost_model(CollectiveComm *comm, ReduceOp op, CostModel *model, Error *error)
{
    TestCase test;
    const CollectiveArgs settings = {.count = PROBE_COUNT, .op = op};
    const bool ok = create_test_case(&test, comm->base, COLLECTIVE_ALLREDUCE, settings, error);
    if (ok) {
        double seconds[3];
        measure_medians(comm, (TimedFunction *const[]){run_ping_pong, send_once, reduce_once}, 3,
                        nullptr, &test.args, seconds);
        *model = (CostModel){seconds[0] / (double)PING_COUNT, seconds[1] / (double)PROBE_COUNT,
                             seconds[2] / (double)PROBE_COUNT};
    }
    destroy_test_case(&test);
    return ok;
}

static bool time_run(CollectiveComm *comm, DemoRun run, CostModel model, Error *error)
{
    TestCase test;
    const CollectiveAlgorithm *algorithm = run.algorithm;
    bool ok = create_test_case(&test, comm->base, algorithm->collective, run.settings, error);
    if (ok && run.settings.blocks == AUTOMATIC)
        test.args.blocks = choose_block_count(algorithm, comm->size, test.args, model);
    ok = ok && (run_test_case(&test, comm, algorithm) || fail_with_mismatch(error, algorithm));
    if (ok) {
        double seconds[2];
        measure_medians(comm, (TimedFunction *const[]){run_collective, run_library}, 2, algorithm,
                        &test.args, seconds);
        if (comm->rank == ROOT_RANK)
            printf("%-19s %10" PRId64 " %6d %12.2f %12.2f %12.2f\n", algorithm->name,
                   run.settings.count * VALUE_BYTES, test.args.blocks,
                   predict_seconds(algorithm, comm->size, &test.args, model) * 1e6,
                   seconds[0] * 1e6, seconds[1] * 1e6);
    }
    destroy_test_case(&test);
    return ok;
}

static bool time_sizes(CollectiveComm *comm, DemoRun run, CostModel model, Error *error)
{
    if (run.settings.count != AUTOMATIC)
        return time_run(comm, run, model, error);
    for (int64_t count = FIRST_COUNT;
         count <= LAST_COUNT &&
         get_max_buffer_length(run.algorithm->collective, comm->size, count) <= MAX_BUFFER_LENGTH;
         count *= 4) {
        run.settings.count = count;
        if (!time_run(comm, run, model, error))
            return false;
    }
    return true;
}

bool run_benchmark(CollectiveComm *comm, const DemoRun runs[], int count, Error *error)
{
    if (comm->size < 2)
        return FAIL(error,
                    "--bench needs two ranks or more: mpirun -np 2 collective-demo --bench %s",
                    collective_names[runs[0].algorithm->collective]);
    int64_t is_oversubscribed = analyze_cpu_affinity(comm->base).is_oversubscribed;
    allreduce_int64(comm->base, &is_oversubscribed, 1, REDUCE_OR);
    if (is_oversubscribed)
        return FAIL(error,
                    "--bench needs a CPU for each of the %d ranks, or it would time the "
                    "scheduler: start fewer",
                    comm->size);

    CostModel model;
    if (!measure_cost_model(comm, runs[0].settings.op, &model, error))
        return false;
    if (comm->rank == ROOT_RANK) {
        printf("# %s p=%d alpha=%.3g us, beta=%.3g ns/byte, gamma=%.3g ns/byte\n",
               collective_names[runs[0].algorithm->collective], comm->size, model.alpha * 1e6,
               model.beta * NANOSECONDS / (double)VALUE_BYTES,
               model.gamma * NANOSECONDS / (double)VALUE_BYTES);
        printf("%-19s %10s %6s %12s %12s %12s\n", "algorithm", "bytes", "blocks", "predicted_us",
               "measured_us", "mpi_us");
    }
    for (int i = 0; i < count; i++) {
        if (!time_sizes(comm, runs[i], model, error))
            return false;
    }
    return true;
}
