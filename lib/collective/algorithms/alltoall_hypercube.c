/* Alltoall by forwarding through a hypercube.
 *
 * Each node (see fold.h) has a slot for every node. Slot u starts with the data for u, and ends
 * with the data from u. In dimension k, partners exchange the half of their slots whose destination
 * is on the other side, so each block corrects one bit of its address per round.
 *
 * Cost: d (alpha + beta m / 2) for a power of two, else at most (d + 2) (alpha + 2 beta m). Few
 * messages, but a value travels up to d times, so it is best for short blocks. */
#include "collective/fold.h"

/* A slot holds all blocks from one node's ranks to another's: one, two or four. */
typedef struct {
    Fold fold;
    int64_t block, stride; /* in values */
    int64_t *values;
} SlotArray;

static int count_folded_ranks(const Fold *fold, int newrank)
{
    return newrank < fold->rem ? 2 : 1;
}

/* The values in slot u, after the exchanges in the k lowest dimensions. */
static int64_t get_slot_length(const SlotArray *slots, int u, int k)
{
    const int mask = (1 << k) - 1, own = slots->fold.newrank;
    const int source = (own & ~mask) | (u & mask), target = (u & ~mask) | (own & mask);
    return slots->block * count_folded_ranks(&slots->fold, source) *
           count_folded_ranks(&slots->fold, target);
}

/* Stores the input of this node's first or second rank. A slot is ordered by sender. */
static void pack_slots(const SlotArray *slots, int sender, const int64_t *sendbuf)
{
    const Fold *fold = &slots->fold;
    for (int u = 0; u < fold->pof2; u++) {
        const int64_t length = count_folded_ranks(fold, u) * slots->block;
        copy_values(slots->values + u * slots->stride + sender * length,
                    sendbuf + get_old_rank(fold, u) * slots->block, length);
    }
}

/* Extracts the result of this node's first or second rank. */
static void unpack_slots(const SlotArray *slots, int receiver, int64_t *recvbuf)
{
    const Fold *fold = &slots->fold;
    const int receivers = count_folded_ranks(fold, fold->newrank);
    const int64_t c = slots->block;
    for (int u = 0; u < fold->pof2; u++) {
        for (int sender = 0; sender < count_folded_ranks(fold, u); sender++)
            copy_values(recvbuf + (get_old_rank(fold, u) + sender) * c,
                        slots->values + u * slots->stride + (sender * receivers + receiver) * c, c);
    }
}

static void exchange_slots(CollectiveComm *comm, const SlotArray *slots, int k,
                           int64_t *send_buffer, int64_t *recv_buffer)
{
    const Fold *fold = &slots->fold;
    const int partner = get_partner(fold, k);

    int64_t send_count = 0, recv_count = 0;
    for (int u = 0; u < fold->pof2; u++) {
        if ((u ^ fold->newrank) >> k & 1) {
            copy_values(send_buffer + send_count, slots->values + u * slots->stride,
                        get_slot_length(slots, u, k));
            send_count += get_slot_length(slots, u, k);
            recv_count += get_slot_length(slots, u, k + 1);
        }
    }
    sendrecv_in_round(comm, fold->first_core_round + k,
                      (SendArgs){partner, send_buffer, send_count},
                      (RecvArgs){partner, recv_buffer, recv_count});
    for (int u = 0; u < fold->pof2; u++) {
        if ((u ^ fold->newrank) >> k & 1) {
            copy_values(slots->values + u * slots->stride, recv_buffer,
                        get_slot_length(slots, u, k + 1));
            recv_buffer += get_slot_length(slots, u, k + 1);
        }
    }
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int64_t c = args->count, m = comm->size * c;
    const Fold fold = find_fold(comm->size, comm->rank);
    if (fold.is_excluded) {
        run_excluded_rank(comm, &fold, args, m, m);
        return;
    }

    const int64_t stride = fold.rem ? 4 * c : c, capacity = stride * fold.pof2;
    const SlotArray slots = {
        .fold = fold, .block = c, .stride = stride, .values = allocate_scratch(comm, capacity)};
    /* An excluded rank's m values also fit in either buffer. */
    int64_t *send_buffer = allocate_scratch(comm, capacity / 2),
            *recv_buffer = allocate_scratch(comm, capacity / 2);

    pack_slots(&slots, 0, args->sendbuf);
    if (fold.has_excluded_peer) {
        recv_in_round(comm, 0, comm->rank + 1, recv_buffer, m);
        pack_slots(&slots, 1, recv_buffer);
    }
    for (int k = 0; k < fold.dimensions; k++)
        exchange_slots(comm, &slots, k, send_buffer, recv_buffer);
    if (fold.has_excluded_peer) {
        unpack_slots(&slots, 1, send_buffer);
        send_in_round(comm, fold.rounds - 1, comm->rank + 1, send_buffer, m);
    }
    unpack_slots(&slots, 0, args->recvbuf);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    const Fold fold = find_fold(p, 0);
    const int64_t m = p * args->count;
    return (CollectiveCost){fold.rounds, fold.rounds * (fold.rem ? 2 * m : m / 2), 0};
}

const CollectiveAlgorithm alltoall_hypercube = {.collective = COLLECTIVE_ALLTOALL,
                                                .name = "hypercube",
                                                .run = run_algorithm,
                                                .estimate_cost = estimate_cost};
