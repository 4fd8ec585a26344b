/* What the fuzzers share. Each of the other .c files here is one fuzzer. */
#ifndef RINGMAT_TESTS_FUZZ_H
#define RINGMAT_TESTS_FUZZ_H

#include "base/context.h"

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A context with one thread. */
const Context *get_fuzz_context(void);

/* The path of a file that holds the bytes, until the next call. */
const char *write_fuzz_file(const uint8_t *data, size_t size);

/* Aborts unless the error names the file. */
void check_error_names_file(const Error *error, const char *path);

typedef enum { FUZZ_TYPE_OPTION, FUZZ_TABLE_OPTIONS, FUZZ_EDGE_OPTIONS } FuzzedOptions;

/* Imports all but the first four bytes, which choose the options. An accepted input must give a
 * complete matrix. */
void fuzz_import(const uint8_t *data, size_t size, FuzzedOptions fuzzed);

#endif
