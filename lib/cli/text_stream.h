/* Text on a stream, which would pass for a complete result if a signal cut it at a line end. */
#ifndef RINGMAT_CLI_TEXT_STREAM_H
#define RINGMAT_CLI_TEXT_STREAM_H

#include "io/output.h"

/* Makes the usual fatal signals call write_failure_marker first. Does nothing for a named file or
 * a terminal. */
void mark_stream_on_fatal_signals(const Output *output);

#endif
