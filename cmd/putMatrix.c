/* putMatrix: text, or another program's binary format, as a matrix file. */
#include "cli/job.h"
#include "matrix/selection.h"
#include "text/import.h"
#include "text/import/binary.h"

#include <ctype.h>

typedef enum { SIDE_ROW_NAMES, SIDE_COLUMN_NAMES, SIDE_MAP, SIDE_OUTPUT_COUNT } SideOutput;

static JobOptions options = {.input_kind = INPUT_BYTES};
static ImportOptions import;
static bool header, no_header, labels, no_labels;
static const char *delimiter, *decimal, *comment, *skip, *skip_footer, *missing, *vertices, *binary;
static const char *side_paths[SIDE_OUTPUT_COUNT];

static const Tool tool = {
    .name = "putMatrix",
    .synopsis = "[--header|--no-header] [--labels|--no-labels] [--cols list] [--missing v] [file]\n"
                "       putMatrix --edges [--undirected|--bipartite] [--relabel map] [file]\n"
                "       putMatrix --raw M|--binary T [file]",
    .summary = "Makes a matrix file from a table, a Matrix Market file, an edge list or a binary\n"
               "file. Text may be compressed.",
    .max_operands = 1,
    .options =
        {
            OPTION_FLAG("header", &header, "the first row names the columns"),
            OPTION_FLAG("no-header", &no_header, "the first row is data"),
            OPTION_FLAG("labels", &labels, "the first column names the rows"),
            OPTION_FLAG("no-labels", &no_labels, "the first column is data"),
            OPTION_VALUE("skip", "N", &skip, "ignore the first N lines"),
            OPTION_VALUE("skip-footer", "N", &skip_footer, "ignore the last N lines"),
            OPTION_VALUE("comment", "c", &comment, "also ignore the lines that start with c"),
            OPTION_VALUE("delimiter", "c", &delimiter, "the field delimiter: a character or tab"),
            OPTION_VALUE("decimal", "c", &decimal, "the decimal mark: . or ,"),
            OPTION_VALUE("cols", "list", &import.cols, "the columns to read, such as 2,5-"),
            OPTION_VALUE("missing", "v", &missing, "the value of an empty field or NA"),
            OPTION_FLAG("digits", &import.digits, "each digit is an entry"),
            OPTION_VALUE("row-names", "file", &side_paths[SIDE_ROW_NAMES],
                         "write the labels to file"),
            OPTION_VALUE("col-names", "file", &side_paths[SIDE_COLUMN_NAMES],
                         "write the header's names to file"),
            OPTION_FLAG("edges", &import.edges, "read lines of: from to [weight]"),
            OPTION_FLAG("undirected", &import.undirected, "each edge goes both ways"),
            OPTION_FLAG("bipartite", &import.bipartite, "sources and targets are separate sets"),
            OPTION_FLAG("simple", &import.simple, "drop loops, and ignore further columns"),
            OPTION_FLAG("sum-duplicates", &import.sum_duplicates,
                        "add the weights of repeated edges"),
            OPTION_VALUE("vertices", "N", &vertices, "the number of vertices; R,C if bipartite"),
            OPTION_VALUE("relabel", "map", &side_paths[SIDE_MAP],
                         "number the vertices, and list them in map"),
            OPTION_VALUE("raw", "M", &options.dimension, "read M x M native 32-bit integers"),
            OPTION_VALUE("binary", "T", &binary, "read two int32 sizes, then entries of type T"),
            OPTION_TYPE(&options.type),
            OPTION_OUTPUT(&options.output),
        },
};

static char parse_delimiter(const char *text)
{
    if (strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0)
        return '\t';
    const unsigned char c = (unsigned char)text[0];
    if (!c || text[1] || isalnum(c) || !isascii(c) || strchr("\"'.+-#%\r\n", c))
        usage_error(
            "--delimiter must be tab, or one character that is no part of a number, a quote "
            "or a comment");
    return text[0];
}

static LayoutChoice parse_layout_choice(bool yes, bool no, const char *name)
{
    if (yes && no)
        usage_error("--%s and --no-%s contradict each other", name, name);
    return yes ? CHOICE_YES : no ? CHOICE_NO : CHOICE_AUTO;
}

