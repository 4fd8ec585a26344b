/* Allgather on a circulant graph, after Bruck and others.
 *
 * Each rank keeps a list of blocks that starts with its own. In round k it appends the list of the
 * rank 2^k above, which doubles its length. Entry i is then the block of rank + i, so a rotation
 * puts them in rank order.
 *
 * Cost: q alpha + beta m', which is optimal for every p, plus the rotation. */
#include "collective/algorithm.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count;
    int64_t *list = rank == 0 ? args->recvbuf : allocate_scratch(comm, p * c);

    copy_values(list, args->sendbuf, c);
    for (int k = 0; k < ceil_log2(p); k++) {
        const int length = 1 << k;
        const int64_t count = min64(length, p - length) * c;
        sendrecv_in_round(comm, k, (SendArgs){wrap_rank(rank - length, p), list, count},
                          (RecvArgs){wrap_rank(rank + length, p), list + length * c, count});
    }
    copy_rotated(args->recvbuf, list, p * c, rank * c);
}

const CollectiveAlgorithm allgather_circulant = {.collective = COLLECTIVE_ALLGATHER,
                                                 .name = "circulant",
                                                 .run = run_algorithm,
                                                 .estimate_cost = estimate_gather_cost};
