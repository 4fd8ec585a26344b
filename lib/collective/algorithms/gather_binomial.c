/* Gather up a binomial tree.
 *
 * In round k, each virtual rank whose lowest set bit is 2^k sends all that it holds to the rank 2^k
 * below, and is done. Blocks accumulate in virtual order, so the root rotates them at the end.
 *
 * Cost: q alpha + beta m', which is optimal. Best for small blocks, where the rotation is cheap. */
#include "collective/algorithm.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, root = args->root, v = wrap_rank(comm->rank - root, p);
    const int64_t c = args->count;
    const int64_t subtree_size = v == 0 ? p : min64(get_lowest_bit(v), p - v);

    const int64_t *data = args->sendbuf;
    int round = 0;
    if (subtree_size > 1) {
        int64_t *tmpbuf =
            v == 0 && root == 0 ? args->recvbuf : allocate_scratch(comm, subtree_size * c);
        copy_values(tmpbuf, args->sendbuf, c);
        for (int step = 1; step < subtree_size; step *= 2)
            recv_in_round(comm, round++, wrap_rank(v + step + root, p), tmpbuf + step * c,
                          min64(step, subtree_size - step) * c);
        data = tmpbuf;
    }

    if (v == 0)
        copy_rotated(args->recvbuf, data, p * c, root * c);
    else
        send_in_round(comm, floor_log2(get_lowest_bit(v)),
                      wrap_rank(v - get_lowest_bit(v) + root, p), data, subtree_size * c);
}

const CollectiveAlgorithm gather_binomial = {.collective = COLLECTIVE_GATHER,
                                             .name = "binomial",
                                             .run = run_algorithm,
                                             .estimate_cost = estimate_gather_cost};
