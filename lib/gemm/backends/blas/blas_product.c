#include "gemm/backends/blas/blas_product.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "matrix/copy.h"
#include "matrix/triangle.h"

/* The multiply-adds between two callbacks. */
constexpr int64_t CALL_WORK = 256 * MIB;

/* BLAS blocks k by a few hundred anyway, so calls with this k lose nothing. */
constexpr int64_t CALL_K = 768;

/* Entries of each operand that a thread converts to the accumulators' type at a time. */
constexpr int64_t CONVERTED_ENTRIES = 512 * CALL_K;

/* The most sums of which each thread may have a copy. */
constexpr int64_t MAX_COPIED_SUMS = 128 * KIB;
static_assert((2 * CONVERTED_ENTRIES + MAX_COPIED_SUMS) * sizeof(double) <= MAX_BLAS_SCRATCH_BYTES);

typedef struct {
    const Context *context;
    const Cblas *library;
    View a, b, c;
    UpdateMode mode;
    bool is_upper_only;
    Position origin;                   /* of `c` in the result */
    int row_parts, col_parts, k_parts; /* either the last is 1, or the other two are */
    char *copies;                      /* of `c`, for each part of k but the first */
} BlasProduct;

/* The view itself if BLAS can use it, or else a copy with the same storage order. */
static View convert_operand(View view, DataType type, void *scratch)
{
    if (is_cblas_operand(view, type))
        return view;
    const View copy = is_column_major(view)
                          ? transpose_view(make_view(scratch, type, view.cols, view.rows))
                          : make_view(scratch, type, view.rows, view.cols);
    copy_view(copy, view);
    return copy;
}

static UpperPart find_needed_part(const BlasProduct *product, BlockRange range)
{
    const BlockRange whole = {0, 0, range.rows, range.cols};
    range.row += product->origin.row;
    range.col += product->origin.col;
    return product->is_upper_only ? find_upper_part(range)
                                  : (UpperPart){.above = whole, .all = whole};
}

/* Updates `range` of the sums with its rows of A times its columns of B, for one slice of k. */
static void multiply_block(const BlasProduct *product, View a, View b, BlockRange range,
                           UpdateMode mode)
{
    const View c = slice_block(product->c, range);
    const UpperPart part = find_needed_part(product, range);
    const BlockRange rectangles[] = {part.above, part.right};
    for (const BlockRange *r = rectangles; r < rectangles + COUNT_OF(rectangles); r++)
        if (r->rows > 0 && r->cols > 0)
            call_gemm(product->library, slice_rows(a, r->row, r->rows),
                      slice_view(b, 0, r->col, b.rows, r->cols), slice_block(c, *r), mode);
    if (part.diagonal.rows > 0)
        call_syrk(product->library, slice_rows(a, part.diagonal.row, part.diagonal.rows),
                  slice_block(c, part.diagonal), mode);
}

/* The needed sums in the first `cols` columns. */
static int64_t count_needed_sums(const BlasProduct *product, int64_t cols)
{
    const UpperPart part = find_needed_part(product, (BlockRange){0, 0, product->c.rows, cols});
    return part.all.rows * part.all.cols - part.diagonal.rows * (part.diagonal.rows - 1) / 2;
}

/* The first column of a part, such that all parts have as many needed sums. */
static int64_t find_part_start(const BlasProduct *product, int64_t index)
{
    const int64_t count =
        get_part_start(count_needed_sums(product, product->c.cols), product->col_parts, index);
    IndexRange candidates = {0, product->c.cols};
    while (candidates.start < candidates.end) {
        const int64_t middle = (candidates.start + candidates.end) / 2;
        if (count_needed_sums(product, middle) < count)
            candidates.start = middle + 1;
        else
            candidates.end = middle;
    }
    return candidates.start;
}

static bool multiply_part(void *user_data, Task task, Error *)
{
    const BlasProduct *product = user_data;
    const int64_t col_index = task.index % product->col_parts;
    const IndexRange cols = {find_part_start(product, col_index),
                             find_part_start(product, col_index + 1)};
    const int64_t needed_rows =
        find_needed_part(product, (BlockRange){0, 0, product->c.rows, cols.end}).all.rows;
    const IndexRange rows = split_range((IndexRange){0, needed_rows}, product->row_parts,
                                        task.index / product->col_parts);
    const int64_t m = get_length(rows), n = get_length(cols), k = product->a.cols;
    if (m == 0 || n == 0)
        return true;
    const DataType type = product->c.type;
    const int64_t k_step =
        min64(k, task.scratch ? CALL_K : round_up(ceil_div(CALL_WORK, m * n), CALL_K));
    const int64_t m_step = is_cblas_operand(product->a, type) ? m : CONVERTED_ENTRIES / k_step;
    const int64_t n_step = is_cblas_operand(product->b, type) ? n : CONVERTED_ENTRIES / k_step;
    void *a_scratch =
        task.scratch ? (char *)task.scratch + CONVERTED_ENTRIES * get_type_size(type) : nullptr;

    for (int64_t p = 0; p < k; p += k_step)
        for (int64_t j = cols.start; j < cols.end; j += n_step) {
            const View b = convert_operand(
                slice_view(product->b, p, j, min64(k_step, k - p), min64(n_step, cols.end - j)),
                type, task.scratch);
            for (int64_t i = rows.start; i < rows.end; i += m_step) {
                const View a = convert_operand(
                    slice_view(product->a, i, p, min64(m_step, rows.end - i), b.rows), type,
                    a_scratch);
                multiply_block(product, a, b, (BlockRange){i, j, a.rows, b.cols},
                               p > 0 ? ACCUMULATE : product->mode);
                if (task.thread_index == 0)
                    run_callbacks(product->context, (double)p / (double)k);
            }
        }
    return true;
}

