/* The .npy header, and the reader that uses it. */
#include "fuzz.h"
#include "io/reader.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Here the sanitizer knows exactly where the bytes end. */
    Header header;
    Error error;
    if (has_npy_signature((const char *)data, (int64_t)size) &&
        parse_header((const char *)data, (int64_t)size, &header, &error)) {
        assert(header.rows >= 0 && header.rows <= DIMENSION_MAX);
        assert(header.cols >= 0 && header.cols <= DIMENSION_MAX);
        assert(header.offset <= (int64_t)size && get_file_size(&header) >= header.offset);
    }

    const char *path = write_fuzz_file(data, size);
    Reader reader;
    View whole;
    if (open_reader(get_fuzz_context(), &reader, path, size % 8 == 4 ? 3 : DIMENSION_UNKNOWN,
                    &error) &&
        load_matrix(&reader, &whole, &error) && finish_reading(&reader, &error))
        assert(get_matrix_bytes(reader.header.type, whole.rows, whole.cols) <= (int64_t)size);
    else
        check_error_names_file(&error, path);
    close_reader(&reader);
    return 0;
}
