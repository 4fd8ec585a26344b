#include "text/import/values.h"

#include "matrix/copy.h"
#include "matrix/range.h"

#include <stdlib.h>

void convert_values_to_float(ValueList *values)
{
    Value *value = get_values(values);
    for (int64_t i = 0; !values->is_float && i < count_values(values); i++)
        value[i] = (Value){.float64 = (double)value[i].integer};
    const int64_t *indices = (const void *)values->negative_zeros.bytes;
    for (int64_t i = 0; i < COUNT_IN(values->negative_zeros, int64_t); i++)
        value[indices[i]].float64 = -0.0;
    values->negative_zeros.length = 0;
    values->is_float = true;
}

bool append_value(ValueList *values, Number number, Error *error)
{
    if (number.kind == NUMBER_FLOAT && !values->is_float)
        convert_values_to_float(values);
    else if (number.kind == NUMBER_INTEGER && values->is_float)
        number.as = (Value){.float64 = (double)number.as.integer};
    return append_bytes(&values->buffer, &number.as, sizeof number.as, error);
}

bool append_negative_zero(ValueList *values, Error *error)
{
    if (values->is_float)
        return append_value(values, (Number){NUMBER_FLOAT, {.float64 = -0.0}}, error);
    const int64_t index = count_values(values);
    return append_value(values, (Number){.kind = NUMBER_INTEGER}, error) &&
           append_bytes(&values->negative_zeros, &index, sizeof index, error);
}

static bool append_indices(Buffer *indices, const Buffer *more, int64_t offset, Error *error)
{
    for (int64_t i = 0; i < COUNT_IN(*more, int64_t); i++) {
        const int64_t index = offset + ((const int64_t *)more->bytes)[i];
        if (!append_bytes(indices, &index, sizeof index, error))
            return false;
    }
    return true;
}

bool append_values(ValueList *values, ValueList *more, Error *error)
{
    if (values->is_float || more->is_float) {
        convert_values_to_float(values);
        convert_values_to_float(more);
    }
    const int64_t offset = count_values(values);
    return append_bytes(&values->buffer, more->buffer.bytes, more->buffer.length, error) &&
           append_indices(&values->negative_zeros, &more->negative_zeros, offset, error);
}

void free_values(ValueList *values)
{
    free(values->buffer.bytes);
    free(values->negative_zeros.bytes);
}

bool narrow_values(const ValueList *values, DataType type, Buffer *scratch, View *row, Error *error)
{
    Position unused;
    *row = make_view(get_values(values), values->is_float ? TYPE_FLOAT64 : TYPE_INT64, 1,
                     count_values(values));
    if (type == TYPE_NONE)
        type = !values->is_float && fits_type(*row, TYPE_INT32, &unused) ? TYPE_INT32 : row->type;
    /* The writer converts a very long row in pieces, without a second buffer of its size. */
    if (type == row->type || row->cols == 0 || row->cols > MIB)
        return true;
    if (!reserve_buffer(scratch, row->cols * get_type_size(type), error))
        return false;
    *row = convert_view(*row, type, scratch->bytes);
    return true;
}

bool begin_values(ValueSink *sink, DataType type, int64_t cols, Error *error)
{
    const OutputSpec spec = {.type = type == TYPE_NONE ? TYPE_INT32 : type,
                             .rows = ROWS_UNKNOWN,
                             .cols = cols,
                             .may_promote = type == TYPE_NONE};
    return begin_matrix(sink->writer, spec, error);
}

bool convert_sink_to_float(ValueSink *sink, Error *error)
{
    Writer *writer = sink->writer;
    if (!is_float_type(writer->spec.type) && !promote_matrix(writer, TYPE_FLOAT64, error))
        return false;
    const View zero = make_view(&(double){-0.0}, TYPE_FLOAT64, 1, 1);
    const int64_t *indices = (const void *)sink->negative_zeros.bytes, cols = writer->spec.cols;
    for (int64_t i = 0; i < COUNT_IN(sink->negative_zeros, int64_t); i++)
        if (!write_block(writer, (Position){indices[i] / cols, indices[i] % cols}, zero, error))
            return false;
    sink->negative_zeros.length = 0;
    return true;
}

bool write_values(ValueSink *sink, const ValueList *values, View row, Error *error)
{
    if (row.cols == 0)
        return true;
    const int64_t offset = sink->count;
    sink->count += row.cols;
    return (!values->is_float || convert_sink_to_float(sink, error)) &&
           append_entries(sink->writer, row, error) &&
           append_indices(&sink->negative_zeros, &values->negative_zeros, offset, error) &&
           (!is_float_type(sink->writer->spec.type) || convert_sink_to_float(sink, error));
}
