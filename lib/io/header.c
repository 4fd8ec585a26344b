#include "io/header.h"

#include "base/size.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "entries are written in native order");

static const char signature[] = "\x93NUMPY";
constexpr int SIGNATURE_LENGTH = sizeof signature - 1;
constexpr int VERSION1_PREAMBLE = 10;
constexpr int STRING_SIZE = 32; /* holds any valid key or descr */

/* The spellings of numpy.dtype, from NumPy 1 and 2. C's integer types have their 64-bit Linux
 * sizes.
 */
static const struct {
    char kind;           /* is followed by the size in bytes, as in "i4" */
    const char *letters; /* one-character codes */
    const char *names;   /* each between spaces; a name takes no byte order */
} spellings[TYPE_COUNT] = {
    [TYPE_BOOL] = {'b', "?", " bool bool_ bool8 "},
    [TYPE_INT8] = {'i', "b", " int8 byte "},
    [TYPE_UINT8] = {'u', "B", " uint8 ubyte "},
    [TYPE_INT16] = {'i', "h", " int16 short "},
    [TYPE_UINT16] = {'u', "H", " uint16 ushort "},
    [TYPE_INT32] = {'i', "i", " int32 intc "},
    [TYPE_UINT32] = {'u', "I", " uint32 uintc "},
    [TYPE_INT64] = {'i', "lqnp", " int64 int int_ int0 intp long longlong "},
    [TYPE_UINT64] = {'u', "LQNP", " uint64 uint uint0 uintp ulong ulonglong "},
    [TYPE_FLOAT16] = {'f', "e", " float16 half "},
    [TYPE_FLOAT32] = {'f', "f", " float32 single "},
    [TYPE_FLOAT64] = {'f', "d", " float64 float float_ double "},
};

/* The unread part of the header's text, which is a Python dictionary. */
typedef struct {
    const char *next, *end;
} Scanner;

static bool fail_malformed(Error *error)
{
    return FAIL(error, "damaged .npy header: not a dictionary of descr, fortran_order and shape");
}

static void skip_space(Scanner *scanner)
{
    while (scanner->next < scanner->end && isspace((unsigned char)*scanner->next))
        scanner->next++;
}

static bool accept_token(Scanner *scanner, const char *token)
{
    skip_space(scanner);
    const size_t length = strlen(token);
    if ((size_t)(scanner->end - scanner->next) < length ||
        memcmp(scanner->next, token, length) != 0)
        return false;
    scanner->next += length;
    return true;
}

static bool accept_string(Scanner *scanner, char string[STRING_SIZE])
{
    accept_token(scanner, "u"); /* Python 2's unicode */
    if (!accept_token(scanner, "'") && !accept_token(scanner, "\""))
        return false;
    const char *quote =
        memchr(scanner->next, scanner->next[-1], (size_t)(scanner->end - scanner->next));
    if (!quote || quote - scanner->next >= STRING_SIZE)
        return false;
    memcpy(string, scanner->next, (size_t)(quote - scanner->next));
    string[quote - scanner->next] = '\0';
    scanner->next = quote + 1;
    return true;
}

/* What an unsupported type code or name denotes, for the error message. */
static const char *describe_unsupported(const char *code)
{
    static const struct {
        const char *letters, *name_prefix, *description;
    } kinds[] = {
        {"cFDG", "complex", "complex"}, {"fg", "longdouble", "extended float"},
        {"O", "object", "object"},      {"SUa", "str", "string"},
        {"M", "datetime", "datetime"},  {"m", "timedelta", "timedelta"},
    };
    for (int i = 0; i < COUNT_OF(kinds) && *code; i++)
        if ((strchr(kinds[i].letters, *code) && !isalpha((unsigned char)code[1])) ||
            strstr(code, kinds[i].name_prefix) == code)
            return kinds[i].description;
    return "such";
}

static bool is_type_code(const char *code, DataType type)
{
    if (strlen(code) <= 1)
        return *code && strchr(spellings[type].letters, *code);
    char *end;
    return *code == spellings[type].kind && strtol(code + 1, &end, 10) == get_type_size(type) &&
           !*end;
}

static bool is_type_name(const char *name, DataType type)
{
    char padded[STRING_SIZE + 2];
    snprintf(padded, sizeof padded, " %s ", name);
    return !strchr(name, ' ') && strstr(spellings[type].names, padded);
}

static bool parse_type(Scanner *scanner, Header *header, Error *error)
{
    char descr[STRING_SIZE];
    if (accept_token(scanner, "[") || accept_token(scanner, "("))
        return FAIL(error, "structured entries are not supported, only integers and floats");
    if (!accept_string(scanner, descr))
        return fail_malformed(error);
    const char *code = descr + (*descr && strchr("<>|=", *descr));
    for (DataType type = TYPE_BOOL; type < TYPE_COUNT; type++)
        if (is_type_code(code, type) || is_type_name(descr, type)) {
            header->type = type;
            header->is_swapped = *descr == '>' && get_type_size(type) > 1;
            return true;
        }
    return FAIL(error,
                "%s entries ('%s') are not supported, only integers and floats of up to 64 bits",
                describe_unsupported(code), descr);
}

static bool parse_order(Scanner *scanner, Header *header, Error *error)
{
    header->is_fortran_order = accept_token(scanner, "True");
    return header->is_fortran_order || accept_token(scanner, "False") || fail_malformed(error);
}

