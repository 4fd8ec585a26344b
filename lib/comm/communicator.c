/* The operations that are built on the primitives of comm_serial.c or comm_mpi.c. */
#include "comm/communicator.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

void get_host_name(const Communicator *, char *name, size_t capacity)
{
    struct utsname system;
    snprintf(name, capacity, "%s", uname(&system) == 0 ? system.nodename : "?");
}

int64_t exclusive_scan(const Communicator *comm, int64_t value)
{
    int64_t sum;
    run_mpi_collective(comm, COLLECTIVE_SCAN,
                       &(CollectiveArgs){.sendbuf = &value, .recvbuf = &sum, .count = 1});
    return sum - value;
}

bool allreduce_failure(const Communicator *comm, bool failed, Error *error)
{
    int64_t failed_rank = failed ? comm->rank : comm->size;
    allreduce_int64(comm, &failed_rank, 1, REDUCE_MIN);
    if (failed_rank == comm->size)
        return false;
    broadcast_bytes_from(comm, (int)failed_rank, error, sizeof *error);
    return true;
}

CpuAffinity analyze_cpu_affinity(const Communicator *comm)
{
    cpu_set_t own_cpus, host_cpus = {};
    if (sched_getaffinity(0, sizeof own_cpus, &own_cpus) != 0)
        memset(&own_cpus, 0xff, sizeof own_cpus);

    Communicator host = split_by_host(comm);
    int sharing_ranks = 0;
    for (int rank = 0; rank < host.size; rank++) {
        cpu_set_t cpus = own_cpus;
        broadcast_bytes_from(&host, rank, &cpus, sizeof cpus);
        CPU_OR(&host_cpus, &host_cpus, &cpus);
        CPU_AND(&cpus, &cpus, &own_cpus);
        sharing_ranks += CPU_COUNT(&cpus) > 0;
    }
    free_communicator(&host);
    return (CpuAffinity){sharing_ranks, comm->host_size > CPU_COUNT(&host_cpus)};
}

static void run_shift(const Communicator *comm, Shift shift)
{
    Requests requests = {};
    start_shift(comm, shift, &requests);
    wait_requests(&requests);
}

void send_bytes(const Communicator *comm, int destination, int tag, const void *bytes,
                int64_t count)
{
    run_shift(comm, (Shift){.destination = destination,
                            .source = PROC_NULL,
                            .tag = tag,
                            .send_buffer = bytes,
                            .send_bytes = count});
}

void receive_bytes(const Communicator *comm, int source, int tag, void *bytes, int64_t capacity)
{
    run_shift(comm, (Shift){.destination = PROC_NULL,
                            .source = source,
                            .tag = tag,
                            .recv_buffer = bytes,
                            .recv_bytes = capacity});
}
