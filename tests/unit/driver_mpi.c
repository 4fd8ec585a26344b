/* driver_mpi MEMORY_BUDGET DIRECTORY...
 * Runs every schedule on each directory's A and B, or without B on A and its transpose, all in one
 * launch, for tests/ranks.bats to
 * check. A small budget, in bytes, splits small products into many rounds. Prints the most rounds
 * taken. */
#include "base/memory.h"
#include "driver/tiled_product.h"
#include "io/operands.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static char *join_path(const char *directory, const char *name, const char *suffix)
{
    char *path;
    if (asprintf(&path, "%s/%s%s", directory, name, suffix) < 0)
        abort();
    return path;
}

static bool multiply_files(const Context *context, const Communicator *comm, ScheduleKind schedule,
                           char *const paths[3], ProductReport *report, Error *error)
{
    const bool is_root = comm->rank == ROOT_RANK;
    const bool is_symmetric = paths[0] == paths[1];
    Reader readers[2] = {};
    Writer writer = {};
    MatrixSource a, b;
    MatrixSink sink = {.writer = &writer, .path = paths[2]};
    bool ok = allreduce_status(
                  comm,
                  !is_root || (open_readers(context, readers, paths, 2, DIMENSION_UNKNOWN, error) &&
                               match_operands(&readers[0], &readers[1],
                                              (Transposition){.b = is_symmetric}, error) &&
                               open_writer(context, &writer, paths[2], error)),
                  error) &&
              open_file_source(context, comm, &a, &readers[0], paths[0], error) &&
              open_file_source(context, comm, &b, &readers[1], paths[1], error);
    if (ok) {
        const TiledProduct product = {
            .schedule = schedule,
            .arithmetic = choose_arithmetic(a.matrix.type, b.matrix.type, TYPE_NONE),
            .operands = {&a, &b},
            .is_symmetric = is_symmetric,
            .result = &sink,
            .report = report};
        ok = multiply_tiled(context, comm, &product, error) &&
             allreduce_status(comm, !is_root || commit_writer(&writer, error), error);
    }
    close_writer(&writer);
    close_reader(&readers[0]);
    close_reader(&readers[1]);
    return ok;
}

/* Leaves the product in DIRECTORY/TOOL, or the error in DIRECTORY/TOOL.error. Returns the rounds.
 */
static int64_t run_case(const Context *context, const Communicator *comm, const char *directory,
                        ScheduleKind schedule)
{
    static const char *const tools[] = {
        [SCHEDULE_ROW_COLUMN] = "prc", [SCHEDULE_ROW_ROW] = "prr", [SCHEDULE_CANNON] = "cannon"};
    AUTO_FREE char *a = join_path(directory, "A", "");
    AUTO_FREE char *b = join_path(directory, "B", "");
    AUTO_FREE char *c = join_path(directory, tools[schedule], "");
    AUTO_FREE char *error_path = join_path(directory, tools[schedule], ".error");
    bool has_b = access(b, F_OK) == 0;
    broadcast_bytes(comm, &has_b, sizeof has_b);
    ProductReport report;
    Error error;
    if (multiply_files(context, comm, schedule, (char *[]){a, has_b ? b : a, c}, &report, &error))
        return report.round_count;
    if (comm->rank == ROOT_RANK) {
        FILE *file = fopen(error_path, "w");
        if (!file || fputs(error.message, file) < 0 || fclose(file) != 0)
            abort();
    }
    return 0;
}

int main(int argc, char **argv)
{
    Communicator world;
    Error error;
    const Context context = {.pool = create_thread_pool(1, &error),
                             .memory_budget = strtoll(argv[1], nullptr, 10),
                             .kernel_name = getenv("RINGMAT_KERNEL"),
                             .temporary_directory = "."};
    if (!context.pool || !init_world(&world, &error))
        return EXIT_FAILURE;
    int64_t max_rounds = 0;
    for (int i = 2; i < argc; i++)
        for (ScheduleKind schedule = SCHEDULE_ROW_COLUMN; schedule <= SCHEDULE_CANNON; schedule++)
            max_rounds = max64(max_rounds, run_case(&context, &world, argv[i], schedule));
    if (world.rank == ROOT_RANK)
        printf("%" PRId64 "\n", max_rounds);
    destroy_thread_pool(context.pool);
    finalize_world();
    return EXIT_SUCCESS;
}
