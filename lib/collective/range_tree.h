/* The tree of the divide-conquer algorithms.
 *
 * The root leads all ranks. A leader splits its range in two, keeps the larger half, and assigns
 * the other to that half's lowest rank. Every subtree is thus a range of real ranks. */
#ifndef RINGMAT_COLLECTIVE_RANGE_TREE_H
#define RINGMAT_COLLECTIVE_RANGE_TREE_H

#include "collective/algorithm.h"

/* The ranks first .. first + size - 1, split off at this depth. */
typedef struct {
    int depth, first, size;
} Subtree;

typedef struct {
    int parent;  /* PROC_NULL for the root */
    Subtree own; /* the range that this rank leads */
    int child_count;
    Subtree children[MAX_LOG2]; /* largest first; each is led by its first rank */
} RangeTreeNode;

RangeTreeNode find_range_tree_node(int p, int root, int rank);

#endif
