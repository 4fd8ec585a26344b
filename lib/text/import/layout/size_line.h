/* A first line that gives sizes: "rows cols", "cols rows", "n", "vertices edges" or
 * "rows cols entries". */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_SIZE_LINE_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_SIZE_LINE_H

#include "text/import/layout/layout.h"

/* Sets `sizes`, and removes the line from `data` if it cannot be data. */
[[nodiscard]] bool detect_size_line(TableLayout *layout, const TextSource *source, Error *error);

/* Call it with the number of rows that were read as data. */
[[nodiscard]] bool check_size_line(const SizeLine *sizes, int64_t row_count,
                                   const TextSource *source, Error *error);

#endif
