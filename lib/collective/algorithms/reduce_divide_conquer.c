/* Reduce by divide and conquer.
 *
 * Each leader combines its children's results (see range_tree.h), smallest range first, and sends
 * the result to its parent. Each child's range is adjacent to what the leader has combined so far,
 * so rank order holds.
 *
 * Cost: q (alpha + (beta + gamma) m), the same as the binomial tree. */
#include "collective/partial_result.h"
#include "collective/range_tree.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const RangeTreeNode node = find_range_tree_node(comm->size, args->root, comm->rank);
    const int last_round = ceil_log2(comm->size) - 1;
    PartialResult partial =
        start_partial(comm, args, node.parent == PROC_NULL ? args->recvbuf : nullptr);

    for (int i = node.child_count - 1; i >= 0; i--)
        recv_partial(&partial, last_round - node.children[i].depth, node.children[i].first);

    if (node.parent == PROC_NULL)
        finish_partial(&partial);
    else
        send_partial(&partial, last_round - node.own.depth, node.parent);
}

const CollectiveAlgorithm reduce_divide_conquer = {.collective = COLLECTIVE_REDUCE,
                                                   .name = "divide-conquer",
                                                   .run = run_algorithm,
                                                   .estimate_cost = estimate_reduce_cost};
