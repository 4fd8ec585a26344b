/* Edge lists: plain, KONECT, SNAP, DIMACS and NetworkX. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(data, size, FUZZ_EDGE_OPTIONS);
    return 0;
}
