/* A Communicator as the algorithms use it: with scratch memory, and with their messages recorded.
 *
 * Messages belong to rounds, which count from 0. In a round a rank sends at most one message and
 * receives at most one. There is no barrier between rounds. */
#ifndef RINGMAT_COLLECTIVE_ROUNDS_H
#define RINGMAT_COLLECTIVE_ROUNDS_H

#include "comm/communicator.h"

#include <inttypes.h>

#define NO_SEND ((SendArgs){.dest = PROC_NULL})
#define NO_RECV ((RecvArgs){.source = PROC_NULL})

constexpr int MAX_SCRATCH_BUFFERS = 8;

typedef struct {
    int64_t rounds; /* one more than the last round with a message, so idle rounds count */
    int64_t messages, bytes;
} Traffic;

typedef struct {
    int64_t round, source, dest, bytes;
} MessageRecord;

/* For printf, so that all tools print these alike. */
#define TRAFFIC_FORMAT "rounds=%" PRId64 " messages=%" PRId64 " bytes=%" PRId64
#define TRAFFIC_FIELDS(traffic) (traffic).rounds, (traffic).messages, (traffic).bytes
#define MESSAGE_FORMAT "round %" PRId64 ": P%" PRId64 " -> P%" PRId64 ", %" PRId64 " bytes"
#define MESSAGE_FIELDS(message) (message).round, (message).source, (message).dest, (message).bytes

typedef struct {
    int64_t *values;
    int64_t capacity;
} ScratchBuffer;

typedef struct {
    int rank, size;
    const Communicator *base; /* the algorithms use all of its tags */
    Traffic sent;             /* by this rank, in the last collective */
    bool is_tracing;          /* if the caller sets it, those messages are kept in `trace` */
    MessageRecord *trace;
    int64_t trace_capacity;
    ScratchBuffer scratch[MAX_SCRATCH_BUFFERS];
    int scratch_count;
} CollectiveComm;

CollectiveComm create_collective_comm(const Communicator *base);
void destroy_collective_comm(CollectiveComm *comm);

/* Clears the last collective's traffic, and releases its scratch memory for reuse. */
void begin_collective(CollectiveComm *comm);

/* Uninitialised memory for `count` values, valid until the next collective begins. It is reused,
 * because page faults on fresh memory can take longer than the messages. */
int64_t *allocate_scratch(CollectiveComm *comm, int64_t count);

/* `round` must increase from call to call. Either peer may be PROC_NULL. */
void sendrecv_in_round(CollectiveComm *comm, int round, SendArgs send, RecvArgs recv);

static inline void send_in_round(CollectiveComm *comm, int round, int dest, const int64_t *buf,
                                 int64_t count)
{
    sendrecv_in_round(comm, round, (SendArgs){dest, buf, count}, NO_RECV);
}

static inline void recv_in_round(CollectiveComm *comm, int round, int source, int64_t *buf,
                                 int64_t count)
{
    sendrecv_in_round(comm, round, NO_SEND, (RecvArgs){source, buf, count});
}

/* The rest reports on a finished collective. All ranks call it, and its messages are not counted.
 */

/* On rank 0, returns rank `source`'s values, valid until the next call, and sets *count to their
 * number. On the other ranks, returns nullptr. */
const int64_t *transfer_to_root(CollectiveComm *comm, int source, const int64_t *values,
                                int64_t *count);

/* What all ranks sent. */
Traffic sum_traffic(const CollectiveComm *comm);

/* On rank 0, returns all messages, ordered by round and source, for free(3); otherwise nullptr. */
MessageRecord *gather_trace(CollectiveComm *comm);

#endif
