/* Names files and vertex maps, the printed form of a name, and the binary format. */
#include "text/names.h"
#include "base/memory.h"
#include "fuzz.h"
#include "text/import/binary.h"

#include <assert.h>

/* The printed name must be one field, with no ESC and no formula. */
static void check_printed_name(TextField name, NameSyntax syntax, char delimiter)
{
    Error error;
    AUTO_FREE char *printed = malloc((size_t)get_printed_name_capacity(get_field_length(name)));
    Buffer line = {};
    bool ok = append_bytes(&line, printed, print_name(printed, name, syntax) - printed, &error) &&
              pad_text(&line, &error);
    assert(ok && !memchr(line.bytes, '\033', (size_t)line.length));
    Tokenizer row = {.position = line.bytes, .end = get_buffer_end(&line), .delimiter = delimiter};
    TextField field;
    ok = read_field(&row, &field, &error);
    assert(ok && !row.has_field && !strchr("=@", line.bytes[line.bytes[0] == '"']));
    free(line.bytes);
}

static void fuzz_names(const char *path, NameAxis axis, int64_t count)
{
    NameList names = {};
    Error error;
    if (read_names(&names, path, axis, count, &error))
        assert(names.count == count);
    else
        check_error_names_file(&error, path);
    for (int64_t i = 0; i < names.count; i++) {
        check_printed_name(get_name(&names, i), NAME_IN_CSV, ',');
        check_printed_name(get_name(&names, i), NAME_IN_TSV, '\t');
    }
    free_names(&names);
}

static void fuzz_binary(const char *path, uint8_t choices)
{
    static const DataType types[] = {TYPE_INT8, TYPE_INT64, TYPE_FLOAT32, TYPE_FLOAT64, TYPE_NONE};
    Writer writer;
    Error error;
    bool ok = open_writer(get_fuzz_context(), &writer, "/dev/null", &error);
    if (ok && import_binary(path, types[choices % 4], types[choices / 4 % 5], &writer, &error))
        ok = commit_writer(&writer, &error);
    else
        check_error_names_file(&error, path);
    assert(ok);
    close_writer(&writer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const char *path = write_fuzz_file(data + 1, size - 1);
    fuzz_names(path, (NameAxis)(data[0] % 2), data[0] / 2 % 4);
    fuzz_binary(path, data[0]);
    return 0;
}
