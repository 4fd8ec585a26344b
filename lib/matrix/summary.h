/* Statistics of a matrix that can be merged over its blocks. Runs on the calling thread. */
#ifndef RINGMAT_MATRIX_SUMMARY_H
#define RINGMAT_MATRIX_SUMMARY_H

#include "matrix/sum.h"

/* Only the part for the matrix's kind of type is meaningful. */
typedef struct {
    int64_t nonzero_count; /* NaN counts */
    struct {
        int64_t min, max;
        Int128 sum, trace;
    } integer;
    struct {
        double min, max; /* NaN if any entry is */
        RunningSum sum, trace;
    } float64;
} Summary;

/* The summary of no entries. */
Summary make_empty_summary(void);

/* For a contiguous int64 or float64 block of 1 to 2^31 entries, at `origin` in its matrix. */
Summary summarise_block(View block, Position origin);

void merge_summary(Summary *summary, const Summary *other);

#endif
