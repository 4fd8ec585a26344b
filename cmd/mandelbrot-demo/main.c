#include "base/memory.h"
#include "cli/argument.h"
#include "cli/job.h"
#include "cli/launcher.h"
#include "cli/reduction.h"
#include "histogram.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_DIMENSION = 1000000, MAX_ITERATIONS = 10000000, MAX_WORD = 128 };

static const char *size = "800x600", *centre = "-0.75,0", *width = "3.5", *iterations = "256";
static const char *reduce, *output;

static const Tool tool = {
    .name = "mandelbrot-demo",
    .synopsis = "[--size WxH] [--centre x,y] [--width w] [--iterations n] [--reduce R] [-o file]",
    .summary = "Count the pixels of a Mandelbrot image by their escape time, and print\n"
               "iterations<TAB>pixels lines. Uses all cores, or all the ranks of mpirun.",
    .uses_mpi = true,
    .options =
        {
            OPTION_VALUE("size", "WxH", &size, "width and height in pixels (default 800x600)"),
            OPTION_VALUE("centre", "x,y", &centre, "the centre of the image (default -0.75,0)"),
            OPTION_VALUE("width", "w", &width, "the length of the real axis shown (default 3.5)"),
            OPTION_VALUE("iterations", "n", &iterations, "the maximum per pixel (default 256)"),
            OPTION_REDUCE(&reduce),
            {"output", 'o', "file", "also write the escape times as a matrix", nullptr, &output},
        },
};

/* Copies the text before the separator, and returns the text after it. */
static const char *split_pair(const char *text, char separator, char first[MAX_WORD],
                              const char *rule)
{
    const char *middle = strchr(text, separator);
    if (!middle || middle - text >= MAX_WORD)
        usage_error("%s, not '%s'", rule, text);
    snprintf(first, MAX_WORD, "%.*s", (int)(middle - text), text);
    return middle + 1 + strspn(middle + 1, " ");
}

static Viewport parse_viewport(void)
{
    Viewport viewport;
    char first[MAX_WORD];
    const char *second = split_pair(size, 'x', first, "--size must look like 800x600");
    viewport.cols = parse_integer_argument(first, "the W of --size", 1, MAX_DIMENSION);
    viewport.rows = parse_integer_argument(second, "the H of --size", 1, MAX_DIMENSION);

    second = split_pair(centre, ',', first, "--centre must look like -0.75,0.1");
    viewport.x = parse_float_argument(first, "the x of --centre");
    viewport.y = parse_float_argument(second, "the y of --centre");

    viewport.pixel_size = parse_float_argument(width, "--width") / (double)viewport.cols;
    if (viewport.pixel_size <= 0)
        usage_error("--width must be above 0, not '%s'", width);
    viewport.iterations = parse_integer_argument(iterations, "--iterations", 1, MAX_ITERATIONS);
    return viewport;
}

static bool start_matrix(Job *job, const Viewport *viewport, Error *error)
{
    const OutputSpec spec = {.type = TYPE_INT32, .rows = viewport->rows, .cols = viewport->cols};
    *job = make_job((JobOptions){.input_kind = INPUT_NONE, .output = output});
    return check_path_reaches_rank(output, error) && open_job(job, error) &&
           begin_matrix(&job->writer, spec, error);
}

static void print_histogram(const int64_t *pixels, int64_t bin_count)
{
    for (int64_t time = 1; time < bin_count; time++) {
        if (pixels[time] > 0)
            printf("%" PRId64 "\t%" PRId64 "\n", time, pixels[time]);
    }
}

static bool run_demo(const Viewport *viewport, const CollectiveAlgorithm *reduction,
                     const Communicator *comm, Error *error)
{
    const int64_t bin_count = viewport->iterations + 1;
    const bool is_writing = output && comm->rank == ROOT_RANK;
    Job job = {};
    AUTO_FREE int64_t *rank_counts = nullptr;
    AUTO_FREE int64_t *total_counts =
        allocate_memory(bin_count * (int64_t)sizeof *total_counts, "the histogram", error);

    bool ok =
        allreduce_status(comm, total_counts && (!is_writing || start_matrix(&job, viewport, error)),
                         error) &&
        (rank_counts = compute_histogram(viewport, comm, output ? &job.writer : nullptr, error)) !=
            nullptr;
    if (ok)
        reduce_counts(reduction, comm, rank_counts, total_counts, bin_count);
    ok = ok && (!is_writing || commit_job(&job, error));
    /* Standard output cannot carry both the matrix and the histogram. */
    if (ok && comm->rank == ROOT_RANK && !(output && strcmp(output, "-") == 0))
        print_histogram(total_counts, bin_count);

    close_job(&job);

    return ok;
}

int main(int argc, char **argv)
{
    start_tool(&tool, argc, argv);
    const Viewport viewport = parse_viewport();
    const CollectiveAlgorithm *reduction = parse_reduce_option(reduce);

    Error error;
    return finish_tool(run_demo(&viewport, reduction, start_ranks(), &error), &error);
}
