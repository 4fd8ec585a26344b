/* A set of byte strings, numbered from 0 in the order of insertion. A zeroed one is empty. */
#ifndef RINGMAT_TEXT_IMPORT_GRAPH_NAME_SET_H
#define RINGMAT_TEXT_IMPORT_GRAPH_NAME_SET_H

#include "text/names.h"

typedef struct {
    NameList list;
    int64_t *slots; /* an open-addressing hash table of indices plus 1, at most half full */
    int64_t slot_count;
    uint64_t seed;
} NameSet;

/* Finds the index of an unquoted name, and inserts the name if it is new. */
[[nodiscard]] bool insert_name(NameSet *set, TextField name, int64_t *index, Error *error);

void free_name_set(NameSet *set);

#endif
