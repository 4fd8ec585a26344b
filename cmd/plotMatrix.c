/* plotMatrix: a heat map, as a PNG or on a terminal. */
#include "cli/job.h"
#include "cli/launcher.h"
#include "cli/progress.h"
#include "plot/image.h"

#include <stdlib.h>
#include <sys/ioctl.h>

static JobOptions options = {.output_kind = OUTPUT_BYTES};

static const Tool tool = {
    .name = "plotMatrix",
    .synopsis = "[-o file] [file]",
    .summary = "Draws a matrix as a heat map: colour blocks on a terminal, and otherwise a PNG.",
    .max_operands = 1,
    .options = {OPTION_OUTPUT(&options.output)},
};

static void log_summary(const Heatmap *map)
{
    char range[128] = "no finite values", non_finite[64] = "", blocks[96] = "";
    if (map->min.text[0])
        snprintf(range, sizeof range, "values from %s to %s", map->min.text, map->max.text);
    if (map->non_finite_count > 0)
        snprintf(non_finite, sizeof non_finite, "; %" PRId64 " NaN or infinite, in magenta",
                 map->non_finite_count);
    if (map->block_rows * map->block_cols > 1)
        snprintf(blocks, sizeof blocks,
                 "; each cell shows the most extreme of %" PRId64 "x%" PRId64 " entries",
                 map->block_rows, map->block_cols);
    log_info("%s%s%s", range, non_finite, blocks);
}

static bool draw_heatmap(Job *job, void *user_data, Error *error)
{
    Heatmap *map = user_data;
    if (!is_terminal(job->output.fd))
        return read_heatmap(job->context, map, job->readers, MAX_PNG_CELLS, MAX_PNG_CELLS, error) &&
               write_png_image(map, &job->output, error);

    constexpr int RESERVED_LINES = 4; /* for the legend, the summary and the prompt */
    struct winsize size;
    if (ioctl(job->output.fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        size = (struct winsize){.ws_row = 24, .ws_col = 80};
    const int64_t width = size.ws_col, height = 2 * max64(1, size.ws_row - RESERVED_LINES);
    const bool ok = read_heatmap(job->context, map, job->readers, height, width, error);
    clear_progress();
    return ok && write_terminal_image(map, width, height, &job->output, error);
}

int main(int argc, char **argv)
{
    Heatmap map = {};
    options.inputs = start_tool(&tool, argc, argv);
    const int status = run_job(options, draw_heatmap, &map);
    if (status == 0)
        log_summary(&map);
    free(map.cells);
    return status;
}
