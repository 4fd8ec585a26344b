#include "cli/job.h"
#include "cli/text_stream.h"
#include "matrix/ranking.h"
#include "text/export.h"
#include "text/names.h"
#include "text/number.h"

static JobOptions options = {.output_kind = OUTPUT_BYTES};
static bool smallest, per_row, upper, off_diagonal;

static const Tool tool = {
    .name = "topMatrix",
    .synopsis = "[--smallest] [--per-row] [--upper|--off-diagonal] k [file]",
    .summary =
        "Print the k largest entries of a matrix as row, column and value, separated by tabs.",
    .min_operands = 1,
    .max_operands = 2,
    .options = {OPTION_FLAG("smallest", &smallest, "print the smallest entries instead"),
                OPTION_FLAG("per-row", &per_row, "print k entries of each row"),
                OPTION_FLAG("upper", &upper, "consider only the entries above the diagonal"),
                OPTION_FLAG("off-diagonal", &off_diagonal, "leave out the diagonal"),
                OPTION_VALUE("row-names", "file", &options.side_inputs[ROW_NAMES],
                             "print these names instead of row numbers"),
                OPTION_VALUE("col-names", "file", &options.side_inputs[COLUMN_NAMES],
                             "print these names instead of column numbers"),
                OPTION_OUTPUT(&options.output)},
};

constexpr int64_t WRITE_BYTES = 256 * KIB;

typedef struct {
    RankingRule rule;
    BlockReader input;
    NameList names[2];      /* by NameAxis; empty for numbers */
    Buffer candidates;      /* of RankedEntry, from the blocks of the current row or the matrix */
    _Atomic int64_t cutoff; /* without --per-row, the key of the k-th candidate so far */
    Buffer text;
    Output *output;
    bool has_written;
} TopSearch;

static bool write_text(TopSearch *search, Error *error)
{
    const int64_t length = search->text.length;
    search->text.length = 0;
    search->has_written |= length > 0;
    return write_output(search->output, search->text.bytes, length, error);
}

static char *print_index(char *to, const NameList *names, int64_t index)
{
    if (names->count == 0) {
        to = print_integer(to, index + 1);
    } else {
        const TextField name = get_name(names, index);
        to = mempcpy(to, name.start, (size_t)get_field_length(name));
    }
    *to = '\t';
    return to + 1;
}

static bool print_entries(TopSearch *search, const RankedEntry *entries, int64_t count,
                          Error *error)
{
    const NameList *names = search->names;
    const DataType type = get_promoted_type(search->input.type);
    const int64_t capacity =
        names[ROW_NAMES].max_length + names[COLUMN_NAMES].max_length + 3 * (NUMBER_CAPACITY + 1);
    for (int64_t i = 0; i < count; i++) {
        if ((search->text.length >= WRITE_BYTES && !write_text(search, error)) ||
            !reserve_buffer(&search->text, capacity, error))
            return false;
        const Position position = get_ranked_position(entries[i]);
        char *end = print_index(get_buffer_end(&search->text), &names[ROW_NAMES], position.row);
        end = print_index(end, &names[COLUMN_NAMES], position.col);
        end = is_float_type(type)
                  ? print_float(end, get_ranked_float(search->rule, entries[i]), type)
                  : print_integer(end, get_ranked_integer(search->rule, entries[i]));
        *end++ = '\n';
        search->text.length = end - search->text.bytes;
    }
    return true;
}

/* With --per-row, each row of the block is ranked and sorted by itself. */
static bool rank_item(void *user_data, WorkItem *item, Error *)
{
    const TopSearch *search = user_data;
    const View block = item->inputs[0];
    const int64_t row_step = per_row ? 1 : block.rows;
    int64_t *keys = get_item_buffers(item, 1);
    RankedEntry *entries = item->result = get_item_buffers(item, 2);
    for (int64_t row = 0; row < block.rows; row += row_step) {
        const Position origin = {item->block.row + row, item->block.col};
        RankedEntry *found = entries + item->result_length;
        const int64_t count = rank_block(search->rule, slice_rows(block, row, row_step), origin,
                                         search->cutoff, keys, found);
        if (per_row)
            sort_ranked_entries(found, count);
        item->result_length += count;
    }
    return true;
}

