/* The vector loops of packing. Each takes row-major views, which hold their matrix in the order in
 * which its entries were stored, so that no loop transposes. Limbs are uint8 or uint16, modulo
 * their size, and words are uint8 or uint32. */
#ifndef RINGMAT_GEMM_BACKENDS_CPU_PACK_LOOPS_H
#define RINGMAT_GEMM_BACKENDS_CPU_PACK_LOOPS_H

#include "gemm/backends/cpu/micro_kernel.h"
#include "matrix/view.h"

/* Whether k runs along each row of the views, or down each column. */
typedef enum { K_IN_ROWS, K_IN_COLUMNS } KDirection;

/* target = (entries - min) >> shift, for contiguous views of int32 or int64 entries. */
void shift_entries(View target, View entries, int64_t min, int shift);

/* digit = (entry - min) & mask, and limb = digit - bias. */
typedef struct {
    uint16_t min, mask, bias;
} LimbFormula;

/* Sets the limbs from entries of the same size, and adds the digits along k to `digit_sums`. */
void extract_limbs(View limbs, View entries, LimbFormula formula, KDirection direction,
                   int32_t *digit_sums);

/* Joins the limbs of each word. With K_IN_ROWS, only for limbs of less than a byte. */
void join_limbs(View words, View limbs, int limb_bits, KDirection direction);

/* Adds two planes of 32-bit words limb by limb. */
void add_planes(void *sum, const void *a, const void *b, int64_t bytes, int limb_bits);

#endif
