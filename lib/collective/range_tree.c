#include "collective/range_tree.h"

RangeTreeNode find_range_tree_node(int p, int root, int rank)
{
    RangeTreeNode node = {.parent = PROC_NULL, .own = {.first = 0, .size = p}};
    int low = 0, high = p, leader = root;

    for (int depth = 0; high - low > 1; depth++) {
        int middle = low + (high - low + 1) / 2;
        if (leader >= middle)
            middle = low + (high - low) / 2;
        const Subtree child = leader < middle ? (Subtree){depth, middle, high - middle}
                                              : (Subtree){depth, low, middle - low};
        if (rank == leader) {
            node.children[node.child_count++] = child;
        } else if (rank == child.first) {
            node.parent = leader;
            node.own = child;
        }

        if ((rank < middle) != (leader < middle))
            leader = child.first;
        if (rank < middle)
            high = middle;
        else
            low = middle;
    }
    return node;
}
