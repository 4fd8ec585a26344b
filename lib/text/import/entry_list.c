#include "text/import/entry_list.h"

#include "text/import/dense_builder.h"
#include "text/import/scan.h"

#include <float.h>
#include <inttypes.h>

/* A chunk's `records` hold a LineRun for each series of entries on consecutive lines. For
 * LIST_COORDINATES, its `names` hold the Coordinates of each entry. */
typedef struct {
    int64_t first_line, count;
} LineRun;

typedef struct {
    int32_t row, col; /* from 0 */
} Coordinates;

typedef struct {
    const Importer *importer;
    EntryListSpec spec;
    DenseBuilder builder;      /* for LIST_COLUMN_MAJOR the transpose, which then fills in order */
    int64_t count, last_line;  /* of the consumed entries */
    Position next;             /* in the builder, for the orders without coordinates */
    int64_t triangle_lines[2]; /* of an entry below the diagonal, and of one above it */
} EntryList;

static bool read_coordinate(Tokenizer *tokenizer, const char *unit, int64_t extent, int32_t *index,
                            Error *error)
{
    int64_t number;
    TextField field;
    if (!tokenizer->has_field)
        return FAIL(error, "the entry ends before its %s", unit);
    if (!read_integer_field(tokenizer, &number))
        return read_field(tokenizer, &field, error) &&
               FAIL(error, "%s is not a %s index", format_excerpt(field).text, unit);
    *index = (int32_t)(number - 1);
    return (number >= 1 && number <= extent) ||
           FAIL(error, "%s index %" PRId64 " is outside 1 to %" PRId64, unit, number, extent);
}

static bool read_entry(const EntryListSpec *spec, TextChunk *chunk, Error *error)
{
    Tokenizer *tokenizer = &chunk->tokenizer;
    Coordinates entry;
    if (spec->order == LIST_COORDINATES &&
        !(read_coordinate(tokenizer, "row", spec->rows, &entry.row, error) &&
          read_coordinate(tokenizer, "column", spec->cols, &entry.col, error) &&
          append_bytes(&chunk->names, &entry, sizeof entry, error)))
        return false;
    if (!spec->is_pattern && !tokenizer->has_field)
        return FAIL(error, "the entry ends before its value");
    if (!spec->is_pattern && !read_numbers(chunk, 1, error))
        return false;
    if (!tokenizer->has_field)
        return true;
    tokenizer->column++;
    return FAIL(error, "the entry has more numbers than the file declares");
}

/* Appends the coordinates and values of `count` lines, unless an index is out of range. The buffers
 * must have the capacity. */
static bool split_entries(const EntryListSpec *spec, TextChunk *chunk, const Value *fields,
                          int64_t count)
{
    const bool is_float = chunk->values.is_float, has_values = !spec->is_pattern;
    /* A batch rounds indices as it does values. */
    const int64_t max_index =
        chunk->format->type == TYPE_FLOAT32 ? (1 << FLT_MANT_DIG) - 1 : DIMENSION_MAX;
    const int64_t rows = min64(spec->rows, max_index), cols = min64(spec->cols, max_index);
    Coordinates *coordinates = get_buffer_end(&chunk->names);
    Value *values = get_buffer_end(&chunk->values.buffer);
    for (int64_t i = 0; i < count; i++, fields += 2 + has_values) {
        const int64_t row = is_float ? (int64_t)fields[0].float64 : fields[0].integer;
        const int64_t col = is_float ? (int64_t)fields[1].float64 : fields[1].integer;
        if (row < 1 || row > rows || col < 1 || col > cols)
            return false;
        coordinates[i] = (Coordinates){(int32_t)row - 1, (int32_t)col - 1};
        values[i] = fields[1 + has_values];
    }
    chunk->names.length += count * (int64_t)sizeof *coordinates;
    chunk->values.buffer.length += has_values * count * (int64_t)sizeof *values;
    return true;
}

/* Reads the entry on this line, and those on the next lines while they are plain. */
static bool read_entries(const EntryListSpec *spec, TextChunk *chunk, int64_t *count, Error *error)
{
    const Tokenizer start = chunk->tokenizer;
    const int index_count = spec->order == LIST_COORDINATES ? 2 : 0;
    const RowPattern pattern = {index_count + !spec->is_pattern, index_count};
    const char *unused;
    const ValueRun run = take_plain_rows(chunk, pattern, &unused);
    if (run.count > 0) {
        *count = 1 + chunk->tokenizer.line - start.line;
        if (index_count == 0)
            return append_run(&chunk->values, run, error);
        if (!reserve_buffer(&chunk->names, *count * (int64_t)sizeof(Coordinates), error) ||
            !reserve_buffer(&chunk->values.buffer, *count * (int64_t)sizeof(Value), error))
            return false;
        if (split_entries(spec, chunk, run.values, *count))
            return true;
        chunk->tokenizer = start;
    }
    *count = 1;
    return read_entry(spec, chunk, error);
}

