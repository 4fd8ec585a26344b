/* SNAP: leading comments such as "# Undirected graph: ..." and "# Nodes: 5 Edges: 2". */
#include "text/import/graph/dialects.h"

bool parse_snap_header(const TextSource *source, EdgeDialect *dialect, Error *error)
{
    bool is_undirected = false;
    for (Tokenizer line = get_head_tokenizer(source, BLANKS);
         advance_to_line(&line) && *line.position == '#';) {
        line.position = skip_blanks(line.position + 1, BLANKS);
        is_undirected |= MATCHES_ANY_WORD(peek_field(line, 0), "Undirected");
        int64_t count;
        if (!MATCHES_ANY_WORD(peek_field(line, 0), "Nodes:") ||
            !MATCHES_ANY_WORD(peek_field(line, 2), "Edges:") || !skip_fields(&line, 1, error) ||
            !read_integer_field(&line, &count) || count < 0)
            continue;
        *dialect = (EdgeDialect){.name = "a SNAP edge list",
                                 .spec = {.is_undirected = is_undirected,
                                          .vertex_counts = {count, count},
                                          .may_exceed_counts = true},
                                 .header_lines = line.line};
    }
    return true;
}