static bool accept_dimension(Scanner *scanner, int64_t *dimension)
{
    skip_space(scanner);
    const char *start = scanner->next;
    for (*dimension = 0; scanner->next < scanner->end && isdigit((unsigned char)*scanner->next);
         scanner->next++)
        *dimension = saturating_add(saturating_mul(*dimension, 10), *scanner->next - '0');
    const bool found = scanner->next > start;
    accept_token(scanner, "L"); /* Python 2's long */
    return found;
}

static bool parse_shape(Scanner *scanner, Header *header, Error *error)
{
    if (!accept_token(scanner, "("))
        return fail_malformed(error);
    int64_t shape[2] = {1, 1};
    int count = 0;
    for (int64_t dimension; accept_dimension(scanner, &dimension);) {
        shape[count++ % 2] = dimension;
        if (!accept_token(scanner, ","))
            break;
    }
    if (!accept_token(scanner, ")"))
        return fail_malformed(error);
    if (count == 0)
        return FAIL(error, "holds a scalar (a 0-D array), not a matrix");
    if (count > 2)
        return FAIL(error, "holds a %d-D array, but a matrix has at most 2 dimensions", count);
    if (max64(shape[0], shape[1]) > DIMENSION_MAX)
        return FAIL(error, "a dimension exceeds the limit of %" PRId64, DIMENSION_MAX);
    header->rows = shape[0];
    header->cols = shape[1];
    header->is_vector = count == 1;
    return true;
}

static bool parse_dictionary(Scanner scanner, Header *header, Error *error)
{
    static const struct {
        const char *key;
        bool (*parse)(Scanner *, Header *, Error *);
    } fields[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};

    if (!accept_token(&scanner, "{"))
        return fail_malformed(error);
    unsigned seen_fields = 0;
    for (char key[STRING_SIZE]; accept_string(&scanner, key);) {
        int field = 0;
        while (field < COUNT_OF(fields) && strcmp(key, fields[field].key) != 0)
            field++;
        if (field == COUNT_OF(fields) || !accept_token(&scanner, ":"))
            return fail_malformed(error);
        if (!fields[field].parse(&scanner, header, error))
            return false;
        seen_fields |= 1U << field;
        if (!accept_token(&scanner, ","))
            break;
    }
    return (accept_token(&scanner, "}") && seen_fields == (1U << COUNT_OF(fields)) - 1) ||
           fail_malformed(error);
}

static bool fail_truncated(Error *error)
{
    return FAIL(error, "truncated: it ends inside its .npy header");
}

static int get_preamble_length(const char *bytes)
{
    return bytes[SIGNATURE_LENGTH] == 1 ? VERSION1_PREAMBLE : HEADER_PREAMBLE_BYTES;
}

bool has_npy_signature(const char *bytes, int64_t count)
{
    return count > 0 && memcmp(bytes, signature, (size_t)min64(count, SIGNATURE_LENGTH)) == 0;
}

bool get_header_length(const char *bytes, int64_t count, int64_t *length, Error *error)
{
    if (count < HEADER_PREAMBLE_BYTES)
        return fail_truncated(error);
    const int major = (unsigned char)bytes[SIGNATURE_LENGTH];
    if (major < 1 || major > 3)
        return FAIL(error, ".npy version %d is not supported, only 1, 2 and 3", major);
    uint32_t text_length = 0;
    memcpy(&text_length, bytes + SIGNATURE_LENGTH + 2, major == 1 ? 2 : 4);
    *length = get_preamble_length(bytes) + (int64_t)text_length;
    if (*length > MAX_HEADER_BYTES)
        return FAIL(error, "its .npy header of %s exceeds the limit of %s",
                    format_size(*length).text, format_size(MAX_HEADER_BYTES).text);
    return true;
}

bool parse_header(const char *bytes, int64_t count, Header *header, Error *error)
{
    *header = (Header){};
    if (!get_header_length(bytes, count, &header->offset, error))
        return false;
    if (count < header->offset)
        return fail_truncated(error);
    if (!parse_dictionary((Scanner){bytes + get_preamble_length(bytes), bytes + header->offset},
                          header, error))
        return false;
    header->is_fortran_order &= header->rows > 1 && header->cols > 1;
    return true;
}

void format_header(char bytes[WRITTEN_HEADER_BYTES], DataType type, int64_t rows, int64_t cols)
{
    /* NumPy pads to a multiple of 64 bytes, which for any two dimensions comes to 128. */
    const int length =
        snprintf(bytes, WRITTEN_HEADER_BYTES,
                 "%s\1%c%c%c{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%" PRId64
                 ", %" PRId64 "), }",
                 signature, 0, WRITTEN_HEADER_BYTES - VERSION1_PREAMBLE, 0,
                 get_type_size(type) == 1 ? '|' : '<', spellings[type].kind,
                 (int)get_type_size(type), rows, cols);
    memset(bytes + length, ' ', (size_t)(WRITTEN_HEADER_BYTES - length));
    bytes[WRITTEN_HEADER_BYTES - 1] = '\n';
}

int64_t get_file_size(const Header *header)
{
    return saturating_add(header->offset,
                          get_matrix_bytes(header->type, header->rows, header->cols));
}
