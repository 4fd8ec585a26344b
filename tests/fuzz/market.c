/* Compressed text and Matrix Market. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(data, size, FUZZ_TYPE_OPTION);
    return 0;
}
