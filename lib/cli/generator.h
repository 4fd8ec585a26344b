/* Tools that compute each block of a matrix from its position. */
#ifndef RINGMAT_CLI_GENERATOR_H
#define RINGMAT_CLI_GENERATOR_H

#include "cli/job.h"

#define OPTION_RAW(flag) OPTION_FLAG("raw", flag, "write the headerless course format: M x M int32")

/* The output for the operands `file M [cols]`, --type and --raw. Exits on a usage error. */
OutputSpec parse_generator_spec(Arguments arguments, const char *type, bool headerless);

/* Fills a contiguous view with the block at `origin`. Runs on any thread. */
typedef void Generator(View block, Position origin, const void *user_data);

Generator generate_identity;

/* Appends all entries of a matrix that was begun. */
[[nodiscard]] bool append_generated_entries(Job *job, Generator *generator, const void *user_data,
                                            Error *error);

/* Runs a job that writes the matrix, and returns the exit status. */
[[nodiscard]] int run_generator(const char *path, OutputSpec spec, Generator *generator,
                                const void *user_data);

#endif
