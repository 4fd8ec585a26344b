#include "driver/power.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A lower power: the sink of one product, and then the source of the next. */
typedef struct {
    MatrixSink sink;
    Writer writer;
    Reader reader;
    MatrixSource source;
} Intermediate;

static void release_intermediate(Intermediate *intermediate)
{
    free(intermediate->sink.matrix.data);
    close_writer(&intermediate->writer);
    close_reader(&intermediate->reader);
    *intermediate = (Intermediate){};
}

static bool reopen_for_reading(const Context *context, Intermediate *intermediate, const char *name,
                               Error *error)
{
    const OutputSpec *spec = &intermediate->writer.spec;
    const Header header = {
        .type = spec->type, .rows = spec->rows, .cols = spec->cols, .offset = WRITTEN_HEADER_BYTES};
    const int fd = dup(get_backing_fd(&intermediate->writer));
    if (fd < 0)
        return fail_with_errno(error, context->temporary_directory);
    const bool ok = attach_reader(context, &intermediate->reader, fd, name, header, error);
    intermediate->reader.own.is_spool = true;
    return ok;
}

static bool compute_intermediate(const Context *context, const Communicator *comm,
                                 TiledProduct product, bool is_in_memory, Intermediate *target,
                                 Error *error)
{
    release_intermediate(target);
    product.result = &target->sink;
    const char *name = product.operands[OPERAND_A]->name;
    if (is_in_memory) {
        const bool ok = multiply_tiled(context, comm, &product, error);
        target->source = make_memory_source(target->sink.matrix, name);
        return ok;
    }
    const bool is_root = comm->rank == ROOT_RANK;
    target->sink = (MatrixSink){.writer = &target->writer, .path = context->temporary_directory};
    if (!allreduce_status(comm, !is_root || open_spool_writer(context, &target->writer, error),
                          error) ||
        !multiply_tiled(context, comm, &product, error))
        return false;
    return allreduce_status(comm, !is_root || reopen_for_reading(context, target, name, error),
                            error) &&
           open_file_source(context, comm, &target->source, &target->reader, name, error);
}

/* Lower powers of integers are exact, and so are all if the result must be. Others are floats. */
static Arithmetic choose_lower_arithmetic(Arithmetic last, DataType base_type,
                                          DataType current_type)
{
    if (last.rounding == ROUNDING_NONE || !is_float_type(current_type))
        return (Arithmetic){.result_type = TYPE_NONE, .rounding = ROUNDING_NONE};
    return (Arithmetic){.result_type =
                            choose_float_sum_type(get_promoted_type(base_type), last.result_type),
                        .rounding = ROUNDING_OPERANDS,
                        .must_be_finite = last.must_be_finite};
}

static bool fail_in_power(const MatrixPower *power, int64_t reached, Error *error)
{
    if (error->status == RM_SYSTEM_ERROR)
        return false;
    char subject[80];
    const int length = snprintf(subject, sizeof subject, "power %" PRId64, reached);
    if (reached != power->exponent)
        snprintf(subject + length, sizeof subject - (size_t)length, ", on the way to %" PRId64,
                 power->exponent);
    prefix_error(error, subject);
    return fail_with_prefix(error, power->base->name);
}

/* Reads the exponent's bits from the top: each squares, and a set bit then multiplies by the base.
 * One operand is thus often the base itself, whose narrow entries are the fastest to multiply. */
bool raise_to_power(const Context *context, const Communicator *comm, const MatrixPower *power,
                    Error *error)
{
    const DataType base_type = power->base->matrix.type;
    const int64_t n = power->base->matrix.rows;
    Arithmetic last = choose_arithmetic(base_type, base_type, power->requested_type);
    last.must_be_finite = !is_float_type(base_type);
    const bool is_in_memory =
        comm->size == 1 && can_keep_in_memory(context, get_matrix_bytes(TYPE_INT64, n, n));
    int bit = 63 - __builtin_clzll((uint64_t)power->exponent);
    const int product_count = bit + __builtin_popcountll((uint64_t)power->exponent) - 1;
    Intermediate intermediates[2] = {};
    MatrixSource *current = power->base;
    int64_t reached = 1;
    bool ok = true;
    for (int i = 0; ok && i < product_count; i++) {
        const bool squares = reached == power->exponent >> bit;
        bit -= squares;
        reached += squares ? reached : 1;

        const Context part = split_progress(context, i, product_count);
        ProductReport report;
        TiledProduct product = {.schedule = SCHEDULE_CANNON,
                                .arithmetic = last,
                                .operands = {current, squares ? current : power->base},
                                .result = power->result,
                                .report = power->report ? &report : nullptr};
        Intermediate *next = &intermediates[i % 2];
        if (reached == power->exponent) {
            release_intermediate(next);
            ok = multiply_tiled(&part, comm, &product, error);
        } else {
            product.arithmetic = choose_lower_arithmetic(last, base_type, current->matrix.type);
            ok = compute_intermediate(&part, comm, product, is_in_memory, next, error);
            if (!ok && error->status == RM_OVERFLOW && is_float_type(last.result_type)) {
                product.arithmetic = choose_lower_arithmetic(last, base_type, TYPE_FLOAT64);
                ok = compute_intermediate(&part, comm, product, is_in_memory, next, error);
            }
            current = &next->source;
        }
        if (ok && power->report)
            power->report(comm, reached, &report);
    }
    release_intermediate(&intermediates[0]);
    release_intermediate(&intermediates[1]);
    return ok || fail_in_power(power, reached, error);
}
