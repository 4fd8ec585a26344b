#include "base/memory.h"
#include "cli/argument.h"
#include "cli/launcher.h"
#include "cli/ranks.h"
#include "io/reader.h"
#include "print.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_DIMENSION = 6 };

/* The rank counts on which the patterns split the default matrix evenly. */
static const int preferred_rank_counts[PATTERN_COUNT] = {
    [PATTERN_EQUAL] = 4,   [PATTERN_UNEVEN] = 4,   [PATTERN_COLUMN] = INT_MAX,
    [PATTERN_COLUMNS] = 6, [PATTERN_DIAGONAL] = 3, [PATTERN_BLOCKS] = 4,
};

static const char *counts_text;
static bool explain;

static const Tool tool = {
    .name = "scatter-demo",
    .synopsis = "[--counts list] [--explain] [pattern [file]]",
    .summary = "Show what each rank of mpirun receives when rank 0 scatters a matrix, by default\n"
               "6 x 6. The patterns are equal, uneven, column, columns, diagonal and blocks.\n"
               "With no pattern, explain them all.",
    .max_operands = 2,
    .uses_mpi = true,
    .options =
        {
            OPTION_VALUE("counts", "list", &counts_text,
                         "for uneven: each rank's entries, such as 10,9,8,9"),
            OPTION_FLAG("explain", &explain, "also print the MPI calls, the types and a map"),
        },
};

typedef struct {
    int *at; /* nullptr without --counts */
    int length;
    int64_t total;
} CountList;

static bool parse_counts(CountList *counts, Error *error)
{
    char *text = strdup(counts_text);
    counts->at = calloc(strlen(counts_text) + 1, sizeof *counts->at);
    for (char *rest = text; rest && counts->at;) {
        const char *word = strsep(&rest, ",");
        const int64_t count =
            parse_integer_argument(word + strspn(word, " "), "a count", 0, INT_MAX);
        counts->at[counts->length++] = (int)count;
        counts->total += count;
    }
    const bool ok = (text && counts->at) || fail_with_errno(error, "--counts");
    free(text);
    return ok;
}

static bool make_default_matrix(View *matrix, Error *error)
{
    if (!allocate_matrix(matrix, TYPE_INT32, DEFAULT_DIMENSION, DEFAULT_DIMENSION, error))
        return false;
    for (int i = 0; i < DEFAULT_DIMENSION * DEFAULT_DIMENSION; i++)
        ((int32_t *)matrix->data)[i] = i;
    return true;
}

static bool read_matrix(const char *path, View *matrix, Error *error)
{
    if (!check_path_reaches_rank(path, error))
        return false;
    Reader reader;
    const Header *header = &reader.header;
    const bool ok = open_reader(get_tool_context(), &reader, path, DIMENSION_UNKNOWN, error) &&
                    (header->rows * header->cols <= INT_MAX ||
                     FAIL(error, "%s: more than %d entries, which MPI cannot count",
                          get_reader_name(&reader), INT_MAX)) &&
                    allocate_matrix(matrix, get_promoted_type(header->type), header->rows,
                                    header->cols, error) &&
                    read_block(&reader, (Position){0, 0}, *matrix, error) &&
                    finish_reading(&reader, error);
    close_reader(&reader);
    return ok;
}

/* Rank 0 gets the matrix, and the others only its type and shape. */
static bool load_on_root(const Communicator *comm, const char *path, View *matrix, Error *error)
{
    if (!allreduce_status(comm,
                          comm->rank != ROOT_RANK || (path ? read_matrix(path, matrix, error)
                                                           : make_default_matrix(matrix, error)),
                          error))
        return false;
    int64_t shape[] = {matrix->type, matrix->rows, matrix->cols};
    broadcast_bytes(comm, shape, sizeof shape);
    *matrix = make_view(matrix->data, (DataType)shape[0], shape[1], shape[2]);
    return true;
}

static bool check_counts(CountList counts, int ranks, View matrix, Error *error)
{
    if (counts.at && counts.length != ranks)
        return FAIL(error, "--counts lists %d, but needs one for each rank, and there %s %d",
                    counts.length, ranks == 1 ? "is" : "are", ranks);
    if (counts.total > matrix.rows * matrix.cols)
        return FAIL(error,
                    "--counts adds up to %" PRId64 ", but the matrix has %" PRId64 " entries",
                    counts.total, matrix.rows * matrix.cols);
    return true;
}

static bool run_pattern(ScatterPattern pattern, int ranks, const int *counts, View matrix,
                        const Communicator *comm, Error *error)
{
    const int rank = comm->rank;
    ScatterPlan plan;
    ScatterResult result = {};
    if (create_scatter_plan(&plan, pattern, (int)matrix.rows, (int)matrix.cols, ranks, counts,
                            error)) {
        int64_t entries = 0;
        for (int other = 0; other < ranks; other++)
            entries += rank == ROOT_RANK || rank == other ? count_entries(&plan, other) : 0;
        result.received = allocate_memory(entries * get_type_size(matrix.type), "receiving", error);
    }
    bool ok = allreduce_status(comm, result.received != nullptr, error) &&
              scatter_matrix(comm, &plan, matrix, &result, error);
    if (ok && rank == ROOT_RANK) {
        ok = !explain || print_explanation(&plan, matrix.type, &result, error);
        if (ok)
            print_received(&plan, matrix.type, &result);
    }
    free(result.received);
    free(plan.shares);
    return allreduce_status(comm, ok, error);
}

static bool run_all_patterns(const Communicator *comm, View matrix, Error *error)
{
    for (ScatterPattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        if (pattern > 0 && comm->rank == ROOT_RANK)
            putchar('\n');
        const int ranks = (int)min64(preferred_rank_counts[pattern], comm->size);
        if (!run_pattern(pattern, ranks, nullptr, matrix, comm, error))
            return false;
    }
    return true;
}

/* Without MPI the tool can compute what one rank receives, but not a datatype's size and extent. */
static bool prepare_explanation(const char *pattern, char **argv, Error *error)
{
    if (!explain)
        return true;
    if (detect_launcher().marker)
        return require_mpi(argv, error);
    return FAIL(error, "%s needs MPI; run: mpirun -np 6 --oversubscribe scatter-demo%s%s",
                pattern ? "--explain" : "the tour", pattern ? " --explain " : "",
                pattern ? pattern : "");
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    const char *name = arguments.count > 0 ? arguments.values[0] : counts_text ? "uneven" : nullptr;
    const char *path = arguments.count > 1 ? arguments.values[1] : nullptr;
    const ScatterPattern pattern =
        name ? (ScatterPattern)parse_choice_argument(name, "pattern", pattern_names)
             : PATTERN_EQUAL;
    if (counts_text && pattern != PATTERN_UNEVEN)
        usage_error("--counts goes with the pattern uneven");
    explain = explain || !name;
    static CountList counts;
    Error error;
    const bool parsed = !counts_text || parse_counts(&counts, &error);

    const Communicator *comm = start_ranks();
    View matrix = {};
    bool ok = allreduce_status(comm, parsed && prepare_explanation(name, argv, &error), &error) &&
              load_on_root(comm, path, &matrix, &error);
    const bool is_usage_error = ok && !check_counts(counts, comm->size, matrix, &error);
    if (ok && !is_usage_error)
        ok = name ? run_pattern(pattern, comm->size, counts.at, matrix, comm, &error)
                  : run_all_patterns(comm, matrix, &error);
    free(matrix.data);
    if (is_usage_error)
        usage_error("%s", error.message);
    return finish_tool(ok, &error);
}
