/* Numbers that Linux publishes in /proc and in cgroups. */
#ifndef RINGMAT_BASE_SYSTEM_H
#define RINGMAT_BASE_SYSTEM_H

#include <stdint.h>

/* The number after `key` at the start of a line of directory/file; with an empty key, the first
 * token of the file. -1 if there is none. */
int64_t read_system_number(const char *directory, const char *file, const char *key);

/* Bytes that this process's cgroups still allow, counting file cache as free. INT64_MAX
 * if they set no limit. */
int64_t get_cgroup_free_memory(void);

/* The CPUs' worth of time that they allow, rounded up. INT64_MAX if they set no limit. */
int64_t get_cgroup_cpu_limit(void);

#endif
