#include "cli/generator.h"

#include "matrix/copy.h"

#include <string.h>

OutputSpec parse_generator_spec(Arguments arguments, const char *type, bool headerless)
{
    OutputSpec spec = {.type = type ? parse_type_option(type) : TYPE_INT32,
                       .headerless = headerless};
    check_output_argument(arguments.values[0]);
    spec.rows = spec.cols = parse_dimension_argument(arguments, 1);
    if (arguments.count > 2)
        spec.cols = parse_integer_argument(arguments.values[2], "cols", 0, DIMENSION_MAX);
    if (headerless && (spec.type != TYPE_INT32 || spec.rows != spec.cols))
        usage_error("--raw writes only square int32 matrices");
    return spec;
}

void generate_identity(View block, Position origin, const void *)
{
    memset(block.data, 0, (size_t)get_matrix_bytes(block.type, block.rows, block.cols));
    const View diagonal = get_diagonal(block, origin);
    copy_view(diagonal,
              broadcast_view(make_view(&(int32_t){1}, TYPE_INT32, 1, 1), diagonal.rows, 1));
}

typedef struct {
    Generator *generator;
    const void *user_data;
    OutputSpec spec;
} GeneratorState;

static bool generate_block(void *user_data, WorkItem *item, Error *)
{
    const GeneratorState *state = user_data;
    item->output =
        make_view(get_item_buffers(item, 1), state->spec.type, item->block.rows, item->block.cols);
    state->generator(item->output, get_item_origin(item), state->user_data);
    return true;
}

bool append_generated_entries(Job *job, Generator *generator, const void *user_data, Error *error)
{
    GeneratorState state = {generator, user_data, job->writer.spec};
    const BlockPipeline pipeline = {.range = {.rows = state.spec.rows, .cols = state.spec.cols},
                                    .user_data = &state,
                                    .process = generate_block,
                                    .writer = &job->writer};
    return run_block_pipeline(job->context, &pipeline, error);
}

static bool write_generated_matrix(Job *job, void *user_data, Error *error)
{
    const GeneratorState *state = user_data;
    return begin_matrix(&job->writer, state->spec, error) &&
           append_generated_entries(job, state->generator, state->user_data, error);
}

int run_generator(const char *path, OutputSpec spec, Generator *generator, const void *user_data)
{
    const int status =
        run_job((JobOptions){.input_kind = INPUT_NONE, .output = path}, write_generated_matrix,
                &(GeneratorState){generator, user_data, spec});
    if (status == 0)
        log_finished("writing", path);
    return status;
}
