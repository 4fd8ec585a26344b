#include "collective/test_case.h"

#include "base/memory.h"

constexpr int64_t UNSET = -1; /* no input or result is negative */

static int64_t get_gatherv_count(int rank, int64_t count)
{
    return count * ((rank + 1) % 4);
}

static int64_t get_send_count(Collective collective, int p, int rank, const CollectiveArgs *args)
{
    switch (collective) {
    case COLLECTIVE_SCATTER:
        return rank == args->root ? p * args->count : 0;
    case COLLECTIVE_BROADCAST:
        return rank == args->root ? args->count : 0;
    case COLLECTIVE_GATHERV:
        return get_gatherv_count(rank, args->count);
    case COLLECTIVE_ALLTOALL:
        return p * args->count;
    default:
        return args->count;
    }
}

static int64_t get_recv_count(Collective collective, int p, int rank, const CollectiveArgs *args)
{
    switch (collective) {
    case COLLECTIVE_GATHER:
    case COLLECTIVE_GATHERV:
    case COLLECTIVE_REDUCE:
        return rank == args->root ? get_max_buffer_length(collective, p, args->count) : 0;
    case COLLECTIVE_ALLGATHER:
    case COLLECTIVE_ALLTOALL:
        return p * args->count;
    case COLLECTIVE_EXSCAN:
        return rank > 0 ? args->count : 0;
    case COLLECTIVE_REDUCE_SCATTER:
        return get_length(split_vector(args->count, p, rank));
    default:
        return args->count;
    }
}

int64_t get_max_buffer_length(Collective collective, int p, int64_t count)
{
    if (collective == COLLECTIVE_GATHERV) {
        int64_t total = 0;
        for (int rank = 0; rank < p; rank++)
            total += get_gatherv_count(rank, count);
        return total;
    }
    const bool has_block_per_rank =
        collective == COLLECTIVE_GATHER || collective == COLLECTIVE_SCATTER ||
        collective == COLLECTIVE_ALLGATHER || collective == COLLECTIVE_ALLTOALL;
    return has_block_per_rank ? p * count : count;
}

/* Value i of rank r reads as r + 1 followed by the digits of i, so that it can be traced by eye. */
static int64_t generate_test_value(ReduceOp op, int p, int rank, int64_t i, int64_t scale)
{
    if (op == REDUCE_MATMUL) { /* with determinant 1, so that no product collapses to zero */
        const uint16_t a = (uint16_t)((rank + 1) % MATRIX2X2_MODULUS);
        const uint16_t b = (uint16_t)((i + 1) % MATRIX2X2_MODULUS);
        return (Matrix2x2){.at = {{(uint16_t)((1 + a * b) % MATRIX2X2_MODULUS), a}, {b, 1}}}.value;
    }
    if (is_idempotent(op)) /* each rank in turn has the extreme value */
        return ((rank + i) % p + 1) * scale + i;
    return (rank + 1) * scale + i;
}

/* Ranks on one host share its memory. The factor 3 covers the algorithms' scratch memory. */
static bool check_buffer_sizes(const Communicator *comm, Collective collective,
                               const CollectiveArgs *args, Error *error)
{
    const int p = comm->size;
    const int64_t max_length = get_max_buffer_length(collective, p, args->count);
    if (max_length > MAX_COLLECTIVE_VALUES)
        return FAIL(error, "%s would put %" PRId64 " values on one rank, and the limit is %d",
                    collective_names[collective], max_length, MAX_COLLECTIVE_VALUES);
    int64_t value_count = 0;
    for (int rank = 0; rank < p; rank++)
        value_count += get_send_count(collective, p, rank, args) +
                       2 * max64(get_recv_count(collective, p, rank, args), args->count);
    const int64_t bytes_per_rank = 3 * value_count / p * (int64_t)sizeof(int64_t);
    return check_memory_available(bytes_per_rank * comm->host_size, collective_names[collective],
                                  error);
}

static bool allocate_test_buffers(TestCase *test, int p, Error *error)
{
    const char *name = collective_names[test->collective];
    const int64_t size = sizeof(int64_t);
    test->args.sendbuf = test->sendbuf = allocate_memory(test->send_count * size, name, error);
    test->args.recvbuf = allocate_memory(test->capacity * size, name, error);
    test->expected = allocate_memory(test->capacity * size, name, error);
    test->args.recvcounts = test->recvcounts =
        allocate_memory(p * (int64_t)sizeof(int), name, error);
    test->args.displs = test->displs = allocate_memory(p * (int64_t)sizeof(int), name, error);
    return test->sendbuf && test->args.recvbuf && test->expected && test->recvcounts &&
           test->displs;
}

bool create_test_case(TestCase *test, const Communicator *comm, Collective collective,
                      CollectiveArgs settings, Error *error)
{
    const int p = comm->size;
    *test = (TestCase){.collective = collective,
                       .args = settings,
                       .send_count = get_send_count(collective, p, comm->rank, &settings),
                       .recv_count = get_recv_count(collective, p, comm->rank, &settings)};
    /* MPI may write to a recvbuf that it leaves undefined, so that always holds a vector. */
    test->capacity = max64(test->recv_count, settings.count);
    if (!allreduce_status(comm,
                          check_buffer_sizes(comm, collective, &settings, error) &&
                              allocate_test_buffers(test, p, error),
                          error))
        return false;

    CollectiveArgs *args = &test->args;
    if (!has_operator(collective))
        args->op = REDUCE_SUM;
    if (collective == COLLECTIVE_GATHERV)
        args->count = test->send_count;
    for (int rank = 0, offset = 0; rank < p; offset += test->recvcounts[rank++]) {
        test->recvcounts[rank] = (int)(collective == COLLECTIVE_GATHERV
                                           ? get_gatherv_count(rank, settings.count)
                                           : get_length(split_vector(settings.count, p, rank)));
        test->displs[rank] = offset;
    }

    int64_t scale = 10;
    while (scale < (collective == COLLECTIVE_GATHERV ? get_gatherv_count(2, settings.count)
                                                     : test->send_count))
        scale *= 10;
    for (int64_t i = 0; i < test->send_count; i++)
        test->sendbuf[i] = generate_test_value(args->op, p, comm->rank, i, scale);
    return true;
}

void destroy_test_case(TestCase *test)
{
    free(test->sendbuf);
    free(test->args.recvbuf);
    free(test->expected);
    free(test->recvcounts);
    free(test->displs);
}

static void reset_recvbuf(const TestCase *test, int64_t *recvbuf)
{
    for (int64_t i = 0; i < test->capacity; i++)
        recvbuf[i] = UNSET;
    if (test->collective == COLLECTIVE_BROADCAST)
        copy_values(recvbuf, test->sendbuf, test->send_count);
}

bool run_test_case(TestCase *test, CollectiveComm *comm, const CollectiveAlgorithm *algorithm)
{
    CollectiveArgs reference = test->args;
    reference.recvbuf = test->expected;
    reset_recvbuf(test, reference.recvbuf);
    run_mpi_collective(comm->base, test->collective, &reference);

    reset_recvbuf(test, test->args.recvbuf);
    run_collective(algorithm, comm, &test->args);

    int64_t matches = true;
    for (int64_t i = 0; i < test->capacity; i++)
        matches &= test->args.recvbuf[i] == (i < test->recv_count ? test->expected[i] : UNSET);
    allreduce_int64(comm->base, &matches, 1, REDUCE_AND);
    return matches;
}
