#include "text/export.h"

#include "text/printer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    MatrixPrinter printer; /* first, since the pipeline's stages share one pointer */
    Output *output;
    bool has_written;
} Exporter;

static bool write_bytes(Exporter *exporter, const void *bytes, int64_t count, Error *error)
{
    exporter->has_written |= count > 0;
    return write_output(exporter->output, bytes, count, error);
}

static bool write_printed_block(void *user_data, WorkItem *item, Error *error)
{
    return write_bytes(user_data, item->result, item->result_length, error);
}

static bool write_binary_block(void *user_data, WorkItem *item, Error *error)
{
    const View entries = item->inputs[0];
    return write_bytes(user_data, entries.data,
                       get_matrix_bytes(entries.type, entries.rows, entries.cols), error);
}

static bool write_preamble(Exporter *exporter, ExportFormat format, const Header *header,
                           Error *error)
{
    if (format == FORMAT_BINARY) {
        const int32_t shape[] = {(int32_t)header->rows, (int32_t)header->cols};
        return write_bytes(exporter, shape, sizeof shape, error);
    }
    if (format == FORMAT_MTX) {
        char banner[128];
        const int length =
            sprintf(banner, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
                    is_float_type(header->type) ? "real" : "integer", header->rows, header->cols);
        return write_bytes(exporter, banner, length, error);
    }
    Buffer line = {};
    const bool ok = format == FORMAT_EDGES || !exporter->printer.names[COLUMN_NAMES] ||
                    (print_column_names(&exporter->printer, &line, error) &&
                     write_bytes(exporter, line.bytes, line.length, error));
    free(line.bytes);
    return ok;
}

static bool write_matrix_body(const Context *context, Reader *reader, ExportFormat format,
                              Exporter *exporter, Error *error)
{
    BlockReader input;
    if ((format == FORMAT_TABLE || format == FORMAT_MTX) && !make_seekable(reader, error))
        return false;
    if (!open_block_reader(&input, reader, format == FORMAT_MTX ? ORDER_TRANSPOSED : ORDER_ORIGINAL,
                           error))
        return false;
    BlockPipeline pipeline = {.range = get_full_range(&input),
                              .readers = &input,
                              .reader_count = 1,
                              .input_type = get_promoted_type(input.type),
                              .user_data = exporter,
                              .consume = write_binary_block};
    if (format != FORMAT_BINARY) {
        pipeline.input_type = get_widest_type(input.type);
        pipeline.result_bytes_per_entry = get_entry_capacity(&exporter->printer);
        pipeline.process = format == FORMAT_ENTRIES ? print_entries
                           : format == FORMAT_EDGES ? print_edges
                                                    : print_rows;
        pipeline.consume = write_printed_block;
    }
    return (format != FORMAT_TABLE || align_columns(context, pipeline, error)) &&
           write_preamble(exporter, format, &reader->header, error) &&
           run_block_pipeline(context, &pipeline, error) && finish_reading(reader, error);
}

bool export_matrix(const Context *context, Reader *reader, const ExportOptions *options,
                   Output *output, Error *error)
{
    static const struct {
        char delimiter;
        NameSyntax name_syntax;
    } syntaxes[FORMAT_BINARY + 1] = {
        [FORMAT_TABLE] = {' ', NAME_IN_LINE}, [FORMAT_CSV] = {',', NAME_IN_CSV},
        [FORMAT_TSV] = {'\t', NAME_IN_TSV},   [FORMAT_EDGES] = {'\t', NAME_IN_TSV},
        [FORMAT_MTX] = {'\n', NAME_IN_LINE},
    };
    const ExportFormat format = options->format;
    const Header *header = &reader->header;
    /* Programs parse text as float64, and get a float32's value only from its float64 digits. */
    const bool has_float32_digits =
        format <= FORMAT_TABLE && get_promoted_type(header->type) == TYPE_FLOAT32;
    Exporter exporter = {
        .printer = {.cols = header->cols,
                    .style = {has_float32_digits ? TYPE_FLOAT32 : get_widest_type(header->type),
                              options->precision},
                    .delimiter = syntaxes[format].delimiter,
                    .matrix_name = format == FORMAT_ENTRIES ? options->matrix_name : nullptr},
        .output = output};
    NameList names[2] = {};
    bool ok = true;
    for (NameAxis axis = ROW_NAMES; ok && axis <= COLUMN_NAMES; axis++) {
        if (!options->name_paths[axis])
            continue;
        exporter.printer.names[axis] = &names[axis];
        ok = read_names(&names[axis], options->name_paths[axis], axis,
                        axis == ROW_NAMES ? header->rows : header->cols, error) &&
             convert_names(&names[axis], syntaxes[format].name_syntax, error);
    }
    ok = ok && write_matrix_body(context, reader, format, &exporter, error);
    if (!ok && output->is_stream && exporter.has_written)
        write_failure_marker(output->fd);
    free_names(&names[ROW_NAMES]);
    free_names(&names[COLUMN_NAMES]);
    free(exporter.printer.widths);
    return ok;
}

void write_failure_marker(int fd)
{
    /* The open quote fails a CSV reader that accepts any word. With an odd length, the marker
     * cannot complete a binary file. */
    static const char marker[] = "\n\"getMatrix failed, so this is incomplete.\n";
    constexpr ssize_t length = sizeof marker - 1;
    static_assert(length % 2 == 1);
    const off_t end = lseek(fd, 0, SEEK_CUR);
    if (write(fd, marker, length) != length && end >= length && ftruncate(fd, end - length) == 0 &&
        lseek(fd, end - length, SEEK_SET) >= 0) {
        [[maybe_unused]] const ssize_t written = write(fd, marker, length);
    }
}
