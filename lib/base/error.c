#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void set_error(Error *error, rm_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void set_errno_error(Error *error, const char *subject)
{
    set_error(error, errno == ENOMEM ? RM_OUT_OF_MEMORY : RM_SYSTEM_ERROR, "%s", strerror(errno));
    prefix_error(error, subject);
}

void prefix_error(Error *error, const char *subject)
{
    const Error cause = *error;
    /* A long path is truncated at its start, so that the cause always fits. */
    const size_t length = strlen(subject), max_length = sizeof error->message / 2;
    if (length > max_length)
        set_error(error, cause.status, "...%s: %s", subject + length - max_length, cause.message);
    else
        set_error(error, cause.status, "%s: %s", subject, cause.message);
}

void append_error(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = strlen(error->message);
    vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
    va_end(arguments);
}
