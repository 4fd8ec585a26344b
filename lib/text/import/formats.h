/* The formats of import_matrix, each in its own file. A has_* function examines only the head. */
#ifndef RINGMAT_TEXT_IMPORT_FORMATS_H
#define RINGMAT_TEXT_IMPORT_FORMATS_H

#include "text/import/importer.h"

bool has_market_banner(const TextSource *source);
[[nodiscard]] bool import_market(const Importer *importer, Error *error);

bool has_entry_lines(const TextSource *source);
[[nodiscard]] bool import_entries(const Importer *importer, Error *error);

bool has_bracketed_rows(const TextSource *source);
[[nodiscard]] bool import_brackets(const Importer *importer, Error *error);

bool has_r_vector(const TextSource *source);
[[nodiscard]] bool import_r_vector(const Importer *importer, Error *error);

bool has_octave_header(const TextSource *source);
[[nodiscard]] bool import_octave(const Importer *importer, Error *error);

[[nodiscard]] bool import_digit_rows(const Importer *importer, Error *error);

#endif
