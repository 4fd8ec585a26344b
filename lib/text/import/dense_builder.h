/* A dense matrix in memory, for formats that list their entries in any order. */
#ifndef RINGMAT_TEXT_IMPORT_DENSE_BUILDER_H
#define RINGMAT_TEXT_IMPORT_DENSE_BUILDER_H

#include "text/import/importer.h"

/* Errors have only the cause, except those of write_built_matrix. */
typedef struct {
    View matrix;          /* float64, or int32 until an entry needs int64 */
    DataType result_type; /* TYPE_NONE selects the narrowest of those that holds the entries */
    Buffer wraparounds;   /* of int64 sums, which later terms may undo */
} DenseBuilder;

/* Makes `matrix` all zeros, of `type`. Its pages cost nothing until they are used. */
[[nodiscard]] bool open_dense_builder(DenseBuilder *builder, DataType type, int64_t rows,
                                      int64_t cols, Error *error);

/* Safe on a zeroed builder, and after a failed open. */
void close_dense_builder(DenseBuilder *builder);

[[nodiscard]] bool convert_built_matrix(DenseBuilder *builder, DataType type, Error *error);

/* The slow path of add_to_entry. */
[[nodiscard]] bool add_with_overflow_check(DenseBuilder *builder, int64_t index, Value value,
                                           int64_t line, Error *error);

/* Adds the value from `line` to the entry at a row-major index. */
[[nodiscard]] static inline bool add_to_entry(DenseBuilder *builder, int64_t index, Value value,
                                              int64_t line, Error *error)
{
    int32_t sum, *integers = builder->matrix.data;
    double *floats = builder->matrix.data;
    if (builder->matrix.type == TYPE_FLOAT64 && floats[index] == 0)
        floats[index] = value.float64; /* an addition would lose the sign of -0.0 */
    else if (builder->matrix.type == TYPE_INT32 && !ckd_add(&sum, integers[index], value.integer))
        integers[index] = sum;
    else
        return add_with_overflow_check(builder, index, value, line, error);
    return true;
}

/* Overwrites the entries from a row-major index on with a row of float64, or of int64 if the matrix
 * has integers. */
[[nodiscard]] bool store_entries(DenseBuilder *builder, int64_t index, View row, Error *error);

Value get_built_entry(const DenseBuilder *builder, int64_t index);

/* Writes `view`, which is the builder's matrix or its transpose. Fails if a sum exceeds int64. */
[[nodiscard]] bool write_built_matrix(DenseBuilder *builder, View view, const Importer *importer,
                                      Error *error);

#endif
