/* Telling row labels from the data. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_LABELS_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_LABELS_H

#include "text/import/layout/layout.h"

/* Sets `header_offset`, `label_column`, `metadata_columns` and `has_inferred_labels`. */
[[nodiscard]] bool detect_labels(TableLayout *layout, const TextSource *source, Error *error);

#endif
