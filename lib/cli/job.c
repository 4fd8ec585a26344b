#include "cli/job.h"

#include "base/clock.h"
#include "base/escape.h"
#include "cli/launcher.h"
#include "cli/progress.h"
#include "cli/tool.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A glob can name more files than the usual soft limit of 1024 descriptors. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

bool allocate_job_readers(Job *job, Error *error)
{
    job->readers = calloc((size_t)job->options.inputs.count, sizeof(Reader));
    job->reader_count = job->readers ? job->options.inputs.count : 0;
    return job->readers || fail_with_errno(error, "opening the inputs");
}

static bool open_job_readers(Job *job, Error *error)
{
    const Arguments inputs = job->options.inputs;
    raise_descriptor_limit();
    if (!allocate_job_readers(job, error) ||
        !open_readers(job->context, job->readers, inputs.values, inputs.count, job->dimension,
                      error))
        return false;
    for (const Reader *reader = job->readers; reader < job->readers + inputs.count; reader++)
        log_verbose(SHAPE_FORMAT " %s%s", SHAPE_OF(reader), get_type_name(reader->header.type),
                    reader->header.is_fortran_order ? ", in Fortran order" : "");
    return true;
}

/* A named output replaces its file only at the commit, so it may be an input. A redirection writes
 * into the file while that is being read. */
static bool check_output_is_not_input(const Job *job, const Output *output, Error *error)
{
    struct stat target, input;
    if (!output->is_stream || fstat(output->fd, &target) != 0 || !S_ISREG(target.st_mode))
        return true;
    const Arguments inputs = job->options.inputs;
    for (int i = 0; i < inputs.count + COUNT_OF(job->options.side_inputs); i++) {
        const char *path =
            i < inputs.count ? inputs.values[i] : job->options.side_inputs[i - inputs.count];
        const bool is_stdin = path && strcmp(path, "-") == 0;
        if (path && (is_stdin ? fstat(STDIN_FILENO, &input) : stat(path, &input)) == 0 &&
            input.st_dev == target.st_dev && input.st_ino == target.st_ino)
            return FAIL(error, "%s: %s is redirected into this input file",
                        is_stdin ? "standard input" : path, output->name);
    }
    return true;
}

bool open_side_output(const Job *job, Output *output, const char *path, Error *error)
{
    return open_output(job->context, output, path, error) &&
           check_output_is_not_input(job, output, error);
}

static bool open_job_output(Job *job, const char *path, Error *error)
{
    if (job->options.output_kind == OUTPUT_REPORT &&
        !(job->report.stream = open_memstream(&job->report.text, &job->report.length)))
        return fail_with_errno(error, "the report");
    if (job->options.output_kind != OUTPUT_MATRIX)
        return open_side_output(job, &job->output, path, error);

    const Output *output = &job->writer.output;
    if (!open_writer(job->context, &job->writer, path, error))
        return false;
    if (is_terminal(output->fd))
        return FAIL(error,
                    "%s is a terminal, and a matrix file is binary: name a file, or pipe it into "
                    "getMatrix",
                    output->name);
    return check_output_is_not_input(job, output, error);
}

void check_standard_input_use(JobOptions options)
{
    bool is_used = options.inputs.count == 0;
    for (int i = 0; i < options.inputs.count; i++)
        is_used |= strcmp(options.inputs.values[i], "-") == 0;
    for (int i = 0; i < COUNT_OF(options.side_inputs); i++) {
        const bool is_stdin = options.side_inputs[i] && strcmp(options.side_inputs[i], "-") == 0;
        if (is_stdin && is_used)
            usage_error("standard input can be only one of the inputs");
        is_used |= is_stdin;
    }
}

Job make_job(JobOptions options)
{
    static char dash[] = "-", *standard_input[] = {dash, nullptr};
    if (options.inputs.count == 0 && options.input_kind != INPUT_NONE)
        options.inputs = (Arguments){1, standard_input};
    options.output = options.output ? options.output : dash;
    Job job = {.options = options,
               .context = get_tool_context(),
               .requested_type = parse_type_option(options.type)};
    job.dimension = options.dimension
                        ? parse_integer_argument(options.dimension, "M", 0, DIMENSION_MAX)
                        : DIMENSION_UNKNOWN;
    return job;
}

