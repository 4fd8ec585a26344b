/* Exclusive scan by doubling, after Hillis and Steele.
 *
 * The messages are those of the inclusive scan. A rank's result is all that it receives, and it
 * appends its own input only to what it sends. So the operator needs no inverse and no identity.
 *
 * Cost: at most q (alpha + (beta + 2 gamma) m). Best for short vectors. */
#include "collective/algorithm.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count;
    const int64_t *with_own = args->sendbuf;
    int64_t *without_own = args->recvbuf;
    int64_t *recv_buffer = allocate_scratch(comm, c), *send_buffer = allocate_scratch(comm, c);

    for (int k = 0; k < ceil_log2(p); k++) {
        const int step = 1 << k, above = rank + step, below = rank - step;
        sendrecv_in_round(
            comm, k, (SendArgs){above < p ? above : PROC_NULL, with_own, c},
            (RecvArgs){below >= 0 ? below : PROC_NULL, k == 0 ? without_own : recv_buffer, c});
        if (below < 0)
            continue;
        if (k > 0)
            reduce_local(args->op, without_own, recv_buffer, without_own, c);
        if (above + step < p) { /* it will send again */
            reduce_local(args->op, send_buffer, without_own, args->sendbuf, c);
            with_own = send_buffer;
        }
    }
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    const int q = ceil_log2(p);
    return (CollectiveCost){q, q * args->count, 2 * (q - 1) * args->count};
}

const CollectiveAlgorithm exscan_hillis_steele = {.collective = COLLECTIVE_EXSCAN,
                                                  .name = "hillis-steele",
                                                  .run = run_algorithm,
                                                  .estimate_cost = estimate_cost};
