#include "fuzz.h"

#include "text/import.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The linker puts this in place of check_memory_available, so that a few bytes which declare a
 * large matrix do not take seconds. */
bool __wrap_check_memory_available(int64_t bytes, const char *purpose, Error *error); /* NOLINT */
bool __wrap_check_memory_available(int64_t bytes, const char *purpose, Error *error)  /* NOLINT */
{
    return bytes < MIB || FAIL(error, "cannot allocate memory for %s", purpose);
}

const Context *get_fuzz_context(void)
{
    static Context context = {.temporary_directory = P_tmpdir};
    Error error;
    if (!context.pool)
        context.pool = create_thread_pool(1, &error);
    assert(context.pool);
    return &context;
}

const char *write_fuzz_file(const uint8_t *data, size_t size)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("input", 0);
        snprintf(path, sizeof path, "/dev/fd/%d", fd);
    }
    const bool is_written =
        ftruncate(fd, (off_t)size) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size;
    assert(is_written);
    return path;
}

void check_error_names_file(const Error *error, const char *path)
{
    assert(strncmp(error->message, path, strlen(path)) == 0 ||
           strncmp(error->message, "/dev/null", 9) == 0);
}

/* Removes one digit in base `count` from a number. */
static unsigned take_choice(uint32_t *choices, unsigned count)
{
    const unsigned choice = *choices % count;
    *choices /= count;
    return choice;
}

static void choose_layout_options(ImportOptions *options, uint32_t *choices)
{
    static const char *const lists[] = {nullptr, "2-", "1,3", "-3", "3,1,2"};
    options->delimiter = "\0,; \t|"[take_choice(choices, 6)];
    options->decimal = "\0.,"[take_choice(choices, 3)];
    options->comment = "\0!#"[take_choice(choices, 3)];
    options->header = (LayoutChoice)take_choice(choices, 3);
    options->labels = (LayoutChoice)take_choice(choices, 3);
    options->cols = lists[take_choice(choices, COUNT_OF(lists))];
    options->skipped_lines = take_choice(choices, 3);
    options->footer_lines = take_choice(choices, 3);
    if (take_choice(choices, 2))
        options->missing = parse_number("7", &"7"[1], options->type);
}

static void choose_edge_options(ImportOptions *options, uint32_t *choices, Output *sink)
{
    const unsigned kind = take_choice(choices, 3);
    options->edges = true;
    options->undirected = kind == 1;
    options->bipartite = kind == 2;
    options->simple = take_choice(choices, 2);
    options->sum_duplicates = take_choice(choices, 2);
    const unsigned numbering = take_choice(choices, 4);
    options->map = numbering >= 2 ? sink : nullptr;
    options->name_outputs[COLUMN_NAMES] = numbering == 3 ? sink : nullptr;
    options->vertex_counts[0] = options->vertex_counts[1] = numbering == 1 ? 5 : 0;
}

void fuzz_import(const uint8_t *data, size_t size, FuzzedOptions fuzzed)
{
    static const DataType types[] = {TYPE_NONE,    TYPE_INT32,   TYPE_INT64,
                                     TYPE_FLOAT32, TYPE_FLOAT64, TYPE_INT8};
    uint32_t choices;
    if (size < sizeof choices)
        return;
    memcpy(&choices, data, sizeof choices);
    const Context *context = get_fuzz_context();
    ImportOptions options = {.type = types[take_choice(&choices, COUNT_OF(types))]};
    Output sink;
    Writer writer;
    Error error;
    const bool is_open = open_output(context, &sink, "/dev/null", &error) &&
                         open_writer(context, &writer, "/dev/null", &error);
    assert(is_open);
    if (fuzzed == FUZZ_EDGE_OPTIONS)
        choose_edge_options(&options, &choices, &sink);
    for (int axis = 0; fuzzed == FUZZ_TABLE_OPTIONS && axis < 2; axis++)
        options.name_outputs[axis] = take_choice(&choices, 2) ? &sink : nullptr;
    options.digits = fuzzed == FUZZ_TABLE_OPTIONS && take_choice(&choices, 4) == 3;
    if (fuzzed != FUZZ_TYPE_OPTION)
        choose_layout_options(&options, &choices);

    const char *path = write_fuzz_file(data + sizeof choices, size - sizeof choices);
    ImportNote note;
    if (import_matrix(context, path, options, &writer, &note, &error)) {
        const bool is_complete = commit_writer(&writer, &error);
        assert(is_complete);
    } else {
        check_error_names_file(&error, path);
    }
    close_writer(&writer);
    close_output(&sink);
}
