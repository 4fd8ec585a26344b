#include "gemm/backends/cpu/packed.h"

/* Rows of A that are a multiple of this many bytes apart would compete for few cache sets. */
constexpr int64_t CRITICAL_STRIDE = 8 * CACHE_LINE;

static int64_t count_stored_words(const MicroKernel *kernel, int64_t words)
{
    return kernel->count_encoded_words ? kernel->count_encoded_words(words) : words;
}

/* Everything but the addresses and the zero point. */
static PackedBlock shape_block(const PackingFormat *format, Limbs limbs, int64_t mn, int64_t k)
{
    const MicroKernel *kernel = format->kernel;
    const bool is_a = format->operand == OPERAND_A;
    const int64_t words = count_words(kernel, k);
    int64_t stride = count_stored_words(kernel, words);
    if (is_a && stride * kernel->word_bytes % CRITICAL_STRIDE == 0)
        stride += CACHE_LINE / kernel->word_bytes;
    const int64_t padded_mn = round_up(mn, is_a ? kernel->mr : kernel->lanes);
    return (PackedBlock){.limbs = limbs,
                         .mn = mn,
                         .k = k,
                         .words = words,
                         .stride = stride,
                         .plane_bytes =
                             round_up(padded_mn * stride * kernel->word_bytes, CACHE_LINE)};
}

static int64_t get_block_bytes(const PackedBlock *block)
{
    return count_planes(&block->limbs) * block->plane_bytes +
           round_up(block->limbs.count * block->mn * (int64_t)sizeof(int32_t), CACHE_LINE);
}

static int64_t get_table_bytes(int64_t mn, int64_t k)
{
    return round_up(ceil_div(mn, MC) * ceil_div(k, KC) * (int64_t)sizeof(PackedBlock), CACHE_LINE);
}

int64_t get_max_plane_bytes(const PackingFormat *format, int64_t mn, int64_t k)
{
    const MicroKernel *kernel = format->kernel;
    const int64_t row_bytes =
        count_stored_words(kernel, count_words(kernel, k)) * kernel->word_bytes;
    if (format->operand == OPERAND_B)
        return round_up(round_up(mn, kernel->lanes) * row_bytes, CACHE_LINE);
    const int64_t padding = row_bytes >= CRITICAL_STRIDE ? CACHE_LINE : 0;
    return round_up(round_up(mn, kernel->mr) * (row_bytes + padding), CACHE_LINE);
}

int64_t get_packed_panel_bytes(const PackingFormat *format, int64_t mn, int64_t k)
{
    /* Edge blocks count as full ones, which keeps the bound monotonic in mn and k. */
    const PackedBlock block = {.limbs = format->widest,
                               .mn = min64(mn, MC),
                               .plane_bytes =
                                   get_max_plane_bytes(format, min64(mn, MC), min64(k, KC))};
    return saturating_add(
        saturating_mul(ceil_div(mn, MC) * ceil_div(k, KC), get_block_bytes(&block)),
        get_table_bytes(mn, k));
}

void lay_out_panel(const PackingFormat *format, const Panel *panel)
{
    const int64_t mn = panel->entries.rows, k = panel->entries.cols;
    PackedBlock *block = panel->packed;
    char *next = (char *)panel->packed + get_table_bytes(mn, k);
    for (int64_t i = 0; i < mn; i += MC)
        for (int64_t j = 0; j < k; j += KC, block++) {
            const BlockRange range = {panel->origin.row + i, panel->origin.col + j,
                                      min64(MC, mn - i), min64(KC, k - j)};
            const Limbs limbs =
                split_into_limbs(get_block_value_range(format->stats, range), format->widest.split);
            *block = shape_block(format, limbs, range.rows, range.cols);
            block->zero_point = get_zero_point(&limbs);
            block->planes = next;
            block->row_sums = (int32_t *)(next + count_planes(&limbs) * block->plane_bytes);
            next += get_block_bytes(block);
        }
}
