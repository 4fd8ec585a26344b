#include "print.h"

#include "base/memory.h"
#include "base/size.h"
#include "cli/launcher.h"
#include "matrix/copy.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 128, NO_OWNER = -1, SHOWN_INDICES = 8 };

static const char *const pattern_descriptions[PATTERN_COUNT] = {
    [PATTERN_EQUAL] = "each rank gets the next entries, in equal numbers",
    [PATTERN_UNEVEN] = "each rank gets the next entries, in a number of its own",
    [PATTERN_COLUMN] = "the last rank gets the first column, which has gaps in memory",
    [PATTERN_COLUMNS] = "each rank gets whole columns, which interleave in memory",
    [PATTERN_DIAGONAL] = "each rank gets one block of the diagonal",
    [PATTERN_BLOCKS] = "the ranks form a grid, and each gets its block",
};

static void print_rank_entries(View row)
{
    const bool is_float = is_float_type(row.type);
    Value values[BATCH];
    char text[BATCH * (NUMBER_CAPACITY + 1)];
    for (int64_t first = 0; first < row.cols; first += BATCH) {
        const int64_t count = min64(BATCH, row.cols - first);
        copy_view(make_view(values, is_float ? TYPE_FLOAT64 : TYPE_INT64, 1, count),
                  slice_view(row, 0, first, 1, count));
        char *end = text;
        for (int64_t i = 0; i < count; i++) {
            *end++ = ' ';
            end = is_float ? print_float(end, values[i].float64, row.type)
                           : print_integer(end, values[i].integer);
        }
        fwrite(text, 1, (size_t)(end - text), stdout);
    }
}

void print_received(const ScatterPlan *plan, DataType type, const ScatterResult *result)
{
    char *next = result->received;
    for (int rank = plan->method == BY_SEND ? plan->ranks - 1 : 0; rank < plan->ranks; rank++) {
        const int entries = count_entries(plan, rank);
        printf("P%d:", rank);
        print_rank_entries(make_view(next, type, 1, entries));
        putchar('\n');
        next += entries * get_type_size(type);
    }
}

static const char *get_mpi_type_name(DataType type)
{
    if (is_float_type(type))
        return type == TYPE_FLOAT32 ? "MPI_FLOAT" : "MPI_DOUBLE";
    return type == TYPE_INT32 ? "MPI_INT32_T" : "MPI_INT64_T";
}

static void print_type_layout(const char *name, TypeLayout layout)
{
    printf("  /* %s has size %" PRId64 " and extent %" PRId64 " bytes */\n", name, layout.size,
           layout.extent);
}

/* Returns the name of the type that is sent. */
static const char *print_type(const ScatterPlan *plan, int call, DataType type,
                              const ScatterResult *result)
{
    if (!uses_derived_type(plan)) {
        print_type_layout(get_mpi_type_name(type), result->sent[call]);
        return get_mpi_type_name(type);
    }
    const char *name = "vector";
    printf("  MPI_Type_vector(%d, %d, %d, %s, &vector)\n", plan->units[call].rows,
           plan->units[call].cols, plan->cols, get_mpi_type_name(type));
    if (plan->method != BY_SEND) {
        print_type_layout(name, result->unresized[call]);
        printf("  MPI_Type_create_resized(vector, 0, %" PRId64 " * %" PRId64 ", &resized)\n",
               plan->extent, get_type_size(type));
        name = "resized";
    }
    print_type_layout(name, result->sent[call]);
    printf("  MPI_Type_commit(&%s)\n", name);
    return name;
}

