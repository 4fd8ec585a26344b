/* Failures that carry their cause. A function that can fail returns false or nullptr and fills an
 * Error, which is undefined after a success. */
#ifndef RINGMAT_BASE_ERROR_H
#define RINGMAT_BASE_ERROR_H

#include "ringmat.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    rm_status status;
    char message[1024]; /* "file: cause", with no tool name and no newline */
} Error;

void set_error(Error *error, rm_status status, const char *format, ...) PRINTF_LIKE(3);

/* Sets the message to "subject: " and the description of errno. */
void set_errno_error(Error *error, const char *subject);

/* Inserts "subject: " before the message. */
void prefix_error(Error *error, const char *subject);

/* Appends to the message, as a caller does that can suggest a remedy. */
void append_error(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* These set or amend the error and evaluate to false, for use in a return statement. */
#define FAIL_AS(error, status, ...) (set_error(error, status, __VA_ARGS__), false)
#define FAIL(error, ...) FAIL_AS(error, RM_INVALID_INPUT, __VA_ARGS__)

static inline bool fail_with_errno(Error *error, const char *subject)
{
    set_errno_error(error, subject);
    return false;
}

static inline bool fail_with_prefix(Error *error, const char *subject)
{
    prefix_error(error, subject);
    return false;
}

#endif
