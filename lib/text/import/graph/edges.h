/* Edge lists: lines of "from to" or "from to weight". */
#ifndef RINGMAT_TEXT_IMPORT_GRAPH_EDGES_H
#define RINGMAT_TEXT_IMPORT_GRAPH_EDGES_H

#include "text/import/graph/dialects.h"
#include "text/import/importer.h"

[[nodiscard]] bool detect_edge_dialect(const TextSource *source, EdgeDialect *dialect,
                                       Error *error);

[[nodiscard]] bool import_edges(const Importer *importer, const EdgeDialect *dialect, Error *error);

#endif
