/* Strict parsers for operands and option values. Each exits through usage_error on invalid text,
 * and `name` identifies the argument in that message. */
#ifndef RINGMAT_CLI_ARGUMENT_H
#define RINGMAT_CLI_ARGUMENT_H

#include "cli/cli.h"
#include "matrix/selection.h"
#include "matrix/type.h"

/* Also takes an exponent, as in 1e18, and never rounds. */
int64_t parse_integer_argument(const char *text, const char *name, int64_t min, int64_t max);

/* A finite number. */
double parse_float_argument(const char *text, const char *name);

/* The index of `text` among the choices, which end with nullptr. */
int parse_choice_argument(const char *text, const char *name, const char *const choices[]);

/* The value of --type; TYPE_NONE for nullptr. */
DataType parse_type_option(const char *text);

/* The value of --seed; a random one for nullptr. */
uint64_t parse_seed_option(const char *text);

/* The file of a list that is written as @file; otherwise nullptr. */
static inline const char *get_list_path(const char *text)
{
    return text && text[0] == '@' ? text + 1 : nullptr;
}

/* A list or @file; everything for nullptr. The caller frees the selection. */
Selection parse_selection_option(const char *text, const char *name);

/* The operand M at `index`; DIMENSION_UNKNOWN if there are fewer operands. */
int64_t parse_dimension_argument(Arguments arguments, int index);

/* The input at `index`; "-" if there are fewer operands. */
const char *get_input_argument(Arguments arguments, int index);

/* An output named as an operand. One that is all digits is a misplaced size. */
const char *check_output_argument(const char *text);

#endif
