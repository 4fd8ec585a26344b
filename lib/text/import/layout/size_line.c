#include "text/import/layout/size_line.h"

#include "text/digits.h"

#include <inttypes.h>
#include <math.h>

/* Fewer rows match a first row too often by chance. */
constexpr int64_t MIN_MATCHING_ROWS = 3;
constexpr int MAX_SIZES = 3;

/* The number of non-negative integers that make up the row, or 0. Blanks separate them whatever the
 * table's delimiter is. */
static int parse_sizes(const SampleRow *row, int64_t sizes[MAX_SIZES])
{
    const TextField text = get_row_text(row);
    int count = 0;
    for (const char *next = text.start; next < text.end;) {
        if (*next == row->start.delimiter || *next == ' ' || *next == '\t') {
            next++;
            continue;
        }
        const char *end =
            count < MAX_SIZES && is_digit(*next) && (*next != '0' || !is_digit(next[1]))
                ? scan_integer(next, &sizes[count++])
                : next;
        if (end == next)
            return 0;
        next = end;
    }
    return count;
}

/* Whether the first two columns can be indices up to these bounds. Vertex names always can. */
static bool has_indices_within(RowSpan rows, int64_t max_row, int64_t max_col,
                               const ImportOptions *options)
{
    for (const SampleRow *row = rows.first; row < rows.end; row++) {
        for (int column = 0; column < 2; column++) {
            double index;
            const bool is_number =
                classify_field(peek_field(row->start, column), &index) == FIELD_NUMBER;
            if (is_number ? index < 0 || index != floor(index) ||
                                index > (double)(column == 0 ? max_row : max_col)
                          : !options->map)
                return false;
        }
    }
    return true;
}

static bool fail_for_missing_banner(const TextSource *source, int64_t line, const char *form,
                                    const char *alternative, Error *error)
{
    return FAIL_AT(source, line, 0, error,
                   "this may be the size line of Matrix Market without its banner; put the line "
                   "'%%%%MatrixMarket matrix %s general' above it%s%s",
                   form, source->options->edges ? " and omit --edges" : "", alternative);
}

/* Two sizes above a single column describe a matrix that is not written as a table. */
static bool check_sizes_above_column(int64_t line, int64_t col_count, RowSpan below,
                                     const TextSource *source, Error *error)
{
    const TextField first = peek_field(below.first->start, 0);
    if (get_field_length(first) == col_count && has_only_digits(first))
        return FAIL_AT(source, line, 0, error,
                       "this may be the size of rows of digits; specify --header --digits");
    return count_rows(below) < MIN_MATCHING_ROWS ||
           fail_for_missing_banner(
               source, line, "array real",
               " if the entries are in column-major order, or specify --header for one column",
               error);
}

/* Records the first row of `data` as a size line, unless it is likely to match by chance. */
static bool record_size_line(TableLayout *layout, SizeLine found, const TextSource *source,
                             Error *error)
{
    const SampleRow *top = layout->data.first;
    if (found.row_count < MIN_MATCHING_ROWS)
        return found.row_count != count_rows(layout->data) - 1 || top->extent != 2 ||
               top[1].extent <= 2 || source->options->edges ||
               FAIL_AT(source, found.line, 0, error,
                       "this line has too few fields for a row; if it gives the size, --header "
                       "skips it");
    if (found.state == SIZES_AMBIGUOUS && is_first_column_evenly_spaced(layout->data))
        return true;
    if (found.state == SIZES_SKIPPED) {
        layout->data.first++;
        layout->header = nullptr;
        layout->is_header_comment = false;
    }
    layout->sizes = found;
    return true;
}

bool detect_size_line(TableLayout *layout, const TextSource *source, Error *error)
{
    const ImportOptions *options = source->options;
    const SampleRow *top = layout->data.first, *next = top + 1;
    const RowSpan below = {next, layout->data.end};
    int64_t sizes[MAX_SIZES];
    const bool has_header = layout->header && !layout->is_header_comment;
    const int count = options->header != CHOICE_AUTO || has_header || count_rows(below) < 1
                          ? 0
                          : parse_sizes(top, sizes);
    if (count == 0)
        return true;
    const int64_t line = top->start.line;
    const bool is_ragged = top->field_count < next->extent || next->field_count < top->extent;
    const bool cannot_be_data = count < 3 && (is_ragged || next->first_kind == FIELD_WORD);
    const int64_t width = next->extent - (next->first_kind == FIELD_WORD);
    SizeLine found = {.line = line, .row_count = sizes[0]};
    if (count == 3) {
        if (next->extent < 2 || next->extent > 3 ||
            !has_indices_within(below, sizes[0], sizes[1], options))
            return true;
        if (is_ragged && next->extent == 2 && !options->simple)
            return fail_for_missing_banner(source, line, "coordinate pattern", "", error);
        found = (SizeLine){.has_entry_count = true, .line = line, .row_count = sizes[2]};
    } else if (options->edges) {
        if (count == 1)
            return FAIL_AT(
                source, line, 0, error,
                "an edge needs two vertices; --header skips a count, and --vertices sets "
                "the number of vertices");
        if (!has_indices_within(below, sizes[0], sizes[0], options))
            return true;
        found = (SizeLine){.line = line, .row_count = sizes[1], .vertex_count = sizes[0]};
    } else if (count == 2 && sizes[1] != width) {
        if (is_ragged && next->extent == 1)
            return check_sizes_above_column(line, sizes[1], below, source, error);
        /* "cols rows" is rarer than an integer matrix of two columns that starts with 2. */
        if (sizes[0] != width || !(cannot_be_data || has_only_floats(below)))
            return true;
        found.row_count = sizes[1];
    }
    const bool is_certain = cannot_be_data && !(options->map && !is_ragged);
    found.state = is_certain ? SIZES_SKIPPED : SIZES_AMBIGUOUS;
    return record_size_line(layout, found, source, error);
}

bool check_size_line(const SizeLine *sizes, int64_t row_count, const TextSource *source,
                     Error *error)
{
    if (sizes->state == SIZES_SKIPPED && row_count != sizes->row_count)
        return FAIL_AT(source, sizes->line, 0, error,
                       "this line has too few fields for a row, and as a size line it declares "
                       "%" PRId64 " rows where the file has %" PRId64 "; --header skips it",
                       sizes->row_count, row_count);
    if (sizes->state != SIZES_AMBIGUOUS || row_count - 1 != sizes->row_count)
        return true;
    if (sizes->has_entry_count)
        return fail_for_missing_banner(source, sizes->line, "coordinate real",
                                       ", or specify --header to skip it or --no-header for data",
                                       error);
    if (source->options->edges && !source->options->map)
        return FAIL_AT(source, sizes->line, 0, error,
                       "this line may be the vertex and edge counts or an edge; specify --header "
                       "--vertices %" PRId64 ", or --no-header",
                       sizes->vertex_count);
    return FAIL_AT(source, sizes->line, 0, error,
                   "this line may be the size of the %" PRId64
                   " rows below it or data; specify --header or --no-header",
                   sizes->row_count);
}
