/* Totals that the sample shows. A last row of totals is found by the scan of the table. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_TOTALS_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_TOTALS_H

#include "text/import/layout/layout.h"

/* Fails if the first row, or the first or last column of data, is named as a total and holds the
 * sums of the others. */
[[nodiscard]] bool check_no_totals(const TableLayout *layout, const TextSource *source,
                                   Error *error);

#endif
