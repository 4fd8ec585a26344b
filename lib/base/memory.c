#include "base/memory.h"

#include "base/system.h"

#include <sys/mman.h>
#include <sys/resource.h>

static int64_t get_free_under_limit(unsigned resource, const char *usage_key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur > (rlim_t)INT64_MAX)
        return INT64_MAX;
    const int64_t used = read_system_number("/proc/self", "status", usage_key) * KIB;
    return max64(0, (int64_t)limit.rlim_cur - max64(0, used));
}

int64_t get_free_address_space(void)
{
    return min64(get_free_under_limit(RLIMIT_AS, "VmSize:"),
                 get_free_under_limit(RLIMIT_DATA, "VmData:"));
}

int64_t get_available_memory(void)
{
    const int64_t available = read_system_number("/proc", "meminfo", "MemAvailable:");
    return min64(available < 0 ? INT64_MAX : available * KIB, get_cgroup_free_memory());
}

bool check_memory_available(int64_t bytes, const char *purpose, Error *error)
{
    if (bytes < MIN_CHECKED_BYTES)
        return true;
    const int64_t available = min64(get_free_address_space(), get_available_memory());
    if (bytes >= available)
        return FAIL_AS(error, RM_OUT_OF_MEMORY,
                       "cannot allocate %s of memory for %s: only %s is available",
                       format_size(bytes).text, purpose, format_size(available).text);
    return true;
}

void *allocate_memory(int64_t bytes, const char *purpose, Error *error)
{
    if (!check_memory_available(bytes, purpose, error))
        return nullptr;
    const bool huge = bytes >= HUGE_PAGE / 2;
    const size_t size = (size_t)(huge ? round_up(bytes, HUGE_PAGE) : max64(bytes, 1));
    void *memory;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : CACHE_LINE, size) != 0) {
        set_error(error, RM_OUT_OF_MEMORY, "cannot allocate %s of memory for %s",
                  format_size(bytes).text, purpose);
        return nullptr;
    }
    if (huge)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void *allocate_unaligned(int64_t bytes, const char *purpose, Error *error)
{
    void *memory = bytes <= MAX_UNALIGNED_BYTES ? malloc((size_t)max64(bytes, 1)) : nullptr;
    return memory ? memory : allocate_memory(bytes, purpose, error);
}
