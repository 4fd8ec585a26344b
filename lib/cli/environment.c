#include "cli/environment.h"

#include "cli/signals.h"

#include <limits.h>
#include <malloc.h>
#include <stdlib.h>

static Context context;

/* An empty variable counts as unset. */
static const char *get_variable(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

bool create_tool_context(ProgressCallback progress, Error *error)
{
    /* Threads rarely allocate, and an arena of their own would take 64 MiB of `ulimit -v` each. */
    mallopt(M_ARENA_MAX, 1);
    /* As in OpenMP, only the first number of a list counts, and an invalid value is ignored. */
    const int64_t thread_count = strtoll(get_variable("OMP_NUM_THREADS", "0"), nullptr, 10);
    context = (Context){.pool = create_thread_pool((int)clamp64(thread_count, 0, INT_MAX), error),
                        .kernel_name = get_variable("RINGMAT_KERNEL", nullptr),
                        .temporary_directory = get_variable("TMPDIR", "/tmp"),
                        .file_registry = get_file_registry(),
                        .progress = progress};
    return context.pool != nullptr;
}

const Context *get_tool_context(void)
{
    return &context;
}
