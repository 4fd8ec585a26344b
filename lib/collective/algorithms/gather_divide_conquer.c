/* Gather by divide and conquer.
 *
 * Each leader receives its children's ranges (see range_tree.h), smallest first, and sends its
 * whole range to its parent. Ranges are in real rank order, so the root rotates nothing.
 *
 * Cost: q alpha + beta m', which is optimal. Best for large blocks and a root other than 0. */
#include "collective/range_tree.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const RangeTreeNode node = find_range_tree_node(comm->size, args->root, comm->rank);
    const int last_round = ceil_log2(comm->size) - 1;
    const bool is_root = node.parent == PROC_NULL;
    const int64_t c = args->count;

    const int64_t *data = args->sendbuf;
    if (is_root || node.child_count > 0) {
        int64_t *tmpbuf = is_root ? args->recvbuf : allocate_scratch(comm, node.own.size * c);
        copy_values(tmpbuf + (comm->rank - node.own.first) * c, args->sendbuf, c);
        for (int i = node.child_count - 1; i >= 0; i--) {
            const Subtree child = node.children[i];
            recv_in_round(comm, last_round - child.depth, child.first,
                          tmpbuf + (child.first - node.own.first) * c, child.size * c);
        }
        data = tmpbuf;
    }
    send_in_round(comm, last_round - node.own.depth, node.parent, data, node.own.size * c);
}

const CollectiveAlgorithm gather_divide_conquer = {.collective = COLLECTIVE_GATHER,
                                                   .name = "divide-conquer",
                                                   .run = run_algorithm,
                                                   .estimate_cost = estimate_gather_cost};
