/* Folding any number of ranks onto a hypercube of pof2 = 2^d nodes.
 *
 * With rem = p - pof2, the first 2 * rem ranks form pairs. The odd rank of a pair is excluded: it
 * sends its input to the rank below in an extra first round, and receives its result in an extra
 * last one. So each node, or newrank, stands for one or two adjacent ranks, in rank order. */
#ifndef RINGMAT_COLLECTIVE_FOLD_H
#define RINGMAT_COLLECTIVE_FOLD_H

#include "collective/algorithm.h"

typedef struct {
    int dimensions; /* d */
    int pof2, rem;
    int newrank; /* the node that stands for this rank */
    bool is_excluded, has_excluded_peer;
    int first_core_round; /* dimension k is exchanged in this round + k */
    int rounds;           /* in all */
} Fold;

static inline Fold find_fold(int p, int rank)
{
    const int d = floor_log2(p), rem = p - (1 << d);
    const bool is_paired = rank < 2 * rem;
    return (Fold){
        .dimensions = d,
        .pof2 = 1 << d,
        .rem = rem,
        .newrank = is_paired ? rank / 2 : rank - rem,
        .is_excluded = is_paired && rank % 2 == 1,
        .has_excluded_peer = is_paired && rank % 2 == 0,
        .first_core_round = rem > 0 ? 1 : 0,
        .rounds = rem > 0 ? d + 2 : d,
    };
}

/* The participating rank of a node. For newrank = pof2 it is p, which ends the last range. */
static inline int get_old_rank(const Fold *fold, int newrank)
{
    return newrank < fold->rem ? 2 * newrank : newrank + fold->rem;
}

/* The rank that this one exchanges with in dimension k. */
static inline int get_partner(const Fold *fold, int k)
{
    return get_old_rank(fold, fold->newrank ^ (1 << k));
}

static inline void run_excluded_rank(CollectiveComm *comm, const Fold *fold,
                                     const CollectiveArgs *args, int64_t send_count,
                                     int64_t recv_count)
{
    send_in_round(comm, 0, comm->rank - 1, args->sendbuf, send_count);
    recv_in_round(comm, fold->rounds - 1, comm->rank - 1, args->recvbuf, recv_count);
}

#endif
