#include "cli/reduction.h"

#include "base/memory.h"
#include "cli/argument.h"
#include "collective/collective.h"
#include "collective/partial_result.h"

constexpr int MAX_CHOICES = 2 + MAX_ALGORITHMS;
constexpr int64_t BLOCK_VALUES = 16384; /* for a pipelined algorithm */

static void call_mpi(CollectiveComm *comm, const CollectiveArgs *args)
{
    run_mpi_collective(comm->base, COLLECTIVE_REDUCE, args);
}

/* The linear algorithm. The root receives one message per round, so it needs p - 1 rounds. */
static void gather_and_add(CollectiveComm *comm, const CollectiveArgs *args)
{
    PartialResult partial =
        start_partial(comm, args, comm->rank == ROOT_RANK ? args->recvbuf : nullptr);
    if (comm->rank != ROOT_RANK) {
        send_partial(&partial, comm->rank - 1, ROOT_RANK);
        return;
    }
    for (int source = 1; source < comm->size; source++)
        recv_partial(&partial, source - 1, source);
    finish_partial(&partial);
}

static const CollectiveAlgorithm reduce_mpi = {
    .collective = COLLECTIVE_REDUCE, .name = "mpi", .run = call_mpi};
static const CollectiveAlgorithm reduce_linear = {
    .collective = COLLECTIVE_REDUCE, .name = "gather", .run = gather_and_add};

const CollectiveAlgorithm *parse_reduce_option(const char *text)
{
    const AlgorithmList trees = find_algorithms(COLLECTIVE_REDUCE);
    const CollectiveAlgorithm *choices[MAX_CHOICES] = {&reduce_mpi, &reduce_linear};
    const char *names[MAX_CHOICES + 1] = {reduce_mpi.name, reduce_linear.name};
    for (int i = 0; i < trees.count; i++) {
        choices[2 + i] = trees.at[i];
        names[2 + i] = trees.at[i]->name;
    }
    return text ? choices[parse_choice_argument(text, "--reduce", names)] : &reduce_binomial;
}

static void log_traffic(const CollectiveAlgorithm *algorithm, CollectiveComm *comm)
{
    const Traffic traffic = sum_traffic(comm);
    AUTO_FREE MessageRecord *messages = gather_trace(comm);
    for (int64_t i = 0; messages && i < traffic.messages; i++)
        log_verbose(MESSAGE_FORMAT, MESSAGE_FIELDS(messages[i]));
    log_verbose("reduce %s p=%d " TRAFFIC_FORMAT, algorithm->name, comm->size,
                TRAFFIC_FIELDS(traffic));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the totals are written through CollectiveArgs.
 */
void reduce_counts(const CollectiveAlgorithm *algorithm, const Communicator *comm,
                   const int64_t *counts, int64_t *totals, int64_t length)
{
    const CollectiveArgs args = {.sendbuf = counts,
                                 .recvbuf = totals,
                                 .count = length,
                                 .op = REDUCE_SUM,
                                 .blocks = (int)ceil_div(length, BLOCK_VALUES)};
    CollectiveComm collective_comm = create_collective_comm(comm);
    collective_comm.is_tracing = is_verbose();
    run_collective(algorithm, &collective_comm, &args);
    if (algorithm == &reduce_mpi)
        log_verbose("reduce mpi p=%d: MPI_Reduce does not tell its rounds", comm->size);
    else if (is_verbose())
        log_traffic(algorithm, &collective_comm);
    destroy_collective_comm(&collective_comm);
}
