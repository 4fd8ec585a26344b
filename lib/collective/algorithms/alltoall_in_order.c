/* Alltoall by direct messages, around the ring.
 *
 * In round k each rank sends to the rank k + 1 above it. If all sent to 0, 1, 2, ... instead, they
 * would queue at rank 0.
 *
 * Cost: (p - 1) alpha + beta m'. Each value travels once, so it is best for long blocks. */
#include "collective/algorithm.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count;

    copy_values(args->recvbuf + rank * c, args->sendbuf + rank * c, c);
    for (int k = 0; k < p - 1; k++) {
        const int dest = wrap_rank(rank + k + 1, p), source = wrap_rank(rank - k - 1, p);
        sendrecv_in_round(comm, k, (SendArgs){dest, args->sendbuf + dest * c, c},
                          (RecvArgs){source, args->recvbuf + source * c, c});
    }
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    return (CollectiveCost){p - 1, (p - 1) * args->count, 0};
}

const CollectiveAlgorithm alltoall_in_order = {.collective = COLLECTIVE_ALLTOALL,
                                               .name = "in-order",
                                               .run = run_algorithm,
                                               .estimate_cost = estimate_cost};
