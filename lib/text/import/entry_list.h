/* The body of a format that declares its shape and then has one entry on each line. */
#ifndef RINGMAT_TEXT_IMPORT_ENTRY_LIST_H
#define RINGMAT_TEXT_IMPORT_ENTRY_LIST_H

#include "text/import/importer.h"

typedef enum { LIST_COORDINATES, LIST_COLUMN_MAJOR, LIST_DIAGONAL } ListOrder;

/* With a symmetry, only one triangle is listed. */
typedef enum { LIST_GENERAL, LIST_SYMMETRIC, LIST_SKEW_SYMMETRIC } ListSymmetry;

typedef struct {
    ListOrder order;
    ListSymmetry symmetry;
    bool is_pattern;     /* the lines have no value, and the entries are 1 */
    DataType value_type; /* TYPE_INT64, TYPE_FLOAT64, or TYPE_NONE to infer it */
    int64_t rows, cols;
    int64_t entry_count; /* for LIST_COORDINATES */
    Tokenizer start;     /* on the line that completes the declaration */
} EntryListSpec;

/* Values for the same coordinates add up. */
[[nodiscard]] bool import_entry_list(const Importer *importer, EntryListSpec spec, Error *error);

#endif
