/* Alltoall by direct messages, on a 1-factorisation of the complete graph.
 *
 * Each round is a matching of the ranks. For odd p, ranks whose sum is k modulo p exchange in round
 * k, and one rank is idle. For even p, the first p - 1 ranks do so, and the last exchanges with the
 * one that would be idle.
 *
 * Cost: R (alpha + beta m / p), where R is p - 1 for even p and p for odd. Good for long blocks,
 * and where a link is cheapest when it carries both directions of one pair. */
#include "collective/algorithm.h"

static int count_rounds(int p)
{
    return p % 2 == 1 ? p : p - 1;
}

static int find_partner(int rank, int k, int p)
{
    const int odd = count_rounds(p);
    if (rank == odd)
        return (int)((int64_t)k * (p / 2) % odd); /* solves 2x = k, as p/2 is the inverse of 2 */
    const int partner = wrap_rank(k - rank, odd);
    if (partner != rank)
        return partner;
    return odd < p ? odd : PROC_NULL;
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count;

    for (int k = 0; k < count_rounds(p); k++) {
        const int partner = find_partner(rank, k, p);
        if (partner != PROC_NULL)
            sendrecv_in_round(comm, k, (SendArgs){partner, args->sendbuf + partner * c, c},
                              (RecvArgs){partner, args->recvbuf + partner * c, c});
    }
    copy_values(args->recvbuf + rank * c, args->sendbuf + rank * c, c);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    return (CollectiveCost){count_rounds(p), count_rounds(p) * args->count, 0};
}

const CollectiveAlgorithm alltoall_one_factor = {.collective = COLLECTIVE_ALLTOALL,
                                                 .name = "one-factor",
                                                 .run = run_algorithm,
                                                 .estimate_cost = estimate_cost};
