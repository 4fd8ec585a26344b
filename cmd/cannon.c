#include "cli/multiplier.h"

static const char summary[] =
    "Writes C = A * B, exactly for integers. Under mpirun the ranks form a torus, on\n"
    "which A moves left and B up. M is optional for .npy files.";

int main(int argc, char **argv)
{
    return run_multiplier("cannon", summary, SCHEDULE_CANNON, argc, argv);
}