static bool parse_entry_lines(const void *user_data, TextChunk *chunk, Error *error)
{
    const EntryList *list = user_data;
    Tokenizer *tokenizer = &chunk->tokenizer;
    LineRun run = {};
    while (advance_to_line(tokenizer)) {
        if (!is_digit(*tokenizer->position) && is_at_comment(tokenizer)) {
            if (list->importer->check_comment && !list->importer->check_comment(tokenizer, error))
                return false;
            continue;
        }
        if (tokenizer->line != run.first_line + run.count) {
            if (run.count > 0 && !append_bytes(&chunk->records, &run, sizeof run, error))
                return false;
            run = (LineRun){.first_line = tokenizer->line};
        }
        int64_t count;
        if (!read_entries(&list->spec, chunk, &count, error))
            return false;
        run.count += count;
    }
    return run.count == 0 || append_bytes(&chunk->records, &run, sizeof run, error);
}

static Position take_next_position(EntryList *list)
{
    const Position position = list->next;
    const ListSymmetry symmetry = list->spec.symmetry;
    if (list->spec.order == LIST_DIAGONAL) {
        list->next = (Position){position.row + 1, position.col + 1};
    } else if (++list->next.col == list->builder.matrix.cols) {
        const int64_t row = ++list->next.row;
        list->next.col = symmetry == LIST_GENERAL ? 0 : row + (symmetry == LIST_SKEW_SYMMETRIC);
    }
    return position;
}

static bool add_transposed_entry(EntryList *list, Position position, Value value, Error *error)
{
    const bool is_float = list->builder.matrix.type == TYPE_FLOAT64;
    const bool is_skew = list->spec.symmetry == LIST_SKEW_SYMMETRIC;
    if (position.row == position.col)
        return !is_skew || (is_float ? value.float64 == 0 : value.integer == 0) ||
               FAIL(error, "a skew-symmetric matrix has only zeros on its diagonal");
    /* A file that lists both triangles would have every entry doubled. */
    const bool is_upper = position.row < position.col;
    list->triangle_lines[is_upper] = list->last_line;
    if (list->triangle_lines[!is_upper])
        return FAIL(error,
                    "this entry and that on line %" PRId64 " lie on both sides of the "
                    "diagonal, but the banner declares one triangle",
                    list->triangle_lines[!is_upper]);
    if (is_skew && is_float)
        value.float64 = 0 - value.float64;
    else if (is_skew && ckd_sub(&value.integer, 0, value.integer))
        return FAIL(error, "the value's negative does not fit 64 bits");
    return add_to_entry(&list->builder, position.col * list->builder.matrix.cols + position.row,
                        value, list->last_line, error);
}

/* Adds a run whose first entry has `index` in the chunk. On failure, `last_line` is the entry's. */
static bool add_run(EntryList *list, const TextChunk *chunk, int64_t index, LineRun run,
                    Error *error)
{
    constexpr int PREFETCH_ENTRIES = 16;
    const EntryListSpec spec = list->spec;
    const Coordinates *coordinates = (void *)chunk->names.bytes;
    const int64_t coordinate_count = COUNT_IN(chunk->names, Coordinates);
    const Value *values = get_values(&chunk->values);
    const Value one = chunk->values.is_float ? (Value){.float64 = 1} : (Value){.integer = 1};
    const View *matrix = &list->builder.matrix;
    const int64_t cols = matrix->cols, entry_bytes = get_type_size(matrix->type);
    for (int64_t i = index; i < index + run.count; i++) {
        if (i + PREFETCH_ENTRIES < coordinate_count) {
            const Coordinates ahead = coordinates[i + PREFETCH_ENTRIES];
            __builtin_prefetch((char *)matrix->data + (ahead.row * cols + ahead.col) * entry_bytes,
                               1);
        }
        const int64_t line = list->last_line = run.first_line + i - index;
        const Position position = spec.order == LIST_COORDINATES
                                      ? (Position){coordinates[i].row, coordinates[i].col}
                                      : take_next_position(list);
        const Value value = spec.is_pattern ? one : values[i];
        if (!add_to_entry(&list->builder, position.row * cols + position.col, value, line, error) ||
            (spec.symmetry != LIST_GENERAL && !add_transposed_entry(list, position, value, error)))
            return false;
    }
    return true;
}

