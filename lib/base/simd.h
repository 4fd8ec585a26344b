/* Help for the compiler's vectorizer and the CPU's prefetcher. */
#ifndef RINGMAT_BASE_SIMD_H
#define RINGMAT_BASE_SIMD_H

#include <stdint.h>

/* Compiles a static function once per vector width; the dynamic loader selects a version. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define VECTORISED
#endif

/* A loop of up to 8 iterations that is always unrolled, so that arrays can live in registers. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is declared */
#define FOR_EACH(index, count) _Pragma("GCC unroll 8") for (int index = 0; index < (count); index++)

constexpr int64_t CACHE_LINE = 64;

/* The prefetch distance, in rows, for a loop over a block of a large matrix. */
constexpr int64_t PREFETCH_ROWS = 8;

/* Prefetches the start of a row, up to where the hardware prefetcher takes over. */
static inline void prefetch_row(const void *row, int64_t bytes)
{
    for (int64_t offset = 0; offset < bytes && offset < 1536; offset += CACHE_LINE)
        __builtin_prefetch((const char *)row + offset, 0, 2);
}

#endif
