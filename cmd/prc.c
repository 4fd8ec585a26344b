#include "cli/multiplier.h"

static const char summary[] =
    "Writes C = A * B, exactly for integers. Under mpirun each rank keeps rows of A\n"
    "while B's columns go round a ring. M is optional for .npy files.";

int main(int argc, char **argv)
{
    return run_multiplier("prc", summary, SCHEDULE_ROW_COLUMN, argc, argv);
}
