/* The description of a product, and what the driver reports about it. */
#ifndef RINGMAT_DRIVER_PRODUCT_H
#define RINGMAT_DRIVER_PRODUCT_H

#include "driver/schedule.h"
#include "driver/sink.h"
#include "driver/source.h"
#include "gemm/arithmetic.h"

typedef enum { PHASE_READING, PHASE_COMPUTING, PHASE_WAITING, PHASE_WRITING, PHASE_COUNT } Phase;

typedef struct {
    Schedule schedule;
    int64_t round_count;
    DataType panel_types[OPERAND_COUNT]; /* TYPE_NONE for an operand that is used in place */
    int reader_counts[OPERAND_COUNT], writer_count; /* ranks that access the files themselves */
    int64_t panel_bytes, file_bytes; /* sent by all ranks; the second to and from rank 0 */
    double seconds[PHASE_COUNT];     /* of the main thread; the mean over the ranks */
    bool is_upper_only;              /* one triangle was computed */
    char plan[200];                  /* this rank's */
} ProductReport;

/* The start of a round, with a step of -1, or the end of one of its steps. Both count from 0. */
typedef struct {
    const Schedule *schedule;
    IterationRange range;
    int64_t round, round_count;
    int step;
} TraceEvent;

typedef struct {
    ScheduleKind schedule;
    Arithmetic arithmetic;
    MatrixSource *operands[OPERAND_COUNT]; /* with matching inner dimensions */
    bool is_symmetric;                     /* B is the transpose of A */
    MatrixSink *result;

    /* Each is optional, but must be given on all ranks or on none. */
    void (*trace)(const Communicator *comm, const TraceEvent *event);
    ProductReport *report;
} TiledProduct;

#endif
