/* A rank's partial result in a reduction: its own input, combined with all that it has received. */
#ifndef RINGMAT_COLLECTIVE_PARTIAL_RESULT_H
#define RINGMAT_COLLECTIVE_PARTIAL_RESULT_H

#include "collective/algorithm.h"

typedef struct {
    CollectiveComm *comm;
    const CollectiveArgs *args;
    const int64_t *values; /* sendbuf until the first message arrives, which saves a copy */
    int64_t *result;       /* holds the values from then on */
    int64_t *recv_buffer;
} PartialResult;

/* `result` is recvbuf on a rank that gets the final result, and nullptr selects scratch memory. */
PartialResult start_partial(CollectiveComm *comm, const CollectiveArgs *args, int64_t *result);

/* Sends the partial result, and combines it with the one received, which is the left operand if
 * `source` is a lower rank. Either peer may be PROC_NULL. */
void exchange_partial(PartialResult *partial, int round, int dest, int source);

static inline void send_partial(PartialResult *partial, int round, int dest)
{
    exchange_partial(partial, round, dest, PROC_NULL);
}

static inline void recv_partial(PartialResult *partial, int round, int source)
{
    exchange_partial(partial, round, PROC_NULL, source);
}

/* Copies the values to recvbuf, unless they are there already. */
static inline void finish_partial(const PartialResult *partial)
{
    copy_values(partial->args->recvbuf, partial->values, partial->args->count);
}

/* The cost of rounds that each send and combine the whole vector. */
static inline CollectiveCost estimate_partial_cost(int rounds, const CollectiveArgs *args)
{
    return (CollectiveCost){rounds, rounds * args->count, rounds * args->count};
}

static inline CollectiveCost estimate_reduce_cost(int p, const CollectiveArgs *args)
{
    return estimate_partial_cost(ceil_log2(p), args);
}

#endif
