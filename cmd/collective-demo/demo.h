/* The ways in which collective-demo reports on an algorithm. All ranks call each of them, and only
 * rank 0 prints. */
#ifndef RINGMAT_COLLECTIVE_DEMO_H
#define RINGMAT_COLLECTIVE_DEMO_H

#include "collective/test_case.h"

/* An algorithm, with the count, root, operator and blocks to run it on. */
typedef struct {
    const CollectiveAlgorithm *algorithm;
    CollectiveArgs settings;
} DemoRun;

/* Each rank's input and output in the test case that has just run. */
void show_values(CollectiveComm *comm, const TestCase *test);

/* A Graphviz diagram, with one panel for each run that is added. */
typedef struct {
    int panel_count;
    int64_t bottom; /* of the last panel, in points from the top */
} Diagram;

/* These are for rank 0 alone. The messages are in the order of gather_trace. */
void add_panel(Diagram *diagram, const char *caption, int p, Traffic traffic,
               const MessageRecord *messages);
void finish_diagram(const Diagram *diagram);

/* A run's count or blocks that the benchmark chooses. */
constexpr int AUTOMATIC = -1;

/* Times the runs, which share a collective. Fails on all ranks or on none. */
[[nodiscard]]
bool run_benchmark(CollectiveComm *comm, const DemoRun runs[], int count, Error *error);

/* The error for a result that is not the MPI library's. Returns false. */
static inline bool fail_with_mismatch(Error *error, const CollectiveAlgorithm *algorithm)
{
    return FAIL(error, "%s %s: the result differs from the MPI library's",
                collective_names[algorithm->collective], algorithm->name);
}

#endif
