/* Upper half blocks, with one cell as the foreground and the next below as the background. */
#include "plot/image.h"

#include "base/memory.h"

#include <stdio.h>

#define UPPER_HALF "\xe2\x96\x80"
#define RESET "\033[0m"

constexpr int SGR_FOREGROUND = 38;
constexpr int SGR_BACKGROUND = 48;
constexpr int BLOCK_BYTES = 48; /* the capacity for two colours and a character */
constexpr int MAX_SCALE = 4;
constexpr int BAR_SIZE = 24;

static char *print_colour(char *to, int selector, const Heatmap *map, int level)
{
    const uint8_t *colour = map->palette.colours[level];
    return to + sprintf(to, "\033[%d;2;%d;%d;%dm", selector, colour[0], colour[1], colour[2]);
}

static char *print_line(char *to, const Heatmap *map, int64_t row, int64_t scale)
{
    const uint8_t *upper = map->cells + row / scale * map->cols;
    const int64_t below = (row + 1) / scale;
    for (int64_t col = 0; col < map->cols; col++) {
        to = print_colour(to, SGR_FOREGROUND, map, upper[col]);
        if (below < map->rows)
            to = print_colour(to, SGR_BACKGROUND, map, map->cells[below * map->cols + col]);
        for (int64_t i = 0; i < scale; i++)
            to += sprintf(to, UPPER_HALF);
    }
    return to + sprintf(to, RESET "\n");
}

static char *print_legend(char *to, const Heatmap *map)
{
    to += sprintf(to, "%s ", map->labels[0].text);
    for (int i = 0; i <= BAR_SIZE; i++) {
        to = print_colour(to, SGR_BACKGROUND, map,
                          map->low < map->high ? i * (PALETTE_LEVELS - 1) / BAR_SIZE : 0);
        *to++ = ' ';
    }
    return to + sprintf(to, RESET " %s\n", map->labels[1].text);
}

bool write_terminal_image(const Heatmap *map, int64_t width, int64_t height, Output *output,
                          Error *error)
{
    const int64_t scale = min64(MAX_SCALE, min64(width / map->cols, height / map->rows));
    AUTO_FREE char *text =
        allocate_memory((width + 2 * BAR_SIZE) * BLOCK_BYTES, "the image", error);
    bool ok = text != nullptr;
    for (int64_t row = 0; ok && row < map->rows * scale; row += 2)
        ok = write_output(output, text, print_line(text, map, row, scale) - text, error);
    return ok && write_output(output, text, print_legend(text, map) - text, error);
}
