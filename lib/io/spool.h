/* Temporary files for data that cannot stay in a pipe or in memory, and disk space for any file. */
#ifndef RINGMAT_IO_SPOOL_H
#define RINGMAT_IO_SPOOL_H

#include "base/error.h"
#include "base/size.h"

#include <stdint.h>

/* An unnamed file in `directory`, open for reading and writing; -1 on failure. */
[[nodiscard]] int create_spool_file(const char *directory, Error *error);

/* Allocates the first `bytes` of a file, so that a full disk is found before the work is done. The
 * error gives `name` and the size. */
[[nodiscard]] bool reserve_disk_space(int fd, int64_t bytes, const char *name, Error *error);

/* Tries to allocate a range beyond the file's end, without changing its size. Does nothing if space
 * is short, or on a file system other than ext4, whose delayed allocation has a cost per block. */
void preallocate_disk_space(int fd, IndexRange range);

/* Frees the blocks beyond the file's end. Sets errno on failure. */
[[nodiscard]] bool release_surplus_space(int fd);

#endif
