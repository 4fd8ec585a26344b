#include "text/import/graph/edges.h"

#include "base/memory.h"
#include "text/import/graph/adjacency.h"
#include "text/import/graph/relabel.h"
#include "text/import/layout/detect.h"
#include "text/import/layout/edge_columns.h"
#include "text/import/layout/size_line.h"
#include "text/import/scan.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    const Importer *importer;
    const EdgeDialect *dialect;
    EdgeColumns columns;
    ColumnRole roles[ROLE_WEIGHT + 1]; /* in the order of their columns */
    int role_count;
    int64_t first_line;
    SizeLine sizes;
    bool may_start_with_header; /* only the whole list can show that the first row is an edge */
    Graph graph;
} EdgeImport;

/* For relabelling, *vertex is the length of the name that this appends to the chunk's names. */
static inline bool read_vertex(TextChunk *chunk, bool is_named, int64_t *vertex, Error *error)
{
    Tokenizer *row = &chunk->tokenizer;
    if (!row->has_field)
        return FAIL(error, "an edge needs two vertices");
    if (!is_named && *row->position != '-' && read_integer_field(row, vertex))
        return true;
    TextField field;
    if (!read_field(row, &field, error))
        return false;
    const int64_t length = get_field_length(field);
    if (length == 0)
        return FAIL(error, "the vertex is missing");
    if (is_named) {
        if (!reserve_buffer(&chunk->names, length, error))
            return false;
        char *name = get_buffer_end(&chunk->names);
        chunk->names.length += *vertex = unquote_field(name, length, field) - name;
        return true;
    }
    const Number id = parse_number(field.start, field.end, TYPE_INT64);
    *vertex = id.as.integer;
    return (id.kind == NUMBER_INTEGER && *vertex >= 0) ||
           FAIL(error, "%s is not a vertex number; --relabel reads names",
                format_excerpt(field).text);
}

static bool read_edge_weight(const EdgeImport *list, TextChunk *chunk, Error *error)
{
    if (!chunk->tokenizer.has_field)
        return FAIL(error,
                    "the edge has no weight, but that on line %" PRId64
                    " has; --simple ignores weights",
                    list->first_line);
    return list->dialect->read_weight ? list->dialect->read_weight(chunk, error)
                                      : read_numbers(chunk, 1, error);
}

static bool check_further_fields(const EdgeImport *list, Tokenizer *row, Error *error)
{
    for (TextField field; row->has_field;) {
        if (!read_field(row, &field, error))
            return false;
        if (field.start == field.end || list->columns.ignores_others)
            continue;
        if (list->role_count > ROLE_WEIGHT)
            return FAIL(error, "more columns than from, to and weight; --simple ignores all after "
                               "the second, and --cols chooses them");
        return FAIL(error,
                    "the edge has a third column, but that on line %" PRId64
                    " has none; --simple ignores it",
                    list->first_line);
    }
    return true;
}

/* Sets *is_edge for the line at the position. */
static inline bool classify_edge_line(const EdgeImport *list, const Tokenizer *line, bool *is_edge,
                                      Error *error)
{
    const char first = *line->position, tag = list->dialect->edge_tag;
    *is_edge = is_digit(first) && !tag;
    if (*is_edge)
        return true;
    const bool is_comment = is_at_comment(line);
    *is_edge = !is_comment && !is_at_empty_row(line) && (!tag || first == tag);
    if (is_comment && list->importer->options->map && first != line->comment &&
        isalpha((unsigned char)line->position[1]))
        return FAIL(error,
                    "this may be a comment or an edge; put its first name in quotes, or "
                    "specify --comment '%c'",
                    first);
    return *is_edge || is_comment || !tag || first == 'c' || first == 'p' || first == 'n' ||
           FAIL(error, "expected a line that starts with '%c' in %s", tag, list->dialect->name);
}

static bool parse_edges(const void *user_data, TextChunk *chunk, Error *error)
{
    const EdgeImport *list = user_data;
    const bool is_named = list->importer->options->map;
    Tokenizer *row = &chunk->tokenizer;
    for (bool is_edge; advance_to_line(row);) {
        if (!classify_edge_line(list, row, &is_edge, error))
            return false;
        if (!is_edge)
            continue;
        Edge edge = {.line = row->line};
        for (int i = 0; i < list->role_count; i++) {
            const ColumnRole role = list->roles[i];
            if (!skip_fields(row, list->columns.indices[role], error) ||
                !(role == ROLE_WEIGHT ? read_edge_weight(list, chunk, error)
                                      : read_vertex(chunk, is_named, &edge.vertices[role], error)))
                return false;
        }
        if ((row->has_field && !check_further_fields(list, row, error)) ||
            !append_bytes(&chunk->records, &edge, sizeof edge, error))
            return false;
    }
    return true;
}

