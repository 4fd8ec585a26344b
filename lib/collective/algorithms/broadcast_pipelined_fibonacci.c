/* Broadcast in blocks down a Fibonacci tree.
 *
 * A first child gets each block a round before the second, so it has time for a larger subtree. The
 * tree of order i has subtrees of orders i - 1 and i - 2, and all its leaves finish about together.
 * Virtual ranks number its nodes in preorder.
 *
 * Cost: (F + 2(n - 1)) (alpha + beta m / n), where the order F is about 1.44 log p. Never more
 * rounds than the balanced tree, and the same 2 beta m. */
#include "collective/pipelined_tree.h"

/* 1, 2, 4, 7, 12, 20, ... from order 0, and 0 for order -1. */
static int count_tree_nodes(int order)
{
    int nodes = 0, previous = 0;
    for (int i = 0; i <= order; i++) {
        const int next = 1 + nodes + previous;
        previous = nodes;
        nodes = next;
    }
    return nodes;
}

static int find_tree_order(int p)
{
    int order = 0;
    while (count_tree_nodes(order) < p)
        order++;
    return order;
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, v = wrap_rank(comm->rank - args->root, p);
    BinaryTreeNode node = {.parent = PROC_NULL};
    int order = find_tree_order(p);

    /* Each step down costs as many rounds of delay as it loses in order. */
    for (int ancestor = 0; ancestor != v;) {
        const int second = ancestor + 1 + count_tree_nodes(order - 1), step = v < second ? 1 : 2;
        node.parent = ancestor;
        node.delay += step;
        order -= step;
        ancestor = v < second ? ancestor + 1 : second;
    }

    const int second = v + 1 + count_tree_nodes(order - 1);
    node.children[0] = order >= 1 && v + 1 < p ? v + 1 : PROC_NULL;
    node.children[1] = order >= 2 && second < p ? second : PROC_NULL;
    broadcast_pipelined(comm, args, node);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    return estimate_pipelined_cost(find_tree_order(p) + 2 * (args->blocks - 1), args->blocks, args);
}

const CollectiveAlgorithm broadcast_pipelined_fibonacci = {.collective = COLLECTIVE_BROADCAST,
                                                           .name = "pipelined-fibonacci",
                                                           .run = run_algorithm,
                                                           .estimate_cost = estimate_cost};
