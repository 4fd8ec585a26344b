/* The lines of --trace. */
#ifndef RINGMAT_CLI_TRACE_H
#define RINGMAT_CLI_TRACE_H

#include "driver/tiled_product.h"

/* Collective. Rank 0 prints every rank's part in the event on standard error, in rank order. */
void print_trace_event(const Communicator *comm, const TraceEvent *event);

#endif
