/* The public interface of ringmat. */
#ifndef RINGMAT_H
#define RINGMAT_H

#include <stdint.h>

/* The class of a failure. */
typedef enum {
    RM_OK,
    RM_INVALID_INPUT, /* malformed data, or arguments that do not agree */
    RM_OVERFLOW,      /* a value does not fit the result's type */
    RM_INEXACT,       /* a value that must be exact would be rounded */
    RM_OUT_OF_MEMORY,
    RM_SYSTEM_ERROR, /* a system call failed, or a required library is missing */
} rm_status;

typedef enum {
    RM_TYPE_AUTO,
    RM_TYPE_BOOL, /* operands only */
    RM_TYPE_INT8,
    RM_TYPE_UINT8,
    RM_TYPE_INT16,
    RM_TYPE_UINT16,
    RM_TYPE_INT32,
    RM_TYPE_UINT32,
    RM_TYPE_INT64,
    RM_TYPE_UINT64,  /* with values up to INT64_MAX */
    RM_TYPE_FLOAT16, /* operands only */
    RM_TYPE_FLOAT32,
    RM_TYPE_FLOAT64,
} rm_type;

/* A matrix in the caller's memory, aligned for its type. A transpose is a swap of the dimensions
 * and of the strides. */
typedef struct {
    void *data;
    rm_type type;
    int64_t rows, cols;
    int64_t row_stride, col_stride; /* in entries */
} rm_view;

/* The rules are those of "Arithmetic" in ringmat(7). */
typedef struct {
    /* With RM_TYPE_AUTO, that of a given C, or else the operands' common type; but int64 where no
     * bound proves that int32 suffices. */
    rm_type result_type;
} rm_arithmetic;

/* Zero selects the default of each. Pointers must stay valid as long as the context. */
typedef struct {
    int thread_count;
    int64_t memory_budget;   /* bytes of workspace */
    const char *kernel_name; /* as RINGMAT_KERNEL in ringmat(7) */
    /* Called often, on the thread that called the library. */
    void (*report_progress)(void *user_data, double fraction_done);
    void *user_data;
} rm_options;

/* Threads, settings and the last error. One thread at a time may use it. */
typedef struct rm_context rm_context;

/* Returns a null pointer if there is no memory. */
rm_context *rm_create_context(const rm_options *options);
void rm_destroy_context(rm_context *context);

/* Describes the last failure, until the next call with this context. */
const char *rm_get_error_message(const rm_context *context);

/* Sets C = A * B. If c->data is null, C is allocated, row-major, for the caller to free(3).
 * Otherwise it must not overlap A or B, and its entries are undefined after a failure. */
rm_status rm_gemm(rm_context *context, rm_arithmetic arithmetic, rm_view a, rm_view b, rm_view *c);

#endif
