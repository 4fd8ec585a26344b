/* Scatter by divide and conquer.
 *
 * In each round a leader sends half of its range to that half's new leader (see range_tree.h).
 * Ranges are in real rank order, so the root sends directly from sendbuf.
 *
 * Cost: q alpha + beta m', which is optimal. Best for large blocks and a root other than 0. */
#include "collective/range_tree.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const RangeTreeNode node = find_range_tree_node(comm->size, args->root, comm->rank);
    const int64_t c = args->count;

    const int64_t *data = args->sendbuf;
    if (node.parent != PROC_NULL) {
        int64_t *tmpbuf =
            node.own.size == 1 ? args->recvbuf : allocate_scratch(comm, node.own.size * c);
        recv_in_round(comm, node.own.depth, node.parent, tmpbuf, node.own.size * c);
        data = tmpbuf;
    }

    for (int i = 0; i < node.child_count; i++) {
        const Subtree child = node.children[i];
        send_in_round(comm, child.depth, child.first, data + (child.first - node.own.first) * c,
                      child.size * c);
    }
    copy_values(args->recvbuf, data + (comm->rank - node.own.first) * c, c);
}

const CollectiveAlgorithm scatter_divide_conquer = {.collective = COLLECTIVE_SCATTER,
                                                    .name = "divide-conquer",
                                                    .run = run_algorithm,
                                                    .estimate_cost = estimate_gather_cost};
