#include "base/size.h"

#include <stdio.h>

SizeText format_size(int64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 1024; unit++)
        amount /= 1024;

    SizeText size;
    snprintf(size.text, sizeof size.text, "%s%.*f %s", bytes == INT64_MAX ? "over " : "", unit > 0,
             amount, units[unit]);
    return size;
}
