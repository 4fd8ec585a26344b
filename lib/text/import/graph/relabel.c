#include "text/import/graph/relabel.h"

#include "base/memory.h"
#include "text/import/field.h"

typedef struct {
    int64_t key; /* equal keys, as of 7 and 007, are one vertex */
    int64_t name_index;
} SortedVertex;

/* The text of the map, and of a names file. */
typedef struct {
    Buffer map, lines;
} VertexFiles;

static int compare_vertices(const void *left, const void *right)
{
    const SortedVertex *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->name_index > b->name_index) - (a->name_index < b->name_index);
}

static void sort_vertices(SortedVertex *vertices, const NameList *names)
{
    bool are_integers = true;
    for (int64_t i = 0; i < names->count && are_integers; i++) {
        const TextField name = get_name(names, i);
        /* R writes the integer 100000 as 1e+05. */
        const bool has_exponent = memmem(name.start, (size_t)get_field_length(name), "e+", 2);
        const Number id = parse_number(name.start, name.end, has_exponent ? TYPE_INT64 : TYPE_NONE);
        are_integers = id.kind == NUMBER_INTEGER;
        vertices[i] = (SortedVertex){id.as.integer, i};
    }
    if (are_integers)
        qsort(vertices, (size_t)names->count, sizeof *vertices, compare_vertices);
    for (int64_t i = 0; i < names->count && !are_integers; i++)
        vertices[i] = (SortedVertex){i, i};
}

/* Printing replaces control characters with '?', which must not merge two vertices in the map. */
static bool append_map_line(Buffer *map, int64_t number, TextField name, NameSet *replaced,
                            Error *error)
{
    const int64_t capacity = get_printed_name_capacity(get_field_length(name));
    if (!reserve_buffer(map, NUMBER_CAPACITY + capacity, error))
        return false;
    char *line = get_buffer_end(map), *start = stpcpy(print_integer(line, number), "\t");
    char *end = print_name(start, name, NAME_IN_MAP);
    *end = '\n';
    map->length += end + 1 - line;
    if (!memchr(start, '?', (size_t)(end - start)))
        return true;
    const int64_t new_index = replaced->list.count;
    int64_t index;
    return insert_name(replaced, (TextField){.start = start, .end = end}, &index, error) &&
           (index == new_index ||
            FAIL(error,
                 "two vertices would both be %s in the map, which shows control characters as '?'; "
                 "remove those from the names, or convert the file to UTF-8",
                 format_excerpt(name).text));
}

static bool number_vertex_set(Graph *graph, int set, VertexFiles *files, bool needs_lines,
                              Error *error)
{
    const NameList *names = &graph->names[set].list;
    AUTO_FREE SortedVertex *vertices =
        allocate_memory(names->count * (int64_t)sizeof *vertices, "the vertex order", error);
    AUTO_FREE int64_t *numbers = vertices ? allocate_memory(names->count * (int64_t)sizeof *numbers,
                                                            "the vertex numbers", error)
                                          : nullptr;
    if (!numbers)
        return false;
    sort_vertices(vertices, names);
    NameSet replaced = {};
    int64_t count = 0;
    bool ok = true;
    for (int64_t i = 0; ok && i < names->count; i++) {
        const TextField name = get_name(names, vertices[i].name_index);
        if (i == 0 || vertices[i].key != vertices[i - 1].key)
            ok = append_map_line(&files->map, ++count, name, &replaced, error) &&
                 (!needs_lines || append_name_line(&files->lines, name, error));
        numbers[vertices[i].name_index] = count - 1;
    }
    free_name_set(&replaced);
    Edge *edges = get_edges(graph);
    for (int endpoint = 0; ok && endpoint < 2; endpoint++) {
        if (get_vertex_set(graph, endpoint) != set)
            continue;
        graph->spec.vertex_counts[endpoint] = count;
        for (int64_t i = 0; i < count_edges(graph); i++)
            edges[i].vertices[endpoint] = numbers[edges[i].vertices[endpoint]];
    }
    return ok;
}

bool relabel_vertices(Graph *graph, const TextSource *source, Error *error)
{
    Output *const *name_outputs = source->options->name_outputs;
    bool ok = true;
    for (int set = 0; ok && set <= graph->spec.is_bipartite; set++) {
        VertexFiles files = {};
        ok = (number_vertex_set(graph, set, &files, name_outputs[0] || name_outputs[1], error) ||
              fail_with_location(source, 0, 0, error)) &&
             write_output(source->options->map, files.map.bytes, files.map.length, error);
        for (int endpoint = 0; ok && endpoint < 2; endpoint++)
            if (name_outputs[endpoint] && get_vertex_set(graph, endpoint) == set)
                ok = write_output(name_outputs[endpoint], files.lines.bytes, files.lines.length,
                                  error);
        free(files.map.bytes);
        free(files.lines.bytes);
    }
    return ok;
}
