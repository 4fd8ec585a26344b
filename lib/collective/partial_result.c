#include "collective/partial_result.h"

PartialResult start_partial(CollectiveComm *comm, const CollectiveArgs *args, int64_t *result)
{
    return (PartialResult){.comm = comm,
                           .args = args,
                           .values = args->sendbuf,
                           .result = result ? result : allocate_scratch(comm, args->count)};
}

/* The first message is received in `result`, which is still unused. Later ones need a buffer. */
static int64_t *get_recv_buffer(PartialResult *partial)
{
    if (partial->values != partial->result)
        return partial->result;
    if (!partial->recv_buffer)
        partial->recv_buffer = allocate_scratch(partial->comm, partial->args->count);
    return partial->recv_buffer;
}

void exchange_partial(PartialResult *partial, int round, int dest, int source)
{
    const int64_t count = partial->args->count, *local = partial->values;
    int64_t *remote = source == PROC_NULL ? nullptr : get_recv_buffer(partial);
    sendrecv_in_round(partial->comm, round, (SendArgs){dest, local, count},
                      (RecvArgs){source, remote, remote ? count : 0});
    if (!remote)
        return;
    if (source < partial->comm->rank)
        reduce_local(partial->args->op, partial->result, remote, local, count);
    else
        reduce_local(partial->args->op, partial->result, local, remote, count);
    partial->values = partial->result;
}
