/* Lines of other programs that would pass for a title, a header or a labelled row. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_FOREIGN_LINES_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_FOREIGN_LINES_H

#include "text/import/layout/sample.h"

[[nodiscard]] bool check_no_foreign_lines(const RowSample *sample, const TextSource *source,
                                          Error *error);

#endif
