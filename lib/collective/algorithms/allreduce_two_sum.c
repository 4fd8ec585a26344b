/* Allreduce by dissemination, with nothing counted twice.
 *
 * Before round k a rank covers s(k) = ceil(p / 2^(q-k)) consecutive ranks, starting with itself.
 * Doubling that overshoots by one whenever s(k+1) is odd. So each rank keeps two sums, with and
 * without its own input, and in those rounds sends the one without.
 *
 * Cost: at most q (alpha + (beta + 2 gamma) m): one round less than a folded butterfly. Each rank
 * combines in another order, so sums of floats would differ between ranks in their last bits. */
#include "collective/algorithm.h"

static int count_covered_ranks(int k, int p)
{
    return (int)ceil_div(p, 1 << (ceil_log2(p) - k));
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count;
    const int64_t *with_own = args->sendbuf;
    int64_t *without_own = allocate_scratch(comm, c), *recv_buffer = allocate_scratch(comm, c);

    for (int k = 0; k < ceil_log2(p); k++) {
        const bool is_doubling = count_covered_ranks(k + 1, p) % 2 == 0; /* always so in round 0 */
        const int distance = count_covered_ranks(k, p) - (is_doubling ? 0 : 1);
        sendrecv_in_round(
            comm, k,
            (SendArgs){wrap_rank(rank - distance, p), is_doubling ? with_own : without_own, c},
            (RecvArgs){wrap_rank(rank + distance, p), k == 0 ? without_own : recv_buffer, c});
        if (k > 0)
            reduce_local(args->op, without_own, without_own, recv_buffer, c);
        reduce_local(args->op, args->recvbuf, args->sendbuf, without_own, c);
        with_own = args->recvbuf;
    }
    copy_values(args->recvbuf, with_own, c);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    const int q = ceil_log2(p);
    return (CollectiveCost){q, q * args->count, (2 * q - 1) * args->count};
}

const CollectiveAlgorithm allreduce_two_sum = {.collective = COLLECTIVE_ALLREDUCE,
                                               .name = "two-sum",
                                               .requirement = REQUIRES_COMMUTATIVE,
                                               .run = run_algorithm,
                                               .estimate_cost = estimate_cost};
