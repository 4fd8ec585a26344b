/* The header that pandas writes for columns with several levels of names. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_HEADER_LEVELS_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_HEADER_LEVELS_H

#include "text/import/layout/layout.h"

/* If `data` starts with such a header, sets `header` to its last level and `index_columns`, and
 * removes it from `data`. Fails if a level may be data. */
[[nodiscard]] bool detect_header_levels(TableLayout *layout, const TextSource *source,
                                        Error *error);

#endif
