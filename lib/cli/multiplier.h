/* The command line of prc, prr and cannon, which differ only in their schedule. */
#ifndef RINGMAT_CLI_MULTIPLIER_H
#define RINGMAT_CLI_MULTIPLIER_H

#include "driver/schedule.h"

/* Returns the exit status. */
[[nodiscard]] int run_multiplier(const char *name, const char *summary, ScheduleKind schedule,
                                 int argc, char **argv);

#endif
