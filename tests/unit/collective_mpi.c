/* Checks every algorithm against the MPI library. The operands are communicator sizes, which must
 * add up to the ranks launched, so that one launch tries several. A failed assertion ends the whole
 * job. */
#include "collective/test_case.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

static CollectiveComm comm;
static int test_count;

static void assert_that(bool condition, const char *description,
                        const CollectiveAlgorithm *algorithm, const CollectiveArgs *args)
{
    if (condition)
        return;
    fprintf(stderr, "%s %s p=%d root=%d count=%d op=%s blocks=%d: false that %s\n",
            collective_names[algorithm->collective], algorithm->name, comm.size, args->root,
            (int)args->count, reduce_op_names[args->op], args->blocks, description);
    abort();
}

/* Only the root knows a gatherv's lengths, and it may request the inputs in any order. */
static void vary_gatherv(TestCase *test, bool is_reversed)
{
    for (int rank = comm.size - 1, start = 0; is_reversed && rank >= 0; rank--) {
        test->displs[rank] = start;
        start += test->recvcounts[rank];
    }
    if (comm.rank != test->args.root)
        test->args.recvcounts = test->args.displs = nullptr;
}

static bool matches_mpi(const CollectiveAlgorithm *algorithm, CollectiveArgs settings)
{
    TestCase test;
    Error error;
    assert_that(create_test_case(&test, comm.base, algorithm->collective, settings, &error),
                "memory suffices", algorithm, &settings);
    const double rounds = predict_seconds(algorithm, comm.size, &test.args, (CostModel){1, 0, 0});
    if (algorithm->collective == COLLECTIVE_GATHERV)
        vary_gatherv(&test, test_count % 2 == 1);
    const bool matches = run_test_case(&test, &comm, algorithm);
    assert_that((double)sum_traffic(&comm).rounds == rounds, "its cost counts the rounds",
                algorithm, &settings);
    destroy_test_case(&test);
    test_count++;
    return matches;
}

static void test_counts(const CollectiveAlgorithm *algorithm, CollectiveArgs args)
{
    const int p = comm.size;
    const bool pipelined = algorithm == &reduce_two_tree || strstr(algorithm->name, "pipelined");
    /* The last is too long to be sent eagerly, so a schedule that relies on buffering hangs. */
    const int counts[] = {0, 1, p - 1, 3 * p + 1, 1100};
    const int blocks[] = {1, 2, 3, 7};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        for (int j = 0; j < (pipelined ? COUNT_OF(blocks) : 1); j++) {
            args.count = counts[i];
            args.blocks = blocks[j];
            assert_that(matches_mpi(algorithm, args), "it agrees with MPI", algorithm, &args);
        }
    }
}

static void test_algorithm(const CollectiveAlgorithm *algorithm)
{
    const int p = comm.size;
    const int roots = has_root(algorithm->collective) ? p : 1;
    const int ops = has_operator(algorithm->collective) ? REDUCE_OP_COUNT : 1;
    for (int root = 0; root < roots; root++) {
        if (p > 5 && root > 1 && root != p / 2 && root != p - 1)
            continue;
        for (ReduceOp op = 0; (int)op < ops; op++) {
            const bool repeats = root > 0 && is_idempotent(op);
            if (!repeats && !find_operator_conflict(algorithm, op, p))
                test_counts(algorithm, (CollectiveArgs){.root = root, .op = op});
        }
    }
}

/* This also shows that the comparison can fail. */
static void test_forbidden_operators(void)
{
    const int p = comm.size;
    CollectiveArgs args = {.count = 3, .op = REDUCE_MATMUL, .blocks = 1};
    assert_that(p < 3 || !matches_mpi(&reduce_halving, args), "it breaks rank order",
                &reduce_halving, &args);
    assert_that(p < 2 || !matches_mpi(&allreduce_two_sum, args), "it breaks rank order",
                &allreduce_two_sum, &args);
    args.op = REDUCE_SUM;
    assert_that(matches_mpi(&allreduce_dissemination, args) == ((p & (p - 1)) == 0),
                "its sum is correct exactly on powers of two", &allreduce_dissemination, &args);
}

/* For the caller to compare with known answers. */
static void print_rounds(void)
{
    for (const CollectiveAlgorithm *const *algorithm = collective_algorithms; *algorithm;
         algorithm++) {
        const int blocks = *algorithm == &reduce_two_tree ? 2 : 4;
        matches_mpi(*algorithm,
                    (CollectiveArgs){.count = 8, .root = comm.size - 1, .blocks = blocks});
        const Traffic traffic = sum_traffic(&comm);
        if (comm.rank == 0)
            printf("%s %s %d %d\n", collective_names[(*algorithm)->collective], (*algorithm)->name,
                   comm.size, (int)traffic.rounds);
    }
}

static void yield_cpu(int)
{
    sched_yield();
}

/* Unlike Open MPI, MPICH spins while it waits. With many ranks on a core, each message would then
 * cost a time slice, so a timer ends the slices early. 0 disables it. */
static void set_yield_interval(int microseconds)
{
    const struct timeval period = {.tv_usec = microseconds};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = yield_cpu, .sa_flags = SA_RESTART},
              nullptr);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, nullptr);
}

int main(int argc, char **argv)
{
    Communicator world;
    Error error;
    if (!init_world(&world, &error))
        return EXIT_FAILURE;
    int group = 1;
    for (long end = 0; group < argc && (end += strtol(argv[group], nullptr, 10)) <= world.rank;)
        group++;
    Communicator base = split_communicator(&world, group);
    comm = create_collective_comm(&base);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    set_yield_interval(getenv("OMPI_COMM_WORLD_SIZE") ? 0 : 200);

    for (const CollectiveAlgorithm *const *algorithm = collective_algorithms; *algorithm;
         algorithm++)
        test_algorithm(*algorithm);
    test_forbidden_operators();
    print_rounds();

    set_yield_interval(0);
    destroy_collective_comm(&comm);
    free_communicator(&base);
    finalize_world();
    return 0;
}
