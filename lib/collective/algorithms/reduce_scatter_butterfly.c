/* Reduce-scatter by recursive halving.
 *
 * The vector has one segment for each node of a hypercube (see fold.h). In each dimension, partners
 * split the segments that they still hold: each sends the other's half, and combines its own with
 * the one received.
 *
 * Rank order needs the lowest dimension first, and that keeps every second segment. So the segments
 * are first stored in bit-reversed order, which makes each half contiguous.
 *
 * Cost: d alpha + (beta + gamma) m' for a power of two, which is optimal. Otherwise at most
 * (d + 2) alpha + 2.5 (beta + gamma) m. */
#include "collective/fold.h"

static int reverse_bits(int x, int bits)
{
    int reversed = 0;
    for (int bit = 0; bit < bits; bit++)
        reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}

/* Returns the segments in bit-reversed order. The one in slot i begins at starts[i]. */
static const int64_t *permute_segments(CollectiveComm *comm, const Fold *fold,
                                       const int64_t *vector, int64_t count, int64_t *starts)
{
    const int d = fold->dimensions;
    int64_t *permuted =
        d > 1 ? allocate_scratch(comm, count) : nullptr; /* one bit is its own reverse */
    starts[0] = 0;
    for (int slot = 0; slot < fold->pof2; slot++) {
        const int newrank = reverse_bits(slot, d);
        const int64_t start = get_part_start(count, comm->size, get_old_rank(fold, newrank));
        const int64_t end = get_part_start(count, comm->size, get_old_rank(fold, newrank + 1));
        if (permuted)
            copy_values(permuted + starts[slot], vector + start, end - start);
        starts[slot + 1] = starts[slot] + end - start;
    }
    return permuted ? permuted : vector;
}

/* Returns this node's segment of the result. */
static const int64_t *reduce_by_halving(CollectiveComm *comm, const Fold *fold,
                                        const CollectiveArgs *args, const int64_t *vector)
{
    const int d = fold->dimensions;
    int64_t *starts = allocate_scratch(comm, fold->pof2 + 1);
    const int64_t *data = permute_segments(comm, fold, vector, args->count, starts);
    int64_t *tmpbufs[2] = {allocate_scratch(comm, args->count),
                           allocate_scratch(comm, args->count)};

    for (int k = 0, first = 0; k < d; k++) {
        const int half = 1 << (d - 1 - k), partner = get_partner(fold, k);
        const IndexRange lower = {0, starts[first + half] - starts[first]};
        const IndexRange upper = {lower.end, starts[first + 2 * half] - starts[first]};
        const bool is_upper = partner < comm->rank;
        const IndexRange kept = is_upper ? upper : lower, sent = is_upper ? lower : upper;

        int64_t *sums = k == d - 1 && !fold->has_excluded_peer ? args->recvbuf : tmpbufs[k % 2];
        sendrecv_in_round(comm, fold->first_core_round + k,
                          (SendArgs){partner, data + sent.start, get_length(sent)},
                          (RecvArgs){partner, sums, get_length(kept)});
        if (is_upper)
            reduce_local(args->op, sums, sums, data + kept.start, get_length(kept));
        else
            reduce_local(args->op, sums, data + kept.start, sums, get_length(kept));
        data = sums;
        first += is_upper ? half : 0;
    }
    return data;
}

static void run_algorithm(CollectiveComm *comm, const CollectiveArgs *args)
{
    const int p = comm->size, rank = comm->rank;
    const int64_t c = args->count, own_count = get_length(split_vector(c, p, rank));
    const Fold fold = find_fold(p, rank);
    if (fold.is_excluded) {
        run_excluded_rank(comm, &fold, args, c, own_count);
        return;
    }

    const int64_t *vector = args->sendbuf;
    if (fold.has_excluded_peer) {
        int64_t *sums = allocate_scratch(comm, c);
        recv_in_round(comm, 0, rank + 1, sums, c);
        reduce_local(args->op, sums, vector, sums, c);
        vector = sums;
    }
    const int64_t *segment = reduce_by_halving(comm, &fold, args, vector);
    if (fold.has_excluded_peer)
        send_in_round(comm, fold.rounds - 1, rank + 1, segment + own_count,
                      get_length(split_vector(c, p, rank + 1)));
    copy_values(args->recvbuf, segment, own_count);
}

static CollectiveCost estimate_cost(int p, const CollectiveArgs *args)
{
    const Fold fold = find_fold(p, 0);
    const int64_t moved = fold.rem ? 5 * args->count / 2 : args->count * (p - 1) / p;
    return (CollectiveCost){fold.rounds, moved, moved};
}

const CollectiveAlgorithm reduce_scatter_butterfly = {.collective = COLLECTIVE_REDUCE_SCATTER,
                                                      .name = "butterfly",
                                                      .run = run_algorithm,
                                                      .estimate_cost = estimate_cost};
