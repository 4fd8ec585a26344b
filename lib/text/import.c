/* Choosing the importer for a text. */
#include "text/import.h"

#include "text/digits.h"
#include "text/import/formats.h"
#include "text/import/graph/edges.h"
#include "text/import/table.h"

#include <inttypes.h>

static bool check_no_layout_option(const TextSource *source, const ImportOptions *options,
                                   const char *format, Error *error)
{
    const char *option = find_layout_option(options);
    return !option || FAIL_AT(source, 0, 0, error, "is %s, so %s does not apply", format, option);
}

/* Formats without an importer, whose lines could pass for a table or an edge list. */
static bool check_not_foreign_format(const TextSource *source, Error *error)
{
    Tokenizer line = get_head_tokenizer(source, BLANKS);
    advance_to_line(&line);
    if (line.line == 1 && *line.position == '#' && MATCHES_ANY_WORD(peek_field(line, 0), "#1.2"))
        return FAIL_AT(source, 0, 0, error, "is a GCT file; specify --skip 2 --cols 3-");
    if (is_at_comment(&line))
        advance_to_row(&line);
    return *line.position != '*' ||
           !MATCHES_ANY_WORD(peek_field(line, 0), "*Vertices", "*Network") ||
           FAIL_AT(source, 0, 0, error,
                   "is a Pajek network; specify --edges, and --skip for the lines above its edges");
}

static bool import_graph_or_table(const Importer *importer, Error *error)
{
    const TextSource *source = importer->source;
    const ImportOptions *options = importer->options;
    EdgeDialect dialect;
    if (!detect_edge_dialect(source, &dialect, error))
        return false;
    if (options->edges)
        return import_edges(importer, &dialect, error);
    int64_t row_count;
    if (!dialect.name || (options->cols && dialect.header_lines == 0))
        return import_table(importer, get_head_tokenizer(source, 0), &row_count, error);
    set_error(error, RM_INVALID_INPUT, "is %s; specify --edges", dialect.name);
    if (dialect.header_lines > 0)
        append_error(error, ", or --skip %" PRId64 " to read its lines as a table",
                     dialect.header_lines);
    return fail_with_location(source, 0, 0, error);
}

/* Such a text can only be a table. The tests for other formats would each search its whole line. */
static bool starts_with_long_numeric_row(const TextSource *source)
{
    constexpr int64_t PREFIX_BYTES = MIB;
    if (source->head.length < PREFIX_BYTES)
        return false;
    const char *next = source->head.bytes, *end = next + PREFIX_BYTES;
    while (next < end && (is_digit(*next) || (*next && strchr(",.- \t;+eEnaNAifIF", *next))))
        next++;
    return next == end;
}

static bool import_text(const Importer *importer, Error *error)
{
    const TextSource *source = importer->source;
    const ImportOptions *options = importer->options;
    if (!options->edges && !options->digits && starts_with_long_numeric_row(source))
        return import_table(importer, get_head_tokenizer(source, 0), &(int64_t){}, error);
    if (has_market_banner(source))
        return check_no_layout_option(source, options, "a Matrix Market file", error) &&
               import_market(importer, error);
    if (has_entry_lines(source))
        return check_no_layout_option(source, options, "a list of entries", error) &&
               import_entries(importer, error);
    if (has_octave_header(source) && !options->edges)
        return import_octave(importer, error);
    ImportOptions others = *options;
    others.missing.kind = NUMBER_INVALID;
    if (has_r_vector(source) && !find_layout_option(&others))
        return import_r_vector(importer, error);
    if (has_bracketed_rows(source))
        return check_no_layout_option(source, &others, "a matrix in brackets", error) &&
               import_brackets(importer, error);
    if (options->digits)
        return import_digit_rows(importer, error);
    return check_not_foreign_format(source, error) && import_graph_or_table(importer, error);
}

bool import_matrix(const Context *context, const char *path, ImportOptions options, Writer *writer,
                   ImportNote *note, Error *error)
{
    TextSource source;
    const Importer importer = {
        .context = context, .source = &source, .options = &options, .writer = writer, .note = note};
    note->text[0] = '\0';
    const bool ok = open_source(&source, path, &options, error) && import_text(&importer, error) &&
                    check_input_unchanged(&source.bytes.input, error);
    close_source(&source);
    return ok;
}
