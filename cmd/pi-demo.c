/* Estimates pi with darts, in the three steps of most parallel sums: split the work, count locally,
 * and reduce. Threads do that within a rank, and ranks do it again among themselves. */
#include "base/parallel.h"
#include "base/simd.h"
#include "cli/argument.h"
#include "cli/progress.h"
#include "cli/reduction.h"
#include "matrix/random.h"

#include <inttypes.h>
#include <stdio.h>

constexpr int64_t MAX_DARTS = 1'000'000'000'000'000'000;

enum {
    BATCH_DARTS = 1024,            /* darts drawn at once, which stay in the first-level cache */
    TASK_DARTS = 64 * BATCH_DARTS, /* darts that a thread takes at once */
    GRAIN = 8 * TASK_DARTS,        /* darts that are worth starting a thread for */
};

static const char *seed_text, *reduce_text;

static const Tool tool = {
    .name = "pi-demo",
    .synopsis = "[--seed N] [--reduce R] N",
    .summary =
        "Throw N darts at a unit square, and estimate pi from the fraction that lands within\n"
        "distance 1 of a corner. Uses all cores, or all the ranks of mpirun.",
    .min_operands = 1,
    .max_operands = 1,
    .uses_mpi = true,
    .options =
        {
            OPTION_VALUE("seed", "N", &seed_text, "throw the same darts on every run"),
            OPTION_REDUCE(&reduce_text),
        },
};

/* A dart is one random word, whose halves are x and y in units of 2^-32. So it hits when
 * x^2 + y^2 < 2^64, and no rounding can make two CPUs disagree. */
VECTORISED static int64_t count_hits(const uint64_t *darts, int64_t count)
{
    int64_t hits = 0;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t x = darts[i] >> 32, y = darts[i] & UINT32_MAX;
        hits += x * x <= UINT64_MAX - y * y;
    }
    return hits;
}

typedef struct {
    uint64_t seed;
    IndexRange darts;
    _Atomic int64_t hit_count;
} DartLoop;

/* Dart i depends only on the seed and i, so the result is the same for any ranks and threads. */
static bool throw_darts(void *user_data, Task task, Error *)
{
    DartLoop *loop = user_data;
    const int64_t start = loop->darts.start + task.index * TASK_DARTS;
    const int64_t end = min64(start + TASK_DARTS, loop->darts.end);
    uint64_t darts[BATCH_DARTS];
    int64_t hit_count = 0;
    for (int64_t first = start; first < end; first += BATCH_DARTS) {
        const int64_t count = min64(BATCH_DARTS, end - first);
        generate_random_words(loop->seed, (uint64_t)first, count, darts);
        hit_count += count_hits(darts, count);
    }
    loop->hit_count += hit_count;
    return true;
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    const int64_t dart_count = parse_integer_argument(arguments.values[0], "N", 1, MAX_DARTS);
    const CollectiveAlgorithm *reduction = parse_reduce_option(reduce_text);
    DartLoop state = {.seed = parse_seed_option(seed_text)};

    const Communicator *comm = start_ranks();
    /* Without --seed each rank has drawn its own, and all must use the same. */
    broadcast_bytes(comm, &state.seed, sizeof state.seed);
    state.darts = split_range((IndexRange){0, dart_count}, comm->size, comm->rank);
    const ParallelLoop loop = {
        .task_count = ceil_div(get_length(state.darts), TASK_DARTS),
        .thread_count = get_thread_count_for(get_tool_context(), get_length(state.darts), GRAIN),
        .run = throw_darts,
        .user_data = &state};
    log_verbose("seed=%" PRIu64 " ranks=%d threads=%d", state.seed, comm->size, loop.thread_count);
    Error error;
    if (!allreduce_status(comm, parallel_for(get_tool_context(), loop, &error), &error))
        return finish_tool(false, &error);
    clear_progress();

    int64_t total;
    reduce_counts(reduction, comm, &(int64_t){state.hit_count}, &total, 1);
    if (comm->rank == ROOT_RANK)
        printf("pi = 4 * %" PRId64 " / %" PRId64 " = %.9f\n", total, dart_count,
               4 * (double)total / (double)dart_count);
    return finish_tool(true, nullptr);
}
