#include "gemm/backends/cpu/recombine.h"

#include "gemm/int192.h"

#include <string.h>

int64_t get_partial_sums_bytes(AccumulatorType type, int64_t rows)
{
    return (MAX_NR + round_up(rows, 16) + rows * MAX_NR) * get_accumulator_size(type);
}

PartialSums start_partial_sums(AccumulatorMatrix target, Position origin, int lanes, void *memory)
{
    const int64_t size = get_accumulator_size(target.type), width = round_up(target.cols, lanes);
    char *row_terms = (char *)memory + MAX_NR * size;
    char *cells = row_terms + round_up(target.rows, 16) * size;
    memset(memory, 0, (size_t)(cells - (char *)memory));
    return (PartialSums){.target = target,
                         .offset = {origin.row % MC, origin.col % MC},
                         .width = width,
                         .row_terms = row_terms,
                         .col_terms = memory,
                         .cells = cells};
}

/* A vector of values as in a Tile. */
typedef struct {
    const int32_t *sums, *carries; /* the second may be nullptr */
    int64_t count;
} Addends;

static inline int64_t get_addend(const Addends *addends, int64_t index)
{
    return addends->sums[index] +
           (addends->carries ? addends->carries[index] * (INT64_C(1) << CARRY_SHIFT) : 0);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define DEFINE_MODULAR_LOOPS(suffix, Sum)                                                          \
    VECTORISED static void add_scaled_##suffix(Sum *restrict sums, const Addends *addends,         \
                                               Sum weight)                                         \
    {                                                                                              \
        if (weight == 1)                                                                           \
            for (int64_t i = 0; i < addends->count; i++)                                           \
                sums[i] += (Sum)get_addend(addends, i);                                            \
        else                                                                                       \
            for (int64_t i = 0; i < addends->count; i++)                                           \
                sums[i] += (Sum)get_addend(addends, i) * weight;                                   \
    }                                                                                              \
                                                                                                   \
    /* Adds to the rows' cells, if there are any, an optional tile of weight 1 without carries. */ \
    VECTORISED static void store_##suffix(const PartialSums *partial, IndexRange rows,             \
                                          const int32_t *restrict tile, bool accumulates)          \
    {                                                                                              \
        static const Sum zeros[MAX_NR];                                                            \
        static const int32_t zero_tile[MAX_NR];                                                    \
        const AccumulatorMatrix target = partial->target;                                          \
        const int64_t width = partial->width;                                                      \
        const Sum *restrict col_terms = partial->col_terms;                                        \
        for (int64_t i = rows.start; i < rows.end; i++) {                                          \
            const Sum *restrict cells =                                                            \
                partial->has_cells ? (const Sum *)partial->cells + i * width : zeros;              \
            const int32_t *restrict sums = tile ? tile + (i - rows.start) * width : zero_tile;     \
            const Sum row_term = ((const Sum *)partial->row_terms)[i];                             \
            Sum *restrict out = (Sum *)target.data + i * target.row_stride;                        \
            for (int64_t j = 0; j < target.cols; j++)                                              \
                out[j] = (accumulates ? out[j] : 0) + cells[j] + (Sum)sums[j] + row_term +         \
                         col_terms[j];                                                             \
        }                                                                                          \
    }

DEFINE_MODULAR_LOOPS(uint32, uint32_t)
DEFINE_MODULAR_LOOPS(uint64, uint64_t)
/* NOLINTEND(bugprone-macro-parentheses) */

static void add_scaled_int192(Int192 *sums, const Addends *addends, Int128 weight)
{
    for (int64_t i = 0; i < addends->count; i++)
        sums[i] = add_int192(sums[i], multiply_to_int192(weight, get_addend(addends, i)));
}

static void store_int192(const PartialSums *partial, IndexRange rows, bool accumulates)
{
    const AccumulatorMatrix target = partial->target;
    const Int192 *row_terms = partial->row_terms, *col_terms = partial->col_terms;
    for (int64_t i = rows.start; i < rows.end; i++) {
        const Int192 *cells = (const Int192 *)partial->cells + i * partial->width;
        Int192 *out = (Int192 *)target.data + i * target.row_stride;
        for (int64_t j = 0; j < target.cols; j++)
            out[j] = add_int192(add_int192(accumulates ? out[j] : (Int192){}, cells[j]),
                                add_int192(row_terms[i], col_terms[j]));
    }
}