/* Keeps the first k candidates, and returns their number. */
static int64_t prune_candidates(TopSearch *search)
{
    RankedEntry *entries = (RankedEntry *)search->candidates.bytes;
    const int64_t count = select_ranked_entries(
        entries, search->candidates.length / (int64_t)sizeof *entries, search->rule.k);
    search->candidates.length = count * (int64_t)sizeof *entries;
    if (count == search->rule.k && !per_row)
        search->cutoff = get_ranked_key(entries[count - 1]);
    return count;
}

static bool print_candidates(TopSearch *search, Error *error)
{
    const int64_t count = prune_candidates(search);
    RankedEntry *entries = (RankedEntry *)search->candidates.bytes;
    sort_ranked_entries(entries, count);
    search->candidates.length = 0;
    return print_entries(search, entries, count, error);
}

static bool merge_item_entries(void *user_data, WorkItem *item, Error *error)
{
    TopSearch *search = user_data;
    if (per_row && item->block.cols == search->input.cols)
        return print_entries(search, item->result, item->result_length, error);
    constexpr int64_t ENTRY_BYTES = sizeof(RankedEntry);
    if (!append_bytes(&search->candidates, item->result, item->result_length * ENTRY_BYTES, error))
        return false;
    /* Pruning only at 2k candidates keeps its total time linear. */
    if (search->candidates.length / ENTRY_BYTES / 2 >= search->rule.k)
        prune_candidates(search);
    const bool ends_row = item->block.col + item->block.cols == search->input.cols;
    return !per_row || !ends_row || print_candidates(search, error);
}

static bool read_axis_names(TopSearch *search, NameAxis axis, int64_t count, Error *error)
{
    const char *path = options.side_inputs[axis];
    return !path || (read_names(&search->names[axis], path, axis, count, error) &&
                     convert_names(&search->names[axis], NAME_IN_TSV, error));
}

static bool print_top_entries(Job *job, void *user_data, Error *error)
{
    TopSearch *search = user_data;
    BlockReader *input = &search->input;
    if (!open_block_reader(input, job->readers, ORDER_ORIGINAL, error) ||
        !read_axis_names(search, ROW_NAMES, input->rows, error) ||
        !read_axis_names(search, COLUMN_NAMES, input->cols, error))
        return false;
    if (search->rule.k == 0)
        return true;
    search->rule.type = get_widest_type(input->type);
    search->output = &job->output;
    mark_stream_on_fatal_signals(search->output);
    const BlockPipeline pipeline = {.range = get_full_range(input),
                                    .readers = input,
                                    .reader_count = 1,
                                    .input_type = get_promoted_type(input->type),
                                    .maps_inputs = true,
                                    .user_data = search,
                                    .process = rank_item,
                                    .consume = merge_item_entries};
    const bool ok = run_block_pipeline(job->context, &pipeline, error) &&
                    finish_reading(job->readers, error) && print_candidates(search, error) &&
                    write_text(search, error);
    if (!ok && search->has_written && job->output.is_stream)
        write_failure_marker(job->output.fd);
    return ok;
}

int main(int argc, char **argv)
{
    static TopSearch search = {.cutoff = NO_CUTOFF};
    const Arguments arguments = start_tool(&tool, argc, argv);
    search.rule = (RankingRule){.k = parse_integer_argument(arguments.values[0], "k", 0, INT64_MAX),
                                .order = smallest ? RANK_SMALLEST : RANK_LARGEST,
                                .region = upper          ? REGION_UPPER
                                          : off_diagonal ? REGION_OFF_DIAGONAL
                                                         : REGION_ALL};
    options.inputs = (Arguments){arguments.count - 1, arguments.values + 1};
    check_standard_input_use(options);
    return run_job(options, print_top_entries, &search);
}
