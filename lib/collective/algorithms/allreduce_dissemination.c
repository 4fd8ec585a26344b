/* Allreduce by dissemination.
 *
 * In round k each rank receives the partial result of the rank 2^k above, modulo p, and then covers
 * 2^(k+1) consecutive ranks. Unless p is a power of two, the last round wraps around and counts
 * some inputs twice, which only an idempotent operator allows.
 *
 * Cost: q (alpha + (beta + gamma) m): one round less than a folded butterfly. */
#include "collective/partial_result.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    PartialResult partial = start_partial(comm, args, args->recvbuf);

    for (int k = 0; k < ceil_log2(p); k++)
        exchange_partial(&partial, k, wrap_rank(rank - (1 << k), p), wrap_rank(rank + (1 << k), p));
    finish_partial(&partial);
}

const CollectiveAlgorithm allreduce_dissemination = {.collective = COLLECTIVE_ALLREDUCE,
                                                     .name = "dissemination",
                                                     .requirement = REQUIRES_IDEMPOTENT,
                                                     .run = run_algorithm,
                                                     .estimate_cost = estimate_reduce_cost};