/* sums[first + i] += weight * addend i */
static void add_scaled(const PartialSums *partial, void *sums, int64_t first,
                       const Addends *addends, Int128 weight)
{
    if (partial->target.type == ACCUMULATOR_INT32)
        add_scaled_uint32((uint32_t *)sums + first, addends, (uint32_t)weight);
    else if (partial->target.type == ACCUMULATOR_INT64)
        add_scaled_uint64((uint64_t *)sums + first, addends, (uint64_t)weight);
    else
        add_scaled_int192((Int192 *)sums + first, addends, weight);
}

/* Adds factor * sum(entry - zero_point) for `count` rows of a block. A limb starts at bit 63 at
 * most, so with an int64 factor its weight fits Int128. */
static void add_row_sums(const PartialSums *partial, void *sums, const PackedBlock *block,
                         int64_t first, int64_t count, int64_t factor)
{
    for (int limb = 0; factor != 0 && limb < block->limbs.count; limb++)
        add_scaled(partial, sums, 0,
                   &(Addends){block->row_sums + limb * block->mn + first, nullptr, count},
                   factor * ((Int128)1 << (block->limbs.split.width * limb)));
}

void add_zero_point_terms(const PartialSums *partial, const PackedBlock *a, const PackedBlock *b)
{
    const int64_t rows = partial->target.rows, cols = partial->target.cols;
    add_row_sums(partial, partial->row_terms, a, partial->offset.row, rows, b->zero_point);
    add_row_sums(partial, partial->col_terms, b, partial->offset.col, cols, a->zero_point);
    int32_t k[MAX_NR];
    for (int j = 0; j < MAX_NR; j++)
        k[j] = (int32_t)b->k;
    add_scaled(partial, partial->col_terms, 0, &(Addends){k, nullptr, cols},
               (Int128)a->zero_point * b->zero_point);
}

static void clear_cells(const PartialSums *partial, IndexRange rows)
{
    const int64_t row_bytes = partial->width * get_accumulator_size(partial->target.type);
    memset((char *)partial->cells + rows.start * row_bytes, 0,
           (size_t)(get_length(rows) * row_bytes));
}

void add_tile(const PartialSums *partial, IndexRange rows, const Tile *tile, Int128 weight)
{
    if (!partial->has_cells)
        clear_cells(partial, rows);
    if (tile)
        add_scaled(partial, partial->cells, rows.start * partial->width,
                   &(Addends){tile->sums, tile->carries, get_length(rows) * partial->width},
                   weight);
}

/* The hardware prefetcher follows only rows that are adjacent. */
static void prefetch_later_rows(AccumulatorMatrix target, IndexRange rows)
{
    const int64_t size = get_accumulator_size(target.type);
    const int64_t end =
        target.row_stride > MAX_NR ? min64(rows.end + PREFETCH_ROWS, target.rows) : 0;
    for (int64_t i = rows.start + PREFETCH_ROWS; i < end; i++)
        prefetch_row((char *)target.data + i * target.row_stride * size, target.cols * size);
}

void finish_rows(const PartialSums *partial, IndexRange rows, const Tile *tile, Int128 weight,
                 UpdateMode mode)
{
    const AccumulatorType type = partial->target.type;
    prefetch_later_rows(partial->target, rows);
    auto const store = type == ACCUMULATOR_INT32 ? store_uint32 : store_uint64;
    if (type != ACCUMULATOR_INT192 && tile && !tile->carries && weight == 1) {
        store(partial, rows, tile->sums, mode == ACCUMULATE);
        return;
    }
    add_tile(partial, rows, tile, weight);
    PartialSums complete = *partial;
    complete.has_cells = true;
    if (type == ACCUMULATOR_INT192)
        store_int192(&complete, rows, mode == ACCUMULATE);
    else
        store(&complete, rows, nullptr, mode == ACCUMULATE);
}
