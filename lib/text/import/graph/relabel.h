/* Numbering named vertices. */
#ifndef RINGMAT_TEXT_IMPORT_GRAPH_RELABEL_H
#define RINGMAT_TEXT_IMPORT_GRAPH_RELABEL_H

#include "text/import/graph/graph.h"
#include "text/import/source.h"

/* Numbers each set of vertices from 0: in ascending order if all names are integers, and otherwise
 * in order of appearance. Updates the edges and the vertex counts, and writes the map and the names
 * files of the source's options. */
[[nodiscard]] bool relabel_vertices(Graph *graph, const TextSource *source, Error *error);

#endif
