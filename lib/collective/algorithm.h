/* An algorithm for a collective operation. Each file in algorithms/ defines one.
 *
 * Those files speak of p ranks, with q = ceil(log2 p) and d = floor(log2 p). The whole vector has m
 * values, of which m' = m(p-1)/p belong to other ranks, and a pipelined algorithm splits it into n
 * blocks. Sending x values takes alpha + beta*x, and combining them takes gamma*x. */
#ifndef RINGMAT_COLLECTIVE_ALGORITHM_H
#define RINGMAT_COLLECTIVE_ALGORITHM_H

#include "collective/blocks.h"
#include "collective/rounds.h"

/* The time is alpha * rounds + beta * sent + gamma * combined, on the critical path. */
typedef struct {
    int rounds;
    int64_t sent, combined;
} CollectiveCost;

/* What an algorithm requires of its operator. */
typedef enum {
    REQUIRES_ASSOCIATIVE, /* operands that cover lower ranks always stay on the left */
    REQUIRES_COMMUTATIVE,
    REQUIRES_IDEMPOTENT, /* commutative, and also idempotent unless p is a power of two */
} OperatorRequirement;

typedef struct {
    Collective collective;
    const char *name;
    OperatorRequirement requirement;
    void (*run)(CollectiveComm *comm, const CollectiveArgs *args);
    CollectiveCost (*estimate_cost)(int p, const CollectiveArgs *args); /* for p > 1 */
} CollectiveAlgorithm;

/* q alpha + beta m', which is optimal for a gather, a scatter or an allgather. */
static inline CollectiveCost estimate_gather_cost(int p, const CollectiveArgs *args)
{
    return (CollectiveCost){ceil_log2(p), (p - 1) * args->count, 0};
}

extern const CollectiveAlgorithm gather_binomial, gather_divide_conquer;
extern const CollectiveAlgorithm scatter_binomial, scatter_divide_conquer;
extern const CollectiveAlgorithm gatherv_dynamic_binomial;
extern const CollectiveAlgorithm reduce_binomial, reduce_divide_conquer, reduce_halving,
    reduce_two_tree;
extern const CollectiveAlgorithm broadcast_binomial, broadcast_pipelined_binary;
extern const CollectiveAlgorithm broadcast_pipelined_fibonacci, broadcast_pipelined_hypercube;
extern const CollectiveAlgorithm allgather_butterfly, allgather_circulant;
extern const CollectiveAlgorithm allreduce_butterfly, allreduce_dissemination, allreduce_two_sum;
extern const CollectiveAlgorithm scan_hillis_steele, exscan_hillis_steele;
extern const CollectiveAlgorithm reduce_scatter_butterfly;
extern const CollectiveAlgorithm alltoall_in_order, alltoall_one_factor;
extern const CollectiveAlgorithm alltoall_hypercube, alltoall_circulant;

#endif
