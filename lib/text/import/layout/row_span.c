/* Properties of consecutive rows of a sample. */
#include "text/import/layout/sample.h"

#include <math.h>

int64_t count_first_fields(RowSpan rows, FieldKind kind)
{
    int64_t count = 0;
    for (const SampleRow *row = rows.first; row < rows.end; row++)
        count += row->first_kind == kind;
    return count;
}

bool has_word_labels(RowSpan rows)
{
    return count_first_fields(rows, FIELD_WORD) > 0 &&
           count_first_fields(rows, FIELD_NUMBER) + count_first_fields(rows, FIELD_NUMBER_LIST) ==
               0;
}

bool has_distinct_integer_ids(RowSpan rows)
{
    for (const SampleRow *row = rows.first; row < rows.end; row++) {
        if (row->first_kind != FIELD_NUMBER || row->first_value != floor(row->first_value))
            return false;
        for (const SampleRow *earlier = rows.first; earlier < row; earlier++)
            if (earlier->first_value == row->first_value)
                return false;
    }
    return true;
}

bool first_column_counts_from(RowSpan rows, int64_t start)
{
    for (const SampleRow *row = rows.first; row < rows.end; row++)
        if (row->first_kind != FIELD_NUMBER || row->first_value != (double)start++)
            return false;
    return true;
}

bool is_first_column_evenly_spaced(RowSpan rows)
{
    for (const SampleRow *row = rows.first + min64(count_rows(rows), 2); row < rows.end; row++)
        if (row->first_value - row[-1].first_value != row[-1].first_value - row[-2].first_value)
            return false;
    return count_first_fields(rows, FIELD_NUMBER) == count_rows(rows);
}

bool has_only_floats(RowSpan rows)
{
    for (const SampleRow *row = rows.first; row < rows.end; row++)
        if (row->plain_integers > 0)
            return false;
    return true;
}

bool has_padded_fraction(RowSpan rows)
{
    for (const SampleRow *row = rows.first; row < rows.end; row++)
        if (row->padded_fractions > 0)
            return true;
    return false;
}
