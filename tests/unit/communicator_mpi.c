/* Checks the Communicator on all launched ranks, which must be at least 3 and on one host. */
#include "comm/communicator.h"

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

static void test_reductions(const Communicator *comm)
{
    const int64_t p = comm->size, rank = comm->rank;
    int64_t integers[] = {rank + 1, rank * GIB * GIB / 4};
    allreduce_int64(comm, integers, 1, REDUCE_SUM);
    allreduce_int64(comm, integers + 1, 1, REDUCE_MAX);
    assert(integers[0] == p * (p + 1) / 2 && integers[1] == (p - 1) * GIB * GIB / 4);
    double floats[] = {0.5 + (double)rank, -(double)rank};
    allreduce_float64(comm, floats, COUNT_OF(floats), REDUCE_MIN);
    assert(floats[0] == 0.5 && floats[1] == (double)(1 - p));
    assert(exclusive_scan(comm, rank + 1) == rank * (rank + 1) / 2);
}

static void test_status(const Communicator *comm)
{
    Error error;
    assert(allreduce_status(comm, true, &error));
    set_error(&error, comm->rank == 1 ? RM_OVERFLOW : RM_SYSTEM_ERROR, "rank %d", comm->rank);
    assert(!allreduce_status(comm, comm->rank == ROOT_RANK, &error));
    assert(error.status == RM_OVERFLOW && strcmp(error.message, "rank 1") == 0);
}

/* The messages are too long to be sent eagerly, and shift 0 goes from each rank to itself. */
static void test_shifts(const Communicator *comm)
{
    static char sent[MAX_PENDING_SHIFTS][MIB], received[MAX_PENDING_SHIFTS][MIB];
    const int p = comm->size;
    Requests requests = {};
    for (int distance = 0; distance < MAX_PENDING_SHIFTS; distance++) {
        memset(sent[distance], 10 * comm->rank + distance, MIB);
        start_shift(comm,
                    (Shift){.destination = (comm->rank + distance) % p,
                            .source = (comm->rank + 2 * p - distance) % p,
                            .tag = distance,
                            .send_buffer = sent[distance],
                            .send_bytes = MIB - 1,
                            .recv_buffer = received[distance],
                            .recv_bytes = MIB},
                    &requests);
    }
    poll_requests(&requests);
    wait_requests(&requests);
    for (int distance = 0; distance < MAX_PENDING_SHIFTS; distance++) {
        assert(received[distance][MIB - 2] ==
               10 * ((comm->rank + 2 * p - distance) % p) + distance);
        assert(received[distance][MIB - 1] == 0);
    }
}

static void test_chain(const Communicator *comm)
{
    int hop_count = 0;
    receive_bytes(comm, comm->rank > 0 ? comm->rank - 1 : PROC_NULL, 0, &hop_count,
                  sizeof hop_count);
    assert(hop_count == comm->rank);
    hop_count++;
    send_bytes(comm, comm->rank + 1 < comm->size ? comm->rank + 1 : PROC_NULL, 0, &hop_count,
               sizeof hop_count);
}

int main(void)
{
    Communicator world;
    Error error;
    if (!init_world(&world, &error))
        return 1;
    assert(world.size >= 3 && world.host_size == world.size && world.is_on_root_host);
    test_reductions(&world);
    test_status(&world);
    test_shifts(&world);
    test_chain(&world);
    printf("rank %d passed\n", world.rank);
    finalize_world();
    return 0;
}
