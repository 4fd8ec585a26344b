/* The primitives for a single process: rank 0 of 1, which is its own only peer. */
#include "comm/communicator.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

const bool is_mpi_linked = false;

bool init_world(Communicator *world, Error *)
{
    *world = (Communicator){.size = 1, .host_size = 1, .is_on_root_host = true};
    return true;
}

void abort_out_of_memory(void)
{
    abort();
}

Communicator split_communicator(const Communicator *comm, int)
{
    return *comm;
}

Communicator split_by_host(const Communicator *comm)
{
    return *comm;
}

/* clang-format off */
void finalize_world(void) {}
void free_communicator(Communicator *) {}
void allreduce_int64(const Communicator *, int64_t[], int, ReduceOp) {}
void allreduce_float64(const Communicator *, double[], int, ReduceOp) {}
void broadcast_bytes_from(const Communicator *, int, void *, int64_t) {}
void poll_requests(Requests *) {}
void wait_requests(Requests *) {}
/* clang-format on */

/* On one rank, a collective that uses both buffers copies one to the other. */
void run_mpi_collective(const Communicator *, Collective collective, const CollectiveArgs *args)
{
    if (collective != COLLECTIVE_BROADCAST && collective != COLLECTIVE_EXSCAN && args->count > 0)
        memcpy(args->recvbuf, args->sendbuf, (size_t)args->count * sizeof(int64_t));
}

void start_shift(const Communicator *, Shift shift, Requests *)
{
    assert(shift.destination == shift.source);
    if (shift.destination != PROC_NULL && shift.send_bytes > 0)
        memcpy(shift.recv_buffer, shift.send_buffer, (size_t)shift.send_bytes);
}

void sendrecv_int64(const Communicator *, int, SendArgs send, RecvArgs recv)
{
    assert(send.dest == recv.source);
    if (send.dest != PROC_NULL && send.count > 0)
        memcpy(recv.buf, send.buf, (size_t)send.count * sizeof(int64_t));
}
