/* Alltoall by forwarding on a circulant graph, after Bruck and others.
 *
 * Slot i starts with the block that must travel i ranks up the ring. In round k, the slots whose
 * index has bit k set move 2^k ranks. So slot i ends with the block from i ranks below.
 *
 * Cost: at most q (alpha + beta m / 2) for every p, plus copying. Best for short blocks. */
#include "collective/algorithm.h"

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count;
    int64_t *slots = allocate_scratch(comm, p * c);
    int64_t *send_buffer = allocate_scratch(comm, p / 2 * c),
            *recv_buffer = allocate_scratch(comm, p / 2 * c);

    copy_rotated(slots, args->sendbuf, p * c, (p - rank) * c);
    for (int k = 0; k < ceil_log2(p); k++) {
        const int step = 1 << k;
        int moving = 0;
        for (int i = step; i < p; i++) {
            if (i & step)
                copy_values(send_buffer + c * moving++, slots + i * c, c);
        }
        sendrecv_in_round(comm, k, (SendArgs){wrap_rank(rank + step, p), send_buffer, moving * c},
                          (RecvArgs){wrap_rank(rank - step, p), recv_buffer, moving * c});
        for (int i = step, moved = 0; i < p; i++) {
            if (i & step)
                copy_values(slots + i * c, recv_buffer + c * moved++, c);
        }
    }
    for (int i = 0; i < p; i++)
        copy_values(args->recvbuf + wrap_rank(rank - i, p) * c, slots + i * c, c);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    return (CollectiveCost){ceil_log2(p), ceil_log2(p) * (p / 2 * args->count), 0};
}

const CollectiveAlgorithm alltoall_circulant = {.collective = COLLECTIVE_ALLTOALL,
                                                .name = "circulant",
                                                .run = run_algorithm,
                                                .estimate_cost = estimate_cost};