static void parse_vertex_counts(const char *text)
{
    const char *comma = import.bipartite ? strchr(text, ',') : nullptr;
    char first[64];
    snprintf(first, sizeof first, "%.*s", comma ? (int)(comma - text) : (int)sizeof first, text);
    for (int i = 0; i < 2; i++)
        import.vertex_counts[i] = parse_integer_argument(!comma ? text
                                                         : i    ? comma + 1
                                                                : first,
                                                         "--vertices", 1, DIMENSION_MAX);
}

static DataType parse_stored_type(const char *text)
{
    static const DataType types[] = {TYPE_INT8,    TYPE_UINT8,  TYPE_INT16, TYPE_UINT16,
                                     TYPE_INT32,   TYPE_UINT32, TYPE_INT64, TYPE_FLOAT16,
                                     TYPE_FLOAT32, TYPE_FLOAT64};
    const char *names[COUNT_OF(types) + 1] = {};
    for (int i = 0; i < COUNT_OF(types); i++)
        names[i] = get_type_name(types[i]);
    return types[parse_choice_argument(text, "--binary", names)];
}

static void check_option_combinations(void)
{
    const bool has_names = side_paths[SIDE_ROW_NAMES] || side_paths[SIDE_COLUMN_NAMES];
    const bool relabels = side_paths[SIDE_MAP];
    if (!import.edges && (import.undirected || import.bipartite || import.simple ||
                          import.sum_duplicates || vertices || relabels))
        usage_error(
            "--undirected, --bipartite, --simple, --sum-duplicates, --vertices and --relabel "
            "need --edges");
    if (import.undirected && import.bipartite)
        usage_error("--undirected and --bipartite contradict each other");
    if (relabels ? vertices != nullptr : import.edges && has_names)
        usage_error(relabels ? "--relabel counts the vertices, so --vertices does not apply"
                             : "with --edges, --row-names and --col-names need --relabel");
    if (no_labels && side_paths[SIDE_ROW_NAMES] && !import.edges)
        usage_error("--no-labels and --row-names contradict each other");
    if (import.digits && (import.edges || import.cols || delimiter || decimal || missing ||
                          side_paths[SIDE_COLUMN_NAMES]))
        usage_error("--digits reads no fields, so options for fields do not apply");
    if (options.dimension && binary)
        usage_error("--raw and --binary contradict each other");
    if ((options.dimension || binary) &&
        (find_layout_option(&import) || comment || skip || skip_footer || has_names))
        usage_error("%s reads no text, so options for text do not apply",
                    binary ? "--binary" : "--raw");
    for (int i = 0; i < SIDE_OUTPUT_COUNT; i++)
        for (int j = i + 1; side_paths[i] && j <= SIDE_OUTPUT_COUNT; j++) {
            const char *other = j < SIDE_OUTPUT_COUNT ? side_paths[j]
                                : options.output      ? options.output
                                                      : "-";
            if (other && strcmp(side_paths[i], other) == 0 && strcmp(other, "/dev/null") != 0)
                usage_error("two outputs cannot both go to %s", other);
        }
}

static void parse_import_options(void)
{
    static const char *const marks[] = {".", ",", nullptr};
    import.type = parse_type_option(options.type);
    import.header = parse_layout_choice(header, no_header, "header");
    import.labels = parse_layout_choice(labels, no_labels, "labels");
    import.delimiter = delimiter ? parse_delimiter(delimiter) : '\0';
    import.decimal = decimal ? *marks[parse_choice_argument(decimal, "--decimal", marks)] : '\0';
    import.skipped_lines = skip ? parse_integer_argument(skip, "--skip", 0, INT64_MAX / 2) : 0;
    import.footer_lines =
        skip_footer ? parse_integer_argument(skip_footer, "--skip-footer", 0, INT64_MAX / 2) : 0;
    import.keeps_total_row = skip_footer && import.footer_lines == 0;
    if (comment &&
        (!isgraph((unsigned char)*comment) || comment[1] || strchr("0123456789+-.\"", *comment)))
        usage_error("--comment must be one character that starts no number or quoted field");
    import.comment = comment ? *comment : '\0';
    if (vertices)
        parse_vertex_counts(vertices);
    Selection selection;
    Error error;
    if (!parse_selection(&selection, import.cols, &error))
        usage_error("--cols: %s", error.message);
    free_selection(&selection);
    if (missing)
        import.missing = parse_number(missing, strchr(missing, '\0'), import.type);
    if (missing && import.missing.kind != NUMBER_INTEGER && import.missing.kind != NUMBER_FLOAT)
        usage_error("--missing must be a number%s, not '%s'",
                    options.type ? " that --type can hold" : " or nan", missing);
    check_option_combinations();
}

