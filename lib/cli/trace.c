#include "cli/trace.h"

#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[48];
} TraceLabel;

static TraceLabel format_rank(const Schedule *schedule, int rank)
{
    TraceLabel label;
    if (schedule->kind == SCHEDULE_CANNON)
        snprintf(label.text, sizeof label.text, "P(%d,%d)", rank / schedule->grid_cols,
                 rank % schedule->grid_cols);
    else
        snprintf(label.text, sizeof label.text, "P%d", rank);
    return label;
}

/* An operand's panels for `count` steps from `step`, as in A(1,3) or B(4..5,0). */
static TraceLabel format_panels(const Schedule *schedule, Operand operand, int step, int count)
{
    const BlockIndex first = get_step_blocks(schedule, step);
    const bool is_all = count == schedule->step_count;
    const int first_k = is_all ? 0 : first.k;
    const int last_k =
        is_all ? schedule->parts.k - 1 : get_step_blocks(schedule, step + count - 1).k;
    char k[24];
    if (first_k == last_k)
        snprintf(k, sizeof k, "%d", first_k);
    else
        snprintf(k, sizeof k, "%d..%d", first_k, last_k);
    TraceLabel label;
    if (operand == OPERAND_A)
        snprintf(label.text, sizeof label.text, "A(%d,%s)", first.row, k);
    else
        snprintf(label.text, sizeof label.text, "B(%s,%d)", k, first.col);
    return label;
}

static void print_round(const TraceEvent *event)
{
    const IterationRange range = event->range;
    fprintf(stderr,
            "round %" PRId64 " of %" PRId64 ": rows %" PRId64 "-%" PRId64 ", depth %" PRId64
            "-%" PRId64 ", columns %" PRId64 "-%" PRId64 "\n",
            event->round + 1, event->round_count, range.rows.start + 1, range.rows.end,
            range.k.start + 1, range.k.end, range.cols.start + 1, range.cols.end);
}

static void print_initial_panels(const Schedule *schedule, int rank)
{
    fprintf(stderr, "start %s: reads %s and %s\n", format_rank(schedule, rank).text,
            format_panels(schedule, OPERAND_A, 0, schedule->shifts[OPERAND_A].initial_count).text,
            format_panels(schedule, OPERAND_B, 0, schedule->shifts[OPERAND_B].initial_count).text);
}

static void print_step(const Schedule *schedule, int rank, int step)
{
    const TraceLabel name = format_rank(schedule, rank);
    const TraceLabel panels[] = {format_panels(schedule, OPERAND_A, step, 1),
                                 format_panels(schedule, OPERAND_B, step, 1)};
    fprintf(stderr, "step %d %s: %s * %s\n", step + 1, name.text, panels[OPERAND_A].text,
            panels[OPERAND_B].text);
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        if (is_shifted(schedule, operand, step))
            fprintf(stderr, "step %d %s: passes %s to %s\n", step + 1, name.text,
                    panels[operand].text,
                    format_rank(schedule, schedule->shifts[operand].destination).text);
}

void print_trace_event(const Communicator *comm, const TraceEvent *event)
{
    Schedule schedule = *event->schedule;
    if (comm->rank != ROOT_RANK) {
        send_bytes(comm, ROOT_RANK, TAG_TRACE, &schedule, sizeof schedule);
        return;
    }
    clear_progress();
    if (event->step < 0 && event->round_count > 1)
        print_round(event);
    for (int rank = 0; rank < comm->size; rank++) {
        if (rank != ROOT_RANK)
            receive_bytes(comm, rank, TAG_TRACE, &schedule, sizeof schedule);
        if (event->step >= 0)
            print_step(&schedule, rank, event->step);
        else if (comm->size > 1)
            print_initial_panels(&schedule, rank);
    }
}
