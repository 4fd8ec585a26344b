#include "driver/result_panel.h"

#include "matrix/triangle.h"

static BlockRange get_panel_block(ResultPanel panel)
{
    return (BlockRange){panel.origin.row, panel.origin.col, panel.sums.rows, panel.sums.cols};
}

BlockRange get_computed_range(ResultPanel panel)
{
    return panel.is_upper_only ? find_upper_part(get_panel_block(panel)).all
                               : (BlockRange){0, 0, panel.sums.rows, panel.sums.cols};
}

/* Undefined sums could be taken for an overflow. */
static void clear_lower_triangle(AccumulatorMatrix square)
{
    for (int64_t i = 1; i < square.rows; i++)
        clear_accumulators(slice_accumulators(square, (BlockRange){i, 0, 1, i}));
}

static bool write_transpose(const Communicator *comm, MatrixSink *sink, Position origin,
                            View entries, BlockRange range, bool ok, Error *error)
{
    return write_sink_block(comm, sink, (Position){origin.col + range.col, origin.row + range.row},
                            ok ? transpose_view(slice_block(entries, range)) : (View){}, ok, error);
}

bool write_result_panel(const Communicator *comm, const TiledProduct *product, ResultPanel panel,
                        bool ok, Error *error)
{
    const BlockRange computed = get_computed_range(panel);
    panel.sums = slice_accumulators(panel.sums, computed);
    panel.origin.col += computed.col;
    const UpperPart part = find_upper_part(get_panel_block(panel));
    if (ok && panel.is_upper_only)
        clear_lower_triangle(slice_accumulators(panel.sums, part.diagonal));

    View entries = {};
    ok = ok && finalize_block(panel.sums, product->arithmetic, panel.origin, &entries, error);
    if (ok && panel.is_upper_only)
        mirror_upper_triangle(slice_block(entries, part.diagonal));
    ok = write_sink_block(comm, product->result, panel.origin, entries, ok, error);
    if (!panel.is_upper_only)
        return ok;
    ok = write_transpose(comm, product->result, panel.origin, entries, part.above, ok, error);
    return write_transpose(comm, product->result, panel.origin, entries, part.right, ok, error);
}
