#include "text/import/graph/adjacency.h"

#include "text/import/dense_builder.h"

#include <inttypes.h>
#include <math.h>

constexpr int64_t PREFETCH_EDGES = 24;

typedef struct {
    const Importer *importer;
    const Graph *graph;
    int64_t first_id;
    DenseBuilder entries;
    DenseBuilder listed; /* one bit for each entry, since a weight may be 0 */
    int64_t edge_count, loop_count, duplicate_count;
    Value min_weight, max_weight;
} Adjacency;

static bool is_less(Value a, Value b, bool is_float)
{
    return is_float ? a.float64 < b.float64 : a.integer < b.integer;
}

static bool is_same_weight(Value a, Value b, bool is_float)
{
    return is_float ? a.float64 == b.float64 || (isnan(a.float64) && isnan(b.float64))
                    : a.integer == b.integer;
}

static NumberText format_weight(const Adjacency *adjacency, Value weight)
{
    return adjacency->graph->weights.is_float
               ? format_float(weight.float64, adjacency->importer->options->type)
               : format_integer(weight.integer);
}

static inline bool add_edge(Adjacency *adjacency, const Edge *edge, Value weight, Error *error)
{
    const GraphSpec *spec = &adjacency->graph->spec;
    const bool is_float = adjacency->graph->weights.is_float;
    const int64_t cols = adjacency->entries.matrix.cols;
    const int64_t source = edge->vertices[0] - adjacency->first_id;
    const int64_t target = edge->vertices[1] - adjacency->first_id;
    const int64_t forward = source * cols + target, reverse = target * cols + source;
    const int64_t index = spec->is_undirected ? min64(forward, reverse) : forward;
    uint32_t *word = (uint32_t *)adjacency->listed.matrix.data + index / 32, bit = 1U << index % 32;
    const bool is_loop = source == target && !spec->is_bipartite, is_duplicate = *word & bit;
    *word |= bit;
    adjacency->duplicate_count += is_duplicate;
    adjacency->loop_count += is_loop && !is_duplicate;
    if (is_loop && adjacency->importer->options->simple)
        return true;
    if (is_duplicate && !spec->sums_duplicates) {
        const Value earlier = get_built_entry(&adjacency->entries, index);
        return is_same_weight(earlier, weight, is_float) ||
               FAIL(error,
                    "the edge has weight %s here and %s earlier; --sum-duplicates adds them, and "
                    "--simple ignores weights",
                    format_weight(adjacency, weight).text, format_weight(adjacency, earlier).text);
    }
    if (adjacency->edge_count == 0 || is_less(weight, adjacency->min_weight, is_float))
        adjacency->min_weight = weight;
    if (adjacency->edge_count == 0 || is_less(adjacency->max_weight, weight, is_float))
        adjacency->max_weight = weight;
    adjacency->edge_count += !is_duplicate;
    return add_to_entry(&adjacency->entries, forward, weight, edge->line, error) &&
           (!spec->is_undirected || is_loop ||
            add_to_entry(&adjacency->entries, reverse, weight, edge->line, error));
}

static bool add_edges(Adjacency *adjacency, Error *error)
{
    const Graph *graph = adjacency->graph;
    const Edge *edges = get_edges(graph);
    const Value *weights = count_values(&graph->weights) ? get_values(&graph->weights) : nullptr;
    const Value one = graph->weights.is_float ? (Value){.float64 = 1} : (Value){.integer = 1};
    const int64_t count = count_edges(graph), first_id = adjacency->first_id;
    const int64_t cols = adjacency->entries.matrix.cols;
    const int64_t entry_size = get_type_size(adjacency->entries.matrix.type);
    for (int64_t i = 0; i < count; i++) {
        /* Unsorted edges miss the cache every time. */
        const int64_t *vertices = edges[min64(i + PREFETCH_EDGES, count - 1)].vertices;
        const int64_t index = (vertices[0] - first_id) * cols + (vertices[1] - first_id);
        __builtin_prefetch((char *)adjacency->entries.matrix.data + index * entry_size, 1);
        __builtin_prefetch((char *)adjacency->listed.matrix.data + index / 8, 1);
        if (!add_edge(adjacency, &edges[i], weights ? weights[i] : one, error))
            return fail_with_location(adjacency->importer->source, edges[i].line, 0, error);
    }
    return true;
}

/* Appends the number of distinct IDs to the error. */
static void suggest_relabelling(const Graph *graph, Error *error)
{
    const Edge *edges = get_edges(graph);
    NameSet ids = {};
    Error ignored;
    bool is_complete = true;
    for (int64_t i = 0, unused; is_complete && i < 2 * count_edges(graph); i++) {
        const char *bytes = (const char *)&edges[i / 2].vertices[i % 2];
        is_complete = insert_name(&ids, (TextField){.start = bytes, .end = bytes + sizeof(int64_t)},
                                  &unused, &ignored);
    }
    append_error(error, "; %s%" PRId64 " distinct vertices occur, which --relabel numbers densely",
                 is_complete ? "" : "over ", ids.list.count);
    free_name_set(&ids);
}

