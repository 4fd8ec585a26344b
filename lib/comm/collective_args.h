/* MPI's collective operations on int64_t values, and their arguments. With c = count on p ranks:
 *
 *     collective       sendbuf                recvbuf
 *     gather           c                      p*c at the root
 *     scatter          p*c at the root        c
 *     gatherv          this rank's own c      all sendbufs, at the root
 *     reduce           c                      c at the root
 *     broadcast        unused                 c, which the root fills beforehand
 *     allgather        c                      p*c
 *     allreduce, scan  c                      c
 *     exscan           c                      c, unchanged on rank 0
 *     reduce-scatter   c                      on rank r, part r of c values split into p
 *     alltoall         p*c                    p*c
 */
#ifndef RINGMAT_COMM_COLLECTIVE_ARGS_H
#define RINGMAT_COMM_COLLECTIVE_ARGS_H

#include "comm/reduce_op.h"

typedef enum {
    COLLECTIVE_GATHER,
    COLLECTIVE_SCATTER,
    COLLECTIVE_GATHERV,
    COLLECTIVE_REDUCE,
    COLLECTIVE_BROADCAST,
    COLLECTIVE_ALLGATHER,
    COLLECTIVE_ALLREDUCE,
    COLLECTIVE_SCAN,
    COLLECTIVE_EXSCAN,
    COLLECTIVE_REDUCE_SCATTER,
    COLLECTIVE_ALLTOALL,
    COLLECTIVE_COUNT
} Collective;

/* The maximum length of either buffer. No message is over twice that, so its count fits an int. */
constexpr int MAX_COLLECTIVE_VALUES = 1'000'000'000;

typedef struct {
    const int64_t *sendbuf;
    int64_t *recvbuf; /* does not overlap sendbuf */
    int64_t count;
    int root;
    ReduceOp op;
    int blocks;            /* a pipelined algorithm splits its vector into this many; at least 1 */
    const int *recvcounts; /* each rank's length: at gatherv's root, and for MPI's reduce-scatter */
    const int *displs;     /* each rank's offset in recvbuf, at gatherv's root */
} CollectiveArgs;

#endif
