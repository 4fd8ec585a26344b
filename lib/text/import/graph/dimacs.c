/* DIMACS: "c" comments, "p problem vertices edges", and lines of "a from to weight" for arcs or of
 * "e from to" for undirected edges. */
#include "text/import/graph/dialects.h"

bool parse_dimacs_header(const TextSource *source, EdgeDialect *dialect, Error *error)
{
    Tokenizer line = get_head_tokenizer(source, BLANKS);
    while (advance_to_row(&line) && *line.position == 'c' &&
           MATCHES_ANY_WORD(peek_field(line, 0), "c")) {
    }
    if (*line.position != 'p')
        return true;
    const TextField problem = peek_field(line, 1);
    const bool has_arcs = MATCHES_ANY_WORD(problem, "sp", "max");
    const bool has_edges = MATCHES_ANY_WORD(problem, "edge", "edges", "col", "clq");
    const bool is_other =
        MATCHES_ANY_WORD(problem, "min", "asn", "mat", "cnf", "wcnf", "tw", "td", "ds", "aux");
    if (!MATCHES_ANY_WORD(peek_field(line, 0), "p") || !(has_arcs || has_edges || is_other))
        return true;
    if (is_other)
        return FAIL_AT(source, line.line, 0, error,
                       "the DIMACS problem %s cannot be read, only sp, max, edge and col",
                       format_excerpt(problem).text);
    int64_t vertex_count, edge_count;
    if (!skip_fields(&line, 2, error) || !read_integer_field(&line, &vertex_count) ||
        !read_integer_field(&line, &edge_count) || vertex_count < 1 || edge_count < 0)
        return FAIL_AT(source, line.line, 0, error,
                       "expected the vertex count and the edge count in this DIMACS problem line");
    *dialect = (EdgeDialect){
        .name = "a DIMACS graph",
        .spec = {.is_undirected = has_edges, .vertex_counts = {vertex_count, vertex_count}},
        .delimiter = BLANKS,
        .edge_tag = has_arcs ? 'a' : 'e',
        .edge_count = edge_count,
        .is_weighted = has_arcs};
    while (advance_to_row(&line) && *line.position != dialect->edge_tag) {
    }
    dialect->is_weighted |= get_field_length(peek_field(line, 3)) > 0;
    return true;
}
