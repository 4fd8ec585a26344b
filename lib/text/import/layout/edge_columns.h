/* Which columns of an edge list hold the vertices and the weight. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_EDGE_COLUMNS_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_EDGE_COLUMNS_H

#include "text/import/layout/column_names.h"
#include "text/import/layout/layout.h"

typedef struct {
    int64_t indices[ROLE_WEIGHT + 1]; /* by ColumnRole, from 0; the weight's may be NO_COLUMN */
    bool ignores_others;              /* otherwise a further field is an error */
} EdgeColumns;

[[nodiscard]] bool choose_edge_columns(EdgeColumns *columns, const TableLayout *layout,
                                       const TextSource *source, Error *error);

#endif
