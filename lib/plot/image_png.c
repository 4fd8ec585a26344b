/* The map at the top left, and below it the scale with the values at its ends. */
#include "plot/image.h"

#include "base/memory.h"

#include <png.h>

constexpr int ENLARGED_PIXELS = 640; /* a small map is scaled up to at most this size */
constexpr int MIN_PIXELS = 128;      /* a thin map is stretched to at least this size */
constexpr int MARGIN = 8;
constexpr int BAR_SIZE = 12;
constexpr int DOT_PIXELS = 2; /* the size of one dot of a glyph */
constexpr int GLYPH_COLS = 5;
constexpr int GLYPH_ROWS = 7;
constexpr int GLYPH_ADVANCE = (GLYPH_COLS + 1) * DOT_PIXELS;
constexpr int LEGEND_HEIGHT = 3 * MARGIN + BAR_SIZE + GLYPH_ROWS * DOT_PIXELS;

/* Each row of a glyph is a 5-bit mask, with the leftmost dot in the highest bit. */
static const char glyph_characters[] = "0123456789.-+e";
static const uint8_t glyphs[][GLYPH_ROWS] = {
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},    {14, 17, 1, 2, 4, 8, 31},
    {14, 17, 1, 6, 1, 17, 14},    {2, 6, 10, 18, 31, 2, 2},   {31, 16, 30, 1, 1, 17, 14},
    {6, 8, 16, 30, 17, 17, 14},   {31, 1, 2, 4, 8, 8, 8},     {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 2, 12},   {0, 0, 0, 0, 0, 12, 12},    {0, 0, 0, 31, 0, 0, 0},
    {0, 4, 4, 31, 4, 4, 0},       {0, 0, 14, 17, 31, 16, 14},
};

typedef struct {
    uint8_t *pixels;
    int64_t width, height;
} Image;

static void fill_area(Image image, BlockRange area, int colour)
{
    for (int64_t row = area.row; row < area.row + area.rows; row++)
        memset(image.pixels + row * image.width + area.col, colour, (size_t)area.cols);
}

static int64_t get_text_width(const char *text)
{
    return (int64_t)strlen(text) * GLYPH_ADVANCE;
}

static void draw_text(Image image, int64_t top, int64_t left, const char *text)
{
    for (; *text; text++, left += GLYPH_ADVANCE) {
        const uint8_t *glyph = glyphs[strchr(glyph_characters, *text) - glyph_characters];
        for (int i = 0; i < GLYPH_ROWS; i++)
            for (int j = 0; j < GLYPH_COLS; j++)
                if (glyph[i] >> (GLYPH_COLS - 1 - j) & 1)
                    fill_area(image,
                              (BlockRange){top + i * DOT_PIXELS, left + j * DOT_PIXELS, DOT_PIXELS,
                                           DOT_PIXELS},
                              PALETTE_FOREGROUND);
    }
}

static void draw_legend(Image image, const Heatmap *map)
{
    const int64_t top = image.height - LEGEND_HEIGHT + MARGIN, length = image.width - 2 * MARGIN;
    for (int64_t i = 0; i < length; i++)
        fill_area(image, (BlockRange){top, MARGIN + i, BAR_SIZE, 1},
                  map->low < map->high ? (int)(i * PALETTE_LEVELS / length) : 0);
    const int64_t line = top + BAR_SIZE + MARGIN;
    draw_text(image, line, MARGIN, map->labels[0].text);
    draw_text(image, line, MARGIN + length + DOT_PIXELS - get_text_width(map->labels[1].text),
              map->labels[1].text);
    if (map->low < 0 && map->high > 0)
        draw_text(image, line, (image.width - GLYPH_ADVANCE + DOT_PIXELS) / 2, "0");
}

static void draw_cells(Image image, const Heatmap *map, int64_t cell_height, int64_t cell_width)
{
    for (int64_t row = 0; row < map->rows * cell_height; row++) {
        const uint8_t *cells = map->cells + row / cell_height * map->cols;
        uint8_t *pixel = image.pixels + row * image.width;
        if (cell_width == 1)
            memcpy(pixel, cells, (size_t)map->cols);
        for (int64_t col = 0; cell_width > 1 && col < map->cols; col++)
            memset(pixel + col * cell_width, cells[col], (size_t)cell_width);
    }
}

static bool encode_png(Image image, const Palette *palette, Output *output, Error *error)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)image.width,
        .height = (png_uint_32)image.height,
        .format = PNG_FORMAT_RGB_COLORMAP,
        .flags = PNG_IMAGE_FLAG_FAST,
        .colormap_entries = PALETTE_SIZE,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    AUTO_FREE void *bytes = allocate_memory((int64_t)size, "the image", error);
    return bytes &&
           (png_image_write_to_memory(&png, bytes, &size, 0, image.pixels, 0, palette->colours) ||
            FAIL(error, "%s: %s", output->name, png.message)) &&
           write_output(output, bytes, (int64_t)size, error);
}

bool write_png_image(const Heatmap *map, Output *output, Error *error)
{
    const int64_t scale = max64(1, ENLARGED_PIXELS / max64(map->rows, map->cols));
    const int64_t label_width =
        2 * max64(get_text_width(map->labels[0].text), get_text_width(map->labels[1].text));
    const int64_t min_width = max64(MIN_PIXELS, label_width + 3 * GLYPH_ADVANCE + 2 * MARGIN);
    const int64_t cell_height = max64(scale, ceil_div(MIN_PIXELS, map->rows));
    const int64_t cell_width = max64(scale, ceil_div(min_width, map->cols));

    Image image = {nullptr, map->cols * cell_width, map->rows * cell_height + LEGEND_HEIGHT};
    if (!(image.pixels = allocate_memory(image.width * image.height, "the image", error)))
        return false;
    fill_area(image, (BlockRange){image.height - LEGEND_HEIGHT, 0, LEGEND_HEIGHT, image.width},
              PALETTE_BACKGROUND);
    draw_cells(image, map, cell_height, cell_width);
    draw_legend(image, map);
    const bool ok = encode_png(image, &map->palette, output, error);
    free(image.pixels);
    return ok;
}