static bool collect_edges(void *user_data, TextChunk *chunk, int64_t line_offset, Error *error)
{
    EdgeImport *list = user_data;
    Graph *graph = &list->graph;
    Edge *edges = (void *)chunk->records.bytes;
    const bool is_swapped = list->columns.indices[ROLE_TARGET] < list->columns.indices[ROLE_SOURCE];
    TextField name = {.end = chunk->names.bytes};
    for (Edge *edge = edges; edge < edges + COUNT_IN(chunk->records, Edge); edge++) {
        edge->line += line_offset;
        for (int i = 0; name.end && i < 2; i++) {
            const int endpoint = i ^ is_swapped;
            name = (TextField){.start = name.end, .end = name.end + edge->vertices[endpoint]};
            if (!insert_name(&graph->names[get_vertex_set(graph, endpoint)], name,
                             &edge->vertices[endpoint], error))
                return fail_with_location(list->importer->source, edge->line, 0, error);
        }
    }
    return (append_bytes(&graph->edges, edges, chunk->records.length, error) &&
            append_values(&graph->weights, &chunk->values, error)) ||
           fail_with_location(list->importer->source, 0, 0, error);
}

/* The options add to what the file declares, and --vertices overrides it. */
static bool choose_graph_spec(GraphSpec *spec, const TextSource *source, const EdgeDialect *dialect,
                              Error *error)
{
    const ImportOptions *options = source->options;
    *spec = dialect->spec;
    spec->is_undirected |= options->undirected;
    spec->is_bipartite |= options->bipartite;
    spec->sums_duplicates = options->sum_duplicates || (spec->sums_duplicates && !options->simple);
    if (options->vertex_counts[0] > 0) {
        memcpy(spec->vertex_counts, options->vertex_counts, sizeof spec->vertex_counts);
        spec->may_exceed_counts = false;
    }
    return !spec->is_undirected || !spec->is_bipartite ||
           FAIL_AT(source, 0, 0, error, "is %s that declares %s graph, so %s does not apply",
                   dialect->name, options->bipartite ? "an undirected" : "a bipartite",
                   options->bipartite ? "--bipartite" : "--undirected");
}

static bool use_fixed_layout(EdgeImport *list, TextScan *scan, Error *error)
{
    const EdgeDialect *dialect = list->dialect;
    const ImportOptions *options = list->importer->options;
    const int64_t first = dialect->edge_tag != 0;
    if (options->cols || options->header == CHOICE_YES || options->labels == CHOICE_YES)
        return FAIL_AT(list->importer->source, 0, 0, error,
                       "is %s, so --cols, --header and --labels do not apply", dialect->name);
    list->columns = (EdgeColumns){
        {first, first + 1, dialect->is_weighted && !options->simple ? first + 2 : NO_COLUMN},
        .ignores_others = options->simple};
    scan->start = get_head_tokenizer(list->importer->source, dialect->delimiter);
    scan->format = (NumberFormat){.type = options->type, .missing = options->missing};
    Tokenizer row = scan->start;
    while (advance_to_row(&row) && dialect->edge_tag && *row.position != dialect->edge_tag) {
    }
    list->first_line = row.line;
    return true;
}

static bool use_detected_layout(EdgeImport *list, TextScan *scan, Error *error)
{
    const TextSource *source = list->importer->source;
    const ImportOptions *options = source->options;
    AUTO_FREE TableLayout *layout =
        detect_layout(source, get_head_tokenizer(source, options->delimiter), error);
    if (!layout || !choose_edge_columns(&list->columns, layout, source, error))
        return false;
    const SampleRow *first = layout->data.first;
    list->columns.ignores_others |= list->dialect->has_timestamps && layout->width > 2;
    list->first_line = layout->first_line;
    list->may_start_with_header = options->map && options->header == CHOICE_AUTO &&
                                  !layout->header && first->numbers == 0 && !list->dialect->name;
    scan->format = get_number_format(layout->data, options);
    /* Comments above the first row are never taken for edges. */
    scan->start = first->start;
    scan->start.in_row = false;
    if (layout->sizes.state == SIZES_SKIPPED || !list->dialect->name)
        list->sizes = layout->sizes;
    int64_t *counts = list->graph.spec.vertex_counts;
    if (list->sizes.state == SIZES_SKIPPED && counts[0] == 0 && !list->graph.spec.is_bipartite)
        counts[0] = counts[1] = list->sizes.vertex_count;
    if (first > layout->sample.rows)
        append_note(list->importer->note, "skipped %s line %" PRId64 "; ",
                    first == layout->sample.rows + 1 ? "the header on" : "all to the header on",
                    first[-1].start.line);
    if (layout->label_column != NO_COLUMN && !options->cols)
        append_note(list->importer->note, "skipped the labels in column 1; ");
    return true;
}

