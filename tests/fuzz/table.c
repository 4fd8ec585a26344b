/* Tables, rows of digits and lists of entries. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_import(data, size, FUZZ_TABLE_OPTIONS);
    return 0;
}
