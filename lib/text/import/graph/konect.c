/* KONECT: "% sym|asym|bip weights", an optional "% edges rows cols", and lines of
 * "from to [weight [time]]". */
#include "text/import/graph/dialects.h"

bool parse_konect_header(const TextSource *source, EdgeDialect *dialect, Error *)
{
    static const char *const formats[] = {"asym", "sym", "bip", nullptr};
    /* The kinds from "positive" on allow parallel edges. */
    static const char *const weight_kinds[] = {
        "",         "unweighted",  "posweighted",   "signed",           "weighted",
        "positive", "multisigned", "multiweighted", "multiposweighted", "dynamic",
        nullptr};
    constexpr int FIRST_MULTIGRAPH_KIND = 5;
    Tokenizer line = get_head_tokenizer(source, BLANKS);
    int format = -1, weight_kind = -1;
    while (format < 0 || weight_kind < 0) {
        if (!advance_to_line(&line) || !is_at_comment(&line))
            return true;
        if (*line.position != '%')
            continue;
        line.position = skip_blanks(line.position + 1, BLANKS);
        format = find_word(peek_field(line, 0), formats);
        weight_kind = find_word(peek_field(line, 1), weight_kinds);
    }
    *dialect = (EdgeDialect){.name = "a KONECT edge list",
                             .spec = {.is_undirected = format == 1,
                                      .is_bipartite = format == 2,
                                      .sums_duplicates = weight_kind >= FIRST_MULTIGRAPH_KIND,
                                      .may_exceed_counts = true},
                             .header_lines = line.line,
                             .has_timestamps = true};
    if (!advance_to_line(&line) || *line.position != '%')
        return true;
    line.position = skip_blanks(line.position + 1, BLANKS);
    int64_t edge_count, rows, cols;
    if (read_integer_field(&line, &edge_count) && read_integer_field(&line, &rows) &&
        read_integer_field(&line, &cols) && min64(rows, cols) > 0) {
        dialect->spec.vertex_counts[0] = rows;
        dialect->spec.vertex_counts[1] = cols;
    }
    return true;
}
