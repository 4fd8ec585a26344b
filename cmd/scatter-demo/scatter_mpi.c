#include "scatter.h"

#include "base/memory.h"

#include <mpi.h>
#include <stdlib.h>

constexpr int TAG = 0;

typedef struct {
    const ScatterPlan *plan;
    MPI_Comm comm;
    int rank;
    MPI_Datatype entry;
    int *counts, *displs; /* for each rank */
} ScatterState;

static MPI_Datatype get_mpi_type(DataType type)
{
    if (is_float_type(type))
        return type == TYPE_FLOAT32 ? MPI_FLOAT : MPI_DOUBLE;
    return type == TYPE_INT32 ? MPI_INT32_T : MPI_INT64_T;
}

static TypeLayout get_type_layout(MPI_Datatype type)
{
    MPI_Count size, lower_bound, extent;
    MPI_Type_size_x(type, &size);
    MPI_Type_get_extent_x(type, &lower_bound, &extent);
    return (TypeLayout){size, extent};
}

/* A block is `rows` sequences of `cols` entries, a row of the matrix apart. Its own extent reaches
 * from its first entry to its last, which would put the next block beyond it. Resizing changes
 * where the next one begins, and nothing else. */
static MPI_Datatype create_block_type(const ScatterState *state, BlockShape unit,
                                      TypeLayout *unresized)
{
    MPI_Datatype block, resized;
    MPI_Type_vector(unit.rows, unit.cols, state->plan->cols, state->entry, &block);
    *unresized = get_type_layout(block);
    if (state->plan->method != BY_SEND) {
        MPI_Type_create_resized(
            block, 0, state->plan->extent * get_type_layout(state->entry).extent, &resized);
        MPI_Type_free(&block);
        block = resized;
    }
    MPI_Type_commit(&block);
    return block;
}

/* The two sides' types need only agree on the sequence of entries, so receivers use plain ones. */
static void send_units(const ScatterState *state, int call, const void *matrix, MPI_Datatype unit,
                       void *received)
{
    const ScatterPlan *plan = state->plan;
    const int last = plan->ranks - 1;
    const int entries = count_units(plan, call, state->rank) ? count_entries(plan, state->rank) : 0;

    if (plan->method == BY_SCATTER) {
        MPI_Scatter(matrix, count_units(plan, call, ROOT_RANK), unit, received, entries,
                    state->entry, ROOT_RANK, state->comm);
    } else if (plan->method == BY_SCATTERV) {
        for (int rank = 0; rank < plan->ranks; rank++) {
            state->counts[rank] = count_units(plan, call, rank);
            state->displs[rank] = plan->shares[rank].start;
        }
        MPI_Scatterv(matrix, state->counts, state->displs, unit, received, entries, state->entry,
                     ROOT_RANK, state->comm);
    } else if (last == ROOT_RANK) { /* a plain send to oneself may wait for ever */
        MPI_Sendrecv(matrix, 1, unit, ROOT_RANK, TAG, received, entries, state->entry, ROOT_RANK,
                     TAG, state->comm, MPI_STATUS_IGNORE);
    } else if (state->rank == ROOT_RANK) {
        MPI_Send(matrix, 1, unit, last, TAG, state->comm);
    } else if (state->rank == last) {
        MPI_Recv(received, entries, state->entry, ROOT_RANK, TAG, state->comm, MPI_STATUS_IGNORE);
    }
}

/* The launcher would interleave different ranks' lines, so rank 0 prints them all. */
static void gather_received(const ScatterState *state, void *received)
{
    for (int rank = 0, start = 0; rank < state->plan->ranks; start += state->counts[rank++]) {
        state->counts[rank] = count_entries(state->plan, rank);
        state->displs[rank] = start;
    }
    const bool is_root = state->rank == ROOT_RANK;
    MPI_Gatherv(is_root ? MPI_IN_PLACE : received, state->counts[state->rank], state->entry,
                is_root ? received : nullptr, state->counts, state->displs, state->entry, ROOT_RANK,
                state->comm);
}

static void make_calls(const ScatterState *state, const void *matrix, ScatterResult *result)
{
    const ScatterPlan *plan = state->plan;
    for (int call = 0; call < plan->call_count; call++) {
        MPI_Datatype unit = state->entry;
        if (uses_derived_type(plan))
            unit = create_block_type(state, plan->units[call], &result->unresized[call]);
        result->sent[call] = get_type_layout(unit);
        send_units(state, call, matrix, unit, result->received);
        if (uses_derived_type(plan))
            MPI_Type_free(&unit);
    }
    gather_received(state, result->received);
}

bool scatter_matrix(const Communicator *comm, const ScatterPlan *plan, View matrix,
                    ScatterResult *result, Error *error)
{
    ScatterState state = {.plan = plan, .rank = comm->rank, .entry = get_mpi_type(matrix.type)};
    state.counts = allocate_memory(plan->ranks * (int64_t)sizeof(int), "the counts", error);
    state.displs = allocate_memory(plan->ranks * (int64_t)sizeof(int), "the counts", error);

    const bool ok = allreduce_status(comm, state.counts && state.displs, error);
    if (ok) {

        MPI_Comm_split(MPI_COMM_WORLD, state.rank < plan->ranks, state.rank, &state.comm);
        if (state.rank < plan->ranks)
            make_calls(&state, matrix.data, result);
        MPI_Comm_free(&state.comm);
    }
    free(state.counts);
    free(state.displs);
    return ok;
}
