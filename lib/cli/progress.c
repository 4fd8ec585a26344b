#include "cli/progress.h"

#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

constexpr double INITIAL_DELAY_SECONDS = 2;

static struct {
    const char *tool_name;
    bool on_terminal, is_displayed;
    double start_time, next_report_time;
} progress;

void clear_progress(void)
{
    if (progress.is_displayed)
        fputs("\r\033[K", stderr);
    progress.is_displayed = false;
}

static void print_progress(void *, double fraction_done)
{
    const double now = get_monotonic_time(), elapsed = now - progress.start_time;
    if (now < progress.next_report_time || fraction_done <= 0)
        return;
    /* A terminal's line is redrawn; a log gets fewer lines as the run gets longer. */
    progress.next_report_time = now + (progress.on_terminal ? 0.25 : fmax(1, elapsed / 10));
    const long seconds_left =
        lround(ceil(fmin(1e9, elapsed * fmax(0, 1 - fraction_done) / fraction_done)));
    clear_progress();
    fprintf(stderr, "%s: %d%% done, about %ld:%02ld left%s", progress.tool_name,
            (int)(100 * fraction_done), seconds_left / 60, seconds_left % 60,
            progress.on_terminal ? "" : "\n");
    progress.is_displayed = progress.on_terminal;
}

ProgressCallback enable_progress(const char *tool_name)
{
    progress.tool_name = tool_name;
    progress.on_terminal = isatty(STDERR_FILENO);
    progress.start_time = get_monotonic_time();
    progress.next_report_time = progress.start_time + INITIAL_DELAY_SECONDS;
    return (ProgressCallback){.report = print_progress, .end = 1};
}
