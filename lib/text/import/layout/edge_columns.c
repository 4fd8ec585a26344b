#include "text/import/layout/edge_columns.h"

#include "matrix/selection.h"

#include <inttypes.h>
#include <stdlib.h>

constexpr int64_t MAX_COLUMNS = 256; /* whose names are examined */

/* Unlike in a Selection, the order of the items matters. */
static bool parse_edge_columns(EdgeColumns *columns, const char *list, int64_t width, Error *error)
{

    int64_t count = 0, *indices = columns->indices;
    for (size_t length; (length = strcspn(list, ", \t")) > 0;
         list += length + strspn(list + length, ", \t")) {
        char *item = strndup(list, length);
        Selection selection = {};
        const bool ok = (item || fail_with_errno(error, "--cols")) &&
                        parse_selection(&selection, item, error) &&
                        bound_selection(&selection, width, "column", error);
        const IndexRange range = ok ? selection.ranges[0] : (IndexRange){};
        free_selection(&selection);
        free(item);
        if (!ok)
            return false;
        for (int64_t i = range.start; i < range.end && count <= ROLE_WEIGHT + 1; i++)
            if (count++ <= ROLE_WEIGHT)
                indices[count - 1] = i;
    }
    const bool are_distinct =
        indices[0] != indices[1] && indices[2] != indices[0] && indices[2] != indices[1];
    return (count >= 2 && count <= 3 && are_distinct) ||
           FAIL(error, "--cols must list two or three different columns of an edge list");
}

static bool has_numbers(const TableLayout *layout, int64_t column)
{
    for (const SampleRow *row = layout->data.first; row < layout->data.end; row++)
        if (classify_field(peek_field(row->start, column), nullptr) == FIELD_NUMBER)
            return true;
    return false;
}

/* Without a column named as a weight, a single other numeric column is the weight. */
static bool choose_named_columns(EdgeColumns *columns, const TableLayout *layout, bool needs_weight,
                                 Error *error)
{
    int64_t *indices = columns->indices, candidate = NO_COLUMN, candidate_count = 0;
    for (int64_t column = min64(layout->width, MAX_COLUMNS) - 1; column >= layout->metadata_columns;
         column--) {
        const ColumnRole role = get_column_role(get_column_name(layout, column));
        if (role <= ROLE_WEIGHT) {
            indices[role] = column;
        } else if (role != ROLE_ID && has_numbers(layout, column)) {
            candidate = column;
            candidate_count += role == ROLE_TIME ? 2 : 1;
        }
    }
    const int64_t source = indices[ROLE_SOURCE], target = indices[ROLE_TARGET];
    if (source == NO_COLUMN || target == NO_COLUMN)
        return FAIL(error, "the header names a source and a target, but the rows lack a column for "
                           "one of them; specify --cols");
    if (!needs_weight || indices[ROLE_WEIGHT] != NO_COLUMN || candidate_count == 0)
        return true;
    indices[ROLE_WEIGHT] = candidate;
    /* An unknown column before the vertices is more often an index. */
    return (candidate_count == 1 && candidate > min64(source, target)) ||
           FAIL(error,
                "column %" PRId64 ", %s, may or may not be the weight; specify --cols %" PRId64
                ",%" PRId64 ",%" PRId64 " or --cols %" PRId64 ",%" PRId64,
                candidate + 1, format_excerpt(get_column_name(layout, candidate)).text, source + 1,
                target + 1, candidate + 1, source + 1, target + 1);
}

/* Of three columns, the weight is the one of that name, or else the last. */
static void choose_unnamed_columns(EdgeColumns *columns, const TableLayout *layout)
{
    const int64_t first = layout->metadata_columns;
    int64_t weight = first + 2;
    for (int64_t column = first; layout->width == first + 3 && column < first + 2; column++)
        if (get_column_role(get_column_name(layout, column)) == ROLE_WEIGHT &&
            !layout->is_header_comment)
            weight = column;
    columns->indices[ROLE_SOURCE] = first + (weight == first);
    columns->indices[ROLE_TARGET] = first + 1 + (weight <= first + 1);
    columns->indices[ROLE_WEIGHT] = weight < layout->width ? weight : NO_COLUMN;
}

/* Gephi gives each edge's direction in a column named Type. */
static bool check_edges_are_directed(const TableLayout *layout, Error *error)
{
    for (int64_t column = 0; column < min64(layout->width, MAX_COLUMNS); column++)
        if (MATCHES_ANY_WORD(get_column_name(layout, column), "type") &&
            MATCHES_ANY_WORD(peek_field(layout->data.first->start, column), "undirected"))
            return FAIL(error,
                        "column %" PRId64 " declares undirected edges; specify --undirected, or "
                        "--cols to ignore it",
                        column + 1);
    return true;
}

bool choose_edge_columns(EdgeColumns *columns, const TableLayout *layout, const TextSource *source,
                         Error *error)
{
    const ImportOptions *options = source->options;
    const bool is_named = layout->header && has_endpoint_names(layout->header->start);
    *columns = (EdgeColumns){.indices = {NO_COLUMN, NO_COLUMN, NO_COLUMN},
                             .ignores_others = options->simple || options->cols || is_named};
    bool ok = true;
    if (options->cols)
        ok = parse_edge_columns(columns, options->cols, layout->data.first->field_count, error);
    else if (is_named)
        ok = choose_named_columns(columns, layout, !options->simple, error) &&
             (options->undirected || options->bipartite || check_edges_are_directed(layout, error));
    else
        choose_unnamed_columns(columns, layout);
    if (options->simple)
        columns->indices[ROLE_WEIGHT] = NO_COLUMN;
    return ok ||
           fail_with_location(source, options->cols ? 0 : layout->header->start.line, 0, error);
}
