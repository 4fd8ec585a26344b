/* Edge lists that announce their format. Each parse_*_header function leaves a zeroed dialect
 * unchanged unless the source's head has that format, and fails if it cannot be read. */
#ifndef RINGMAT_TEXT_IMPORT_GRAPH_DIALECTS_H
#define RINGMAT_TEXT_IMPORT_GRAPH_DIALECTS_H

#include "text/import/chunk.h"
#include "text/import/graph/graph.h"
#include "text/import/source.h"

typedef struct {
    const char *name; /* such as "a SNAP edge list"; nullptr for a plain list */
    GraphSpec spec;
    int64_t header_lines; /* up to the last one that announces the format; 0 if there is none */
    bool has_timestamps;  /* may follow the weight */

    /* If `delimiter` is set, the lines have this fixed form and no layout is detected. */
    char delimiter;
    char edge_tag;      /* if set, the first field of an edge's line; other lines are skipped */
    int64_t edge_count; /* with an `edge_tag` */
    bool is_weighted;
    bool (*read_weight)(TextChunk *chunk, Error *error); /* if it is not a plain number */
} EdgeDialect;

[[nodiscard]] bool parse_konect_header(const TextSource *source, EdgeDialect *dialect,
                                       Error *error);
[[nodiscard]] bool parse_snap_header(const TextSource *source, EdgeDialect *dialect, Error *error);
[[nodiscard]] bool parse_dimacs_header(const TextSource *source, EdgeDialect *dialect,
                                       Error *error);
[[nodiscard]] bool parse_networkx_header(const TextSource *source, EdgeDialect *dialect,
                                         Error *error);

#endif
