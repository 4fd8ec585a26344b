/* The contract between the CPU back end and one instruction sequence.
 *
 * Operands reach a micro-kernel as words, each holding limbs that are adjacent along k, the first
 * limb lowest. The kernel multiplies words limb by limb and sums the products, as vpdpwssd and sdot
 * do. Splitting, packing, blocking and recombining are not its job. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_MICRO_KERNEL_H
#define RINGMAT_GEMM_BACKENDS_CPU_MICRO_KERNEL_H

#include "base/simd.h"

/* Every kernel's mr is at most MAX_MR and divides MIN_TILE_ROWS; its nr divides MAX_NR. */
constexpr int64_t MAX_MR = 8;
constexpr int64_t MAX_NR = 64;
constexpr int64_t MIN_TILE_ROWS = 24;

/* The most limbs along k in one call, before they are padded to k_unroll words. */
constexpr int64_t KC = 1024;

constexpr int64_t PREFETCH_BYTES_PER_WORD = 8;

typedef struct {
    int64_t words;          /* along k; a positive multiple of k_unroll */
    int64_t flush_interval; /* from get_flush_interval */
    int64_t cols;           /* a multiple of `lanes`, up to nr */
    const void *a;          /* word w of row i is a[i * a_stride + w] */
    int64_t a_stride;
    const void *b; /* word w of column j is b[w * cols + j]; aligned to `lanes` words */

    /* Prefetch hints: the next tile's rows of A, and PREFETCH_BYTES_PER_WORD * words of B. */
    const void *next_a, *next_b;
} MicroPanels;

constexpr int CARRY_SHIFT = 16;

/* Entry (i, j) is sums[n] + carries[n] * 2^CARRY_SHIFT, for n = i * stride + j. Both arrays are
 * aligned to `lanes` entries, and `stride` is a multiple of that. */
typedef struct {
    int32_t *sums;
    int32_t *carries; /* nullptr unless the kernel has_carries and words exceeds flush_interval */
    int64_t stride;
} Tile;

/* `source` is laid out as in MicroPanels, with `stride` for a_stride. */
typedef void Encoder(void *target, const void *source, int64_t words, int64_t stride);

typedef struct {
    const char *family; /* the instruction set, which RINGMAT_KERNEL names */
    const char *name;   /* "family:name" names this kernel alone */
    int word_bytes;     /* 4, or 1 for a word of 4 bits that is a table index */
    int limb_bits;      /* 8 or 16, or 1 or 2 in a table index */
    int limbs_per_word;
    bool a_is_unsigned;  /* all other limbs of 2 bits or more are signed */
    bool has_carries;    /* the sum of KC products can exceed int32 */
    int mr, nr;          /* the rows and columns of a full tile */
    int lanes;           /* columns per vector */
    int k_unroll;        /* in words */
    double cycles;       /* for one word of a full tile */
    double flush_cycles; /* for one flush of a full tile */
    bool (*is_supported)(void);

    /* A flush moves sums from registers to wider ones in memory. This gives the most words that may
     * pass between two, for limbs of at most these magnitudes: a multiple of k_unroll, and 0 if the
     * kernel cannot multiply them. */
    int64_t (*get_flush_interval)(int64_t max_a, int64_t max_b);

    /* Optional. These rewrite mr rows of A, or nr columns of B, into what `multiply` reads. Rows
     * and columns beyond the operands are zero for them. Each then takes count_encoded_words,
     * if that is given. With encode_b, lanes equals nr. */
    Encoder *encode_a, *encode_b;
    int64_t (*count_encoded_words)(int64_t words);

    /* Sets all mr rows of the tile. Rows and columns beyond the operands hold arbitrary words,
     * which must not trap. */
    void (*multiply)(const MicroPanels *panels, const Tile *tile);
} MicroKernel;

/* The kernels of this architecture, and then nullptr. The best family comes first, and in each
 * family the kernel with the widest limbs. */
extern const MicroKernel *const micro_kernels[];

extern const MicroKernel avx512vnni_int16_kernel, avx512vnni_int8_kernel;
extern const MicroKernel avxvnni_int16_kernel, avxvnni_int8_kernel;
extern const MicroKernel avx2_int16_kernel, avx2_strassen_kernel;
extern const MicroKernel avx2_widening_kernel, avx2_int8_kernel;
extern const MicroKernel avx2_binary_kernel, avx2_ternary_kernel, avx2_quaternary_kernel;
extern const MicroKernel neon_int8_kernel, neon_binary_kernel, neon_ternary_kernel;
extern const MicroKernel portable_int16_kernel, portable_int8_kernel;

/* Whether `name` is the kernel's family or its full name. */
bool has_kernel_name(const MicroKernel *kernel, const char *name);

/* The flush intervals of 32-bit sums, which keep their low CARRY_SHIFT bits in a flush. That for 8
 * bits exceeds KC. */
int64_t get_int16_flush_interval(int64_t max_a, int64_t max_b);
int64_t get_int8_flush_interval(int64_t max_a, int64_t max_b);

#endif
