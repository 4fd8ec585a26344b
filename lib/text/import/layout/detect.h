/* The layout detection that tables and edge lists share. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_DETECT_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_DETECT_H

#include "text/import/layout/layout.h"

/* Examines the head from `start`, whose delimiter may be 0. Where two readings are plausible it
 * fails, and names the option that selects each. Release the result with free(3). */
[[nodiscard]] TableLayout *detect_layout(const TextSource *source, Tokenizer start, Error *error);

#endif
