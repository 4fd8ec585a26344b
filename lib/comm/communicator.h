/* All communication between ranks. comm_mpi.c implements the primitives with MPI, comm_serial.c
 * implements them for one rank with no MPI library, and communicator.c builds the rest on them.
 *
 * Only the thread that called init_world may communicate. A failure to communicate ends the job, as
 * it does in MPI. Byte counts are at most MAX_MESSAGE_BYTES, and tags are below TAG_LIMIT. */
#ifndef RINGMAT_COMM_COMMUNICATOR_H
#define RINGMAT_COMM_COMMUNICATOR_H

#include "base/error.h"
#include "base/size.h"
#include "comm/collective_args.h"

#include <stddef.h>

constexpr int ROOT_RANK = 0;
constexpr int PROC_NULL = -1; /* the peer of a message that is not sent, or not received */
constexpr int64_t MAX_MESSAGE_BYTES = GIB;
constexpr int TAG_LIMIT = 32768; /* the minimum that the MPI standard guarantees */

typedef struct {
    int rank, size;
    int host_size; /* the ranks that share this host's memory, this one included */
    bool is_on_root_host;
    int handle; /* private */
} Communicator;

/* Whether this executable is linked with comm_mpi.c. */
extern const bool is_mpi_linked;

/* Initialises MPI, at most once per process, and sets `world` to all ranks of the job. Fails if MPI
 * does not allow other threads; `world` is usable even then, to report that. */
[[nodiscard]] bool init_world(Communicator *world, Error *error);
void finalize_world(void);

/* Ends the job from one rank, while the others may be waiting for its messages. */
[[noreturn]] void abort_out_of_memory(void);

void get_host_name(const Communicator *comm, char *name, size_t capacity);

/* Collective operations: every rank of `comm` calls them, in the same order. */

/* The ranks with the same `color`, or on the same host, in their order in `comm`. */
Communicator split_communicator(const Communicator *comm, int color);
Communicator split_by_host(const Communicator *comm);
void free_communicator(Communicator *comm);

void allreduce_int64(const Communicator *comm, int64_t values[], int count, ReduceOp op);
void allreduce_float64(const Communicator *comm, double values[], int count, ReduceOp op);

/* The sum of the lower ranks' values; 0 on rank 0. */
int64_t exclusive_scan(const Communicator *comm, int64_t value);

void broadcast_bytes_from(const Communicator *comm, int root, void *bytes, int64_t count);

static inline void broadcast_bytes(const Communicator *comm, void *bytes, int64_t count)
{
    broadcast_bytes_from(comm, ROOT_RANK, bytes, count);
}

/* Whether any rank failed. If so, every rank gets the error of the lowest such rank. */
[[nodiscard]] bool allreduce_failure(const Communicator *comm, bool failed, Error *error);

/* True if all ranks succeeded, so that none goes on to wait for a rank that has failed. */
[[nodiscard]] static inline bool allreduce_status(const Communicator *comm, bool ok, Error *error)
{
    return !allreduce_failure(comm, !ok, error) && ok;
}

/* Runs the MPI library's own algorithm. */
void run_mpi_collective(const Communicator *comm, Collective collective,
                        const CollectiveArgs *args);

typedef struct {
    int sharing_ranks;      /* that may run on one of this rank's CPUs, this one included */
    bool is_oversubscribed; /* this host has more ranks than CPUs in their affinity masks */
} CpuAffinity;

CpuAffinity analyze_cpu_affinity(const Communicator *comm);

/* Point-to-point operations. Any peer may be PROC_NULL. */

void send_bytes(const Communicator *comm, int destination, int tag, const void *bytes,
                int64_t count);
void receive_bytes(const Communicator *comm, int source, int tag, void *bytes, int64_t capacity);

/* One send and one receive. A rank may be its own destination and source, but not only one. */
typedef struct {
    int destination, source, tag;
    const void *send_buffer;
    int64_t send_bytes;
    void *recv_buffer;
    int64_t recv_bytes; /* the capacity */
} Shift;

constexpr int MAX_PENDING_SHIFTS = 4;

/* Pending shifts. Empty when zero-initialised, and after wait_requests. */
typedef struct {
    int count;
    int handles[2 * MAX_PENDING_SHIFTS];
} Requests;

/* The buffers belong to the shift until wait_requests returns. */
void start_shift(const Communicator *comm, Shift shift, Requests *requests);

/* Advances the transfers without blocking. MPI moves data only during its calls. */
void poll_requests(Requests *requests);
void wait_requests(Requests *requests);

/* The two halves of a blocking exchange of up to INT_MAX values. */
typedef struct {
    int dest;
    const int64_t *buf;
    int64_t count;
} SendArgs;

typedef struct {
    int source;
    int64_t *buf;
    int64_t count;
} RecvArgs;

void sendrecv_int64(const Communicator *comm, int tag, SendArgs send, RecvArgs recv);

#endif
