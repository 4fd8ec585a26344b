/* Allreduce by recursive doubling.
 *
 * In each dimension of a hypercube (see fold.h), partners exchange and combine their partial
 * results. Both put the lower rank's on the left, so all ranks compute the same expression.
 *
 * Cost: d (alpha + (beta + gamma) m), with two more rounds unless p is a power of two. For long
 * vectors on many ranks, a reduce-scatter and then an allgather send less. */
#include "collective/fold.h"
#include "collective/partial_result.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const Fold fold = find_fold(comm->size, comm->rank);
    if (fold.is_excluded) {
        run_excluded_rank(comm, &fold, args, args->count, args->count);
        return;
    }

    PartialResult partial = start_partial(comm, args, args->recvbuf);
    if (fold.has_excluded_peer)
        recv_partial(&partial, 0, comm->rank + 1);
    for (int k = 0; k < fold.dimensions; k++) {
        const int partner = get_partner(&fold, k);
        exchange_partial(&partial, fold.first_core_round + k, partner, partner);
    }
    if (fold.has_excluded_peer)
        send_partial(&partial, fold.rounds - 1, comm->rank + 1);
    finish_partial(&partial);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    return estimate_partial_cost(find_fold(p, 0).rounds, args);
}

const CollectiveAlgorithm allreduce_butterfly = {.collective = COLLECTIVE_ALLREDUCE,
                                                 .name = "butterfly",
                                                 .run = run_algorithm,
                                                 .estimate_cost = estimate_cost};
