/* The adjacency matrix of a graph. */
#ifndef RINGMAT_TEXT_IMPORT_GRAPH_ADJACENCY_H
#define RINGMAT_TEXT_IMPORT_GRAPH_ADJACENCY_H

#include "text/import/graph/graph.h"
#include "text/import/importer.h"

/* Writes the matrix, and adds the counts to the note. Named vertices must have been relabelled. */
[[nodiscard]] bool write_adjacency_matrix(const Graph *graph, const Importer *importer,
                                          Error *error);

#endif
