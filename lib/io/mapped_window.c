#include "io/mapped_window.h"

#include "base/memory.h"

/* The unit of releasing, which interrupts every other thread. A smaller file is not mapped. */
constexpr int64_t WINDOW_BYTES = 4 * MIB;

MappedWindow open_window(Reader *reader, bool transposed)
{
    View matrix;
    Error ignored;
    /* Under `ulimit -v`, a mapping could take the address space that the buffers need. */
    if (!is_mappable(reader) || reader->input->size < WINDOW_BYTES ||
        get_free_address_space() < INT64_MAX || !load_matrix(reader, &matrix, &ignored))
        return (MappedWindow){};
    return (MappedWindow){.matrix = transpose_view_if(transposed, matrix), .input = reader->input};
}

static void release_prefix(MappedWindow *window, int64_t bytes)
{
    if (bytes > window->released_bytes) {
        release_mapped_range(window->input, (IndexRange){window->released_bytes, bytes});
        window->released_bytes = bytes;
    }
}

void advance_window(MappedWindow *window, Position position)
{
    if (!window->input)
        return;
    const char *entry = get_entry_address(window->matrix, position.row, position.col);
    release_prefix(window, (entry - window->input->bytes) / WINDOW_BYTES * WINDOW_BYTES);
}

void close_window(MappedWindow *window)
{
    if (window->input)
        release_prefix(window, window->input->size);
}
