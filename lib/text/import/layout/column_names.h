/* Names that have a conventional meaning in a header or as a label. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_COLUMN_NAMES_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_COLUMN_NAMES_H

#include "text/tokenizer.h"

typedef enum {
    ROLE_SOURCE,
    ROLE_TARGET,
    ROLE_WEIGHT,
    ROLE_TIME,
    ROLE_ID,
    ROLE_UNKNOWN,
} ColumnRole;

ColumnRole get_column_role(TextField name);

/* Matches id, sample_id, OTU ID, GeneID, userId and ID_REF, but not "grid" or "idea". ROLE_ID also
 * covers ordinary words such as "sample". */
bool is_id_name(TextField name);

/* Whether the first fields of a row include both ROLE_SOURCE and ROLE_TARGET. */
bool has_endpoint_names(Tokenizer row);

/* Whether a label marks a row of totals. */
bool is_total_label(TextField label);

#endif
