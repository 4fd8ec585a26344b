/* What is known about the values of an operand.
 *
 * In gemm/ both operands are mn x k matrices: A itself, and the transpose of B. */
#ifndef RINGMAT_GEMM_OPERAND_STATS_H
#define RINGMAT_GEMM_OPERAND_STATS_H

#include "base/size.h"
#include "matrix/view.h"

typedef enum { OPERAND_A, OPERAND_B, OPERAND_COUNT } Operand;

/* The smallest cell that has a value range of its own. An outlier widens only its cell. */
constexpr int64_t MIN_CELL_MN = 192;
constexpr int64_t MIN_CELL_K = 1024;

typedef struct {
    DataType type;
    int64_t mn, k;
    int64_t cell_mn, cell_k, cells_per_row, cell_count;
    /* Two per cell, its minimum and the complement of its maximum, and then a flag that is 1 while
     * all entries are integers within int64. An element-wise minimum thus merges partial results.
     */
    int64_t *minima;

    /* From analyze_norms; both merge by maximum. */
    double max_squared_norm; /* of a row; infinite if an entry is not finite */
    int fraction_bits;       /* every entry is a multiple of 2^-fraction_bits */
} OperandStats;

/* The statistics of no entries. Release them with free(stats->minima). */
[[nodiscard]] bool create_operand_stats(OperandStats *stats, DataType type, int64_t mn, int64_t k,
                                        Error *error);

static inline int64_t count_minima(const OperandStats *stats)
{
    return 2 * stats->cell_count + 1;
}

/* Records the entries of a block that starts at `origin`. Thread-safe. */
void analyze_ranges(OperandStats *stats, View block, Position origin);

/* Adds the squares of each row of a block to `squared_norms`. Returns the block's fraction bits. */
int analyze_norms(View block, double squared_norms[]);

/* Value ranges are defined only while this is true. Thread-safe. */
bool is_integral(const OperandStats *stats);
void mark_non_integral(OperandStats *stats);

/* A range that contains a non-empty block's entries. */
ValueRange get_block_value_range(const OperandStats *stats, BlockRange block);

ValueRange get_cell_value_range(const OperandStats *stats, int64_t cell);

/* The range of all entries; 0 to 0 if there are none. */
ValueRange get_operand_value_range(const OperandStats *stats);

#endif
