/* The primitives on MPI. Handles are stored in their Fortran form, which is an integer in every MPI
 * library, so that no other file needs mpi.h. */
#include "comm/communicator.h"

#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

const bool is_mpi_linked = true;

static MPI_Comm get_mpi_comm(const Communicator *comm)
{
    return MPI_Comm_f2c(comm->handle);
}

static int get_mpi_rank(int rank)
{
    return rank == PROC_NULL ? MPI_PROC_NULL : rank;
}

static Communicator wrap_mpi_comm(MPI_Comm mpi_comm)
{
    Communicator comm = {.is_on_root_host = true, .handle = MPI_Comm_c2f(mpi_comm)};
    MPI_Comm_rank(mpi_comm, &comm.rank);
    MPI_Comm_size(mpi_comm, &comm.size);
    comm.host_size = comm.size;
    return comm;
}

Communicator split_by_host(const Communicator *comm)
{
    MPI_Comm host;
    MPI_Comm_split_type(get_mpi_comm(comm), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    return wrap_mpi_comm(host);
}

static Communicator detect_hosts(Communicator comm)
{
    Communicator host = split_by_host(&comm);
    int64_t lowest_rank = comm.rank;
    allreduce_int64(&host, &lowest_rank, 1, REDUCE_MIN);
    comm.host_size = host.size;
    comm.is_on_root_host = lowest_rank == ROOT_RANK;
    free_communicator(&host);
    return comm;
}

Communicator split_communicator(const Communicator *comm, int color)
{
    MPI_Comm group;
    MPI_Comm_split(get_mpi_comm(comm), color, 0, &group);
    return detect_hosts(wrap_mpi_comm(group));
}

void free_communicator(Communicator *comm)
{
    MPI_Comm mpi_comm = get_mpi_comm(comm);
    MPI_Comm_free(&mpi_comm);
}

bool init_world(Communicator *world, Error *error)
{
    int thread_level;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_level);
    *world = detect_hosts(wrap_mpi_comm(MPI_COMM_WORLD));
    return thread_level >= MPI_THREAD_FUNNELED ||
           FAIL_AS(error, RM_SYSTEM_ERROR,
                   "the MPI library provides MPI_THREAD_SINGLE, but MPI_THREAD_FUNNELED is needed");
}

void finalize_world(void)
{
    MPI_Finalize();
}

void abort_out_of_memory(void)
{
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
    abort();
}

static MPI_Op get_predefined_op(ReduceOp op)
{
    const MPI_Op ops[REDUCE_OP_COUNT] = {[REDUCE_SUM] = MPI_SUM, [REDUCE_MIN] = MPI_MIN,
                                         [REDUCE_MAX] = MPI_MAX, [REDUCE_AND] = MPI_BAND,
                                         [REDUCE_OR] = MPI_BOR,  [REDUCE_MATMUL] = MPI_OP_NULL};
    return ops[op];
}

void allreduce_int64(const Communicator *comm, int64_t values[], int count, ReduceOp op)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, get_predefined_op(op),
                  get_mpi_comm(comm));
}

void allreduce_float64(const Communicator *comm, double values[], int count, ReduceOp op)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, get_predefined_op(op),
                  get_mpi_comm(comm));
}

void broadcast_bytes_from(const Communicator *comm, int root, void *bytes, int64_t count)
{
    assert(count <= MAX_MESSAGE_BYTES);
    MPI_Bcast(bytes, (int)count, MPI_BYTE, root, get_mpi_comm(comm));
}

