/* A graph as its edge list gives it. */
#ifndef RINGMAT_TEXT_IMPORT_GRAPH_GRAPH_H
#define RINGMAT_TEXT_IMPORT_GRAPH_GRAPH_H

#include "text/import/graph/name_set.h"
#include "text/import/values.h"

typedef struct {
    int64_t
        vertices[2]; /* the IDs of the source and the target, or their indices among the names */
    int64_t line;
} Edge;

/* From the options and from the file's own header. */
typedef struct {
    bool is_undirected, is_bipartite, sums_duplicates;
    int64_t vertex_counts[2]; /* of the rows and of the columns; 0 if unknown */
    bool may_exceed_counts;   /* they count the distinct IDs, which need not be consecutive */
} GraphSpec;

typedef struct {
    GraphSpec spec;
    Buffer edges;
    ValueList weights; /* one for each edge, or none */
    NameSet names[2];  /* for relabelling; the second has the targets of a bipartite graph */
} Graph;

static inline int64_t count_edges(const Graph *graph)
{
    return COUNT_IN(graph->edges, Edge);
}

static inline Edge *get_edges(const Graph *graph)
{
    return (void *)graph->edges.bytes;
}

/* Which set of vertices the source (0) or the target (1) of an edge belongs to. */
static inline int get_vertex_set(const Graph *graph, int endpoint)
{
    return graph->spec.is_bipartite ? endpoint : 0;
}

#endif
