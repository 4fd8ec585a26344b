/* The first rows of a table or an edge list, summarised for the layout detection. */
#ifndef RINGMAT_TEXT_IMPORT_LAYOUT_SAMPLE_H
#define RINGMAT_TEXT_IMPORT_LAYOUT_SAMPLE_H

#include "text/import/chunk.h"
#include "text/import/source.h"

constexpr int SAMPLE_ROWS = 128;

/* The numbers after a row's first field, which in a header are often years or a scale. */
typedef struct {
    int64_t count;
    double first, last, step, sum;
    bool has_only_years, is_increasing, has_constant_step;
} NumberSeries;

typedef struct {
    Tokenizer before, start, after; /* advance_to_row from `before` finds this row */
    int64_t empty_rows_above;
    int64_t field_count;
    int64_t extent; /* the last field that is not empty, from 1 */

    /* Counts of fields; in a wide row, among the first ones. */
    int64_t numbers, neutrals, words, number_lists;
    int64_t placeholders;                     /* of `words` */
    int64_t booleans, plain_integers, points; /* subsets of `numbers` */
    int64_t padded_fractions;                 /* of `points`, as in 1.50 */
    int64_t padded_mantissas;                 /* of those, as in 1.50e+03 */

    FieldKind first_kind;
    double first_value;     /* for a FIELD_NUMBER */
    bool quotes_first_only; /* the first field is quoted and the last is not, as R writes labels */
    NumberSeries series;
} SampleRow;

/* The half-open range of rows [first, end). */
typedef struct {
    const SampleRow *first, *end;
} RowSpan;

typedef struct {
    Tokenizer start;
    int row_count;
    bool is_complete;            /* the text has no further rows */
    SampleRow rows[SAMPLE_ROWS]; /* without those that have only empty fields */
    SampleRow last_comment;      /* above the first row, without its mark; or all zero */
} RowSample;

/* Samples the rows after `start`, with its delimiter or, if that is 0, with the best one. */
[[nodiscard]] bool read_sample(RowSample *sample, const TextSource *source, Tokenizer start,
                               Error *error);

/* How numbers may be written in a text whose first rows of data are `data`. */
NumberFormat get_number_format(RowSpan data, const ImportOptions *options);

static inline int64_t count_rows(RowSpan rows)
{
    return rows.end - rows.first;
}

/* The number of rows whose first field has this kind. */
int64_t count_first_fields(RowSpan rows, FieldKind kind);

/* Whether the first column has words and no numbers. */
bool has_word_labels(RowSpan rows);

/* Whether the first column has only integers, all different. */
bool has_distinct_integer_ids(RowSpan rows);

/* Whether the first column is start, start + 1, and so on. */
bool first_column_counts_from(RowSpan rows, int64_t start);

/* Whether the first column is an arithmetic progression, which may be constant. */
bool is_first_column_evenly_spaced(RowSpan rows);

/* Whether no number is a plain integer. */
bool has_only_floats(RowSpan rows);

/* Whether a number's fraction ends with 0. A program that writes 2.0 or 2.50 writes no bare 2. */
bool has_padded_fraction(RowSpan rows);

/* A row without numbers, unless it is a label beside missing values. */
static inline bool is_heading(const SampleRow *row)
{
    return row->numbers + row->number_lists == 0 && row->words > 0 &&
           !(row->words == 1 && row->first_kind == FIELD_WORD && row->neutrals > 0);
}

/* Whether the numbers after the first field are start, start + 1, and so on. */
static inline bool counts_up_from(const SampleRow *row, double start)
{
    const NumberSeries *series = &row->series;
    return series->count > 0 && series->first == start && series->has_constant_step &&
           series->step == 1;
}

/* Whether the row is the plain integers start, start + 1, and so on. */
static inline bool numbers_columns_from(const SampleRow *row, double start)
{
    return row->first_kind == FIELD_NUMBER && row->first_value == start &&
           row->words + row->neutrals == 0 && row->plain_integers == row->numbers &&
           (row->extent == 1 || counts_up_from(row, start + 1));
}

/* Whether pandas wrote its default header and index, the latter with a name. */
static inline bool has_named_default_index(const SampleRow *heading, RowSpan data)
{
    return heading->first_kind == FIELD_WORD && heading->words == 1 && counts_up_from(heading, 0) &&
           count_rows(data) > 1 && first_column_counts_from(data, 0);
}

/* Whether a heading has a field for every column of `data` but one. */
static inline bool is_one_field_short(const SampleRow *heading, const SampleRow *data)
{
    return heading->extent == data->extent - 1 && heading->field_count < data->field_count;
}

/* From a row's first field to the end of its last. */
static inline TextField get_row_text(const SampleRow *row)
{
    return (TextField){.start = row->start.position, .end = row->after.position};
}

#endif
