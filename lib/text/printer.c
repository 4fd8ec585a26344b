#include "text/printer.h"

#include "base/escape.h"
#include "base/memory.h"
#include "text/digits.h"
#include "text/number.h"

#include <limits.h>

/* A shorter string is copied as this many bytes, which takes one move and no call. */
constexpr int SHORT_COPY_BYTES = 32;

int64_t get_entry_capacity(const MatrixPrinter *printer)
{
    int64_t capacity = NUMBER_CAPACITY + BATCH_NUMBER_CAPACITY;
    if (printer->matrix_name)
        capacity += (int64_t)strlen(printer->matrix_name) + SHORT_COPY_BYTES;
    /* A name and its padding, or two names. */
    for (NameAxis axis = ROW_NAMES; axis <= COLUMN_NAMES; axis++)
        if (printer->names[axis])
            capacity += 2 * printer->names[axis]->max_length;
    return capacity;
}

/* The entries of a block that remain to be printed. */
typedef struct {
    const Value *next, *end;
    int64_t index; /* of `next` in the batch */
    DigitBatch *batch;
} EntryCursor;

static EntryCursor make_cursor(const Value *values, int64_t count, DigitBatch *batch)
{
    return (EntryCursor){
        .next = values, .end = values + count, .index = DIGIT_BATCH_COUNT, .batch = batch};
}

[[gnu::always_inline]] static inline char *print_next(char *to, EntryCursor *cursor,
                                                      NumberStyle style)
{
    if (__builtin_expect(cursor->index == DIGIT_BATCH_COUNT, 0)) {
        compute_digits(cursor->batch, cursor->next,
                       (int)min64(cursor->end - cursor->next, DIGIT_BATCH_COUNT), style);
        cursor->index = 0;
    }
    return print_from_batch(to, cursor->batch, cursor->index++, *cursor->next++, style);
}

static char *copy_name(char *to, TextField name)
{
    return mempcpy(to, name.start, (size_t)get_field_length(name));
}

static int64_t count_code_points(TextField name)
{
    int64_t count = 0;
    for (const char *next = name.start; next < name.end; next++)
        count += (*next & 0xc0) != 0x80;
    return count;
}

static char *print_padding(char *to, int64_t count)
{
    return count > 0 ? (char *)memset(to, ' ', (size_t)count) + count : to;
}

static inline char *print_row_name(char *to, const MatrixPrinter *printer, int64_t row)
{
    const TextField name = get_name(printer->names[ROW_NAMES], row);
    to = print_padding(copy_name(to, name), printer->row_name_width - count_code_points(name));
    *to = printer->delimiter;
    return to + 1;
}

static inline char *print_next_aligned(char *to, EntryCursor *cursor, NumberStyle style, int width)
{
    char text[BATCH_NUMBER_CAPACITY];
    const int64_t length = print_next(text, cursor, style) - text;
    memset(to, ' ', SHORT_COPY_BYTES);
    if (width > SHORT_COPY_BYTES)
        print_padding(to, width);
    to += max64(width - length, 0);
    return (char *)memcpy(to, text, NUMBER_CAPACITY) + length;
}

/* Compiled separately for plain integers, whose loop then has no calls. */
[[gnu::always_inline]] static inline void print_block_rows(const MatrixPrinter *printer,
                                                           WorkItem *item)
{
    const BlockRange block = item->block;
    DigitBatch batch;
    EntryCursor cursor = make_cursor(item->inputs[0].data, block.rows * block.cols, &batch);
    const bool has_name = printer->names[ROW_NAMES] && block.col == 0;
    const bool ends_row = block.col + block.cols == printer->cols;
    char *to = item->result;
    for (int64_t row = block.row; row < block.row + block.rows; row++) {
        if (has_name)
            to = print_row_name(to, printer, row);
        for (int64_t col = block.col; col < block.col + block.cols; col++) {
            to = printer->widths
                     ? print_next_aligned(to, &cursor, printer->style, printer->widths[col])
                     : print_next(to, &cursor, printer->style);
            *to++ = printer->delimiter;
        }
        if (ends_row)
            to[-1] = '\n';
    }
    item->result_length = to - (char *)item->result;
}

/* The stages copy the printer, which the stores of characters could otherwise alias. */
bool print_rows(void *user_data, WorkItem *item, Error *)
{
    const MatrixPrinter printer = *(const MatrixPrinter *)user_data;
    const MatrixPrinter plain = {
        .cols = printer.cols, .style.type = TYPE_INT64, .delimiter = printer.delimiter};
    if (printer.style.type == TYPE_INT64 && !printer.widths && !printer.names[ROW_NAMES])
        print_block_rows(&plain, item);
    else
        print_block_rows(&printer, item);
    return true;
}

bool print_entries(void *user_data, WorkItem *item, Error *)
{
    const MatrixPrinter printer = *(const MatrixPrinter *)user_data;
    const BlockRange block = item->block;
    DigitBatch batch;
    EntryCursor cursor = make_cursor(item->inputs[0].data, block.rows * block.cols, &batch);
    char *to = item->result, prefix[PATH_MAX + NUMBER_CAPACITY];
    const size_t name_length = strnlen(printer.matrix_name, PATH_MAX);
    char *name_end = prefix + replace_control_characters(
                                  memcpy(prefix, printer.matrix_name, name_length), name_length);
    *name_end++ = '[';

    for (int64_t row = block.row; row < block.row + block.rows; row++) {
        const int64_t length = stpcpy(print_integer(name_end, row + 1), "][") - prefix;
        for (int64_t col = block.col; col < block.col + block.cols; col++) {
            memcpy(to, prefix, SHORT_COPY_BYTES);
            if (length > SHORT_COPY_BYTES)
                memcpy(to, prefix, (size_t)length);
            to = mempcpy(print_integer_inline(to + length, col + 1), "] = ", 4);
            to = print_next(to, &cursor, printer.style);
            *to++ = '\n';
        }
    }
    item->result_length = to - (char *)item->result;
    return true;
}

