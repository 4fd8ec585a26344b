/* A set of rows or columns, written as for cut(1): "2,5-7,9-" or "-3". The order and
 * repetition in the list make no difference. */
#ifndef RINGMAT_MATRIX_SELECTION_H
#define RINGMAT_MATRIX_SELECTION_H

#include "base/error.h"
#include "base/size.h"

#include <stdint.h>

typedef struct {
    IndexRange *ranges; /* ascending, none empty, with gaps between them */
    int64_t count;
    int64_t max_number; /* the largest number in the list, counting from 1 */
} Selection;

/* nullptr selects everything. The error quotes the invalid item, but does not name the option. */
[[nodiscard]] bool parse_selection(Selection *selection, const char *list, Error *error);

/* Ends an open range at `extent`. Fails with "has 4 columns, so there is no column 7" if the list
 * goes beyond it; `unit` is "row" or "column". */
[[nodiscard]] bool bound_selection(Selection *selection, int64_t extent, const char *unit,
                                   Error *error);

/* The number of selected indices, after bound_selection. */
int64_t get_selection_size(const Selection *selection);

/* Counts the selected indices in a range and, unless `offsets` is nullptr, stores their offsets
 * from its start. */
int64_t list_selected(const Selection *selection, IndexRange range, int32_t *offsets);

/* Safe on a zeroed Selection, and after a failed parse. */
void free_selection(Selection *selection);

#endif
