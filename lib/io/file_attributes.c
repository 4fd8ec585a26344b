#include "io/file_attributes.h"

#include "base/memory.h"

#include <errno.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char POSIX_ACL_NAME[] = "system.posix_acl_access";

typedef struct {
    int fd;
    const char *old_path;
    bool keeps_group;
    ssize_t names_size;
    char names[XATTR_LIST_MAX]; /* the old file's attributes, each terminated by a null byte */
    alignas(uint32_t) char value[XATTR_SIZE_MAX];
} AttributeCopy;

typedef enum {
    ATTRIBUTE_ORDINARY,
    ATTRIBUTE_ACL,           /* POSIX or NFSv4 */
    ATTRIBUTE_CONTENT_BOUND, /* a checksum or privilege of the old content */
} AttributeKind;

static AttributeKind classify_attribute(const char *name)
{
    if (strcmp(name, POSIX_ACL_NAME) == 0 || strcmp(name, "system.nfs4_acl") == 0)
        return ATTRIBUTE_ACL;
    if (strcmp(name, "security.capability") == 0 || strcmp(name, "security.ima") == 0 ||
        strcmp(name, "security.evm") == 0)
        return ATTRIBUTE_CONTENT_BOUND;
    return ATTRIBUTE_ORDINARY;
}

/* When the group changes, its former members become "others", and users of any group or none
 * become members. So both classes keep only the permissions that all of those users had. */
static mode_t narrow_mode(mode_t mode)
{
    const mode_t common = mode & mode >> 3 & S_IRWXO;
    return (mode & S_IRWXU) | common << 3 | common;
}

/* The same for a POSIX ACL in the kernel's format. */
static void narrow_posix_acl(void *acl, size_t size)
{
    struct posix_acl_xattr_entry *entries = (void *)((struct posix_acl_xattr_header *)acl + 1);
    const size_t entry_count = (size - sizeof(struct posix_acl_xattr_header)) / sizeof *entries;
    uint16_t common = ACL_READ | ACL_WRITE | ACL_EXECUTE;
    for (size_t i = 0; i < entry_count; i++)
        if (entries[i].e_tag & (ACL_GROUP_OBJ | ACL_GROUP | ACL_MASK | ACL_OTHER))
            common &= entries[i].e_perm;
    for (size_t i = 0; i < entry_count; i++)
        if (entries[i].e_tag & (ACL_GROUP_OBJ | ACL_OTHER))
            entries[i].e_perm = common;
}

/* Sets errno on failure. */
static bool copy_attribute(AttributeCopy *copy, const char *name)
{
    const ssize_t size = lgetxattr(copy->old_path, name, copy->value, sizeof copy->value);
    if (size < 0)
        return errno == ENODATA;
    if (!copy->keeps_group && classify_attribute(name) == ATTRIBUTE_ACL) {
        if (strcmp(name, POSIX_ACL_NAME) != 0)
            return true; /* its entry for the group would apply to another group */
        narrow_posix_acl(copy->value, (size_t)size);
    }
    return fsetxattr(copy->fd, name, copy->value, (size_t)size, 0) == 0;
}

/* An ordinary attribute is skipped if this process may not read or set it. */
static bool copy_attributes_of_kind(AttributeCopy *copy, AttributeKind kind, Error *error)
{
    for (const char *name = copy->names; name < copy->names + copy->names_size;
         name += strlen(name) + 1) {
        if (classify_attribute(name) != kind || copy_attribute(copy, name))
            continue;
        if (kind == ATTRIBUTE_ACL || (errno != EPERM && errno != EACCES && errno != ENOTSUP))
            return FAIL_AS(error, RM_SYSTEM_ERROR, "cannot preserve the attribute %s: %s", name,
                           strerror(errno));
    }
    return true;
}

bool copy_file_attributes(int fd, const char *old_path, const struct stat *old, Error *error)
{
    AUTO_FREE AttributeCopy *copy = allocate_memory(sizeof *copy, "file attributes", error);
    if (!copy)
        return false;
    copy->fd = fd;
    copy->keeps_group = false;
    copy->old_path = old_path;
    copy->names_size = llistxattr(old_path, copy->names, sizeof copy->names);
    if (copy->names_size < 0 && errno != ENOTSUP && errno != ENOENT)
        return fail_with_errno(error, "cannot list the extended attributes");
    copy->names_size = max64(copy->names_size, 0);
    /* Setting user attributes requires write permission, which the old mode may lack. */
    if (!copy_attributes_of_kind(copy, ATTRIBUTE_ORDINARY, error))
        return false;

    /* Only root may keep another user's ownership. */
    copy->keeps_group =
        fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;

    /* A POSIX ACL sets the mode itself. Its mask, which the mode holds in the group's bits, must
     * not apply to the group even briefly. */
    if (lgetxattr(old_path, POSIX_ACL_NAME, nullptr, 0) <= 0) {
        /* The directory's default ACL may have been inherited. */
        if (fgetxattr(fd, POSIX_ACL_NAME, nullptr, 0) > 0 && fremovexattr(fd, POSIX_ACL_NAME) != 0)
            return fail_with_errno(error, "cannot remove the inherited ACL");
        /* This fails only on a file system without modes, such as FAT. */
        fchmod(fd, copy->keeps_group ? old->st_mode & ACCESSPERMS : narrow_mode(old->st_mode));
    }
    return copy_attributes_of_kind(copy, ATTRIBUTE_ACL, error);
}
