#include "gemm/backends/cpu/pack.h"

#include "gemm/backends/cpu/pack_loops.h"
#include "matrix/copy.h"
#include "matrix/rearrange.h"

#include <string.h>

/* A block is packed in chunks of stored rows, which stay in the cache from one loop to the next.
 * Their height suits whole words and whole vectors. */
constexpr int64_t CHUNK_ENTRIES = 16 * KC;
constexpr int64_t CHUNK_ROW_UNIT = 16;

/* A part of a block. Its views are as stored, which with K_IN_COLUMNS means transposed. */
typedef struct {
    const PackingFormat *format;
    const PackedBlock *block;
    KDirection direction;
    BlockRange range; /* within the block, as mn x k */
    int64_t words;    /* along k, with any padding */
    View entries;
    void *wide_scratch, *narrow_scratch, *limb_scratch, *word_scratch;
} Chunk;

/* The limbs of a chunk, with the padding of k to whole steps of the kernel. */
static int64_t get_scratch_entries(const MicroKernel *kernel, int64_t mn, int64_t k)
{
    const int64_t block_mn = min64(mn, MC), max_padding = kernel->limbs_per_word * kernel->k_unroll;
    return round_up(min64(block_mn * min64(k, KC), CHUNK_ENTRIES) + block_mn * max_padding,
                    CACHE_LINE);
}

static Encoder *get_encoder(const PackingFormat *format)
{
    return format->operand == OPERAND_A ? format->kernel->encode_a : format->kernel->encode_b;
}

static int64_t get_micro_panel_rows(const PackingFormat *format)
{
    return format->operand == OPERAND_A ? format->kernel->mr : format->kernel->nr;
}

int64_t get_pack_scratch_bytes(const PackingFormat *format, int64_t mn, int64_t k)
{
    const int64_t chunk_bytes = get_scratch_entries(format->kernel, mn, k) *
                                (int64_t)(sizeof(int64_t) + 3 * sizeof(uint16_t));
    if (!get_encoder(format))
        return chunk_bytes;
    return max64(chunk_bytes,
                 get_max_plane_bytes(format, get_micro_panel_rows(format), min64(k, KC)));
}

static View make_stored_view(const Chunk *chunk, void *data, DataType type, int64_t mn, int64_t k)
{
    return chunk->direction == K_IN_ROWS ? make_view(data, type, mn, k)
                                         : make_view(data, type, k, mn);
}

/* The words of a plane from a row to the end of the block or, in B, of that row's micro-panel. */
static View get_plane_view(const PackingFormat *format, const PackedBlock *block, int plane,
                           int64_t row)
{
    const MicroKernel *kernel = format->kernel;
    const DataType type = kernel->word_bytes == 1 ? TYPE_UINT8 : TYPE_UINT32;
    if (format->operand == OPERAND_A)
        return (View){get_row_words(kernel, block, plane, row),
                      type,
                      block->mn - row,
                      block->words,
                      .row_stride = block->stride,
                      .col_stride = 1};
    const int64_t offset = row % kernel->nr, first = row - offset;
    const int64_t rows = min64(kernel->nr, block->mn - first);
    return (View){get_row_words(kernel, block, plane, first) + offset * kernel->word_bytes,
                  type,
                  rows - offset,
                  block->words,
                  .row_stride = 1,
                  .col_stride = round_up(rows, kernel->lanes)};
}

/* Entries whose low bits, after subtracting formula->min, are the digits of one limb. */
static View narrow_entries(const Chunk *chunk, int limb, DataType type, LimbFormula *formula)
{
    const Limbs *limbs = &chunk->block->limbs;
    const View entries = chunk->entries;
    const View narrow = make_view(chunk->narrow_scratch, type, entries.rows, entries.cols);
    if (limbs->count > 1) {
        shift_entries(narrow, entries, limbs->range.min, limbs->split.width * limb);
        return narrow;
    }
    formula->min = (uint16_t)limbs->range.min;
    if (get_type_size(entries.type) == get_type_size(type) && entries.type != TYPE_BOOL &&
        entries.col_stride == 1)
        return entries;
    copy_view(narrow, entries);
    return narrow;
}

