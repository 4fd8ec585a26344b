#include "cli/job.h"
#include "matrix/compare.h"
#include "text/number.h"

#include <string.h>

static JobOptions options = {.output_kind = OUTPUT_REPORT};
static const char *relative, *absolute;

static const Tool tool = {
    .name = "cmpMatrix",
    .synopsis = "[--rtol r] [--atol a] A B [M]",
    .summary = "Compare the values of two matrices, whatever their types.\n"
               "The status is 0 if they match, 1 if they differ, and 2 for an error.",
    .min_operands = 2,
    .max_operands = 3,
    .has_diff_status = true,
    .options = {OPTION_VALUE("rtol", "r", &relative,
                             "allow a difference of r times the entry of B"),
                OPTION_VALUE("atol", "a", &absolute, "allow a difference of a, on top of that"),
                OPTION_OUTPUT(&options.output)},
};

typedef struct {
    int64_t count;
    Position first; /* in row-major order */
    NumberText a, b;
} Differences;

typedef struct {
    Tolerance tolerance;
    BlockReader inputs[2]; /* both transposed if both files are in Fortran order */
    Differences found;
} Comparison;

static bool is_before(Position a, Position b)
{
    return a.row < b.row || (a.row == b.row && a.col < b.col);
}

/* The position of a block's first mark, in the user's row-major order. There must be one. */
static Position find_first_mark(const uint8_t *marks, BlockRange block, bool transposed)
{
    Position first = {0, block.cols};
    for (int64_t row = 0; row < block.rows; row++, marks += block.cols) {
        const uint8_t *mark = memchr(marks, 1, (size_t)first.col);
        if (mark)
            first = (Position){row, mark - marks};
        if (mark && !transposed)
            break;
    }
    return first;
}

static bool compare_block(void *user_data, WorkItem *item, Error *)
{
    const Comparison *comparison = user_data;
    const View a = item->inputs[0], b = item->inputs[1];
    uint8_t *marks = get_item_buffers(item, 1);
    Differences *found = item->result = get_item_buffers(item, 1);
    found->count = compare_entries(convert_in_item(item, a, get_widest_type(a.type)),
                                   convert_in_item(item, b, get_widest_type(b.type)),
                                   comparison->tolerance, marks);
    if (found->count > 0) {
        const bool transposed = comparison->inputs[0].transposed;
        const Position position = find_first_mark(marks, item->block, transposed);
        found->a = format_entry(a, position);
        found->b = format_entry(b, position);
        found->first = transpose_position_if(
            transposed, (Position){item->block.row + position.row, item->block.col + position.col});
    }
    return true;
}

static bool merge_differences(void *user_data, WorkItem *item, Error *)
{
    Differences *all = &((Comparison *)user_data)->found;
    const Differences *other = item->result;
    const int64_t count = all->count + other->count;
    if (other->count > 0 && (all->count == 0 || is_before(other->first, all->first)))
        *all = *other;
    all->count = count;
    return true;
}

static bool compare_matrices(Job *job, void *user_data, Error *error)
{
    Comparison *comparison = user_data;
    Reader *a = job->readers, *b = a + 1;
    if (a->header.rows != b->header.rows || a->header.cols != b->header.cols) {
        REPORT_DIFFERENCE(job, "the shapes differ: " SHAPE_FORMAT " and " SHAPE_FORMAT, SHAPE_OF(a),
                          SHAPE_OF(b));
        return true;
    }
    const BlockOrder order =
        a->header.is_fortran_order && b->header.is_fortran_order ? ORDER_STORED : ORDER_ORIGINAL;
    if (!open_block_reader(&comparison->inputs[0], a, order, error) ||
        !open_block_reader(&comparison->inputs[1], b, order, error))
        return false;
    const BlockPipeline pipeline = {.range = get_full_range(comparison->inputs),
                                    .readers = comparison->inputs,
                                    .reader_count = 2,
                                    .user_data = comparison,
                                    .process = compare_block,
                                    .consume = merge_differences};
    if (!run_block_pipeline(job->context, &pipeline, error))
        return false;
    const Differences *found = &comparison->found;
    if (found->count > 0)
        REPORT_DIFFERENCE(job,
                          "entry [%" PRId64 "][%" PRId64 "] is %s in %s but %s in %s; %" PRId64
                          " of %" PRId64 " entries differ",
                          found->first.row + 1, found->first.col + 1, found->a.text,
                          get_reader_name(a), found->b.text, get_reader_name(b), found->count,
                          a->header.rows * a->header.cols);
    return true;
}

static double parse_tolerance(const char *text, const char *option)
{
    const double tolerance = text ? parse_float_argument(text, option) : 0;
    if (tolerance < 0)
        usage_error("%s must not be negative", option);
    return tolerance;
}

int main(int argc, char **argv)
{
    const Arguments arguments = start_tool(&tool, argc, argv);
    Comparison comparison = {
        .tolerance = {parse_tolerance(relative, "--rtol"), parse_tolerance(absolute, "--atol")}};
    options.inputs = (Arguments){2, arguments.values};
    options.dimension = arguments.values[2];
    return run_job(options, compare_matrices, &comparison);
}
