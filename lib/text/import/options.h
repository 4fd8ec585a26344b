/* The user's choices for an import, as in putMatrix(1). */
#ifndef RINGMAT_TEXT_IMPORT_OPTIONS_H
#define RINGMAT_TEXT_IMPORT_OPTIONS_H

#include "io/output.h"
#include "text/names.h"
#include "text/number.h"

typedef enum { CHOICE_AUTO, CHOICE_YES, CHOICE_NO } LayoutChoice;

/* A zero field leaves the choice to the text. */
typedef struct {
    DataType type;
    char delimiter; /* ' ' for runs of spaces and tabs */
    char decimal;   /* '.' or ',' */
    char comment;
    int64_t skipped_lines, footer_lines;
    bool keeps_total_row;
    LayoutChoice header, labels;
    const char *cols; /* a list that parse_selection accepts */
    Number missing;   /* parsed for `type` */
    bool digits;
    Output *name_outputs[2]; /* by NameAxis */

    bool edges, undirected, simple, bipartite, sum_duplicates;
    int64_t vertex_counts[2]; /* of the rows and of the columns */
    Output *map;              /* if set, vertices are renumbered, and their names written here */
} ImportOptions;

/* The name of a given option that describes a table or an edge list, or nullptr. A format that
 * declares its own layout rejects those instead of ignoring them. */
static inline const char *find_layout_option(const ImportOptions *options)
{
    return options->edges                        ? "--edges"
           : options->cols                       ? "--cols"
           : options->delimiter                  ? "--delimiter"
           : options->decimal                    ? "--decimal"
           : options->missing.kind               ? "--missing"
           : options->header == CHOICE_YES       ? "--header"
           : options->labels == CHOICE_YES       ? "--labels"
           : options->digits                     ? "--digits"
           : options->name_outputs[ROW_NAMES]    ? "--row-names"
           : options->name_outputs[COLUMN_NAMES] ? "--col-names"
                                                 : nullptr;
}

#endif
