/* getMatrix: a matrix file as text, or in another program's binary format. */
#include "cli/job.h"
#include "cli/text_stream.h"
#include "matrix/range.h"
#include "text/export.h"
#include "text/names.h"

#include <float.h>

/* In the order of ExportFormat, followed by the headerless format. */
static const char *const format_names[] = {"entries", "table",  "csv", "tsv",  "edges",
                                           "mtx",     "binary", "raw", nullptr};
constexpr int RAW_CHOICE = FORMAT_BINARY + 1;

static JobOptions options;
static ExportOptions export;
static const char *format_name, *precision;

static const Tool tool = {
    .name = "getMatrix",
    .synopsis = "[--format F] [--precision N] [--row-names file] [--col-names file] [file [M]]",
    .summary = "Prints a matrix file as text. A headerless file needs its size M.",
    .max_operands = 2,
    .options =
        {
            OPTION_VALUE("format", "F", &format_name,
                         "entries (the default), table, csv, tsv, edges, mtx, binary or raw"),
            OPTION_VALUE("precision", "N", &precision, "round floats to N significant digits"),
            OPTION_VALUE("row-names", "file", &export.name_paths[ROW_NAMES],
                         "label the rows with the names in this file"),
            OPTION_VALUE("col-names", "file", &export.name_paths[COLUMN_NAMES],
                         "label the columns likewise"),
            OPTION_OUTPUT(&options.output),
        },
};

static bool write_export(Job *job, void *, Error *error)
{
    mark_stream_on_fatal_signals(&job->output);
    return export_matrix(job->context, job->readers, &export, &job->output, error);
}

/* An entry that int32 cannot hold is an error in the input, so the message names that file. */
static bool check_fits_headerless(void *user_data, WorkItem *item, Error *error)
{
    item->output = item->inputs[0];
    return check_fits_type(item->output, TYPE_INT32, get_item_origin(item), error) ||
           fail_with_prefix(error, ((const BlockReader *)user_data)->name);
}

static bool write_headerless(Job *job, void *, Error *error)
{
    BlockReader input;
    if (!open_block_reader(&input, job->readers, ORDER_ORIGINAL, error))
        return false;
    if (input.rows != input.cols)
        return FAIL(error, "%s: is %" PRId64 "x%" PRId64 ", but a headerless matrix must be square",
                    input.name, input.rows, input.cols);
    const OutputSpec spec = {
        .type = TYPE_INT32, .rows = input.rows, .cols = input.cols, .headerless = true};
    const BlockPipeline pipeline = {.range = get_full_range(&input),
                                    .readers = &input,
                                    .reader_count = 1,
                                    .user_data = &input,
                                    .process = check_fits_headerless,
                                    .writer = &job->writer};
    return begin_matrix(&job->writer, spec, error) &&
           run_block_pipeline(job->context, &pipeline, error);
}

static int choose_format(bool has_names)
{
    if (format_name)
        return parse_choice_argument(format_name, "--format", format_names);
    const char *suffix = options.output ? strrchr(options.output, '.') : nullptr;
    for (int format = FORMAT_CSV; suffix && format <= FORMAT_MTX; format++)
        if (strcasecmp(suffix + 1, format_names[format]) == 0)
            return format;
    return has_names ? FORMAT_TABLE : FORMAT_ENTRIES;
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    const char *path = get_input_argument(arguments, 0);
    const bool has_names = export.name_paths[ROW_NAMES] || export.name_paths[COLUMN_NAMES];
    const int choice = choose_format(has_names);
    export.format = choice == RAW_CHOICE ? FORMAT_BINARY : (ExportFormat)choice;
    export.matrix_name = strcmp(path, "-") == 0 ? "stdin" : path;
    if (has_names && !has_name_support(export.format))
        usage_error("--row-names and --col-names need the format table, csv, tsv or edges");
    if (precision && export.format == FORMAT_BINARY)
        usage_error("--precision needs a text format");
    if (precision)
        export.precision =
            (int)parse_integer_argument(precision, "--precision", 1, DBL_DECIMAL_DIG);

    options.inputs = (Arguments){arguments.count > 0, arguments.values};
    options.dimension = arguments.count > 1 ? arguments.values[1] : nullptr;
    options.output_kind = choice == RAW_CHOICE ? OUTPUT_MATRIX : OUTPUT_BYTES;
    memcpy(options.side_inputs, export.name_paths, sizeof export.name_paths);
    const int status =
        run_job(options, choice == RAW_CHOICE ? write_headerless : write_export, nullptr);
    if (status == 0)
        log_finished("reading", path);
    return status;
}
