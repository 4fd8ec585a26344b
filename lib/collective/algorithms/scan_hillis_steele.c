/* Inclusive scan by doubling, after Hillis and Steele.
 *
 * In round k each rank receives the partial result of the rank 2^k below, and then covers the
 * 2^(k+1) ranks that end with itself, or all of them down to 0. Partners are shifts, so any p
 * works.
 *
 * Cost: q (alpha + (beta + gamma) m). Best for short vectors. */
#include "collective/partial_result.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    PartialResult partial = start_partial(comm, args, args->recvbuf);

    for (int k = 0; k < ceil_log2(p); k++) {
        const int above = rank + (1 << k), below = rank - (1 << k);
        exchange_partial(&partial, k, above < p ? above : PROC_NULL,
                         below >= 0 ? below : PROC_NULL);
    }
    finish_partial(&partial);
}

const CollectiveAlgorithm scan_hillis_steele = {.collective = COLLECTIVE_SCAN,
                                                .name = "hillis-steele",
                                                .run = run_algorithm,
                                                .estimate_cost = estimate_reduce_cost};