/* A header above names is a row whose names occur in no other edge. */
static bool check_first_row_is_edge(const EdgeImport *list, Error *error)
{
    const Graph *graph = &list->graph;
    const Edge *edges = get_edges(graph);
    for (int64_t i = 1; i < count_edges(graph); i++)
        for (int a = 0; a < 2; a++)
            for (int b = 0; b < 2; b++)
                if (get_vertex_set(graph, a) == get_vertex_set(graph, b) &&
                    edges[i].vertices[a] == edges[0].vertices[b])
                    return true;
    return count_edges(graph) == 1 ||
           FAIL_AT(
               list->importer->source, edges[0].line, 0, error,
               "this row may be a header or an edge, since its names occur nowhere else; specify "
               "--header or --no-header");
}

static bool check_edge_count(const EdgeImport *list, Error *error)
{
    const TextSource *source = list->importer->source;
    const int64_t count = count_edges(&list->graph), declared = list->dialect->edge_count;
    if (!list->dialect->edge_tag)
        return (count > 0 || FAIL_AT(source, 0, 0, error, "has no edges")) &&
               check_size_line(&list->sizes, count, source, error);
    /* Some files count or list an undirected edge once for each direction. */
    return count == declared ||
           (list->dialect->spec.is_undirected &&
            (2 * count == declared || count / 2 == declared)) ||
           FAIL_AT(source, 0, 0, error,
                   "is %s that declares %" PRId64 " edges, but it has %" PRId64,
                   list->dialect->name, declared, count);
}

static bool read_edges(EdgeImport *list, Error *error)
{
    TextScan scan = {.importer = list->importer,
                     .user_data = list,
                     .parse = parse_edges,
                     .consume = collect_edges};
    if (!choose_graph_spec(&list->graph.spec, list->importer->source, list->dialect, error) ||
        !(list->dialect->delimiter ? use_fixed_layout : use_detected_layout)(list, &scan, error))
        return false;
    const int64_t *indices = list->columns.indices;
    list->role_count = indices[ROLE_WEIGHT] == NO_COLUMN ? 2 : 3;
    for (int role = 0; role < list->role_count; role++) {
        int rank = 0;
        for (int other = 0; other < list->role_count; other++)
            rank += indices[other] < indices[role];
        list->roles[rank] = (ColumnRole)role;
    }
    if (!run_scan(&scan, error))
        return false;
    if (scan.has_only_exponents)
        convert_values_to_float(&list->graph.weights);
    return check_edge_count(list, error) &&
           (!list->may_start_with_header || check_first_row_is_edge(list, error));
}

bool detect_edge_dialect(const TextSource *source, EdgeDialect *dialect, Error *error)
{
    *dialect = (EdgeDialect){};
    return parse_konect_header(source, dialect, error) &&
           (dialect->name || parse_dimacs_header(source, dialect, error)) &&
           (dialect->name || parse_networkx_header(source, dialect, error)) &&
           (dialect->name || parse_snap_header(source, dialect, error));
}

bool import_edges(const Importer *importer, const EdgeDialect *dialect, Error *error)
{
    EdgeImport list = {.importer = importer, .dialect = dialect};
    Graph *graph = &list.graph;
    if (dialect->name && importer->options->labels == CHOICE_AUTO)
        importer->options->labels = CHOICE_NO; /* no format has an index column */
    const bool ok = read_edges(&list, error) &&
                    (!importer->options->map || relabel_vertices(graph, importer->source, error)) &&
                    write_adjacency_matrix(graph, importer, error);
    free(graph->edges.bytes);
    free_values(&graph->weights);
    free_name_set(&graph->names[0]);
    free_name_set(&graph->names[1]);
    return ok;
}
