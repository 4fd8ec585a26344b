#include "base/system.h"

#include "base/size.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads `count` numbers that follow the key, and leaves -1 for those that are missing. */
static void read_numbers(const char *directory, const char *file, const char *key,
                         int64_t numbers[], int count)
{
    for (int i = 0; i < count; i++)
        numbers[i] = -1;
    char text[PATH_MAX + NAME_MAX];
    snprintf(text, sizeof text, "%s/%s", directory, file);
    FILE *stream = fopen(text, "re");
    if (!stream)
        return;
    bool found = false;
    while (!found && fgets(text, sizeof text, stream))
        found = strncmp(text, key, strlen(key)) == 0;
    fclose(stream);

    char *next = text + strlen(key);
    for (int i = 0; found && i < count; i++) {
        const char *start = next;
        const int64_t number = strtoll(start, &next, 10);
        numbers[i] = next == start ? -1 : number;
    }
}

int64_t read_system_number(const char *directory, const char *file, const char *key)
{
    int64_t number;
    read_numbers(directory, file, key, &number, 1);
    return number;
}

/* The limit of one cgroup, given its directory; INT64_MAX for no limit. */
typedef int64_t CgroupLimit(const char *directory, bool is_v1);

/* The lowest limit of our cgroup and its ancestors. Inside a container only the upper part of
 * the group's path may exist, and the walk finds that part. */
static int64_t find_min_limit(const char *controller, CgroupLimit *get_limit)
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INT64_MAX;
    int64_t min_limit = INT64_MAX;
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (!group || (*controllers && !strstr(controllers, controller)))
            continue;
        char directory[PATH_MAX];
        const int mount = snprintf(directory, sizeof directory, "/sys/fs/cgroup/%s", controllers);
        snprintf(directory + mount, sizeof directory - (size_t)mount, "%s/", group);
        for (char *slash; (slash = strrchr(directory + mount, '/'));) {
            *slash = '\0';
            min_limit = min64(min_limit, get_limit(directory, *controllers != '\0'));
        }
    }
    fclose(groups);
    return min_limit;
}

static int64_t get_free_memory(const char *directory, bool is_v1)
{
    static const struct {
        const char *limit, *usage, *active_cache, *inactive_cache;
    } names[] = {
        {"memory.max", "memory.current", "active_file ", "inactive_file "},
        {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file ",
         "total_inactive_file "},
    };
    const int64_t limit = read_system_number(directory, names[is_v1].limit, "");
    if (limit < 0 || limit > INT64_MAX / 2)
        return INT64_MAX;
    const int64_t used = read_system_number(directory, names[is_v1].usage, "") -
                         read_system_number(directory, "memory.stat", names[is_v1].active_cache) -
                         read_system_number(directory, "memory.stat", names[is_v1].inactive_cache);
    return max64(0, limit - max64(0, used));
}

static int64_t get_cpu_quota(const char *directory, bool is_v1)
{
    int64_t quota_and_period[2];
    if (is_v1) {
        quota_and_period[0] = read_system_number(directory, "cpu.cfs_quota_us", "");
        quota_and_period[1] = read_system_number(directory, "cpu.cfs_period_us", "");
    } else {
        read_numbers(directory, "cpu.max", "", quota_and_period, 2);
    }
    if (quota_and_period[0] <= 0 || quota_and_period[1] <= 0)
        return INT64_MAX;
    return ceil_div(quota_and_period[0], quota_and_period[1]);
}

int64_t get_cgroup_free_memory(void)
{
    return find_min_limit("memory", get_free_memory);
}

int64_t get_cgroup_cpu_limit(void)
{
    return find_min_limit("cpu", get_cpu_quota);
}
