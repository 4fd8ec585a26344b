/* Which columns of a table are read, and their names. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_TABLE_COLUMNS_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_TABLE_COLUMNS_H

#include "matrix/selection.h"
#include "text/import/layout/layout.h"

typedef struct {
    Selection selection;  /* without the labels; release with free_selection */
    int64_t label_column; /* before the first selected one, or NO_COLUMN */
    Excerpt end_names[2]; /* of the first and the last selected column */
    bool ends_with_totals;
} TableColumns;

[[nodiscard]] bool choose_table_columns(TableColumns *columns, const TableLayout *layout,
                                        const TextSource *source, Error *error);

/* Writes the names of the selected columns, one on each line. */
[[nodiscard]] bool write_column_names(const TableColumns *columns, const TableLayout *layout,
                                      const TextSource *source, Output *output, Error *error);

#endif
