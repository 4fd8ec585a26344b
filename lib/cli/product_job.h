/* A Job (see cli/job.h) whose products run on all ranks. Rank 0 opens and commits the files. */
#ifndef RINGMAT_CLI_PRODUCT_JOB_H
#define RINGMAT_CLI_PRODUCT_JOB_H

#include "cli/job.h"
#include "driver/tiled_product.h"

/* Runs on every rank. Except on rank 0, the job's readers and writer are zeroed. */
typedef bool ProductJobFunction(Job *job, const Communicator *comm, void *user_data, Error *error);

/* As run_job. `options` names at least one input. */
[[nodiscard]] int run_product_job(JobOptions options, ProductJobFunction *function,
                                  void *user_data);

/* Collective. */
[[nodiscard]] static inline bool open_job_source(Job *job, const Communicator *comm, int input,
                                                 MatrixSource *source, Error *error)
{
    return open_file_source(job->context, comm, source, &job->readers[input],
                            job->options.inputs.values[input], error);
}

static inline MatrixSink make_job_sink(Job *job)
{
    return (MatrixSink){.writer = &job->writer, .path = job->options.output};
}

/* The lines of -v. */
void log_product_report(const Communicator *comm, const ProductReport *report);

#endif
