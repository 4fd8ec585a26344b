/* Reduce by halving: the tree that courses usually draw.
 *
 * In each round the upper half of the remaining virtual ranks sends to the lower half, and is done.
 * On 8 ranks, 4..7 send to 0..3, then 2..3 to 0..1, then 1 to 0. Rank 0 thus combines 4 before 1,
 * so the operator must commute.
 *
 * Cost: q (alpha + (beta + gamma) m). */
#include "collective/partial_result.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, root = args->root, v = wrap_rank(comm->rank - root, p),
              q = ceil_log2(p);
    PartialResult partial = start_partial(comm, args, v == 0 ? args->recvbuf : nullptr);

    for (int round = 0; round < q; round++) {
        const int half = 1 << (q - 1 - round);
        if (v >= half) {
            send_partial(&partial, round, wrap_rank(v - half + root, p));
            return;
        }
        if (v + half < p)
            recv_partial(&partial, round, wrap_rank(v + half + root, p));
    }
    finish_partial(&partial);
}

const CollectiveAlgorithm reduce_halving = {.collective = COLLECTIVE_REDUCE,
                                            .name = "halving",
                                            .requirement = REQUIRES_COMMUTATIVE,
                                            .run = run_algorithm,
                                            .estimate_cost = estimate_reduce_cost};
