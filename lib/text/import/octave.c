/* Octave's text format, as "save" writes it: comments such as "# type: matrix", and the entries. */
#include "text/import/entry_list.h"
#include "text/import/field.h"
#include "text/import/formats.h"
#include "text/import/table.h"

#include <inttypes.h>

typedef struct {
    TextField type;
    int64_t type_line;
    int64_t rows, cols, nonzero_count, dimension_count; /* -1 if absent */
    Tokenizer last_comment;
} OctaveHeader;

/* Whether the line is "# key: value". If so, sets *value unless that is nullptr. */
static bool match_keyword(const Tokenizer *line, const char *key, TextField *value)
{
    const char *text = skip_blanks(line->position + 1, BLANKS);
    if (!is_at_comment(line) || strncmp(text, key, strlen(key)) != 0 || text[strlen(key)] != ':')
        return false;
    if (value)
        *value =
            trim_field((TextField){.start = text + strlen(key) + 1, .end = find_line_end(text)});
    return true;
}

/* Moves to a "# type:" line that directly follows "# name:", above the first number. */
static bool find_type_line(Tokenizer *line)
{
    for (bool follows_name = false;
         advance_to_line(line) &&
         (is_at_comment(line) || !strchr("0123456789+-.", *line->position));
         follows_name = match_keyword(line, "name", nullptr))
        if (follows_name && match_keyword(line, "type", nullptr))
            return true;
    return false;
}

bool has_octave_header(const TextSource *source)
{
    Tokenizer line = get_head_tokenizer(source, BLANKS);
    return find_type_line(&line);
}

static bool reject_second_variable(const Tokenizer *line, Error *error)
{
    TextField name = {};
    return !match_keyword(line, "name", &name) ||
           FAIL(error, "this Octave file has a second variable, %s; save one variable in each file",
                format_excerpt(name).text);
}

static void match_count(const Tokenizer *line, const char *key, int64_t *count)
{
    TextField value = {};
    if (!match_keyword(line, key, &value))
        return;
    const Number number = parse_number(value.start, value.end, TYPE_INT64);
    *count = number.kind == NUMBER_INTEGER ? number.as.integer : -1;
}

static OctaveHeader read_octave_header(const TextSource *source)
{
    OctaveHeader header = {.rows = -1, .cols = -1, .nonzero_count = -1, .dimension_count = -1};
    Tokenizer line = get_head_tokenizer(source, BLANKS);
    find_type_line(&line);
    match_keyword(&line, "type", &header.type);
    if (get_field_length(header.type) > 6 &&
        strncmp(header.type.start, "global ", strlen("global ")) == 0)
        header.type.start += strlen("global ");
    header.type_line = line.line;
    do {
        match_count(&line, "rows", &header.rows);
        match_count(&line, "columns", &header.cols);
        match_count(&line, "nnz", &header.nonzero_count);
        match_count(&line, "ndims", &header.dimension_count);
        header.last_comment = line;
    } while (advance_to_line(&line) && is_at_comment(&line) &&
             !match_keyword(&line, "name", nullptr));
    return header;
}

/* Whether the type is `noun` for doubles, or with a prefix for another real type. */
static bool has_real_type(TextField type, const char *noun)
{
    const int64_t length = (int64_t)strlen(noun);
    if (get_field_length(type) < length || strncmp(type.end - length, noun, (size_t)length) != 0)
        return false;
    type.end -= length;
    return MATCHES_ANY_WORD(type, "", "float ", "bool ", "int8 ", "int16 ", "int32 ", "int64 ",
                            "uint8 ", "uint16 ", "uint32 ", "uint64 ");
}

/* A matrix with "# rows:" and a scalar are tables, to which the options for tables apply. */
static bool import_octave_rows(const Importer *importer, const OctaveHeader *header, int64_t rows,
                               Error *error)
{
    ImportOptions *options = importer->options;
    const bool reads_every_row = options->header != CHOICE_YES && options->footer_lines == 0;
    if (options->header == CHOICE_AUTO)
        options->header = CHOICE_NO;
    options->delimiter = BLANKS;
    int64_t row_count;
    return import_table(importer, header->last_comment, &row_count, error) &&
           (row_count == rows || !reads_every_row ||
            FAIL_AT(importer->source, header->type_line, 0, error,
                    "the Octave header declares %" PRId64 " row%s, but the file has %" PRId64, rows,
                    get_plural_suffix(rows), row_count));
}

static bool import_octave_list(const Importer *importer, const OctaveHeader *header,
                               ListOrder order, Error *error)
{
    EntryListSpec spec = {.order = order,
                          .rows = header->rows,
                          .cols = header->cols,
                          .entry_count = order == LIST_COORDINATES ? header->nonzero_count : 0,
                          .start = header->last_comment};
    const char *option = find_layout_option(importer->options);
    if (option)
        return FAIL_AT(importer->source, 0, 0, error, "is an Octave %s, so %s does not apply",
                       format_excerpt(header->type).text, option);
    if (order == LIST_COLUMN_MAJOR && header->dimension_count != 2)
        return FAIL_AT(importer->source, header->type_line, 0, error,
                       "the Octave variable does not have 2 dimensions");
    if ((order == LIST_COLUMN_MAJOR &&
         !(advance_to_row(&spec.start) && read_integer_field(&spec.start, &spec.rows) &&
           read_integer_field(&spec.start, &spec.cols))) ||
        min64(min64(spec.rows, spec.cols), spec.entry_count) < 0)
        return FAIL_AT(importer->source, spec.start.line, 0, error,
                       "the Octave header lacks a valid size");
    return import_entry_list(importer, spec, error);
}

bool import_octave(const Importer *plain_importer, Error *error)
{
    Importer importer = *plain_importer;
    importer.check_comment = reject_second_variable;
    const OctaveHeader header = read_octave_header(importer.source);
    const TextField type = header.type;
    const bool is_sparse = MATCHES_ANY_WORD(type, "sparse matrix", "sparse bool matrix");
    const bool is_scalar = has_real_type(type, "scalar") || MATCHES_ANY_WORD(type, "bool");
    const bool is_diagonal = has_real_type(type, "diagonal matrix");
    if (!is_sparse && !is_scalar && !is_diagonal && !has_real_type(type, "matrix"))
        return FAIL_AT(importer.source, header.type_line, 0, error,
                       "the Octave type %s cannot be read; save a real matrix, such as full(A)",
                       format_excerpt(type).text);
    /* Another variable's lines would otherwise disturb the layout detection first. */
    for (Tokenizer line = header.last_comment; advance_to_line(&line);)
        if (!reject_second_variable(&line, error))
            return fail_with_location(importer.source, line.line, 0, error);
    if (is_sparse || is_diagonal)
        return import_octave_list(&importer, &header, is_sparse ? LIST_COORDINATES : LIST_DIAGONAL,
                                  error);
    if (is_scalar || header.rows > 0)
        return import_octave_rows(&importer, &header, is_scalar ? 1 : header.rows, error);
    return import_octave_list(
        &importer, &header, header.dimension_count < 0 ? LIST_DIAGONAL : LIST_COLUMN_MAJOR, error);
}
