/* Scatter down a binomial tree: the binomial gather, in reverse.
 *
 * The root rotates the blocks into virtual order. Then every rank that holds blocks sends
 * those from 2^k above it onwards, for k = q-1 down to 0, until only its own is left.
 *
 * Cost: q alpha + beta m', which is optimal. Best for small blocks, where the rotation is cheap. */
#include "collective/algorithm.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, root = args->root, v = wrap_rank(comm->rank - root, p),
              q = ceil_log2(p);
    const int64_t c = args->count;
    const int64_t subtree_size = v == 0 ? p : min64(get_lowest_bit(v), p - v);

    const int64_t *data = args->sendbuf;
    if (comm->rank != 0 || root != 0) {
        int64_t *tmpbuf =
            subtree_size == 1 ? args->recvbuf : allocate_scratch(comm, subtree_size * c);
        if (v == 0)
            copy_rotated(tmpbuf, args->sendbuf, p * c, (p - root) * c);
        else
            recv_in_round(comm, q - 1 - floor_log2(get_lowest_bit(v)),
                          wrap_rank(v - get_lowest_bit(v) + root, p), tmpbuf, subtree_size * c);
        data = tmpbuf;
    }

    for (int round = 0; round < q; round++) {
        const int step = 1 << (q - 1 - round);
        if (step < subtree_size)
            send_in_round(comm, round, wrap_rank(v + step + root, p), data + step * c,
                          min64(step, subtree_size - step) * c);
    }
    copy_values(args->recvbuf, data, c);
}

const CollectiveAlgorithm scatter_binomial = {.collective = COLLECTIVE_SCATTER,
                                              .name = "binomial",
                                              .run = run_algorithm,
                                              .estimate_cost = estimate_gather_cost};
