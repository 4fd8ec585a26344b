#include "collective/rounds.h"

#include "base/memory.h"
#include "collective/blocks.h"

#include <assert.h>

constexpr int64_t VALUE_BYTES = sizeof(int64_t);

static void *require_memory(void *memory)
{
    if (!memory)
        abort_out_of_memory();
    return memory;
}

CollectiveComm create_collective_comm(const Communicator *base)
{
    return (CollectiveComm){.rank = base->rank, .size = base->size, .base = base};
}

void destroy_collective_comm(CollectiveComm *comm)
{
    for (int i = 0; i < MAX_SCRATCH_BUFFERS; i++)
        free(comm->scratch[i].values);
    free(comm->trace);
}

void begin_collective(CollectiveComm *comm)
{
    comm->sent = (Traffic){};
    comm->scratch_count = 0;
}

int64_t *allocate_scratch(CollectiveComm *comm, int64_t count)
{
    assert(comm->scratch_count < MAX_SCRATCH_BUFFERS);
    ScratchBuffer *buffer = &comm->scratch[comm->scratch_count++];
    if (!buffer->values || buffer->capacity < count) {
        Error ignored;
        free(buffer->values);
        buffer->values =
            require_memory(allocate_memory(count * VALUE_BYTES, "a message", &ignored));
        buffer->capacity = count;
    }
    return buffer->values;
}

static void record_message(CollectiveComm *comm, MessageRecord message)
{
    if (comm->is_tracing) {
        if (comm->sent.messages == comm->trace_capacity) {
            comm->trace_capacity = max64(16, 2 * comm->trace_capacity);
            comm->trace =
                require_memory(realloc(comm->trace, (size_t)comm->trace_capacity * sizeof message));
        }
        comm->trace[comm->sent.messages] = message;
    }
    comm->sent.messages++;
    comm->sent.bytes += message.bytes;
}

/* The round is the tag, so a message arrives only if both ends put it in the same round. */
void sendrecv_in_round(CollectiveComm *comm, int round, SendArgs send, RecvArgs recv)
{
    if (send.dest == PROC_NULL && recv.source == PROC_NULL)
        return;
    assert(round >= comm->sent.rounds);
    comm->sent.rounds = round + 1;
    if (send.dest != PROC_NULL)
        record_message(comm,
                       (MessageRecord){round, comm->rank, send.dest, send.count * VALUE_BYTES});
    sendrecv_int64(comm->base, round % TAG_LIMIT, send, recv);
}

const int64_t *transfer_to_root(CollectiveComm *comm, int source, const int64_t *values,
                                int64_t *count)
{
    broadcast_bytes_from(comm->base, source, count, sizeof *count);
    if (comm->rank != ROOT_RANK) {
        if (comm->rank == source)
            sendrecv_int64(comm->base, 0, (SendArgs){ROOT_RANK, values, *count}, NO_RECV);
        return nullptr;
    }
    if (source == ROOT_RANK)
        return values;
    comm->scratch_count = 0;
    int64_t *copy = allocate_scratch(comm, *count);
    sendrecv_int64(comm->base, 0, NO_SEND, (RecvArgs){source, copy, *count});
    return copy;
}

Traffic sum_traffic(const CollectiveComm *comm)
{
    int64_t rounds = comm->sent.rounds, sums[] = {comm->sent.messages, comm->sent.bytes};
    allreduce_int64(comm->base, &rounds, 1, REDUCE_MAX);
    allreduce_int64(comm->base, sums, COUNT_OF(sums), REDUCE_SUM);
    return (Traffic){rounds, sums[0], sums[1]};
}

static int compare_messages(const void *left, const void *right)
{
    const MessageRecord *a = left, *b = right;
    return (int)(a->round != b->round ? a->round - b->round : a->source - b->source);
}

MessageRecord *gather_trace(CollectiveComm *comm)
{
    assert(comm->is_tracing);
    const size_t total = (size_t)sum_traffic(comm).messages;
    MessageRecord *messages =
        comm->rank == ROOT_RANK ? require_memory(calloc(total + 1, sizeof *messages)) : nullptr;
    int64_t offset = 0;
    for (int source = 0; source < comm->size; source++) {
        int64_t count = comm->sent.messages * (int64_t)sizeof *messages / VALUE_BYTES;
        const int64_t *values = transfer_to_root(comm, source, (int64_t *)comm->trace, &count);
        if (messages)
            copy_values((int64_t *)messages + offset, values, count);
        offset += count;
    }
    if (messages)
        qsort(messages, total, sizeof *messages, compare_messages);
    return messages;
}
