/* Giving a new file the ownership, permissions and extended attributes of the file it replaces. */
#ifndef RINGMAT_IO_FILE_ATTRIBUTES_H
#define RINGMAT_IO_FILE_ATTRIBUTES_H

#include "base/error.h"

#include <sys/stat.h>

/* Copies to `fd` what this process may, from the file at `old_path`, whose status is `old`. Nobody
 * but the new owner gains access: where the group cannot be kept, the permissions are narrowed, and
 * an ACL that cannot be copied is an error. */
[[nodiscard]] bool copy_file_attributes(int fd, const char *old_path, const struct stat *old,
                                        Error *error);

#endif
