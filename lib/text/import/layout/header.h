/* Telling titles and a header from the data. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_HEADER_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_HEADER_H

#include "text/import/layout/layout.h"

/* Sets `data`, `header` and `is_header_comment` from the sample. `data` may end up empty. */
[[nodiscard]] bool detect_header(TableLayout *layout, const TextSource *source, Error *error);

/* Whether the first field of `data` is evidently a label that `heading` has no name for. */
bool has_unnamed_label(const SampleRow *heading, const SampleRow *data,
                       const ImportOptions *options);

#endif
