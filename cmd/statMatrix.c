#include "cli/job.h"
#include "io/symmetry.h"
#include "matrix/summary.h"
#include "text/number.h"

static JobOptions options = {.output_kind = OUTPUT_REPORT};
static const char *key_name;

static const Tool tool = {
    .name = "statMatrix",
    .synopsis = "[--key K] [file...]",
    .summary = "Print statistics of matrices: rows, cols, type, min, max, sum, trace, nonzeros\n"
               "and symmetric.",
    .max_operands = ANY_OPERAND_COUNT,
    .options = {OPTION_VALUE("key", "K", &key_name, "print only the value of this statistic"),
                OPTION_OUTPUT(&options.output)},
};

typedef enum {
    KEY_ROWS,
    KEY_COLS,
    KEY_TYPE,
    KEY_MIN,
    KEY_MAX,
    KEY_SUM,
    KEY_TRACE,
    KEY_NONZEROS,
    KEY_SYMMETRIC,
    KEY_ALL
} StatisticKey;

static const char *const key_names[] = {"rows", "cols",  "type",     "min",       "max",
                                        "sum",  "trace", "nonzeros", "symmetric", nullptr};

typedef struct {
    Summary summary;
    bool is_symmetric;
} Statistics;

static bool summarise_item(void *, WorkItem *item, Error *)
{
    Summary *summary = item->result = get_item_buffers(item, 1);
    *summary = summarise_block(item->inputs[0], get_item_origin(item));
    return true;
}

static bool merge_item_summary(void *summary, WorkItem *item, Error *)
{
    merge_summary(summary, item->result);
    return true;
}

/* The transpose has the same summary, so a file is read in its stored order. */
static bool summarise_matrix(const Context *context, Reader *reader, Summary *summary, Error *error)
{
    BlockReader input;
    if (!open_block_reader(&input, reader, ORDER_STORED, error))
        return false;
    const BlockPipeline pipeline = {.range = get_full_range(&input),
                                    .readers = &input,
                                    .reader_count = 1,
                                    .input_type = get_widest_type(input.type),
                                    .user_data = summary,
                                    .process = summarise_item,
                                    .consume = merge_item_summary};
    return run_block_pipeline(context, &pipeline, error);
}

static bool compute_statistics(const Context *context, Reader *reader, StatisticKey key,
                               Statistics *statistics, Error *error)
{
    *statistics = (Statistics){.summary = make_empty_summary()};
    const bool needs_symmetry = key >= KEY_SYMMETRIC;
    const bool needs_summary = key > KEY_TYPE && key != KEY_SYMMETRIC;
    const double middle = key == KEY_ALL ? 0.5 : needs_symmetry;
    const Context first = narrow_progress(context, 0, middle);
    const Context second = narrow_progress(context, middle, 1);
    return (!needs_symmetry || check_symmetry(&first, reader, &statistics->is_symmetric, error)) &&
           (!needs_summary || summarise_matrix(&second, reader, &statistics->summary, error));
}

static Int128Text copy_text(const char *text)
{
    Int128Text result;
    snprintf(result.text, sizeof result.text, "%s", text);
    return result;
}

static Int128Text format_statistic(const Header *header, const Statistics *statistics,
                                   StatisticKey key)
{
    const Summary *summary = &statistics->summary;
    const DataType type = get_promoted_type(header->type);
    switch (key) {
    case KEY_ROWS:
        return format_int128(header->rows);
    case KEY_COLS:
        return format_int128(header->cols);
    case KEY_TYPE:
        return copy_text(get_type_name(type));
    case KEY_MIN:
    case KEY_MAX:
        if (header->rows == 0 || header->cols == 0)
            return copy_text("-");
        if (!is_float_type(type))
            return format_int128(key == KEY_MIN ? summary->integer.min : summary->integer.max);
        return copy_text(
            format_float(key == KEY_MIN ? summary->float64.min : summary->float64.max, type).text);
    case KEY_SUM:
    case KEY_TRACE:
        if (key == KEY_TRACE && header->rows != header->cols)
            return copy_text("-");
        if (!is_float_type(type))
            return format_int128(key == KEY_SUM ? summary->integer.sum : summary->integer.trace);
        const RunningSum sum = key == KEY_SUM ? summary->float64.sum : summary->float64.trace;
        return copy_text(format_float(get_float_sum(sum), TYPE_FLOAT64).text);
    case KEY_NONZEROS:
        return format_int128(summary->nonzero_count);
    default:
        return copy_text(statistics->is_symmetric ? "yes" : "no");
    }
}

static bool report_statistics(Job *job, void *user_data, Error *error)
{
    const StatisticKey key = *(const StatisticKey *)user_data;
    for (int i = 0; i < job->reader_count; i++) {
        Reader *reader = &job->readers[i];
        const Context context = split_progress(job->context, i, job->reader_count);
        Statistics statistics;
        if (!compute_statistics(&context, reader, key, &statistics, error))
            return false;
        if (key != KEY_ALL) {
            add_report_line(job, "%s", format_statistic(&reader->header, &statistics, key).text);
            continue;
        }
        if (job->reader_count > 1)
            add_report_line(job, "%-9s %s", "file", get_reader_name(reader));
        for (StatisticKey each = KEY_ROWS; each < KEY_ALL; each++)
            add_report_line(job, "%-9s %s", key_names[each],
                            format_statistic(&reader->header, &statistics, each).text);
    }
    return true;
}

int main(int argc, char **argv)
{
    options.inputs = start_tool(&tool, argc, argv);
    StatisticKey key =
        key_name ? (StatisticKey)parse_choice_argument(key_name, "--key", key_names) : KEY_ALL;
    return run_job(options, report_statistics, &key);
}