bool open_job(Job *job, Error *error)
{
    return (job->options.input_kind != INPUT_MATRIX || open_job_readers(job, error)) &&
           open_job_output(job, job->options.output, error);
}

static bool write_report(Job *job, Error *error)
{
    if (fflush(job->report.stream) != 0 || ferror(job->report.stream))
        return fail_with_errno(error, "the report");
    clear_progress();
    return write_output(&job->output, job->report.text, (int64_t)job->report.length, error);
}

bool commit_job(Job *job, Error *error)
{
    for (int i = 0; i < job->reader_count; i++)
        if (!finish_reading(&job->readers[i], error))
            return false;
    if (job->options.output_kind == OUTPUT_MATRIX)
        return commit_writer(&job->writer, error);
    return (!job->report.stream || write_report(job, error)) && commit_output(&job->output, error);
}

void add_advice(const Job *job, Error *error)
{
    if (!has_tool_option("type") || job->requested_type == TYPE_FLOAT64)
        return;
    if (error->status == RM_INEXACT && !is_float_type(job->requested_type))
        append_error(error, "; --type float64 allows rounding");
    if (error->status != RM_OVERFLOW)
        return;
    /* Without --type, a float32 result stays float32 and an integer one is promoted to int64. */
    const DataType type = job->requested_type                     ? job->requested_type
                          : job->writer.spec.type == TYPE_FLOAT32 ? TYPE_FLOAT32
                                                                  : TYPE_INT64;
    if (job->writer.spec.headerless)
        append_error(error, ", and a headerless file has no other type: use --type int64, which "
                            "writes .npy, or smaller entries, as from mkRandomMatrix --max");
    else if (type == TYPE_INT64)
        append_error(error, "; --type float64 rounds it");
    else
        append_error(error, "; --type %s has a wider range", get_type_name(get_widest_type(type)));
}

void close_job(Job *job)
{
    close_writer(&job->writer);
    close_output(&job->output);
    if (job->report.stream)
        fclose(job->report.stream);
    free(job->report.text);
    for (int i = 0; i < job->reader_count; i++)
        close_reader(&job->readers[i]);
    free(job->readers);
    *job = (Job){};
}

int run_job(JobOptions options, JobFunction *function, void *user_data)
{
    const double start = get_monotonic_time();
    Job job = make_job(options);
    Error error;
    const bool ok =
        open_job(&job, &error) && function(&job, user_data, &error) && commit_job(&job, &error);
    if (!ok)
        add_advice(&job, &error);
    else if (is_verbose())
        log_verbose("up to %d threads, %.3f s", get_thread_count(job.context),
                    get_monotonic_time() - start);
    const bool differs = job.differs;
    close_job(&job);
    const int status = finish_tool(ok, &error);
    return status != 0 ? status : differs;
}

bool begin_job_matrix(Job *job, OutputSpec spec, Error *error)
{
    spec.type = job->requested_type ? job->requested_type : get_promoted_type(spec.type);
    spec.may_promote &= !job->requested_type;
    return begin_matrix(&job->writer, spec, error);
}

bool copy_job_input(Job *job, BlockOrder order, Error *error)
{
    BlockReader input;
    if (!open_block_reader(&input, job->readers, order, error))
        return false;
    const OutputSpec spec = {.type = input.type, .rows = input.rows, .cols = input.cols};
    const BlockPipeline pipeline = {.range = get_full_range(&input),
                                    .readers = &input,
                                    .reader_count = 1,
                                    .writer = &job->writer};
    return begin_job_matrix(job, spec, error) && run_block_pipeline(job->context, &pipeline, error);
}

void add_report_line(Job *job, const char *format, ...)
{
    char line[3 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(job->report.stream, "%.*s\n", (int)replace_control_characters(line, strlen(line)),
            line);
}
