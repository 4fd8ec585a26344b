/* Colour scales with uniform lightness steps, which stay readable in greyscale. */
#ifndef RINGMAT_PLOT_PALETTE_H
#define RINGMAT_PLOT_PALETTE_H

#include <stdint.h>

constexpr int PALETTE_LEVELS = 253; /* of the scale; odd, so that one level is the centre */
constexpr int PALETTE_NON_FINITE = PALETTE_LEVELS; /* distinct from every level of both scales */
constexpr int PALETTE_BACKGROUND = PALETTE_LEVELS + 1;
constexpr int PALETTE_FOREGROUND = PALETTE_LEVELS + 2;
constexpr int PALETTE_SIZE = PALETTE_LEVELS + 3;

typedef struct {
    uint8_t colours[PALETTE_SIZE][3]; /* sRGB */
} Palette;

/* From dark purple through blue and green to yellow. */
Palette make_sequential_palette(void);

/* From blue through near white to red. */
Palette make_diverging_palette(void);

#endif