static void print_call(const ScatterPlan *plan, int call, DataType type,
                       const ScatterResult *result)
{
    const char *entry = get_mpi_type_name(type), *sent = print_type(plan, call, type, result);
    const int last = plan->ranks - 1, entries = count_entries(plan, last);

    if (plan->method == BY_SCATTER) {
        printf("  MPI_Scatter(matrix, %d, %s, mine, %d, %s, 0, comm)\n", count_units(plan, call, 0),
               sent, entries, entry);
    } else if (plan->method == BY_SCATTERV) {
        printf("  counts = {");
        for (int rank = 0; rank <= last; rank++)
            printf("%d%s", count_units(plan, call, rank), rank < last ? ", " : "}, displs = {");
        for (int rank = 0; rank <= last; rank++)
            printf("%d%s", plan->shares[rank].start, rank < last ? ", " : "} /* in extents */\n");
        printf("  MPI_Scatterv(matrix, counts, displs, %s, mine, counts[rank]", sent);
        if (uses_derived_type(plan))
            printf(" * %d", plan->units[call].rows * plan->units[call].cols);
        printf(", %s, 0, comm)\n", entry);
    } else if (last == 0) {
        printf("  MPI_Sendrecv(matrix, 1, %s, 0, tag, mine, %d, %s, 0, tag, comm, &status)\n", sent,
               entries, entry);
    } else {
        printf("  P0: MPI_Send(matrix, 1, %s, %d, tag, comm)\n", sent, last);
        printf("  P%d: MPI_Recv(mine, %d, %s, 0, tag, comm, &status)\n", last, entries, entry);
    }
}

/* Computes the offsets that MPI would read, from the extent that it reports. */
static void print_unresized_offsets(const ScatterPlan *plan, DataType type,
                                    const ScatterResult *result)
{
    const int64_t extent = result->unresized[0].extent / get_type_size(type);
    if (plan->rows < 2 || plan->cols < 2)
        return;
    printf("  Without resizing, each column would begin %" PRId64
           " entries after the last, not 1.\n"
           "  The second would be read from offsets",
           extent);
    for (int64_t row = 0; row < min64(plan->rows, SHOWN_INDICES); row++)
        printf(" %" PRId64, extent + row * plan->cols);
    printf("%s,\n  out of bounds, since the matrix ends at offset %d.\n",
           plan->rows > SHOWN_INDICES ? " ..." : "", plan->rows * plan->cols - 1);
}

static void print_owner(int owner, int width, bool coloured)
{
    enum { FIRST_COLOUR = 41, COLOURS = 6 }; /* the backgrounds from red to cyan */
    char label[16] = ".";
    if (owner != NO_OWNER)
        snprintf(label, sizeof label, "P%d", owner);
    if (coloured && owner != NO_OWNER)
        printf("\033[30;%dm %*s\033[0m", FIRST_COLOUR + owner % COLOURS, width, label);
    else
        printf(" %*s", width, label);
}

static bool print_map(const ScatterPlan *plan, Error *error)
{
    const int64_t entries = plan->rows * plan->cols;
    AUTO_FREE int *owners = allocate_memory(entries * (int64_t)sizeof *owners, "the map", error);
    if (!owners)
        return false;
    for (int64_t i = 0; i < entries; i++)
        owners[i] = NO_OWNER;
    for (int rank = 0; rank < plan->ranks; rank++) {
        for (int k = 0; k < count_entries(plan, rank); k++)
            owners[get_source_offset(plan, rank, k)] = rank;
    }

    const char *no_colour = getenv("NO_COLOR");
    const bool coloured = !(no_colour && *no_colour) && is_terminal(fileno(stdout));
    const int width = snprintf(nullptr, 0, "P%d", plan->ranks - 1);
    printf("  Who gets each entry:\n");
    for (int64_t i = 0; i < entries; i++) {
        if (i % plan->cols == 0)
            printf("   ");
        print_owner(owners[i], width, coloured);
        if ((i + 1) % plan->cols == 0)
            putchar('\n');
    }

    return true;
}

bool print_explanation(const ScatterPlan *plan, DataType type, const ScatterResult *result,
                       Error *error)
{
    printf("%s, on %d rank%s: %s\n", pattern_names[plan->pattern], plan->ranks,
           plan->ranks == 1 ? "" : "s", pattern_descriptions[plan->pattern]);
    for (int call = 0; call < plan->call_count; call++)
        print_call(plan, call, type, result);
    if (plan->pattern == PATTERN_COLUMNS)
        print_unresized_offsets(plan, type, result);
    return print_map(plan, error);
}
