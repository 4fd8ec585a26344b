#include "text/import/graph/name_set.h"

#include "base/clock.h"
#include "base/memory.h"

constexpr uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15; /* times 2^64, to mix bits */

/* The name's slot, or the empty one where it belongs. */
static int64_t *find_slot(const NameSet *set, TextField name)
{
    const int64_t length = get_field_length(name);
    uint64_t hash = set->seed; /* FNV-1a */
    for (int64_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name.start[i]) * UINT64_C(1099511628211);
    for (hash = (hash ^ hash >> 32) * GOLDEN_RATIO >> 20;; hash++) {
        int64_t *slot = &set->slots[hash & (uint64_t)(set->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const TextField other = get_name(&set->list, *slot - 1);
        if (get_field_length(other) == length &&
            memcmp(other.start, name.start, (size_t)length) == 0)
            return slot;
    }
}

static bool grow_slots(NameSet *set, Error *error)
{
    free(set->slots);
    /* With a fixed seed, names that were chosen to collide would take quadratic time. */
    set->seed = (uint64_t)(get_monotonic_time() * 1e9) * GOLDEN_RATIO;
    set->slot_count = max64(KIB, 4 * set->slot_count);
    const int64_t bytes = set->slot_count * (int64_t)sizeof *set->slots;
    if (!(set->slots = allocate_memory(bytes, "the table of vertices", error)))
        return false;
    memset(set->slots, 0, (size_t)bytes);
    for (int64_t i = 0; i < set->list.count; i++)
        *find_slot(set, get_name(&set->list, i)) = i + 1;
    return true;
}

bool insert_name(NameSet *set, TextField name, int64_t *index, Error *error)
{
    if (2 * set->list.count >= set->slot_count && !grow_slots(set, error))
        return false;
    int64_t *slot = find_slot(set, name);
    if (*slot == 0) {
        if (!append_name(&set->list, name, error))
            return false;
        *slot = set->list.count;
    }
    *index = *slot - 1;
    return true;
}

void free_name_set(NameSet *set)
{
    free_names(&set->list);
    free(set->slots);
}
