#include "matrix/copy.h"

#include "base/simd.h"
#include "base/size.h"
#include "matrix/rearrange.h"

#include <string.h>

/* A strided copy goes through square tiles that fit the L1 cache. */
constexpr int64_t TILE_DIMENSION = 32;
constexpr int64_t TILE_ENTRIES = TILE_DIMENSION * TILE_DIMENSION;

static inline float decode_float16(uint16_t half)
{
    /* Moved into a float's fields, a finite value is too small by 2^112, subnormals included. */
    const uint32_t magnitude = half & 0x7fffU;
    const uint32_t special = magnitude >= 0x7c00U ? 0x7f800000U : 0;
    const uint32_t bits = (uint32_t)(half & 0x8000U) << 16 | magnitude << 13 | special;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112F;
}

#define DECODE_PLAIN(entry) (entry)
#define DECODE_BOOL(entry) ((entry) != 0)

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-signed-char-misuse): the arguments are types */
#define CONVERT_ROWS(To, Via, From, decode)                                          \
    for (int64_t i = 0; i < to.rows; i++) {                                          \
        To *restrict target = (To *)to.data + i * to.row_stride;                     \
        const From *restrict source = (const From *)from.data + i * from.row_stride; \
        for (int64_t j = 0; j < to.cols; j++)                                        \
            target[j] = (To)(Via)decode(source[j]);                                  \
    }                                                                                \
    return

/* Signed and unsigned targets of one size get the same bits. Floats convert through int32 where
 * that holds the target's range, since few CPUs have a vector instruction for int64. */
#define DEFINE_CONVERTER(name, From, decode)                                                 \
    VECTORISED static void name(View to, View from)                                          \
    {                                                                                        \
        switch (is_float_type(to.type) ? -get_type_size(to.type) : get_type_size(to.type)) { \
        case 1:                                                                              \
            CONVERT_ROWS(uint8_t, int32_t, From, decode);                                    \
        case 2:                                                                              \
            CONVERT_ROWS(uint16_t, int32_t, From, decode);                                   \
        case 4:                                                                              \
            if (to.type == TYPE_UINT32) {                                                    \
                CONVERT_ROWS(uint32_t, int64_t, From, decode);                               \
            }                                                                                \
            CONVERT_ROWS(int32_t, int32_t, From, decode);                                    \
        case 8:                                                                              \
            CONVERT_ROWS(int64_t, int64_t, From, decode);                                    \
        case -4:                                                                             \
            CONVERT_ROWS(float, float, From, decode);                                        \
        default:                                                                             \
            CONVERT_ROWS(double, double, From, decode);                                      \
        }                                                                                    \
    }

DEFINE_CONVERTER(convert_bool, uint8_t, DECODE_BOOL)
DEFINE_CONVERTER(convert_int8, int8_t, DECODE_PLAIN)
DEFINE_CONVERTER(convert_uint8, uint8_t, DECODE_PLAIN)
DEFINE_CONVERTER(convert_int16, int16_t, DECODE_PLAIN)
DEFINE_CONVERTER(convert_uint16, uint16_t, DECODE_PLAIN)
DEFINE_CONVERTER(convert_int32, int32_t, DECODE_PLAIN)
DEFINE_CONVERTER(convert_uint32, uint32_t, DECODE_PLAIN)
DEFINE_CONVERTER(convert_int64, int64_t, DECODE_PLAIN)
DEFINE_CONVERTER(convert_float16, uint16_t, decode_float16)
DEFINE_CONVERTER(convert_float32, float, DECODE_PLAIN)
DEFINE_CONVERTER(convert_float64, double, DECODE_PLAIN)
/* NOLINTEND(bugprone-macro-parentheses, bugprone-signed-char-misuse) */

/* For views whose rows have no gaps. */
static void copy_rows(View to, View from)
{
    static void (*const converters[TYPE_COUNT])(View, View) = {
        [TYPE_BOOL] = convert_bool,       [TYPE_INT8] = convert_int8,
        [TYPE_UINT8] = convert_uint8,     [TYPE_INT16] = convert_int16,
        [TYPE_UINT16] = convert_uint16,   [TYPE_INT32] = convert_int32,
        [TYPE_UINT32] = convert_uint32,   [TYPE_INT64] = convert_int64,
        [TYPE_UINT64] = convert_int64,    [TYPE_FLOAT16] = convert_float16,
        [TYPE_FLOAT32] = convert_float32, [TYPE_FLOAT64] = convert_float64,
    };
    if (is_contiguous(to) && is_contiguous(from)) {
        to = flatten_view(to);
        from = flatten_view(from);
    }
    if (to.type != from.type) {
        converters[from.type](to, from);
        return;
    }
    const int64_t size = get_type_size(to.type);
    for (int64_t i = 0; i < to.rows; i++)
        memcpy((char *)to.data + i * to.row_stride * size,
               (const char *)from.data + i * from.row_stride * size, (size_t)(to.cols * size));
}

static bool has_gaps(View view)
{
    return view.col_stride != 1 && view.cols > 1;
}

/* Converts into a buffer in the source's own order, and rearranges from there. Strides that are
 * powers of two would otherwise map a tile's cache lines to one set. */
static void copy_tile(View to, View from)
{
    int64_t scratch[TILE_ENTRIES];
    const bool by_column = is_column_major(from);
    const View source = transpose_view_if(by_column, from);
    if (has_gaps(source)) {
        const View gathered = make_view(scratch, from.type, from.rows, from.cols);
        rearrange_entries(gathered, from);
        copy_view(to, gathered);
        return;
    }
    const View converted = make_view(scratch, to.type, source.rows, source.cols);
    copy_rows(converted, source);
    rearrange_entries(to, transpose_view_if(by_column, converted));
}

void copy_view(View to, View from)
{
    if (to.rows == 0 || to.cols == 0)
        return;
    if (is_column_major(to) || to.cols == 1) {
        to = transpose_view(to);
        from = transpose_view(from);
    }
    if (!has_gaps(to) && !has_gaps(from)) {
        copy_rows(to, from);
        return;
    }
    if (from.col_stride == 0 && !has_gaps(to)) { /* convert each row's one value, and repeat it */
        const View first_column = slice_view(to, 0, 0, to.rows, 1);
        copy_view(first_column, slice_view(from, 0, 0, to.rows, 1));
        rearrange_entries(slice_view(to, 0, 1, to.rows, to.cols - 1),
                          broadcast_view(first_column, to.rows, to.cols - 1));
        return;
    }
    const int64_t width = min64(to.cols, TILE_ENTRIES / min64(to.rows, TILE_DIMENSION));
    const int64_t height = TILE_ENTRIES / width;
    for (int64_t j = 0; j < to.cols; j += width)
        for (int64_t i = 0; i < to.rows; i += height) {
            const BlockRange tile = {i, j, min64(height, to.rows - i), min64(width, to.cols - j)};
            copy_tile(slice_block(to, tile), slice_block(from, tile));
        }
}

View convert_view(View view, DataType type, void *scratch)
{
    const bool in_place = is_contiguous_as(view, type);
    const View converted = make_view(in_place ? view.data : scratch, type, view.rows, view.cols);
    if (!in_place)
        copy_view(converted, view);
    return converted;
}