/* Sets `first_id` and the matrix's dimensions. */
static bool find_dimensions(Adjacency *adjacency, int64_t dimensions[2], Error *error)
{
    const Graph *graph = adjacency->graph;
    const GraphSpec *spec = &graph->spec;
    const Edge *edges = get_edges(graph), *largest[2] = {edges, edges};
    int64_t min_id = !adjacency->importer->options->map, max_ids[2] = {-1, -1};
    for (const Edge *edge = edges; edge < edges + count_edges(graph); edge++) {
        for (int endpoint = 0; endpoint < 2; endpoint++) {
            min_id = min64(min_id, edge->vertices[endpoint]);
            if (edge->vertices[endpoint] > max_ids[endpoint]) {
                max_ids[endpoint] = edge->vertices[endpoint];
                largest[endpoint] = edge;
            }
        }
    }
    adjacency->first_id = min_id;
    for (int endpoint = 0; endpoint < 2; endpoint++) {
        const int64_t declared = spec->vertex_counts[endpoint];
        const int64_t required = saturating_add(max_ids[endpoint], 1 - min_id);
        if (declared > 0 && required > declared && !spec->may_exceed_counts)
            return FAIL_AT(adjacency->importer->source, largest[endpoint]->line, 0, error,
                           "vertex %" PRId64 " is outside the %" PRId64
                           " declared vertices, which count from %" PRId64,
                           max_ids[endpoint], declared, min_id);
        dimensions[endpoint] = max64(declared, required);
    }
    if (!spec->is_bipartite)
        dimensions[0] = dimensions[1] = max64(dimensions[0], dimensions[1]);
    return true;
}

static bool open_adjacency(Adjacency *adjacency, Error *error)
{
    int64_t dimensions[2];
    if (!find_dimensions(adjacency, dimensions, error))
        return false;
    const int64_t rows = dimensions[0], cols = dimensions[1];
    const DataType type = adjacency->graph->weights.is_float ? TYPE_FLOAT64 : TYPE_INT32;
    if ((max64(rows, cols) <= DIMENSION_MAX ||
         FAIL(error, "the number of vertices is past the limit of %" PRId64, DIMENSION_MAX)) &&
        open_dense_builder(&adjacency->entries, type, rows, cols, error) &&
        open_dense_builder(&adjacency->listed, TYPE_INT32, rows, ceil_div(cols, 32), error))
        return true;
    if (!adjacency->importer->options->map)
        suggest_relabelling(adjacency->graph, error);
    return fail_with_location(adjacency->importer->source, 0, 0, error);
}

static void describe_adjacency(const Adjacency *adjacency, ImportNote *note)
{
    const ImportOptions *options = adjacency->importer->options;
    const GraphSpec *spec = &adjacency->graph->spec;
    const View matrix = adjacency->entries.matrix;
    if (spec->is_bipartite)
        append_note(note, "%" PRId64 " and %" PRId64 " vertices", matrix.rows, matrix.cols);
    else
        append_note(note, "%" PRId64 " %s", matrix.rows, matrix.rows == 1 ? "vertex" : "vertices");
    if (!options->map)
        append_note(note, " counted from %" PRId64, adjacency->first_id);
    append_note(note, ", %" PRId64 " %sedge%s", adjacency->edge_count,
                spec->is_undirected && !options->undirected ? "undirected " : "",
                get_plural_suffix(adjacency->edge_count));
    if (!spec->is_bipartite)
        append_note(note, ", %" PRId64 " loop%s%s", adjacency->loop_count,
                    get_plural_suffix(adjacency->loop_count),
                    options->simple && adjacency->loop_count ? " dropped" : "");
    if (adjacency->duplicate_count > 0)
        append_note(note, ", %" PRId64 " repeat%s %s", adjacency->duplicate_count,
                    get_plural_suffix(adjacency->duplicate_count),
                    spec->sums_duplicates ? "added" : "counted once");
    if (count_values(&adjacency->graph->weights) == 0)
        append_note(note, ", no weights");
    else
        append_note(note, ", weights from %s to %s",
                    format_weight(adjacency, adjacency->min_weight).text,
                    format_weight(adjacency, adjacency->max_weight).text);
}

bool write_adjacency_matrix(const Graph *graph, const Importer *importer, Error *error)
{
    Adjacency adjacency = {
        .importer = importer, .graph = graph, .entries.result_type = importer->options->type};
    const bool ok =
        open_adjacency(&adjacency, error) && add_edges(&adjacency, error) &&
        write_built_matrix(&adjacency.entries, adjacency.entries.matrix, importer, error);
    if (ok)
        describe_adjacency(&adjacency, importer->note);
    close_dense_builder(&adjacency.entries);
    close_dense_builder(&adjacency.listed);
    return ok;
}
