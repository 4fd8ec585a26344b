#include "text/import/layout/totals.h"

#include "matrix/selection.h"
#include "text/import/layout/column_names.h"

#include <inttypes.h>
#include <math.h>

/* Published totals are computed before their terms are rounded. */
constexpr double RELATIVE_TOLERANCE = 0.01;

/* The sum of the numbers in the columns [first, end). */
static double sum_fields(const SampleRow *row, int64_t first, int64_t end, char decimal)
{
    Tokenizer fields = row->start;
    Error ignored;
    double sum = 0;
    for (TextField field;
         fields.has_field && fields.column < end && read_field(&fields, &field, &ignored);) {
        const Number number = parse_field(field, decimal, TYPE_FLOAT64).number;
        if (fields.column > first && number.kind == NUMBER_FLOAT && isfinite(number.as.float64))
            sum += number.as.float64;
    }
    return sum;
}

static bool is_near_total(double sum, double total)
{
    return fabs(sum - total) <= RELATIVE_TOLERANCE * fabs(total) + 0x1p-30;
}

static bool is_total_column(const TableLayout *layout, int64_t column, char decimal)
{
    if (!is_total_label(get_column_name(layout, column)))
        return false;
    for (const SampleRow *row = layout->data.first; row < layout->data.end; row++) {
        const double total = sum_fields(row, column, column + 1, decimal);
        const double sum = sum_fields(row, layout->metadata_columns, layout->width, decimal);
        if (!is_near_total(sum - total, total))
            return false;
    }
    return true;
}

/* Only the first column of data is added, since others may hold rates. */
static bool starts_with_total_row(const TableLayout *layout, char decimal)
{
    const RowSpan data = layout->data;
    const int64_t column = layout->metadata_columns;
    if (count_rows(data) < 3 || !is_total_label(peek_field(data.first->start, 0)))
        return false;
    const double total = sum_fields(data.first, column, column + 1, decimal);
    double sum = 0;
    for (const SampleRow *row = data.first + 1; row < data.end; row++)
        sum += sum_fields(row, column, column + 1, decimal);
    return is_near_total(sum, total) || (!layout->sample.is_complete && sum < total);
}

/* `columns` are those without totals. --skip drops the header too, so it excludes --col-names. */
static void describe_total_row(const TableLayout *layout, const ImportOptions *options,
                               IndexRange columns, Error *error)
{
    set_error(error, RM_INVALID_INPUT,
              "this row may hold totals or data; specify --skip-footer 0 to keep it, or ");
    if (options->name_outputs[COLUMN_NAMES]) {
        append_error(error, "remove it from the file");
        return;
    }
    append_error(error, "--skip %" PRId64 " --no-header", layout->data.first->after.line);
    if (!options->cols)
        append_error(error, " --cols %" PRId64 "-%" PRId64, columns.start + 1, columns.end);
    append_error(error, " to drop it");
}

bool check_no_totals(const TableLayout *layout, const TextSource *source, Error *error)
{
    const ImportOptions *options = source->options;
    const int64_t first = layout->metadata_columns, last = layout->width - 1;
    if (options->keeps_total_row)
        return true;
    /* The message for a last row of totals covers a last column too. */
    const bool may_have_column = !options->cols && last - first >= 2 &&
                                 !is_total_label(peek_field(layout->data.end[-1].start, 0));
    const bool is_first = may_have_column && is_total_column(layout, first, options->decimal);
    const bool is_last = may_have_column && is_total_column(layout, last, options->decimal);
    if (options->footer_lines == 0 && starts_with_total_row(layout, options->decimal)) {
        describe_total_row(layout, options, (IndexRange){first + is_first, last + 1 - is_last},
                           error);
        return fail_with_location(source, layout->first_line, 0, error);
    }
    return !(is_first || is_last) ||
           FAIL_AT(source, layout->first_line, (is_first ? first : last) + 1, error,
                   "this column may hold totals or data; specify --cols %" PRId64 "-%" PRId64
                   " to drop it, or --cols %" PRId64 "- to keep it",
                   first + 1 + is_first, last + 1 - is_last, first + 1);
}
