/* Option values: lists of rows or columns, and numbers, which the C library reads too. */
#include "fuzz.h"
#include "matrix/selection.h"
#include "text/number.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_list(const char *text, int64_t extent)
{
    Selection selection;
    Error error;
    if (parse_selection(&selection, text, &error) &&
        bound_selection(&selection, extent, "row", &error)) {
        int64_t end = -1;
        for (const IndexRange *range = selection.ranges; range < selection.ranges + selection.count;
             range++) {
            assert(range->start > end && range->end > range->start && range->end <= extent);
            end = range->end;
        }
        assert(get_selection_size(&selection) > 0 && get_selection_size(&selection) <= extent);
    }
    free_selection(&selection);
}

static void check_number(char *text)
{
    const char *end = strchr(text, '\0');
    const Number inferred = parse_number(text, end, TYPE_NONE);
    const Number integer = parse_number(text, end, TYPE_INT64);
    const Number is_float32 = parse_number(text, end, TYPE_FLOAT32);
    char *exponent = strpbrk(text, "dD"), *stop;
    if (exponent)
        *exponent = 'e';
    const double value = strtod(text, &stop);
    assert(inferred.kind == NUMBER_INVALID || stop == end);
    assert(inferred.kind != NUMBER_INTEGER || inferred.as.integer == strtoll(text, nullptr, 10));
    assert(inferred.kind != NUMBER_FLOAT || inferred.as.float64 == value || isnan(value));
    assert(integer.kind != NUMBER_INTEGER || (double)integer.as.integer == value);
    assert(is_float32.kind != NUMBER_FLOAT || is_float32.as.float64 == strtof(text, nullptr) ||
           isnan(value));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    assert(text);
    check_list(text, 50);
    check_list(text, DIMENSION_MAX);
    check_number(text);
    free(text);
    return 0;
}
