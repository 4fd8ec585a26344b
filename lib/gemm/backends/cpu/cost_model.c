#include "gemm/backends/cpu/cost_model.h"

#include "gemm/backends/cpu/packed.h"

#include <math.h>

/* Cycles per entry: to add a tile to modular or to 192-bit sums, and to pack one plane. */
constexpr double RECOMBINE_CYCLES = 0.3;
constexpr double RECOMBINE_INT192_CYCLES = 5.0;
constexpr double PACK_CYCLES = 0.3;

/* Encoding: per row of A, and per entry if the plane grows, whose memory must be faulted in. */
constexpr double ENCODE_ROW_CYCLES = 40;
constexpr double EXPAND_CYCLES = 4;

/* For calling the kernel and for starting its loop. */
constexpr double CALL_CYCLES = 60;

/* A product that takes less than this is over before a better plan is found. */
constexpr double SEARCH_CYCLES = 5000;

/* An operand's cells, grouped by the bits in their span. */
typedef struct {
    int bin_count;
    struct {
        ValueRange widest;
        int bits;
        double share; /* of all cells */
    } bins[66];
    uint64_t useful_widths; /* bit w is set if width w splits some bin into equal limbs */
} BitWidthHistogram;

static void add_bin(BitWidthHistogram *histogram, ValueRange widest, double share)
{
    const int bits = count_span_bits(widest);
    histogram->bins[histogram->bin_count].widest = widest;
    histogram->bins[histogram->bin_count].bits = bits;
    histogram->bins[histogram->bin_count++].share = share;
    for (int limbs = 1; (limbs - 1) * MIN_LIMB_WIDTH < bits; limbs++)
        histogram->useful_widths |= UINT64_C(1) << min64(63, ceil_div(bits, limbs));
}

static void build_histogram(const OperandStats *stats, BitWidthHistogram *histogram)
{
    histogram->bin_count = 0;
    histogram->useful_widths = 0;
    if (stats->cell_count > 1) {
        int64_t counts[65] = {};
        ValueRange widest[65] = {};
        for (int64_t cell = 0; cell < stats->cell_count; cell++) {
            const ValueRange range = get_cell_value_range(stats, cell);
            const int bits = count_span_bits(range);
            if (counts[bits]++ == 0 || get_span(range) > get_span(widest[bits]))
                widest[bits] = range;
        }
        for (int bits = 0; bits <= 64; bits++)
            if (counts[bits] > 0)
                add_bin(histogram, widest[bits], (double)counts[bits] / (double)stats->cell_count);
    }
    /* A block that straddles cells can be wider than each of them. Then this bin only excludes. */
    const ValueRange whole = get_operand_value_range(stats);
    if (histogram->bin_count == 0 ||
        get_span(whole) > get_span(histogram->bins[histogram->bin_count - 1].widest))
        add_bin(histogram, whole, histogram->bin_count == 0);
}

/* Infinite if a block could need more than MAX_LIMBS. */
static double get_mean_limb_count(const BitWidthHistogram *histogram, int width)
{
    if (histogram->bins[histogram->bin_count - 1].bits > MAX_LIMBS * width)
        return INFINITY;
    double mean = 0;
    for (int i = 0; i < histogram->bin_count; i++)
        mean += histogram->bins[i].share * (double)ceil_div(histogram->bins[i].bits, width);
    return mean;
}

typedef struct {
    BitWidthHistogram a, b;
    int64_t m, n, block_k;
    double recombine_cycles;
    double sufficient_cycles; /* per entry and block; a plan with fewer ends the search */
} Workload;

/* A kernel's costs in cycles, for one entry of the result and one block along k. */
typedef struct {
    const MicroKernel *kernel;
    int64_t words;
    double per_term, per_flush, per_a_plane, per_b_plane;
} KernelCosts;

static KernelCosts get_kernel_costs(const Workload *work, const MicroKernel *kernel)
{
    const int64_t words = count_words(kernel, work->block_k);
    const double m = (double)work->m, n = (double)work->n;
    const double tiles_per_entry = (double)ceil_div(work->m, kernel->mr) *
                                   (double)round_up(work->n, kernel->lanes) / (kernel->nr * m * n);
    const double pack_cycles =
        (double)work->block_k * (PACK_CYCLES + (kernel->count_encoded_words ? EXPAND_CYCLES : 0));
    return (KernelCosts){
        .kernel = kernel,
        .words = words,
        .per_term = ((double)words * kernel->cycles + CALL_CYCLES) * tiles_per_entry +
                    work->recombine_cycles,
        .per_flush = kernel->flush_cycles * tiles_per_entry,
        .per_a_plane = (pack_cycles + (kernel->encode_a ? ENCODE_ROW_CYCLES : 0)) / n,
        .per_b_plane = pack_cycles / m};
}

