#include "base/memory.h"
#include "cli/argument.h"
#include "cli/cli.h"
#include "cli/launcher.h"
#include "demo.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_COUNT = 4, DEFAULT_BLOCKS = 4, MAX_BLOCKS = 65536 };

static const char *algorithm_name, *count, *root = "0", *op, *blocks;
static bool list, show, trace, dot, bench;

static const Tool tool = {
    .name = "collective-demo",
    .synopsis = "[--algorithm A] [--count N] [--root R] [--op O] [--blocks n] "
                "[--show|--trace|--dot|--bench] operation",
    .summary = "Run the algorithms for a collective operation on the ranks of mpirun, check them\n"
               "against the MPI library, and count their rounds, messages and bytes.",
    .max_operands = 1,
    .uses_mpi = true,
    .options =
        {
            OPTION_FLAG("list", &list, "print the operations and their algorithms"),
            OPTION_VALUE("algorithm", "A", &algorithm_name, "run only this one"),
            OPTION_VALUE("count", "N", &count, "64-bit values, as MPI counts them (default 4)"),
            OPTION_VALUE("root", "R", &root, "the root's rank (default 0)"),
            OPTION_VALUE("op", "O", &op, "sum (default), min, max, and, or, matmul"),
            OPTION_VALUE("blocks", "n", &blocks, "blocks of a pipelined algorithm (default 4)"),
            OPTION_FLAG("show", &show, "print each rank's values before and after"),
            OPTION_FLAG("trace", &trace, "list each round's messages"),
            OPTION_FLAG("dot", &dot, "draw the messages for Graphviz"),
            OPTION_FLAG("bench", &bench, "print predicted and measured times for many sizes"),
        },
};

typedef struct {
    int count;
    DemoRun at[MAX_ALGORITHMS];
} DemoRuns;

static int list_algorithms(Arguments arguments)
{
    const int only = arguments.count
                         ? parse_choice_argument(arguments.values[0], "operation", collective_names)
                         : -1;
    const bool is_root = start_ranks()->rank == ROOT_RANK;
    for (const CollectiveAlgorithm *const *algorithm = collective_algorithms; *algorithm;
         algorithm++) {
        if (is_root && (only < 0 || only == (int)(*algorithm)->collective))
            printf("%s %s\n", collective_names[(*algorithm)->collective], (*algorithm)->name);
    }
    return finish_tool(true, nullptr);
}

static CollectiveArgs parse_settings(void)
{
    CollectiveArgs args = {.count = bench ? AUTOMATIC : DEFAULT_COUNT,
                           .root = (int)parse_integer_argument(root, "--root", 0, INT32_MAX),
                           .op = op ? (ReduceOp)parse_choice_argument(op, "--op", reduce_op_names)
                                    : REDUCE_SUM,
                           .blocks = bench ? AUTOMATIC : DEFAULT_BLOCKS};
    if (count)
        args.count = parse_integer_argument(count, "--count", 0, MAX_COLLECTIVE_VALUES);
    if (blocks)
        args.blocks = (int)parse_integer_argument(blocks, "--blocks", 1, MAX_BLOCKS);
    return args;
}

static DemoRuns select_runs(Arguments arguments)
{
    if (arguments.count == 0)
        usage_error("name an operation; --list prints them");
    if (show + trace + dot + bench > 1)
        usage_error("choose one of --show, --trace, --dot and --bench");
    AlgorithmList chosen = find_algorithms(
        (Collective)parse_choice_argument(arguments.values[0], "operation", collective_names));
    if (algorithm_name) {
        const char *names[MAX_ALGORITHMS + 1] = {};
        for (int i = 0; i < chosen.count; i++)
            names[i] = chosen.at[i]->name;
        chosen = (AlgorithmList){
            chosen.at + parse_choice_argument(algorithm_name, "--algorithm", names), 1};
    }

    const CollectiveArgs settings = parse_settings();
    DemoRuns runs = {.count = chosen.count};
    for (int i = 0; i < chosen.count; i++)
        runs.at[i] = (DemoRun){chosen.at[i], settings};
    return runs;
}

/* Checks the options that depend on the number of ranks.  */
static void check_runs(DemoRuns *runs, int p)
{
    if (runs->at[0].settings.root >= p)
        usage_error("--root must be below the number of ranks, which is %d", p);
    int kept = 0;
    for (int i = 0; i < runs->count; i++) {
        DemoRun run = runs->at[i];
        const char *name = run.algorithm->name;
        const char *conflict = find_operator_conflict(run.algorithm, run.settings.op, p);
        if (conflict && op && algorithm_name)
            usage_error("%s cannot do %s: %s", name, op, conflict);
        if (conflict && op) {
            log_info("%s is left out: %s", name, conflict);
            continue;
        }
        if (conflict) {
            log_info("%s runs with --op max: %s", name, conflict);
            run.settings.op = REDUCE_MAX;
        }
        runs->at[kept++] = run;
    }
    runs->count = kept;
}

static void print_run_summary(CollectiveComm *comm, const CollectiveAlgorithm *algorithm,
                              bool matches, Diagram *diagram)
{
    const Traffic traffic = sum_traffic(comm);
    AUTO_FREE MessageRecord *messages = comm->is_tracing ? gather_trace(comm) : nullptr;
    if (comm->rank != ROOT_RANK)
        return;

    char summary[256];
    snprintf(summary, sizeof summary, "%s %s p=%d " TRAFFIC_FORMAT " %s",
             collective_names[algorithm->collective], algorithm->name, comm->size,
             TRAFFIC_FIELDS(traffic), matches ? "ok" : "WRONG");
    for (int64_t i = 0; trace && messages && i < traffic.messages; i++)
        printf(MESSAGE_FORMAT "\n", MESSAGE_FIELDS(messages[i]));
    if (dot)
        add_panel(diagram, summary, comm->size, traffic, messages);
    else
        puts(summary);
}

static bool run_algorithms(CollectiveComm *comm, const DemoRuns *runs, Error *error)
{
    Diagram diagram = {};
    bool ok = true;
    comm->is_tracing = trace || dot;
    for (const DemoRun *run = runs->at; ok && run < runs->at + runs->count; run++) {
        TestCase test;
        ok = create_test_case(&test, comm->base, run->algorithm->collective, run->settings, error);
        if (ok) {
            ok = run_test_case(&test, comm, run->algorithm) ||
                 fail_with_mismatch(error, run->algorithm);
            if (show)
                show_values(comm, &test);
            print_run_summary(comm, run->algorithm, ok, &diagram);
        }
        destroy_test_case(&test);
    }
    finish_diagram(&diagram);
    return ok;
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    if (list)
        return list_algorithms(arguments);
    DemoRuns runs = select_runs(arguments);

    CollectiveComm comm = create_collective_comm(start_ranks());
    Error error;
    check_runs(&runs, comm.size);
    const bool ok = bench ? run_benchmark(&comm, runs.at, runs.count, &error)
                          : run_algorithms(&comm, &runs, &error);
    if (ok && !detect_launcher().marker)
        log_info("one rank sends no messages; try: mpirun -np 8 --oversubscribe collective-demo %s",
                 arguments.values[0]);
    destroy_collective_comm(&comm);
    return finish_tool(ok, &error);
}
