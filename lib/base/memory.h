/* How much memory this process may use, and allocation that respects it. */
#ifndef RINGMAT_BASE_MEMORY_H
#define RINGMAT_BASE_MEMORY_H

#include "base/error.h"
#include "base/simd.h"
#include "base/size.h"

#include <stdlib.h>
#include <string.h>

constexpr int64_t HUGE_PAGE = 2 * MIB;

/* Reading the limits costs about as much as touching this many bytes, so less is not checked. */
constexpr int64_t MIN_CHECKED_BYTES = 4 * MIB;

/* Below this, aligning an allocation takes a noticeable part of the time that it is in use. */
constexpr int64_t MAX_UNALIGNED_BYTES = 128 * KIB;

/* Bytes left under `ulimit -v` and `ulimit -d`; INT64_MAX when neither is set. */
int64_t get_free_address_space(void);

/* Bytes that the host and the cgroup can still provide, to all their processes together. */
int64_t get_available_memory(void);

/* Fails with "cannot allocate 3.6 TiB of memory for <purpose>: ..." unless `bytes` are available.
 */
[[nodiscard]] bool check_memory_available(int64_t bytes, const char *purpose, Error *error);

/* Uninitialised memory for free(3), aligned to a cache line, on huge pages when large. Checks as
 * check_memory_available does, and returns nullptr only on failure, even for 0 bytes. */
[[nodiscard]] void *allocate_memory(int64_t bytes, const char *purpose, Error *error);

/* The same with only malloc's alignment if it is small, which is ten times as fast. */
[[nodiscard]] void *allocate_unaligned(int64_t bytes, const char *purpose, Error *error);

/* The first cache line in memory that has CACHE_LINE bytes to spare. */
static inline char *align_to_cache_line(char *memory)
{
    return memory + (-(uintptr_t)memory & (CACHE_LINE - 1));
}

static inline void free_indirect(const void *address_of_pointer)
{
    void *pointer;
    memcpy((void *)&pointer, address_of_pointer, sizeof pointer);
    free(pointer);
}

/* Frees a local pointer when it goes out of scope. */
#define AUTO_FREE [[gnu::cleanup(free_indirect)]]

#endif