static bool open_side_outputs(const Job *job, Output outputs[], Error *error)
{
    static const char *const descriptions[] = {"the file of --row-names", "the file of --col-names",
                                               "the map of --relabel"};
    const char *input = job->options.inputs.values[0];
    const char *matrix =
        options.output && strcmp(options.output, "-") != 0 ? options.output : "/dev/stdout";
    for (int i = 0; i < SIDE_OUTPUT_COUNT; i++) {
        if (!side_paths[i])
            continue;
        if (!open_side_output(job, &outputs[i], side_paths[i], error))
            return false;
        const char *victim =
            would_replace(&outputs[i], strcmp(input, "-") == 0 ? "/dev/stdin" : input)
                ? (import.edges ? "the edge list" : "the table")
            : would_replace(&outputs[i], matrix) ? "the matrix"
                                                 : nullptr;
        for (int j = 0; j < SIDE_OUTPUT_COUNT; j++)
            if (j != i && side_paths[j] &&
                would_replace(&outputs[i],
                              strcmp(side_paths[j], "-") == 0 ? "/dev/stdout" : side_paths[j]))
                victim = descriptions[j];
        if (victim)
            return FAIL(error, "%s: %s would replace %s", side_paths[i], descriptions[i], victim);
        *(i == SIDE_MAP ? &import.map : &import.name_outputs[i]) = &outputs[i];
    }
    return true;
}

/* Every output is complete before the first one is committed. */
static bool commit_outputs(Job *job, Output outputs[], Error *error)
{
    for (int i = 0; i < SIDE_OUTPUT_COUNT; i++)
        if (side_paths[i] && !flush_output(&outputs[i], error))
            return false;
    if (!commit_job(job, error))
        return false;
    for (int i = 0; i < SIDE_OUTPUT_COUNT; i++)
        if (side_paths[i] && !commit_output(&outputs[i], error))
            return false;
    return true;
}

static int run_text_import(void)
{
    static Output outputs[SIDE_OUTPUT_COUNT];
    Job job = make_job(options);
    ImportNote note;
    Error error;
    const bool ok = open_job(&job, &error) && open_side_outputs(&job, outputs, &error) &&
                    import_matrix(job.context, job.options.inputs.values[0], import, &job.writer,
                                  &note, &error) &&
                    commit_outputs(&job, outputs, &error);
    if (!ok)
        add_advice(&job, &error);
    else if (note.text[0])
        log_info("%s", note.text);
    for (int i = 0; i < SIDE_OUTPUT_COUNT; i++)
        close_output(&outputs[i]);
    close_job(&job);
    return finish_tool(ok, &error);
}

static bool copy_binary_input(Job *job, void *stored_type, Error *error)
{
    return import_binary(job->options.inputs.values[0], *(const DataType *)stored_type,
                         job->requested_type, &job->writer, error);
}

static bool copy_headerless_input(Job *job, void *, Error *error)
{
    return copy_job_input(job, ORDER_ORIGINAL, error);
}

int main(int argc, char **argv)
{
    options.inputs = start_tool(&tool, argc, argv);
    parse_import_options();
    if (binary)
        return run_job(options, copy_binary_input, &(DataType){parse_stored_type(binary)});
    if (!options.dimension)
        return run_text_import();
    options.input_kind = INPUT_MATRIX;
    return run_job(options, copy_headerless_input, nullptr);
}
