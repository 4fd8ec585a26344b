/* Printing blocks of a matrix as text. */
#ifndef RINGMAT_TEXT_PRINTER_H
#define RINGMAT_TEXT_PRINTER_H

#include "io/block_pipeline.h"
#include "text/digit_batch.h"
#include "text/names.h"

typedef struct {
    int64_t cols;
    NumberStyle style;
    char delimiter;
    uint8_t *widths; /* if set, the columns are aligned */
    int64_t row_name_width;
    const NameList *names[2]; /* in printed form, by NameAxis; or nullptr */
    const char *matrix_name;  /* for print_entries */
} MatrixPrinter;

/* An upper bound on the text of one entry, with whatever may precede it on its line. */
int64_t get_entry_capacity(const MatrixPrinter *printer);

/* Pipeline stages whose user data starts with a MatrixPrinter. The input has the widest type, and
 * the result is the text. */
BlockStage print_rows, print_entries, print_edges;

/* Allocates and sets `widths`, in a pass of its own over the input of a printing pipeline. */
[[nodiscard]] bool align_columns(const Context *context, BlockPipeline pipeline, Error *error);

/* Appends the line of column names. */
[[nodiscard]] bool print_column_names(const MatrixPrinter *printer, Buffer *line, Error *error);

#endif
