/* Executing a plan: scatter_mpi.c makes the MPI calls, and scatter_serial.c serves a single
 * process. */
#ifndef RINGMAT_SCATTER_SCATTER_H
#define RINGMAT_SCATTER_SCATTER_H

#include "comm/communicator.h"
#include "matrix/view.h"
#include "plan.h"

/* What MPI reports for a datatype, in bytes. */
typedef struct {
    int64_t size, extent;
} TypeLayout;

typedef struct {
    void *received; /* this rank's entries; on rank 0, all ranks' in rank order */
    TypeLayout unresized[MAX_CALLS], sent[MAX_CALLS]; /* each call's type; unknown without MPI */
} ScatterResult;

/* Every rank of the launch calls this, and the plan's first ranks take part. The matrix is dense,
 * and only rank 0's has entries. Afterwards rank 0 gathers what each rank received. */
[[nodiscard]]
bool scatter_matrix(const Communicator *comm, const ScatterPlan *plan, View matrix,
                    ScatterResult *result, Error *error);

#endif
