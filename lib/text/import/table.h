/* Tables: the selected fields of every row, written as they are read. */
#ifndef RINGMAT_TEXT_IMPORT_TABLE_H
#define RINGMAT_TEXT_IMPORT_TABLE_H

#include "text/import/importer.h"

/* Imports the rows after `start`, whose delimiter is ignored. */
[[nodiscard]] bool import_table(const Importer *importer, Tokenizer start, int64_t *row_count,
                                Error *error);

#endif