static inline char *print_vertex(char *to, const NameList *names, int64_t index)
{
    to = names ? copy_name(to, get_name(names, index)) : print_integer_inline(to, index + 1);
    *to = '\t';
    return to + 1;
}

/* Copies the nonzeros among `count` values, and their indices. Returns their number. */
static int64_t find_nonzeros(const Value *values, int64_t count, DataType type, Value *nonzeros,
                             int32_t *indices)
{
    const int64_t value_bits = type == TYPE_INT64 ? -1 : INT64_MAX; /* -0.0 is zero */
    int64_t nonzero_count = 0;
    for (int64_t i = 0; i < count; i++) {
        nonzeros[nonzero_count] = values[i];
        indices[nonzero_count] = (int32_t)i;
        nonzero_count += (values[i].integer & value_bits) != 0;
    }
    return nonzero_count;
}

bool print_edges(void *user_data, WorkItem *item, Error *)
{
    const MatrixPrinter printer = *(const MatrixPrinter *)user_data;
    const BlockRange block = item->block;
    Value *nonzeros = get_item_buffers(item, 1);
    int32_t *indices = get_item_buffers(item, 1);
    const int64_t count = find_nonzeros(item->inputs[0].data, block.rows * block.cols,
                                        printer.style.type, nonzeros, indices);
    DigitBatch batch;
    EntryCursor cursor = make_cursor(nonzeros, count, &batch);
    char *to = item->result;
    for (int64_t i = 0, row = 0; i < count; i++) {
        while (indices[i] >= (row + 1) * block.cols)
            row++;
        to = print_vertex(to, printer.names[ROW_NAMES], block.row + row);
        to = print_vertex(to, printer.names[COLUMN_NAMES],
                          block.col + indices[i] - row * block.cols);
        to = print_next(to, &cursor, printer.style);
        *to++ = '\n';
    }
    item->result_length = to - (char *)item->result;
    return true;
}

static bool measure_columns(void *user_data, WorkItem *item, Error *)
{
    const MatrixPrinter printer = *(const MatrixPrinter *)user_data;
    const BlockRange block = item->block;
    DigitBatch batch;
    EntryCursor cursor = make_cursor(item->inputs[0].data, block.rows * block.cols, &batch);
    uint8_t *widths = memset(item->result, 0, (size_t)block.cols);
    char text[BATCH_NUMBER_CAPACITY];
    for (int64_t row = 0; row < block.rows; row++)
        for (int64_t col = 0; col < block.cols; col++)
            widths[col] =
                (uint8_t)max64(widths[col], print_next(text, &cursor, printer.style) - text);
    return true;
}

static bool merge_widths(void *user_data, WorkItem *item, Error *)
{
    uint8_t *widths = ((MatrixPrinter *)user_data)->widths + item->block.col;
    const uint8_t *block_widths = item->result;
    for (int64_t col = 0; col < item->block.cols; col++)
        widths[col] = (uint8_t)max64(widths[col], block_widths[col]);
    return true;
}

bool align_columns(const Context *context, BlockPipeline pipeline, Error *error)
{
    MatrixPrinter *printer = pipeline.user_data;
    const NameList *row_names = printer->names[ROW_NAMES];
    const NameList *column_names = printer->names[COLUMN_NAMES];
    const int64_t count = pipeline.range.rows > 0 || column_names ? printer->cols : 0;
    if (!(printer->widths = allocate_memory(count, "the column widths", error)))
        return false;
    memset(printer->widths, 0, (size_t)count);
    for (int64_t col = 0; column_names && col < count; col++)
        printer->widths[col] =
            (uint8_t)min64(count_code_points(get_name(column_names, col)), UINT8_MAX);
    for (int64_t row = 0; row_names && row < row_names->count; row++)
        printer->row_name_width = clamp64(count_code_points(get_name(row_names, row)),
                                          printer->row_name_width, UINT8_MAX);
    pipeline.process = measure_columns;
    pipeline.consume = merge_widths;
    const Context muted = mute_progress(context);
    return run_block_pipeline(&muted, &pipeline, error);
}

bool print_column_names(const MatrixPrinter *printer, Buffer *line, Error *error)
{
    const NameList *names = printer->names[COLUMN_NAMES];
    const int64_t padding = printer->widths ? UINT8_MAX + 1 : 1;
    if (!reserve_buffer(line, names->bytes.length + (names->count + 1) * padding, error))
        return false;
    char *to = print_padding(get_buffer_end(line), printer->row_name_width);
    for (int64_t col = 0; col < names->count; col++) {
        const TextField name = get_name(names, col);
        if (col > 0 || printer->names[ROW_NAMES])
            *to++ = printer->delimiter;
        if (printer->widths)
            to = print_padding(to, printer->widths[col] - count_code_points(name));
        to = copy_name(to, name);
    }
    *to++ = '\n';
    line->length = to - line->bytes;
    return true;
}