/* A list of all entries in order needs no additions. */
static bool copy_run(EntryList *list, const TextChunk *chunk, int64_t index, LineRun run,
                     Error *error)
{
    list->last_line = run.first_line + run.count - 1;
    const View entries =
        make_view(get_values(&chunk->values) + index,
                  chunk->values.is_float ? TYPE_FLOAT64 : TYPE_INT64, 1, run.count);
    return store_entries(&list->builder, list->count, entries, error);
}

static bool add_entries(void *user_data, TextChunk *chunk, int64_t line_offset, Error *error)
{
    EntryList *list = user_data;
    const EntryListSpec *spec = &list->spec;
    const TextSource *source = list->importer->source;
    DenseBuilder *builder = &list->builder;
    if (chunk->values.is_float || builder->matrix.type == TYPE_FLOAT64) {
        convert_values_to_float(&chunk->values);
        if (!convert_built_matrix(builder, TYPE_FLOAT64, error))
            return fail_with_location(source, 0, 0, error);
    }
    const bool is_complete = spec->order == LIST_COLUMN_MAJOR && spec->symmetry == LIST_GENERAL;
    const LineRun *runs = (void *)chunk->records.bytes;
    for (int64_t i = 0, index = 0; i < COUNT_IN(chunk->records, LineRun);
         index += runs[i++].count) {
        const LineRun run = {line_offset + runs[i].first_line,
                             min64(runs[i].count, spec->entry_count - list->count)};
        if (!(is_complete ? copy_run : add_run)(list, chunk, index, run, error))
            return fail_with_location(source, list->last_line, 0, error);
        list->count += run.count;
        if (run.count < runs[i].count)
            return FAIL_AT(source, run.first_line + run.count, 0, error,
                           "more entries than the %" PRId64 " that line %" PRId64 " declares",
                           spec->entry_count, spec->start.line);
    }
    return true;
}

/* Checks the shape, sets the entry count and opens the builder. */
static bool prepare_list(EntryList *list, DataType parsed_type, Error *error)
{
    EntryListSpec *spec = &list->spec;
    const int64_t rows = spec->rows, cols = spec->cols;
    if (max64(rows, cols) > DIMENSION_MAX)
        return FAIL(error,
                    "%" PRId64 "x%" PRId64 " is past the limit of %" PRId64 " rows or columns",
                    rows, cols, DIMENSION_MAX);
    if (spec->symmetry != LIST_GENERAL && rows != cols)
        return FAIL(error, "a %" PRId64 "x%" PRId64 " matrix cannot be symmetric", rows, cols);
    const bool is_transposed = spec->order == LIST_COLUMN_MAJOR;
    if (spec->order == LIST_DIAGONAL)
        spec->entry_count = min64(rows, cols);
    else if (is_transposed)
        spec->entry_count = spec->symmetry == LIST_GENERAL     ? rows * cols
                            : spec->symmetry == LIST_SYMMETRIC ? rows * (rows + 1) / 2
                                                               : rows * (rows - 1) / 2;
    list->next.col = spec->symmetry == LIST_SKEW_SYMMETRIC;
    return open_dense_builder(&list->builder,
                              is_float_type(parsed_type) ? TYPE_FLOAT64 : TYPE_INT32,
                              is_transposed ? cols : rows, is_transposed ? rows : cols, error);
}

bool import_entry_list(const Importer *importer, EntryListSpec spec, Error *error)
{
    const DataType type = importer->options->type;
    EntryList list = {.importer = importer,
                      .spec = spec,
                      .builder.result_type = type,
                      .last_line = spec.start.line};
    /* Terms may exceed an integer type that holds their sum. */
    TextScan scan = {.importer = importer,
                     .format.type = type == TYPE_NONE     ? spec.value_type
                                    : is_float_type(type) ? type
                                                          : TYPE_INT64,
                     .start = spec.start,
                     .user_data = &list,
                     .parse = parse_entry_lines,
                     .consume = add_entries};
    const bool ok =
        (prepare_list(&list, scan.format.type, error) ||
         fail_with_location(importer->source, spec.start.line, 0, error)) &&
        run_scan(&scan, error) &&
        (list.count == list.spec.entry_count ||
         FAIL_AT(importer->source, list.last_line, 0, error,
                 "the file ends after %" PRId64 " of the %" PRId64 " entries that line %" PRId64
                 " declares",
                 list.count, list.spec.entry_count, spec.start.line)) &&
        write_built_matrix(&list.builder,
                           transpose_view_if(spec.order == LIST_COLUMN_MAJOR, list.builder.matrix),
                           importer, error);
    close_dense_builder(&list.builder);
    return ok;
}
