/* Reduce up two pipelined binary trees at once.
 *
 * In one tree the leaves only send, which wastes half of the links. So a second tree, the mirror
 * image of the first, makes those leaves its inner nodes, and each tree reduces half of the vector.
 *
 * Ranks take positions 1..p. The trees span 1..P, the largest even number below p, and are numbered
 * in order, so rank order holds. Both trees' roots send to position P + 1, which sends to p if that
 * differs. A commutative operator lets us rotate the root to position p; otherwise it costs an
 * extra round.
 *
 * Cost: R (alpha + (beta + gamma) m / 2n), with R about 2n + 2d. At the best n the bandwidth term
 * tends to (beta + gamma) m, which is optimal. Best for long vectors. See Sanders, Speck and
 * Traeff, "Two-Tree Algorithms for Full Bandwidth Broadcast, Reduction and Scan". */
#include "collective/pipelined_tree.h"

#include <assert.h>

/* Carries the blocks of one half of the vector, in every second round. */
typedef struct {
    int position; /* at the other end */
    int half, first_round;
} TwoTreeEdge;

typedef struct {
    int count;
    TwoTreeEdge at[2];
} TwoTreeEdges;

static int get_tree_size(int p)
{
    return (p - 1) / 2 * 2;
}

static int get_tree_root(int size)
{
    return 1 << floor_log2(size);
}

/* The next four functions describe tree 0, whose leaves are the odd positions. */
static int get_parent(int x, int size)
{
    const int bit = get_lowest_bit(x);
    if (x == get_tree_root(size))
        return size + 1;
    return (x & (2 * bit)) != 0 || x + bit > size ? x - bit : x + bit;
}

/* Whether the edge above x is busy in even or in odd rounds. Over both trees, the two edges that
 * leave a position get different colours, and so do the two that enter it. */
static int get_colour(int x, int size)
{
    if (x == get_tree_root(size))
        return 1;
    if (x % 2 == 1)
        return get_colour(size + 1 - x, size);
    const int parent = get_parent(x, size);
    return get_colour(parent, size) ^ (size / 2 % 2) ^ (parent > x);
}

/* The rounds that a block takes from x to position P + 1, with its waits for the right colour. */
static int get_lag(int x, int size)
{
    if (x == get_tree_root(size))
        return 1;
    const int parent = get_parent(x, size);
    return get_lag(parent, size) + (get_colour(x, size) == get_colour(parent, size) ? 2 : 1);
}

static int get_max_lag(int size)
{
    return size == 0 ? 0 : 2 * floor_log2(size) + size / 2 % 2;
}

/* Translates between a position in tree `half` and its image in tree 0, either way. */
static int mirror_position(int x, int half, int size)
{
    return half == 1 && x <= size ? size + 1 - x : x;
}

/* The edge on which position x < p sends one half. */
static TwoTreeEdge get_parent_edge(int x, int half, int size)
{
    const int start = get_max_lag(size) + half, image = mirror_position(x, half, size);
    if (x > size)
        return (TwoTreeEdge){x + 1, half, start};
    return (TwoTreeEdge){mirror_position(get_parent(image, size), half, size), half,
                         start - get_lag(image, size)};
}

static void add_child(TwoTreeEdges *edges, int child, int half, int size)
{
    assert(edges->count < COUNT_OF(edges->at)); /* a position is an inner node of one tree only */
    edges->at[edges->count++] =
        (TwoTreeEdge){child, half, get_parent_edge(child, half, size).first_round};
}

static TwoTreeEdges get_child_edges(int x, int size)
{
    TwoTreeEdges edges = {};
    for (int half = 0; half < 2; half++) {
        const int image = mirror_position(x, half, size);
        if (x == size + 2) {
            add_child(&edges, size + 1, half, size);
        } else if (x == size + 1) {
            if (size > 0)
                add_child(&edges, mirror_position(get_tree_root(size), half, size), half, size);
        } else if (image % 2 == 0) {
            int step = get_lowest_bit(image) / 2;
            add_child(&edges, mirror_position(image - step, half, size), half, size);
            while (image + step > size)
                step /= 2;
            if (step > 0)
                add_child(&edges, mirror_position(image + step, half, size), half, size);
        }
    }
    return edges;
}

/* The block that one of the edges carries in this round. Its position is 0 if there is none. */
typedef struct {
    int position;
    IndexRange block;
} BlockTransfer;

static BlockTransfer find_transfer(const TwoTreeEdges *edges, int round, const CollectiveArgs *args)
{
    const int n = args->blocks;
    for (int i = 0; i < edges->count; i++) {
        const TwoTreeEdge edge = edges->at[i];
        const int j = get_block_in_round(edge.first_round, round, n);
        if (j != NO_BLOCK)
            return (BlockTransfer){edge.position,
                                   split_vector(args->count, 2 * n, edge.half * n + j)};
    }
    return (BlockTransfer){};
}

/* The rank at position p, where the result forms. */
static int get_last_rank(int p, const CollectiveArgs *args)
{
    return is_commutative(args->op) ? args->root : p - 1;
}

static int count_rounds(int p, int n)
{
    return 2 * n + get_max_lag(get_tree_size(p)) - p % 2;
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, size = get_tree_size(p), last = get_last_rank(p, args);
    const int x = wrap_rank(comm->rank - last - 1, p) + 1, rounds = count_rounds(p, args->blocks);
    const TwoTreeEdges children = get_child_edges(x, size);
    const TwoTreeEdges parents =
        x == p ? (TwoTreeEdges){}
               : (TwoTreeEdges){2, {get_parent_edge(x, 0, size), get_parent_edge(x, 1, size)}};

    int64_t *sums = comm->rank == args->root ? args->recvbuf : allocate_scratch(comm, args->count);
    int64_t *recv_buffer = allocate_scratch(comm, ceil_div(args->count, 2 * args->blocks));
    copy_values(sums, args->sendbuf, args->count);

    for (int round = 0; round < rounds; round++) {
        const BlockTransfer out = find_transfer(&parents, round, args);
        const BlockTransfer in = find_transfer(&children, round, args);
        const int dest = out.position ? (out.position + last) % p : PROC_NULL;
        const int source = in.position ? (in.position + last) % p : PROC_NULL;
        sendrecv_in_round(comm, round,
                          (SendArgs){dest, sums + out.block.start, get_length(out.block)},
                          (RecvArgs){source, recv_buffer, get_length(in.block)});

        int64_t *block = sums + in.block.start;
        if (in.position < x)
            reduce_local(args->op, block, recv_buffer, block, get_length(in.block));
        else
            reduce_local(args->op, block, block, recv_buffer, get_length(in.block));
    }

    if (last != args->root && comm->rank == last)
        send_in_round(comm, rounds, args->root, sums, args->count);
    if (last != args->root && comm->rank == args->root)
        recv_in_round(comm, rounds, last, args->recvbuf, args->count);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    CollectiveCost total =
        estimate_pipelined_cost(count_rounds(p, args->blocks), 2 * args->blocks, args);
    total.combined = total.sent;
    if (get_last_rank(p, args) != args->root) {
        total.rounds++;
        total.sent += args->count;
    }
    return total;
}

const CollectiveAlgorithm reduce_two_tree = {.collective = COLLECTIVE_REDUCE,
                                             .name = "two-tree",
                                             .run = run_algorithm,
                                             .estimate_cost = estimate_cost};
