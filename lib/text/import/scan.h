/* One pass over a text on all threads: chunks are parsed concurrently and consumed in order. */
#ifndef RINGMAT_TEXT_IMPORT_SCAN_H
#define RINGMAT_TEXT_IMPORT_SCAN_H

#include "text/import/chunk.h"
#include "text/import/importer.h"

typedef struct {
    const Importer *importer;
    NumberFormat format;
    Tokenizer start; /* in the source's head, which the scan takes over and frees */
    /* If positive, the scan writes the values as a matrix of this width. A width that is known only
     * later goes to the writer's `spec.cols`. */
    int64_t cols;
    /* If not empty, `parse` accepts chunks that start or end inside a row, before such a column. */
    IndexRange cut_columns;
    void *user_data;
    /* Parallel. Its error has only the cause, and the scan adds the tokenizer's location. */
    bool (*parse)(const void *user_data, TextChunk *chunk, Error *error);
    /* In order. Add `line_offset` to the chunk's line numbers. Its error includes the location. */
    bool (*consume)(void *user_data, TextChunk *chunk, int64_t line_offset, Error *error);

    /* Results. */
    int64_t filled_count;
    bool has_only_exponents; /* the values are floats, since no integer is written without one */
} TextScan;

[[nodiscard]] bool run_scan(TextScan *scan, Error *error);

#endif
