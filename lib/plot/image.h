/* A heat map with its legend, as a PNG or as colour blocks for a terminal. */
#ifndef RINGMAT_PLOT_IMAGE_H
#define RINGMAT_PLOT_IMAGE_H

#include "io/output.h"
#include "plot/heatmap.h"

constexpr int64_t MAX_PNG_CELLS = 1024; /* in each dimension */

/* Enlarges a small map by an integer factor. */
[[nodiscard]] bool write_png_image(const Heatmap *map, Output *output, Error *error);

/* A character shows two cells, one above the other. The map must fit `width` by `height` of those,
 * and is enlarged by an integer factor within them. The legend takes one more line. */
[[nodiscard]] bool write_terminal_image(const Heatmap *map, int64_t width, int64_t height,
                                        Output *output, Error *error);

#endif
