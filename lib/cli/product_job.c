#include "cli/product_job.h"

#include "cli/launcher.h"

#include <stdlib.h>

/* The driver calls BLAS from its own threads, which it cannot do if BLAS starts threads too. These
 * variables are read when the library loads; OMP_NUM_THREADS has been read for the context. */
static void request_single_threaded_blas(void)
{
    static const char *const variables[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                                            "BLIS_NUM_THREADS", "OMP_NUM_THREADS"};
    for (int i = 0; i < COUNT_OF(variables); i++)
        setenv(variables[i], "1", 1);
}

static bool open_on_root(Job *job, Error *error)
{
    for (int i = 0; i < job->options.inputs.count; i++)
        if (!check_path_reaches_rank(job->options.inputs.values[i], error))
            return false;
    return check_path_reaches_rank(job->options.output, error) && open_job(job, error);
}

int run_product_job(JobOptions options, ProductJobFunction *function, void *user_data)
{
    /* A usage error must come from all ranks, before they start to communicate. */
    Job job = make_job(options);
    const Communicator *comm = start_ranks();
    request_single_threaded_blas();

    const bool is_root = comm->rank == ROOT_RANK;
    Error error;
    bool ok = allreduce_status(comm, (is_root ? open_on_root : allocate_job_readers)(&job, &error),
                               &error) &&
              function(&job, comm, user_data, &error);
    /* The other ranks keep their descriptors until rank 0 has renamed a named temporary file. */
    ok = allreduce_status(comm, ok && (!is_root || commit_job(&job, &error)), &error);
    if (!ok && is_root)
        add_advice(&job, &error);
    close_job(&job);
    return finish_tool(ok, &error);
}

void log_product_report(const Communicator *comm, const ProductReport *report)
{
    const double *seconds = report->seconds;
    if (report->is_upper_only)
        log_verbose("symmetric: one triangle is computed, and mirrored");
    if (comm->size == 1) {
        log_verbose("one process, rounds %" PRId64 ": %s", report->round_count, report->plan);
        log_verbose("reading %.3f s, computing %.3f s, writing %.3f s meanwhile",
                    seconds[PHASE_READING], seconds[PHASE_COMPUTING] + seconds[PHASE_WRITING],
                    seconds[PHASE_WRITING]);
        return;
    }
    const Schedule *schedule = &report->schedule;
    log_verbose("grid %dx%d, steps %d, rounds %" PRId64 ", panels of %s and %s",
                schedule->grid_rows, schedule->grid_cols, schedule->step_count, report->round_count,
                get_type_name(report->panel_types[OPERAND_A]),
                get_type_name(report->panel_types[OPERAND_B]));
    log_verbose("rank 0: %s", report->plan);
    log_verbose("of %d ranks, %d read A, %d read B and %d write C for themselves", comm->size,
                report->reader_counts[OPERAND_A], report->reader_counts[OPERAND_B],
                report->writer_count);
    log_verbose("sent %" PRId64 " bytes of panels and %" PRId64 " bytes of files",
                report->panel_bytes, report->file_bytes);
    log_verbose("reading %.3f s, computing %.3f s, waiting %.3f s, writing %.3f s",
                seconds[PHASE_READING], seconds[PHASE_COMPUTING], seconds[PHASE_WAITING],
                seconds[PHASE_WRITING]);
}
