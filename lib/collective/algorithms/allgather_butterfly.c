/* Allgather by recursive doubling.
 *
 * In each dimension of a hypercube (see fold.h), partners exchange all that they have gathered.
 * That is always the blocks of consecutive ranks, so they are received directly in recvbuf.
 *
 * Cost: d alpha + beta m' for a power of two, where it is best. Otherwise at most (d + 2) alpha +
 * 2.5 beta m. */
#include "collective/fold.h"

/* The blocks that a node holds before the exchange in dimension k: those of its subcube. */
static IndexRange get_subcube_blocks(const Fold *fold, int newrank, int k, int64_t c)
{
    const int base = newrank >> k << k;
    return (IndexRange){get_old_rank(fold, base) * c, get_old_rank(fold, base + (1 << k)) * c};
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count;
    const Fold fold = find_fold(p, rank);
    int64_t *all = args->recvbuf;
    if (fold.is_excluded) {
        run_excluded_rank(comm, &fold, args, c, p * c);
        return;
    }

    copy_values(all + rank * c, args->sendbuf, c);
    if (fold.has_excluded_peer)
        recv_in_round(comm, 0, rank + 1, all + (rank + 1) * c, c);

    for (int k = 0; k < fold.dimensions; k++) {
        const int partner = get_partner(&fold, k);
        const IndexRange own = get_subcube_blocks(&fold, fold.newrank, k, c);
        const IndexRange remote = get_subcube_blocks(&fold, fold.newrank ^ (1 << k), k, c);
        /* The partner reads sendbuf faster than its fresh copy, which is dirty in our cache. */
        const int64_t *values = get_length(own) == c ? args->sendbuf : all + own.start;
        sendrecv_in_round(comm, fold.first_core_round + k,
                          (SendArgs){partner, values, get_length(own)},
                          (RecvArgs){partner, all + remote.start, get_length(remote)});
    }

    if (fold.has_excluded_peer)
        send_in_round(comm, fold.rounds - 1, rank + 1, all, p * c);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    const Fold fold = find_fold(p, 0);
    return (CollectiveCost){fold.rounds, fold.rem ? 5 * args->count * p / 2 : (p - 1) * args->count,
                            0};
}

const CollectiveAlgorithm allgather_butterfly = {.collective = COLLECTIVE_ALLGATHER,
                                                 .name = "butterfly",
                                                 .run = run_algorithm,
                                                 .estimate_cost = estimate_cost};
