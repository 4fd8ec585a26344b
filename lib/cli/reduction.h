/* The --reduce option of pi-demo and mandelbrot-demo: how the ranks add up their counts. */
#ifndef RINGMAT_CLI_REDUCTION_H
#define RINGMAT_CLI_REDUCTION_H

#include "cli/cli.h"
#include "collective/algorithm.h"

#define OPTION_REDUCE(value) \
    OPTION_VALUE("reduce", "R", value, "mpi, gather, or an algorithm for reduce (default binomial)")

/* The value of --reduce; the default for nullptr. Exits through usage_error on an unknown name. */
const CollectiveAlgorithm *parse_reduce_option(const char *text);

/* Sets rank 0's `totals` to the sums of all ranks' `counts`. With -v it lists the messages. */
void reduce_counts(const CollectiveAlgorithm *algorithm, const Communicator *comm,
                   const int64_t *counts, int64_t *totals, int64_t length);

#endif
