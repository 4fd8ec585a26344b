/* Broadcast in blocks through a hypercube.
 *
 * In round j, every node exchanges a block in dimension j mod d. The root injects a new block each
 * round, and each block spreads along a binomial tree of its own.
 *
 * If p is not 2^d, the nodes 1 .. p - 2^d each consist of two virtual ranks: one sends for the
 * node, and the other receives for it. That leaves each a free direction, in which the receiver
 * keeps the sender up to date. They swap roles whenever the block just received must be sent next.
 *
 * Cost: (q + n - 1) (alpha + beta m / n): the fewest rounds possible for n blocks, and it tends
 * to beta m. Best for long vectors. */
#include "collective/pipelined_tree.h"

typedef struct {
    int p, d, n;
} Hypercube;

/* The virtual ranks of a node. They are the same one unless the node is doubled. */
typedef struct {
    int sender, receiver;
} NodeRanks;

static NodeRanks get_node_ranks(const Hypercube *cube, int node, int round)
{
    const int d = cube->d, second_rank = node + (1 << d) - 1;
    if (node == 0 || second_rank >= cube->p)
        return (NodeRanks){node, node};

    /* They have swapped once for each round so far whose dimension is a set bit of the node. */
    const int swaps = round / d * __builtin_popcount((unsigned)node) +
                      __builtin_popcount((unsigned)node % (1U << (round % d)));
    return swaps % 2 == 0 ? (NodeRanks){node, second_rank} : (NodeRanks){second_rank, node};
}

/* The distance from bit k up to the node's next set bit, wrapping around; d if it has none. */
static int find_next_bit(int node, int k, int d)
{
    int distance = 1;
    while (distance < d && (node >> ((k + distance) % d) & 1) == 0)
        distance++;
    return distance;
}

/* The block that a node sends in this round. It is negative while the node has none to send. */
static int get_sent_block(const Hypercube *cube, int node, int round)
{
    const int d = cube->d, k = round % d;
    if (node == 1 << k)
        return NO_BLOCK; /* its partner is the root */
    const int lead = node >> k & 1 ? 0 : find_next_bit(node, k, d);
    return (int)min64(round - d + lead, cube->n - 1);
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, v = wrap_rank(comm->rank - args->root, p), n = args->blocks;
    const int d = floor_log2(p), node = v < 1 << d ? v : v - (1 << d) + 1;
    const Hypercube cube = {p, d, n};
    if (d == 0)
        return;

    const int last_round = n + d - 1;
    for (int round = 0; round < last_round; round++) {
        const int partner = node ^ (1 << (round % d)), shared_block = round - d - 1;
        const NodeRanks own = get_node_ranks(&cube, node, round);
        const NodeRanks remote = get_node_ranks(&cube, partner, round);
        BlockMessage send = {remote.receiver, get_sent_block(&cube, node, round)};
        BlockMessage recv = {remote.sender, get_sent_block(&cube, partner, round)};
        if (v != own.receiver)
            recv = (BlockMessage){own.receiver, shared_block};
        if (v != own.sender)
            send = (BlockMessage){own.sender, shared_block};
        exchange_blocks(comm, args, round, send, recv);
    }

    /* Each rank of a doubled node still lacks one of the last two blocks. */
    const NodeRanks own = get_node_ranks(&cube, node, last_round);
    if (v != own.receiver)
        exchange_blocks(comm, args, last_round, (BlockMessage){own.receiver, n - 1},
                        (BlockMessage){own.receiver, n - 2});
    else if (v != own.sender)
        exchange_blocks(comm, args, last_round, (BlockMessage){own.sender, n - 2},
                        (BlockMessage){own.sender, n - 1});
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    return estimate_pipelined_cost(ceil_log2(p) + args->blocks - 1, args->blocks, args);
}

const CollectiveAlgorithm broadcast_pipelined_hypercube = {.collective = COLLECTIVE_BROADCAST,
                                                           .name = "pipelined-hypercube",
                                                           .run = run_algorithm,
                                                           .estimate_cost = estimate_cost};