static void call_collective(MPI_Comm mpi_comm, Collective collective, const CollectiveArgs *args,
                            MPI_Op op)
{
    const int64_t *sendbuf = args->sendbuf;
    int64_t *recvbuf = args->recvbuf;
    const int count = (int)args->count, root = args->root;
    MPI_Datatype type = MPI_INT64_T;

    switch (collective) {
    case COLLECTIVE_GATHER:
        MPI_Gather(sendbuf, count, type, recvbuf, count, type, root, mpi_comm);
        break;
    case COLLECTIVE_SCATTER:
        MPI_Scatter(sendbuf, count, type, recvbuf, count, type, root, mpi_comm);
        break;
    case COLLECTIVE_GATHERV:
        MPI_Gatherv(sendbuf, count, type, recvbuf, args->recvcounts, args->displs, type, root,
                    mpi_comm);
        break;
    case COLLECTIVE_REDUCE:
        MPI_Reduce(sendbuf, recvbuf, count, type, op, root, mpi_comm);
        break;
    case COLLECTIVE_BROADCAST:
        MPI_Bcast(recvbuf, count, type, root, mpi_comm);
        break;
    case COLLECTIVE_ALLGATHER:
        MPI_Allgather(sendbuf, count, type, recvbuf, count, type, mpi_comm);
        break;
    case COLLECTIVE_ALLREDUCE:
        MPI_Allreduce(sendbuf, recvbuf, count, type, op, mpi_comm);
        break;
    case COLLECTIVE_SCAN:
        MPI_Scan(sendbuf, recvbuf, count, type, op, mpi_comm);
        break;
    case COLLECTIVE_EXSCAN:
        MPI_Exscan(sendbuf, recvbuf, count, type, op, mpi_comm);
        break;
    case COLLECTIVE_REDUCE_SCATTER:
        MPI_Reduce_scatter(sendbuf, recvbuf, args->recvcounts, type, op, mpi_comm);
        break;
    case COLLECTIVE_ALLTOALL:
        MPI_Alltoall(sendbuf, count, type, recvbuf, count, type, mpi_comm);
        break;
    case COLLECTIVE_COUNT:
        break;
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void apply_matmul(void *in, void *inout, int *count, MPI_Datatype *)
{
    reduce_local(REDUCE_MATMUL, inout, in, inout, *count);
}

void run_mpi_collective(const Communicator *comm, Collective collective, const CollectiveArgs *args)
{
    MPI_Op op = get_predefined_op(args->op);
    if (args->op == REDUCE_MATMUL)
        MPI_Op_create(apply_matmul, is_commutative(args->op), &op);
    call_collective(get_mpi_comm(comm), collective, args, op);
    if (args->op == REDUCE_MATMUL)
        MPI_Op_free(&op);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a converted handle. */
void start_shift(const Communicator *comm, Shift shift, Requests *requests)
{
    assert(requests->count + 2 <= COUNT_OF(requests->handles));
    assert(shift.send_bytes <= MAX_MESSAGE_BYTES && shift.recv_bytes <= MAX_MESSAGE_BYTES);
    MPI_Request request;
    if (shift.source != PROC_NULL) {
        MPI_Irecv(shift.recv_buffer, (int)shift.recv_bytes, MPI_BYTE, shift.source, shift.tag,
                  get_mpi_comm(comm), &request);
        requests->handles[requests->count++] = MPI_Request_c2f(request);
    }
    if (shift.destination != PROC_NULL) {
        MPI_Isend(shift.send_buffer, (int)shift.send_bytes, MPI_BYTE, shift.destination, shift.tag,
                  get_mpi_comm(comm), &request);
        requests->handles[requests->count++] = MPI_Request_c2f(request);
    }
}

void poll_requests(Requests *requests)
{
    /* A test of one request advances all of them. */
    for (int is_complete = true; is_complete && requests->count > 0;) {
        MPI_Request request = MPI_Request_f2c(requests->handles[requests->count - 1]);
        MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
        requests->count -= is_complete != 0;
    }
}

void wait_requests(Requests *requests)
{
    while (requests->count > 0) {
        MPI_Request request = MPI_Request_f2c(requests->handles[--requests->count]);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

void sendrecv_int64(const Communicator *comm, int tag, SendArgs send, RecvArgs recv)
{
    MPI_Sendrecv(send.buf, (int)send.count, MPI_INT64_T, get_mpi_rank(send.dest), tag, recv.buf,
                 (int)recv.count, MPI_INT64_T, get_mpi_rank(recv.source), tag, get_mpi_comm(comm),
                 MPI_STATUS_IGNORE);
}
