/* The files that a signal handler needs to know about. The lists are changed by one thread, and can
 * be traversed at any moment. */
#ifndef RINGMAT_BASE_FILE_REGISTRY_H
#define RINGMAT_BASE_FILE_REGISTRY_H

#include <stddef.h>

typedef struct RegisteredFile {
    const char *path;
    const void *mapping;
    size_t mapping_bytes;
    struct RegisteredFile *_Atomic next;
    struct RegisteredFile *head; /* of the list that it is in, or nullptr */
} RegisteredFile;

/* The heads of the lists, which stand for no file. */
typedef struct {
    RegisteredFile temporary; /* to be removed when a signal ends the process */
    RegisteredFile mapped;    /* to be named when touching them raises SIGBUS */
} FileRegistry;

static inline void register_file(RegisteredFile *head, RegisteredFile *file)
{
    file->head = head;
    file->next = head->next;
    head->next = file;
}

/* Safe on a file that is not registered. */
static inline void unregister_file(RegisteredFile *file)
{
    for (RegisteredFile *node = file->head; node; node = node->next)
        if (node->next == file)
            node->next = file->next;
    file->head = nullptr;
}

#endif
