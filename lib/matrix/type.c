#include "matrix/type.h"

const TypeInfo type_infos[TYPE_COUNT] = {
    [TYPE_NONE] = {"none", 0, TYPE_NONE, {0, 0}},
    [TYPE_BOOL] = {"bool", 1, TYPE_INT32, {0, 1}},
    [TYPE_INT8] = {"int8", 1, TYPE_INT32, {INT8_MIN, INT8_MAX}},
    [TYPE_UINT8] = {"uint8", 1, TYPE_INT32, {0, UINT8_MAX}},
    [TYPE_INT16] = {"int16", 2, TYPE_INT32, {INT16_MIN, INT16_MAX}},
    [TYPE_UINT16] = {"uint16", 2, TYPE_INT32, {0, UINT16_MAX}},
    [TYPE_INT32] = {"int32", 4, TYPE_INT32, {INT32_MIN, INT32_MAX}},
    [TYPE_UINT32] = {"uint32", 4, TYPE_INT64, {0, UINT32_MAX}},
    [TYPE_INT64] = {"int64", 8, TYPE_INT64, {INT64_MIN, INT64_MAX}},
    [TYPE_UINT64] = {"uint64", 8, TYPE_INT64, {0, INT64_MAX}},
    [TYPE_FLOAT16] = {"float16", 2, TYPE_FLOAT32, {-(1 << 11), 1 << 11}},
    [TYPE_FLOAT32] = {"float32", 4, TYPE_FLOAT32, {-(1 << 24), 1 << 24}},
    [TYPE_FLOAT64] = {"float64", 8, TYPE_FLOAT64, {-FLOAT64_EXACT_MAX, FLOAT64_EXACT_MAX}},
};

DataType get_common_type(DataType a, DataType b)
{
    if (is_float_type(a) != is_float_type(b))
        return TYPE_FLOAT64;
    return get_promoted_type(a > b ? a : b);
}

DataType get_widest_type(DataType type)
{
    return is_float_type(type) ? TYPE_FLOAT64 : TYPE_INT64;
}

DataType get_narrowest_type(ValueRange range)
{
    DataType type = TYPE_INT8;
    while (range.min < type_infos[type].range.min || range.max > type_infos[type].range.max)
        type++;
    return type;
}
