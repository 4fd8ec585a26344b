/* A C interface to C++'s <charconv>, which converts floats correctly, quickly and in no locale. */
#ifndef RINGMAT_TEXT_CHARCONV_H
#define RINGMAT_TEXT_CHARCONV_H

#ifdef __cplusplus
extern "C" {
#endif

/* Parses the float at `text`, rounded once to its type, and returns its end. Returns `text` if
 * there is none, or if it overflows or underflows. */
const char *parse_float_prefix(const char *text, const char *end, bool is_float32, double *value);

/* Prints the fewest digits that parse back to `value`, and returns their end. */
char *print_shortest_float(char *to, char *end, double value, bool is_float32, bool is_scientific);

/* Prints as "%.*g" does, and returns the end. */
char *print_general_float(char *to, char *end, double value, int precision);

#ifdef __cplusplus
}
#endif

#endif
