#include "text/import/dense_builder.h"

#include "base/memory.h"
#include "io/block_pipeline.h"
#include "matrix/copy.h"
#include "matrix/range.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

typedef struct {
    int64_t index, line;
    int64_t carry; /* +1 or -1, in units of 2^64 */
} Wraparound;

static size_t get_mapped_size(View matrix)
{
    return (size_t)max64(get_matrix_bytes(matrix.type, matrix.rows, matrix.cols), 1);
}

bool open_dense_builder(DenseBuilder *builder, DataType type, int64_t rows, int64_t cols,
                        Error *error)
{
    char purpose[80];
    snprintf(purpose, sizeof purpose, "a %" PRId64 "x%" PRId64 " %s matrix", rows, cols,
             get_type_name(type));
    View matrix = make_view(nullptr, type, rows, cols);
    if (!check_memory_available(get_matrix_bytes(type, rows, cols), purpose, error))
        return false;
    matrix.data = mmap(nullptr, get_mapped_size(matrix), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (matrix.data == MAP_FAILED)
        return fail_with_errno(error, purpose);
    madvise(matrix.data, get_mapped_size(matrix), MADV_HUGEPAGE);
    builder->matrix = matrix;
    return true;
}

void close_dense_builder(DenseBuilder *builder)
{
    if (builder->matrix.data)
        munmap(builder->matrix.data, get_mapped_size(builder->matrix));
    free(builder->wraparounds.bytes);
    *builder = (DenseBuilder){};
}

bool convert_built_matrix(DenseBuilder *builder, DataType type, Error *error)
{
    const View old = builder->matrix;
    if (old.type == type)
        return true;
    if (!open_dense_builder(builder, type, old.rows, old.cols, error))
        return false;
    copy_view(builder->matrix, old);
    munmap(old.data, get_mapped_size(old));
    return true;
}

bool add_with_overflow_check(DenseBuilder *builder, int64_t index, Value value, int64_t line,
                             Error *error)
{
    if (builder->matrix.type == TYPE_FLOAT64) {
        double *entry = (double *)builder->matrix.data + index;
        const bool are_finite = isfinite(*entry) && isfinite(value.float64);
        const bool is_float32 = builder->result_type == TYPE_FLOAT32;
        *entry += value.float64;
        return !are_finite || (isfinite(*entry) && !(is_float32 && overflows_float32(*entry))) ||
               FAIL(error, "the values given for this entry add up to more than %s holds",
                    is_float32 ? "float32" : "float64");
    }
    if (!convert_built_matrix(builder, TYPE_INT64, error))
        return false;
    int64_t *entry = (int64_t *)builder->matrix.data + index;
    const Wraparound wraparound = {index, line, value.integer < 0 ? -1 : 1};
    return !ckd_add(entry, *entry, value.integer) ||
           append_bytes(&builder->wraparounds, &wraparound, sizeof wraparound, error);
}

bool store_entries(DenseBuilder *builder, int64_t index, View row, Error *error)
{
    const View *matrix = &builder->matrix;
    if (!fits_type(row, matrix->type, &(Position){}) &&
        !convert_built_matrix(builder, row.type, error))
        return false;
    const View all = make_view(matrix->data, matrix->type, 1, matrix->rows * matrix->cols);
    copy_view(slice_view(all, 0, index, 1, row.cols), row);
    return true;
}

Value get_built_entry(const DenseBuilder *builder, int64_t index)
{
    if (builder->matrix.type == TYPE_INT32)
        return (Value){.integer = ((const int32_t *)builder->matrix.data)[index]};
    return ((const Value *)builder->matrix.data)[index];
}

static int compare_wraparounds(const void *left, const void *right)
{
    const Wraparound *a = left, *b = right;
    return a->index != b->index ? (a->index > b->index) - (a->index < b->index)
                                : (a->line > b->line) - (a->line < b->line);
}

/* A sum modulo 2^64 is the true sum exactly if its carries cancel. */
static bool check_sums_fit(DenseBuilder *builder, const TextSource *source, Error *error)
{
    Wraparound *wraparounds = (void *)builder->wraparounds.bytes;
    const int64_t count = COUNT_IN(builder->wraparounds, Wraparound);
    if (count > 0)
        qsort(wraparounds, (size_t)count, sizeof *wraparounds, compare_wraparounds);
    for (int64_t i = 0, carry = 0; i < count; i++) {
        carry += wraparounds[i].carry;
        if (carry != 0 && (i + 1 == count || wraparounds[i + 1].index != wraparounds[i].index))
            return FAIL_AT(source, wraparounds[i].line, 0, error,
                           "the values given for this entry add up to more than int64 holds");
    }
    return true;
}

bool write_built_matrix(DenseBuilder *builder, View view, const Importer *importer, Error *error)
{
    Position unused;
    OutputSpec spec = {.type = builder->result_type, .rows = view.rows, .cols = view.cols};
    if (spec.type == TYPE_NONE)
        spec.type = view.type == TYPE_INT64 && fits_type(view, TYPE_INT32, &unused) ? TYPE_INT32
                                                                                    : view.type;
    if (!check_sums_fit(builder, importer->source, error) ||
        !begin_matrix(importer->writer, spec, error))
        return false;
    if (is_contiguous_as(view, spec.type))
        return append_entries(importer->writer, view, error);
    /* The writer would transpose and convert on one thread. */
    const BlockReader reader = make_block_reader(view, importer->source->bytes.input.name);
    const BlockPipeline pipeline = {.range = get_full_range(&reader),
                                    .readers = &reader,
                                    .reader_count = 1,
                                    .writer = importer->writer};
    const Context muted = mute_progress(importer->context);
    return run_block_pipeline(&muted, &pipeline, error);
}
