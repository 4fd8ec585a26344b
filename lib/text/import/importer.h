/* What the importer of every format works with. Each import_* function begins the writer's matrix
 * and appends all of its entries. Its errors name the file, and the line and column if known. */
#ifndef RINGMAT_TEXT_IMPORT_IMPORTER_H
#define RINGMAT_TEXT_IMPORT_IMPORTER_H

#include "io/writer.h"
#include "text/import/note.h"
#include "text/import/source.h"

typedef struct {
    const Context *context;
    TextSource *source;
    ImportOptions *options; /* the source's too; a format adds what it declares */
    Writer *writer;
    ImportNote *note;
    /* Optional. Rejects a comment line that has a meaning in the format. */
    bool (*check_comment)(const Tokenizer *line, Error *error);
} Importer;

#endif
