/* Giving other ranks access to a file that rank 0 has open, and the messages that stand in for such
 * access.
 *
 * Names, sizes, times and inode numbers can all match on two hosts whose files differ. So rank 0
 * locks one byte at a random offset far past the end, and a rank that sees this lock has the same
 * file, according to the kernel or the file server. That needs no write permission and leaves
 * nothing behind. Where locks are not shared between hosts, no other host sees it. */
#ifndef RINGMAT_DRIVER_SHARED_FILE_H
#define RINGMAT_DRIVER_SHARED_FILE_H

#include "comm/communicator.h"

/* Entries in one message to or from rank 0, which bounds what it buffers for other ranks. It
 * answers them in rank order: MPICH over UCX can hang on a receive from any source. */
constexpr int64_t FORWARDED_ENTRIES = 1 << 19;

enum { TAG_PANEL_A, TAG_PANEL_B, TAG_BLOCK_RANGE, TAG_BLOCK_ENTRIES, TAG_TRACE };

typedef struct {
    int fd;    /* rank 0's own, a new one with the open(2) flags, or -1 */
    int count; /* of the ranks that have access; rank 0 always does */
    int index; /* of this rank among them */
} FileAccess;

/* Collective. Rank 0 passes its descriptor, or -1 if nothing can be shared. Other ranks open `path`
 * or, if rank 0 passes nullptr for that and they are on its host, its descriptor in /proc. */
FileAccess share_file(const Communicator *comm, int fd, const char *path, int flags);

#endif
