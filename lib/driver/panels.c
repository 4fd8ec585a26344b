#include "driver/panels.h"

#include <string.h>

static bool is_stationary(const OperandPanels *panels)
{
    return !is_shifted(panels->schedule, panels->operand, 0);
}

/* What the slot of a step contains. A stationary operand is one block, which is faster to read. */
static BlockRange get_slot_block(const OperandPanels *panels, int step)
{
    return get_operand_block(is_stationary(panels)
                                 ? get_rank_range(panels->schedule, panels->round)
                                 : get_step_range(panels->schedule, panels->round, step),
                             panels->operand);
}

static View get_slot_view(const OperandPanels *panels, int step)
{
    return get_block_view(panels->source, get_slot_block(panels, step), panels->type,
                          panels->slots + step % panels->slot_count * panels->slot_bytes);
}

bool read_initial_panels(const Context *context, OperandPanels *panels, IterationRange round,
                         Error *error)
{
    const BlockRange old = get_operand_block(panels->round, panels->operand);
    const BlockRange new = get_operand_block(round, panels->operand);
    panels->round = round;
    if (panels->source->is_in_memory ||
        (is_stationary(panels) && memcmp(&old, &new, sizeof old) == 0))
        return true;
    bool ok = true;
    for (int step = 0; ok && step < max64(1, panels->slot_count - 1); step++)
        ok = fetch_block(context, panels->comm, panels->source, get_slot_block(panels, step),
                         get_slot_view(panels, step), error);
    return forward_blocks(context, panels->comm, panels->source, panels->type, ok, error);
}

void start_panel_shift(OperandPanels *panels, int step, Requests *requests)
{
    if (!is_shifted(panels->schedule, panels->operand, step))
        return;
    const ShiftPattern pattern = panels->schedule->shifts[panels->operand];
    const View sent = get_slot_view(panels, step);
    const View received = get_slot_view(panels, step + pattern.initial_count);
    const Shift shift = {.destination = pattern.destination,
                         .source = pattern.source,
                         .tag = panels->operand == OPERAND_A ? TAG_PANEL_A : TAG_PANEL_B,
                         .send_buffer = sent.data,
                         .send_bytes = get_matrix_bytes(sent.type, sent.rows, sent.cols),
                         .recv_buffer = received.data,
                         .recv_bytes = get_matrix_bytes(sent.type, received.rows, received.cols)};
    start_shift(panels->comm, shift, requests);
    panels->shifted_bytes += shift.send_bytes;
}

bool pack_panel(const Context *context, const GemmPlan *plan, OperandPanels *panels, int step,
                IterationRange range, Error *error)
{
    const bool is_b = panels->operand == OPERAND_B;
    const BlockRange slot = get_slot_block(panels, step);
    const BlockRange block = get_operand_block(range, panels->operand);
    const Panel old = panels->packed;
    Panel *new = &panels->packed;
    new->origin = transpose_position_if(is_b, (Position){block.row, block.col});
    new->entries =
        transpose_view_if(is_b, slice_view(get_slot_view(panels, step), block.row - slot.row,
                                           block.col - slot.col, block.rows, block.cols));
    const bool is_packed = old.origin.row == new->origin.row && old.origin.col == new->origin.col &&
                           old.entries.rows == new->entries.rows &&
                           old.entries.cols == new->entries.cols;
    return is_packed || plan->backend->pack_operand(context, plan, new, error);
}
