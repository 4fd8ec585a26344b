/* Gather inputs of any lengths, up a tree that adapts to them.
 *
 * At level k, the ranks that share rank >> k form a group, and sibling groups merge. One rank of
 * each group, its collector, receives the group's data. Of two collectors, the one that has
 * received more is kept, so that large buffers do not move. A group does not know its sibling's
 * collector in advance, so their lowest ranks, the contacts, exchange records. First 2q - 1 rounds
 * build the tree, then q rounds move the data.
 *
 * Cost: (3q - 1) alpha + beta m', plus at most the time to collect the largest subtree that the
 * root waits for. Best for skewed lengths. See Traeff, arXiv:1702.05967. */
#include "collective/algorithm.h"

/* The fields of the record that a group sends to its sibling. */
enum { COLLECTOR, TOTAL, RECEIVED, RECORD_LENGTH };

typedef struct {
    int64_t at[RECORD_LENGTH];
} GroupRecord;

typedef struct {
    int level, peer;
    int64_t count;
} GathervEdge;

typedef struct {
    GathervEdge parent; /* its count is all that this rank collects, with or without a parent */
    int child_count;
    GathervEdge children[MAX_LOG2];
    int64_t lower_count; /* values collected from lower ranks */
} GathervNode;

/* Passes the sibling's record to this group's contact, and from there to its collector. */
static GroupRecord exchange_records(CollectiveComm *comm, int level, int contact,
                                    const GroupRecord *own)
{
    const int sibling = contact ^ (1 << level), collector = (int)own->at[COLLECTOR];
    GroupRecord remote;
    if (comm->rank != contact) {
        recv_in_round(comm, 2 * level, contact, remote.at, RECORD_LENGTH);
        return remote;
    }
    sendrecv_in_round(comm, level == 0 ? 0 : 2 * level - 1,
                      (SendArgs){sibling, own->at, RECORD_LENGTH},
                      (RecvArgs){sibling, remote.at, RECORD_LENGTH});
    if (collector != contact)
        send_in_round(comm, 2 * level, collector, remote.at, RECORD_LENGTH);
    return remote;
}

static bool is_preferred_collector(const GroupRecord *a, const GroupRecord *b, int root)
{
    if (a->at[COLLECTOR] == root || b->at[COLLECTOR] == root)
        return a->at[COLLECTOR] == root;
    if (a->at[RECEIVED] != b->at[RECEIVED])
        return a->at[RECEIVED] > b->at[RECEIVED];
    return a->at[COLLECTOR] < b->at[COLLECTOR];
}

static GathervNode build_tree(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int rank = comm->rank;
    GathervNode node = {.parent = {.peer = PROC_NULL, .count = args->count}};
    GroupRecord own = {{[COLLECTOR] = rank, [TOTAL] = args->count, [RECEIVED] = 0}};

    for (int level = 0; level < ceil_log2(comm->size); level++) {
        const int contact = rank >> level << level;
        const bool is_collector = own.at[COLLECTOR] == rank;
        if (rank != contact && !is_collector)
            break;
        if ((contact ^ (1 << level)) >= comm->size)
            continue;

        const GroupRecord remote = exchange_records(comm, level, contact, &own);
        const int sibling_collector = (int)remote.at[COLLECTOR];
        const bool is_preferred = is_preferred_collector(&own, &remote, args->root);
        if (is_collector && is_preferred) {
            node.children[node.child_count++] =
                (GathervEdge){level, sibling_collector, remote.at[TOTAL]};
            node.parent.count += remote.at[TOTAL];
            node.lower_count += sibling_collector < rank ? remote.at[TOTAL] : 0;
        } else if (is_collector) {
            node.parent = (GathervEdge){level, sibling_collector, own.at[TOTAL]};
        }

        const GroupRecord winner = is_preferred ? own : remote, loser = is_preferred ? remote : own;
        own = winner;
        own.at[TOTAL] += loser.at[TOTAL];
        own.at[RECEIVED] += loser.at[TOTAL];
    }
    return node;
}

/* tmpbuf fills outwards from this rank's own input, which keeps it in rank order. */
static void recv_from_children(CollectiveComm *comm, const CollectiveArgs *args,
                               const GathervNode *node, int first_round, int64_t *tmpbuf)
{
    int64_t low = node->lower_count, high = low + args->count;
    copy_values(tmpbuf + low, args->sendbuf, args->count);
    for (int i = 0; i < node->child_count; i++) {
        const GathervEdge child = node->children[i];
        const int64_t start = child.peer < comm->rank ? low - child.count : high;
        recv_in_round(comm, first_round + child.level, child.peer, tmpbuf + start, child.count);
        low = min64(low, start);
        high = max64(high, start + child.count);
    }
}

/* Whether `displs` puts the inputs in rank order with no gaps, as tmpbuf has them. */
static bool is_packed(const CollectiveArgs *args, int p)
{
    for (int rank = 0, start = 0; rank < p; start += args->recvcounts[rank++]) {
        if (args->displs[rank] != start)
            return false;
    }
    return true;
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, first_round = 2 * ceil_log2(p) - 1;
    const bool is_root = comm->rank == args->root;
    const GathervNode node = build_tree(comm, args);

    const int64_t *data = args->sendbuf;
    if (node.child_count > 0) {
        int64_t *tmpbuf = is_root && is_packed(args, p) ? args->recvbuf
                                                        : allocate_scratch(comm, node.parent.count);
        recv_from_children(comm, args, &node, first_round, tmpbuf);
        data = tmpbuf;
    }

    if (!is_root) {
        send_in_round(comm, first_round + node.parent.level, node.parent.peer, data,
                      node.parent.count);
        return;
    }
    for (int rank = 0; rank < p; data += args->recvcounts[rank++])
        copy_values(args->recvbuf + args->displs[rank], data, args->recvcounts[rank]);
}

/* This needs the lengths, which only the root has. It leaves out the root's waiting. */
static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    CollectiveCost total = {.rounds = 3 * ceil_log2(p) - 1};
    for (int rank = 0; rank < p; rank++)
        total.sent += rank == args->root ? 0 : args->recvcounts[rank];
    return total;
}

const CollectiveAlgorithm gatherv_dynamic_binomial = {.collective = COLLECTIVE_GATHERV,
                                                      .name = "dynamic-binomial",
                                                      .run = run_algorithm,
                                                      .estimate_cost = estimate_cost};
