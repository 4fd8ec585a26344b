/* Broadcast down a binomial tree.
 *
 * In each round, every virtual rank that has the vector sends it to one that has not, half as far
 * away as the last. So the number of ranks that have it doubles.
 *
 * Cost: q (alpha + beta m). Best for short vectors: the root sends the whole vector q times. */
#include "collective/algorithm.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, root = args->root, v = wrap_rank(comm->rank - root, p),
              q = ceil_log2(p);

    for (int round = 0; round < q; round++) {
        const int step = 1 << (q - 1 - round);
        if (v % (2 * step) == step)
            recv_in_round(comm, round, wrap_rank(v - step + root, p), args->recvbuf, args->count);
        else if (v % (2 * step) == 0 && v + step < p)
            send_in_round(comm, round, wrap_rank(v + step + root, p), args->recvbuf, args->count);
    }
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    return (CollectiveCost){ceil_log2(p), ceil_log2(p) * args->count, 0};
}

const CollectiveAlgorithm broadcast_binomial = {.collective = COLLECTIVE_BROADCAST,
                                                .name = "binomial",
                                                .run = run_algorithm,
                                                .estimate_cost = estimate_cost};
