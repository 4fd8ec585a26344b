/* Numbers whose common type is inferred: integers until the first float, and floats from then on.
 */
#ifndef RINGMAT_TEXT_IMPORT_VALUES_H
#define RINGMAT_TEXT_IMPORT_VALUES_H

#include "io/writer.h"
#include "text/buffer.h"
#include "text/number.h"

/* A zeroed list is empty. */
typedef struct {
    Buffer buffer;
    bool is_float;
    Buffer negative_zeros; /* of int64_t: the indices of integers that were written as -0 */
} ValueList;

static inline int64_t count_values(const ValueList *values)
{
    return COUNT_IN(values->buffer, Value);
}

static inline Value *get_values(const ValueList *values)
{
    return (void *)values->buffer.bytes;
}

typedef struct {
    const Value *values;
    int64_t count;
} ValueRun;

/* Appends values that are floats if, and only if, those of the list are. */
[[nodiscard]] static inline bool append_run(ValueList *values, ValueRun run, Error *error)
{
    return append_bytes(&values->buffer, run.values, run.count * (int64_t)sizeof(Value), error);
}

void convert_values_to_float(ValueList *values);
[[nodiscard]] bool append_value(ValueList *values, Number number, Error *error);

/* Appends an integer 0 that becomes -0.0 if the list becomes float. */
[[nodiscard]] bool append_negative_zero(ValueList *values, Error *error);

/* May convert either list to float. */
[[nodiscard]] bool append_values(ValueList *values, ValueList *more, Error *error);

void free_values(ValueList *values);

/* The values as one row: in `scratch`, if `type` or, for TYPE_NONE, int32 is narrower and holds
 * them. This takes the conversion out of the writer, which is serial. */
[[nodiscard]] bool narrow_values(const ValueList *values, DataType type, Buffer *scratch, View *row,
                                 Error *error);

/* A ValueList whose values go to a writer. */
typedef struct {
    Writer *writer;
    int64_t count;
    Buffer negative_zeros; /* as in a ValueList; release with free(3) */
} ValueSink;

/* Begins a matrix with an unknown row count. `type` may be TYPE_NONE. */
[[nodiscard]] bool begin_values(ValueSink *sink, DataType type, int64_t cols, Error *error);

/* `row` is the result of narrow_values. */
[[nodiscard]] bool write_values(ValueSink *sink, const ValueList *values, View row, Error *error);

[[nodiscard]] bool convert_sink_to_float(ValueSink *sink, Error *error);

#endif
