/* Octave's text format and matrices in brackets, which the seeds select. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(data, size, FUZZ_TYPE_OPTION);
    return 0;
}
