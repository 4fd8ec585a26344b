/* Reduce up a binomial tree.
 *
 * In round k, the ranks that share rank >> k form a group, and sibling groups merge: one leader
 * sends its partial result to the other, and is done. A group's leader is the root if that is a
 * member, else its lowest rank. Virtual ranks would be simpler, but would break rank order.
 *
 * Cost: q (alpha + (beta + gamma) m). Best for short vectors. */
#include "collective/partial_result.h"

static int get_leader(int group, int k, int root)
{
    return root >> k == group ? root : group << k;
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank, root = args->root;
    PartialResult partial = start_partial(comm, args, rank == root ? args->recvbuf : nullptr);

    for (int k = 0; k < ceil_log2(p); k++) {
        const int sibling = get_leader((rank >> k) ^ 1, k, root);
        if (sibling >= p)
            continue;
        if (get_leader(rank >> (k + 1), k + 1, root) != rank) {
            send_partial(&partial, k, sibling);
            return;
        }
        recv_partial(&partial, k, sibling);
    }
    finish_partial(&partial);
}

const CollectiveAlgorithm reduce_binomial = {.collective = COLLECTIVE_REDUCE,
                                             .name = "binomial",
                                             .run = run_algorithm,
                                             .estimate_cost = estimate_reduce_cost};
