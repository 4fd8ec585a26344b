/* A rank's panels of one operand during a round. Shifted panels rotate through a ring of slots, one
 * more than the rank starts with, so that the next can arrive while the current one is in use. */
#ifndef RINGMAT_DRIVER_PANELS_H
#define RINGMAT_DRIVER_PANELS_H

#include "driver/schedule.h"
#include "driver/source.h"
#include "gemm/backend.h"

typedef struct {
    const Communicator *comm;
    const Schedule *schedule;
    Operand operand;
    MatrixSource *source;
    DataType type;
    char *slots;
    int slot_count;
    int64_t slot_bytes;
    IterationRange round;
    Panel packed; /* the most recent; its entries are empty at first */
    int64_t shifted_bytes;
} OperandPanels;

/* Collective. Starts a round by reading the rank's initial panels, unless it still has them. */
[[nodiscard]] bool read_initial_panels(const Context *context, OperandPanels *panels,
                                       IterationRange round, Error *error);

/* Starts to send the panel of `step` and to receive a later one, if the schedule says so. */
void start_panel_shift(OperandPanels *panels, int step, Requests *requests);

/* Makes panels->packed the part of the step's panel that `range` needs, unless it is that already.
 * The shifts of all earlier steps must be complete. */
[[nodiscard]] bool pack_panel(const Context *context, const GemmPlan *plan, OperandPanels *panels,
                              int step, IterationRange range, Error *error);

#endif
