/* Data types. A result is int32, int64, float32 or float64, or on request int8 or int16. The others
 * describe entries as a file stores them or as a message carries them. */
#ifndef RINGMAT_MATRIX_TYPE_H
#define RINGMAT_MATRIX_TYPE_H

#include <math.h>
#include <stdint.h>

typedef enum {
    TYPE_NONE, /* no choice made, as when --type is absent */
    TYPE_BOOL,
    TYPE_INT8,
    TYPE_UINT8,
    TYPE_INT16,
    TYPE_UINT16,
    TYPE_INT32,
    TYPE_UINT32,
    TYPE_INT64,
    TYPE_UINT64, /* in memory, every value also fits int64: the reader refuses the rest */
    TYPE_FLOAT16,
    TYPE_FLOAT32,
    TYPE_FLOAT64,
    TYPE_COUNT
} DataType;

/* The values from min to max, both included. */
typedef struct {
    int64_t min, max;
} ValueRange;

typedef struct {
    const char *name;
    int64_t size;
    DataType promoted_type;
    ValueRange range;
} TypeInfo;

extern const TypeInfo type_infos[TYPE_COUNT];

static inline const char *get_type_name(DataType type)
{
    return type_infos[type].name;
}

static inline int64_t get_type_size(DataType type)
{
    return type_infos[type].size;
}

static inline bool is_float_type(DataType type)
{
    return type >= TYPE_FLOAT16;
}

/* The consecutive integers that a type holds exactly. */
static inline ValueRange get_type_range(DataType type)
{
    return type_infos[type].range;
}

static inline bool contains_range(ValueRange outer, ValueRange inner)
{
    return outer.min <= inner.min && inner.max <= outer.max;
}

/* float64 holds every integer up to this magnitude. */
constexpr int64_t FLOAT64_EXACT_MAX = INT64_C(1) << 53;

/* Whether conversion to float32 or float64 leaves an integer unchanged. */
static inline bool is_exact_in_float(int64_t value, DataType type)
{
    const double rounded = type == TYPE_FLOAT32 ? (float)value : (double)value;
    return rounded < 0x1p63 && (int64_t)rounded == value;
}

/* Whether a finite value rounds to an infinite float32: from FLT_MAX plus half an ulp. */
static inline bool overflows_float32(double value)
{
    return (fabs(value) >= 0x1.ffffffp127) & (fabs(value) < INFINITY);
}

typedef union {
    double value;
    int64_t bits;
} DoubleBits;

/* An integer with the order of the doubles. NaNs lie beyond the infinities, and -0 below 0. */
static inline int64_t get_sort_key(double value)
{
    const int64_t bits = (DoubleBits){value}.bits;
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

static inline double get_sort_key_value(int64_t key)
{
    return (DoubleBits){.bits = key < 0 ? key ^ INT64_MAX : key}.value;
}

/* The result type that entries stored as `type` are read as. */
static inline DataType get_promoted_type(DataType type)
{
    return type_infos[type].promoted_type;
}

/* The result type of arithmetic on two types: the wider one, or float64 for integer with float. */
DataType get_common_type(DataType a, DataType b);

/* int64 for an integer type, and float64 for a float type. */
DataType get_widest_type(DataType type);

/* The smallest integer type that holds the range. */
DataType get_narrowest_type(ValueRange range);

#endif
