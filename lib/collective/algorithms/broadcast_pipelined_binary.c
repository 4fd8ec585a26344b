/* Broadcast in blocks down a balanced binary tree.
 *
 * The children of virtual rank v are 2v + 1 and 2v + 2, as in a heap. A rank forwards each block
 * while the next arrives, so all levels of the tree work at once.
 *
 * Cost: (B + 2(n - 1)) (alpha + beta m / n), where the longest delay B is about 2 log p. Each block
 * is sent twice, so that tends to 2 beta m. Beats the binomial tree on long vectors once q > 2. */
#include "collective/pipelined_tree.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, v = wrap_rank(comm->rank - args->root, p);
    BinaryTreeNode node = {
        .parent = v > 0 ? (v - 1) / 2 : PROC_NULL,
        .children = {2 * v + 1 < p ? 2 * v + 1 : PROC_NULL, 2 * v + 2 < p ? 2 * v + 2 : PROC_NULL},
    };
    for (int ancestor = v; ancestor > 0; ancestor = (ancestor - 1) / 2)
        node.delay += ancestor % 2 == 1 ? 1 : 2;
    broadcast_pipelined(comm, args, node);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    const int longest_delay = floor_log2(p + 1) + floor_log2(2 * (p + 1) / 3) - 1;
    return estimate_pipelined_cost(longest_delay + 2 * (args->blocks - 1), args->blocks, args);
}

const CollectiveAlgorithm broadcast_pipelined_binary = {.collective = COLLECTIVE_BROADCAST,
                                                        .name = "pipelined-binary",
                                                        .run = run_algorithm,
                                                        .estimate_cost = estimate_cost};