static View get_copy(const BlasProduct *product, int64_t k_part)
{
    const View c = product->c;
    return make_view(product->copies + (k_part - 1) * get_matrix_bytes(c.type, c.rows, c.cols),
                     c.type, c.rows, c.cols);
}

static bool multiply_k_part(void *user_data, Task task, Error *error)
{
    BlasProduct part = *(const BlasProduct *)user_data;
    const IndexRange k = split_range((IndexRange){0, part.a.cols}, part.k_parts, task.index);
    part.a = slice_view(part.a, 0, k.start, part.a.rows, get_length(k));
    part.b = slice_rows(part.b, k.start, get_length(k));
    if (task.index > 0) {
        part.c = get_copy(&part, task.index);
        part.mode = OVERWRITE;
    }
    task.index = 0;
    return multiply_part(&part, task, error);
}

static void add_copies(const BlasProduct *product)
{
    for (int k_part = 1; k_part < product->k_parts; k_part++)
        for (int64_t i = 0; i < product->c.rows; i++) {
            void *sums = get_entry_address(product->c, i, 0);
            const void *addends = get_entry_address(get_copy(product, k_part), i, 0);
            for (int64_t j = 0; j < product->c.cols; j++)
                if (product->c.type == TYPE_FLOAT32)
                    ((float *)sums)[j] += ((const float *)addends)[j];
                else
                    ((double *)sums)[j] += ((const double *)addends)[j];
        }
}

/* BLAS packs each part's operands, so the parts that are closest to square are the cheapest. */
static int choose_row_parts(int part_count, int64_t m, int64_t n)
{
    int best = 1;
    for (int parts = 2; parts <= part_count; parts++)
        if (part_count % parts == 0 &&
            m * (part_count / parts) + n * parts <= m * (part_count / best) + n * best)
            best = parts;
    return best;
}

/* With few sums, threads that split those would each read and pack a whole operand. */
static void choose_parts(BlasProduct *product, int thread_count)
{
    const int64_t m = product->c.rows, n = product->c.cols, k = product->a.cols;
    product->row_parts = product->col_parts = product->k_parts = 1;
    if (m * n <= MAX_COPIED_SUMS && k / thread_count >= max64(CALL_K, max64(m, n))) {
        product->k_parts = thread_count;
        return;
    }
    /* Only parts that span all rows are balanced on a triangle. */
    if (find_needed_part(product, (BlockRange){0, 0, m, n}).diagonal.rows == 0)
        product->row_parts = choose_row_parts(thread_count, m, n);
    product->col_parts = thread_count / product->row_parts;
}

bool multiply_with_blas(const Context *context, CblasLease lease, const PanelProduct *panels,
                        Error *error)
{
    const AccumulatorMatrix sums = panels->sums;
    const DataType type = get_entry_type(sums.type);
    const BlockRange result = get_result_block(panels);
    BlasProduct product = {.context = context,
                           .library = lease.library,
                           .a = slice_rows(panels->a->entries, panels->first_row, sums.rows),
                           .b = transpose_view(panels->b->entries),
                           .c = make_view(sums.data, type, sums.rows, sums.cols),
                           .mode = panels->mode,
                           .is_upper_only = panels->is_upper_only,
                           .origin = {result.row, result.col}};
    product.c.row_stride = sums.row_stride;
    choose_parts(&product, lease.thread_count);
    AUTO_FREE char *copies =
        allocate_unaligned((product.k_parts - 1) * get_matrix_bytes(type, sums.rows, sums.cols),
                           "partial sums", error);
    product.copies = copies;

    const bool converts = !is_cblas_operand(product.a, type) || !is_cblas_operand(product.b, type);
    const Context muted = mute_progress(context);
    const ParallelLoop loop = {.task_count = lease.thread_count,
                               .thread_count = lease.thread_count,
                               .scratch_bytes =
                                   converts ? 2 * CONVERTED_ENTRIES * get_type_size(type) : 0,
                               .run = product.k_parts > 1 ? multiply_k_part : multiply_part,
                               .user_data = &product};
    if (!copies || !parallel_for(&muted, loop, error))
        return false;
    add_copies(&product);
    return true;
}