/* Infinite if the kernel cannot multiply the limbs. */
static double estimate_block_cycles(const KernelCosts *costs, const Limbs *a, const Limbs *b)
{
    double cycles = count_planes(a) * costs->per_a_plane + count_planes(b) * costs->per_b_plane;
    Term terms[MAX_TERMS];
    for (int i = list_terms(a, b, terms); i-- > 0;) {
        const int64_t interval = costs->kernel->get_flush_interval(terms[i].max_a, terms[i].max_b);
        if (interval == 0)
            return INFINITY;
        cycles += costs->per_term + (double)ceil_div(costs->words, interval) * costs->per_flush;
    }
    return cycles;
}

/* Returns false if these splits need too many terms to win, and so do all narrower ones. */
static bool consider_splits(const Workload *work, const KernelCosts *costs, LimbSplit a_split,
                            LimbSplit b_split, KernelChoice *best)
{
    const double limb_pairs =
        get_mean_limb_count(&work->a, a_split.width) * get_mean_limb_count(&work->b, b_split.width);
    if (best->cycles < work->sufficient_cycles ||
        !(limb_pairs * (a_split.karatsuba ? 0.5 : 1) * costs->per_term < best->cycles))
        return false;
    double cycles = 0;
    for (int i = 0; i < work->a.bin_count; i++)
        for (int j = 0; j < work->b.bin_count; j++) {
            const Limbs a = split_into_limbs(work->a.bins[i].widest, a_split);
            const Limbs b = split_into_limbs(work->b.bins[j].widest, b_split);
            const double block_cycles = estimate_block_cycles(costs, &a, &b);
            cycles += work->a.bins[i].share * work->b.bins[j].share * block_cycles;
            if (isinf(block_cycles) || cycles >= best->cycles)
                return true;
        }
    *best = (KernelChoice){costs->kernel, {a_split, b_split}, cycles};
    return true;
}

/* The useful widths that fit the kernel, as a bit set. The narrowest suits every kernel's sums. */
static uint64_t get_widths(const BitWidthHistogram *histogram, const MicroKernel *kernel)
{
    const uint64_t narrowest = UINT64_C(1) << min64(MIN_LIMB_WIDTH, kernel->limb_bits);
    return (histogram->useful_widths & ((UINT64_C(2) << kernel->limb_bits) - narrowest)) |
           narrowest;
}

/* Removes the largest width from a set, and returns it. */
static int pop_width(uint64_t *widths)
{
    const int width = 63 - __builtin_clzll(*widths);
    *widths ^= UINT64_C(1) << width;
    return width;
}

static void consider_kernel(const Workload *work, const MicroKernel *kernel, KernelChoice *best)
{
    const KernelCosts costs = get_kernel_costs(work, kernel);
    const uint64_t a_widths = get_widths(&work->a, kernel), b_widths = get_widths(&work->b, kernel);
    for (uint64_t a_remaining = a_widths; a_remaining;) {
        const LimbSplit a = {.width = pop_width(&a_remaining),
                             .is_unsigned = kernel->a_is_unsigned};
        for (uint64_t b_remaining = b_widths; b_remaining;)
            if (!consider_splits(work, &costs, a, (LimbSplit){.width = pop_width(&b_remaining)},
                                 best))
                break;
    }
    /* The sum of two limbs needs one more bit. */
    for (uint64_t remaining = (a_widths | b_widths) & ~(UINT64_C(1) << kernel->limb_bits);
         remaining;) {
        const int width = pop_width(&remaining);
        if (!consider_splits(work, &costs,
                             (LimbSplit){width, kernel->a_is_unsigned, .karatsuba = true},
                             (LimbSplit){.width = width, .karatsuba = true}, best))
            break;
    }
}

/* A null `name` stands for all. */
static void consider_named(const Workload *work, const char *name, KernelChoice *best)
{
    for (const MicroKernel *const *kernel = micro_kernels;
         *kernel && best->cycles >= work->sufficient_cycles; kernel++)
        if ((!name || has_kernel_name(*kernel, name)) && (*kernel)->is_supported())
            consider_kernel(work, *kernel, best);
}

KernelChoice choose_kernel(const GemmProblem *problem, const char *kernel_name)
{
    const OperandStats *a = problem->stats[OPERAND_A], *b = problem->stats[OPERAND_B];
    Workload work;
    build_histogram(a, &work.a);
    build_histogram(b, &work.b);
    work.m = max64(1, a->mn);
    work.n = max64(1, b->mn);
    work.block_k = clamp64(a->k, 1, KC);
    work.recombine_cycles = problem->integer_accumulator == ACCUMULATOR_INT192
                                ? RECOMBINE_INT192_CYCLES
                                : RECOMBINE_CYCLES;
    const double block_count =
        (double)work.m * (double)work.n * (double)a->k / (double)work.block_k;
    work.sufficient_cycles = SEARCH_CYCLES / fmax(1, block_count);
    KernelChoice best = {.cycles = INFINITY};
    if (kernel_name)
        consider_named(&work, kernel_name, &best);
    if (!best.kernel)
        consider_named(&work, nullptr, &best);
    best.cycles *= block_count;
    return best;
}
