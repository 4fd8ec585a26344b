/* Telling a header of numbers from a first row of data. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_NUMERIC_HEADER_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_NUMERIC_HEADER_H

#include "text/import/layout/layout.h"

/* Classifies the first row of `data`, which has numbers and no header above it. Fails if it may be
 * either. */
[[nodiscard]] bool detect_numeric_header(const TableLayout *layout, const TextSource *source,
                                         bool *is_header, Error *error);

#endif