/* Fills `limbs`, which have the chunk's shape plus its padding, and updates the row sums. */
static void fill_limbs(const Chunk *chunk, int limb, View limbs)
{
    const PackedBlock *block = chunk->block;
    LimbFormula formula = {.mask = (uint16_t)((1U << block->limbs.split.width) - 1),
                           .bias = (uint16_t)get_limb_bias(&block->limbs, limb)};
    const View entries = narrow_entries(chunk, limb, limbs.type, &formula);
    const int64_t size = get_type_size(limbs.type), padding = limbs.cols - entries.cols;
    for (int64_t i = 0; padding > 0 && i < limbs.rows; i++)
        memset((char *)limbs.data + (i * limbs.row_stride + entries.cols) * size, 0,
               (size_t)(padding * size));
    if (limbs.rows > entries.rows)
        memset(get_entry_address(limbs, entries.rows, 0), 0,
               (size_t)((limbs.rows - entries.rows) * limbs.cols * size));
    extract_limbs(limbs, entries, formula, chunk->direction,
                  block->row_sums + limb * block->mn + chunk->range.row);
}

/* Stores limbs in `target`, an mn x words part of a plane. */
static void store_limbs(const Chunk *chunk, View target, View limbs)
{
    const MicroKernel *kernel = chunk->format->kernel;
    const bool is_transposed = chunk->direction == K_IN_COLUMNS;
    if (is_transposed == (chunk->format->operand == OPERAND_B)) {
        join_limbs(transpose_view_if(is_transposed, target), limbs, kernel->limb_bits,
                   chunk->direction);
        return;
    }
    const bool is_joined = !is_transposed && kernel->word_bytes == 4;
    const View words = make_stored_view(chunk, is_joined ? limbs.data : chunk->word_scratch,
                                        target.type, target.rows, target.cols);
    if (!is_joined)
        join_limbs(words, limbs, kernel->limb_bits, chunk->direction);
    rearrange_entries(transpose_view_if(!is_transposed, target), transpose_view(words));
}

static void pack_limb(const Chunk *chunk, int limb)
{
    const MicroKernel *kernel = chunk->format->kernel;
    const BlockRange range = chunk->range;
    View limbs = make_stored_view(chunk, chunk->limb_scratch,
                                  kernel->limb_bits > 8 ? TYPE_UINT16 : TYPE_UINT8, range.rows,
                                  chunk->words * kernel->limbs_per_word);
    /* Along a row, limbs of 8 or 16 bits are words already, and A keeps its rows. */
    if (chunk->direction == K_IN_ROWS && kernel->word_bytes == 4 &&
        chunk->format->operand == OPERAND_A) {
        limbs.data = get_row_words(kernel, chunk->block, limb, range.row);
        limbs.row_stride = chunk->block->stride * kernel->limbs_per_word;
        fill_limbs(chunk, limb, limbs);
        return;
    }
    fill_limbs(chunk, limb, limbs);
    for (int64_t row = 0, rows; row < range.rows; row += rows) {
        const View plane = get_plane_view(chunk->format, chunk->block, limb, range.row + row);
        rows = min64(plane.rows, range.rows - row);
        const BlockRange part = {row, 0, rows, chunk->words * kernel->limbs_per_word};
        store_limbs(chunk,
                    slice_view(plane, 0, range.col / kernel->limbs_per_word, rows, chunk->words),
                    slice_block(limbs, transpose_block_if(chunk->direction == K_IN_COLUMNS, part)));
    }
}

static void pack_chunk(Chunk chunk)
{
    const PackedBlock *block = chunk.block;
    const int limbs_per_word = chunk.format->kernel->limbs_per_word;
    chunk.words = chunk.range.col + chunk.range.cols == block->k
                      ? block->words - chunk.range.col / limbs_per_word
                      : chunk.range.cols / limbs_per_word;
    if (block->limbs.count > 1 || is_float_type(chunk.entries.type)) {
        const bool fits_int32 = contains_range(get_type_range(TYPE_INT32), block->limbs.range);
        chunk.entries =
            convert_view(chunk.entries, fits_int32 ? TYPE_INT32 : TYPE_INT64, chunk.wide_scratch);
    }
    for (int limb = 0; limb < block->limbs.count; limb++)
        pack_limb(&chunk, limb);
}

