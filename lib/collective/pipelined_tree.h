/* Pipelining a vector's blocks through a tree. A node with two children can serve only one per
 * round, so each edge of a binary tree carries a block in every second round. */
#ifndef RINGMAT_COLLECTIVE_PIPELINED_TREE_H
#define RINGMAT_COLLECTIVE_PIPELINED_TREE_H

#include "collective/algorithm.h"

constexpr int NO_BLOCK = -1;

/* Which of n blocks an edge carries in `round`, if it carries block 0 in `first_round`. */
static inline int get_block_in_round(int first_round, int round, int n)
{
    const int elapsed = round - first_round;
    return elapsed >= 0 && elapsed % 2 == 0 && elapsed / 2 < n ? elapsed / 2 : NO_BLOCK;
}

/* A block of recvbuf and a virtual rank. There is no message if either is negative. */
typedef struct {
    int peer, block;
} BlockMessage;

void exchange_blocks(CollectiveComm *comm, const CollectiveArgs *args, int round, BlockMessage send,
                     BlockMessage recv);

/* A node of a binary tree of virtual ranks. Missing neighbours are PROC_NULL. */
typedef struct {
    int parent, children[2];
    int delay; /* the root has 0, a first child its parent's + 1, and a second child + 2 */
} BinaryTreeNode;

/* Receives block j in round delay - 1 + 2j, and sends it to the children in the next two. */
void broadcast_pipelined(CollectiveComm *comm, const CollectiveArgs *args, BinaryTreeNode node);

/* The cost of rounds that each send one of `block_count` blocks. */
static inline CollectiveCost estimate_pipelined_cost(int rounds, int block_count,
                                                     const CollectiveArgs *args)
{
    return (CollectiveCost){rounds, rounds * args->count / block_count, 0};
}

#endif
