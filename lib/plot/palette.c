/* The scales are paths through Oklab, Björn Ottosson's perceptually uniform colour space. */
#include "plot/palette.h"

#include <math.h>

static void set_colour(uint8_t colour[3], double lightness, double chroma, double degrees)
{
    static const double lab_to_lms[3][2] = {{0.3963377774, 0.2158037573},
                                            {-0.1055613458, -0.0638541728},
                                            {-0.0894841775, -1.2914855480}};
    static const double lms_to_rgb[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                            {-1.2684380046, 2.6097574011, -0.3413193965},
                                            {-0.0041960863, -0.7034186147, 1.7076147010}};
    const double a = chroma * cos(degrees * M_PI / 180), b = chroma * sin(degrees * M_PI / 180);
    double light[3] = {0};
    for (int cone = 0; cone < 3; cone++) {
        const double root = lightness + lab_to_lms[cone][0] * a + lab_to_lms[cone][1] * b;
        for (int i = 0; i < 3; i++)
            light[i] += lms_to_rgb[i][cone] * root * root * root;
    }
    for (int i = 0; i < 3; i++) {
        const double level =
            light[i] > 0.0031308 ? 1.055 * pow(light[i], 1 / 2.4) - 0.055 : 12.92 * light[i];
        colour[i] = (uint8_t)lrint(255 * fmin(fmax(level, 0), 1));
    }
}

static const Palette reserved_colours = {{
    [PALETTE_NON_FINITE] = {255, 0, 255},
    [PALETTE_BACKGROUND] = {255, 255, 255},
    [PALETTE_FOREGROUND] = {0, 0, 0},
}};

Palette make_sequential_palette(void)
{
    Palette palette = reserved_colours;
    for (int i = 0; i < PALETTE_LEVELS; i++) {
        /* The chroma is lowest at teal, where the sRGB gamut is narrowest. */
        const double t = i / (PALETTE_LEVELS - 1.0), from_teal = t - 0.4;
        set_colour(palette.colours[i], 0.27 + 0.66 * t, 0.09 + 0.24 * from_teal * from_teal,
                   310 - 205 * t);
    }
    return palette;
}

Palette make_diverging_palette(void)
{
    Palette palette = reserved_colours;
    for (int i = 0; i < PALETTE_LEVELS; i++) {
        const double t = 2 * i / (PALETTE_LEVELS - 1.0) - 1;
        set_colour(palette.colours[i], 0.97 - 0.52 * fabs(t), 0.17 * fabs(t), t < 0 ? 260 : 27);
    }
    return palette;
}