static void pack_limb_planes(const PackingFormat *format, const PackedBlock *block, View entries,
                             char *scratch)
{
    const bool is_transposed = is_column_major(entries);
    const View stored = transpose_view_if(is_transposed, entries);
    const int64_t capacity = get_scratch_entries(format->kernel, block->mn, block->k);
    Chunk chunk = {.format = format,
                   .block = block,
                   .direction = is_transposed ? K_IN_COLUMNS : K_IN_ROWS,
                   .narrow_scratch = scratch,
                   .limb_scratch = scratch + 2 * capacity,
                   .word_scratch = scratch + 4 * capacity,
                   .wide_scratch = scratch + 6 * capacity};
    const int64_t height = CHUNK_ENTRIES / stored.cols / CHUNK_ROW_UNIT * CHUNK_ROW_UNIT;
    for (int64_t first = 0; first < stored.rows; first += height) {
        /* The loops have no prefetching of their own, so the next chunk is requested here. */
        for (int64_t row = first + height; row < min64(first + 2 * height, stored.rows); row++)
            prefetch_row(get_entry_address(stored, row, 0),
                         stored.cols * get_type_size(stored.type));
        const BlockRange rows = {first, 0, min64(height, stored.rows - first), stored.cols};
        chunk.entries = slice_block(stored, rows);
        chunk.range = transpose_block_if(is_transposed, rows);
        pack_chunk(chunk);
    }
}

/* Clears the micro-panel that has a block's last rows, if they do not fill it. */
static void clear_padding(const PackingFormat *format, const PackedBlock *block, int plane)
{
    const int64_t first = block->mn - block->mn % get_micro_panel_rows(format);
    char *start = get_row_words(format->kernel, block, plane, first);
    memset(start, 0, (size_t)(get_row_words(format->kernel, block, plane + 1, 0) - start));
}

static void encode_plane(const PackingFormat *format, const PackedBlock *block, int plane,
                         void *scratch)
{
    const MicroKernel *kernel = format->kernel;
    const int64_t rows = get_micro_panel_rows(format);
    const int64_t row_words = format->operand == OPERAND_A ? block->stride : block->words;
    for (int64_t row = 0; row < block->mn; row += rows) {
        char *words = get_row_words(kernel, block, plane, row);
        memcpy(scratch, words, (size_t)(rows * row_words * kernel->word_bytes));
        get_encoder(format)(words, scratch, block->words, block->stride);
    }
}

void pack_block(const PackingFormat *format, const PackedBlock *block, View entries, void *scratch)
{
    const MicroKernel *kernel = format->kernel;
    const Limbs *limbs = &block->limbs;
    if (limbs->count == 0)
        return;
    /* The digits are added to these, and each exceeds its limb by the bias. */
    for (int limb = 0; limb < limbs->count; limb++) {
        const int32_t initial_sum = (int32_t)(-block->k * get_limb_bias(limbs, limb));
        for (int64_t row = 0; row < block->mn; row++)
            block->row_sums[limb * block->mn + row] = initial_sum;
        if (get_encoder(format))
            clear_padding(format, block, limb);
    }
    pack_limb_planes(format, block, entries, scratch);

    for (int high = 1; limbs->split.karatsuba && high < limbs->count; high++)
        for (int low = 0; low < high; low++)
            add_planes(get_row_words(kernel, block, get_sum_plane(limbs, low, high), 0),
                       get_row_words(kernel, block, low, 0), get_row_words(kernel, block, high, 0),
                       block->plane_bytes, kernel->limb_bits);
    for (int plane = 0; get_encoder(format) && plane < count_planes(limbs); plane++)
        encode_plane(format, block, plane, scratch);
}
