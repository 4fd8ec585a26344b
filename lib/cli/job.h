/* The skeleton of every tool that reads or writes matrix files: open the inputs and the output, do
 * the work, verify that the inputs were complete, and only then commit the output. */
#ifndef RINGMAT_CLI_JOB_H
#define RINGMAT_CLI_JOB_H

#include "cli/argument.h"
#include "io/block_pipeline.h"

#include <inttypes.h>
#include <stdio.h>

/* For messages that give a matrix's name and shape. */
#define SHAPE_FORMAT "%s is %" PRId64 "x%" PRId64
#define SHAPE_OF(reader) get_reader_name(reader), (reader)->header.rows, (reader)->header.cols

typedef enum {
    INPUT_MATRIX, /* opened as Job.readers */
    INPUT_BYTES,  /* opened by the tool itself, and only checked against the output */
    INPUT_NONE,
} InputKind;

typedef enum {
    OUTPUT_MATRIX, /* Job.writer; a terminal is refused */
    OUTPUT_BYTES,  /* Job.output */
    OUTPUT_REPORT, /* lines of add_report_line, written only if the job succeeds */
} OutputKind;

/* The command line's files and types. An absent operand or option is nullptr. */
typedef struct {
    InputKind input_kind;
    OutputKind output_kind;
    Arguments inputs;           /* none means standard input */
    const char *side_inputs[2]; /* further files that the tool reads, such as lists of names */
    const char *dimension;      /* the operand M */
    const char *output;         /* -o */
    const char *type;           /* --type */
} JobOptions;

/* May not be moved after open_job. */
typedef struct {
    JobOptions options;
    const Context *context;
    Reader *readers;
    int reader_count;
    DataType requested_type; /* TYPE_NONE without --type */
    int64_t dimension;       /* M, or DIMENSION_UNKNOWN */
    Writer writer;
    Output output;
    struct {
        FILE *stream;
        char *text;
        size_t length;
    } report;
    bool differs; /* the exit status is 1 */
} Job;

typedef bool JobFunction(Job *job, void *user_data, Error *error);

/* Calls open_job, `function`, commit_job and close_job, reports a failure with add_advice, and
 * returns the exit status. */
[[nodiscard]] int run_job(JobOptions options, JobFunction *function, void *user_data);

/* Opens nothing. Exits through usage_error if `options.type` or `options.dimension` is invalid. */
Job make_job(JobOptions options);

/* Opens the inputs and the output. Fails before anything is written if the output is redirected
 * into an input. */
[[nodiscard]] bool open_job(Job *job, Error *error);

/* Instead of open_job: one zeroed reader for each input. */
[[nodiscard]] bool allocate_job_readers(Job *job, Error *error);

/* Exits through usage_error if a side input is "-" and so is another input. */
void check_standard_input_use(JobOptions options);

/* Opens a further output, with the same check. The caller commits and closes it. */
[[nodiscard]] bool open_side_output(const Job *job, Output *output, const char *path, Error *error);

/* Calls finish_reading on each reader, and then commits the output. */
[[nodiscard]] bool commit_job(Job *job, Error *error);

/* Appends the option that avoids an RM_OVERFLOW or RM_INEXACT. Call it before close_job. */
void add_advice(const Job *job, Error *error);

/* Discards an uncommitted output. Safe on a zeroed Job, and after a failed open_job. */
void close_job(Job *job);

/* As begin_matrix, with the type of --type, or else the promoted type of `spec.type`. */
[[nodiscard]] bool begin_job_matrix(Job *job, OutputSpec spec, Error *error);

/* Writes the first input, or its transpose. */
[[nodiscard]] bool copy_job_input(Job *job, BlockOrder order, Error *error);

/* Adds a line to an OUTPUT_REPORT, with its control characters replaced. */
void add_report_line(Job *job, const char *format, ...) PRINTF_LIKE(2);

/* Sets exit status 1 and, without -q, reports the difference. */
#define REPORT_DIFFERENCE(job, ...) \
    ((job)->differs = true, is_quiet() ? (void)0 : add_report_line(job, __VA_ARGS__))

#endif
