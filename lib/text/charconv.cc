#include "text/charconv.h"

#include <charconv>

namespace
{
template <typename Float> const char *parse_as(const char *text, const char *end, double *value)
{
    Float parsed = 0;
    const auto result = std::from_chars(text, end, parsed);
    *value = parsed;
    return result.ec == std::errc() ? result.ptr : text;
}
} // namespace

const char *parse_float_prefix(const char *text, const char *end, bool is_float32, double *value)
{
    return is_float32 ? parse_as<float>(text, end, value) : parse_as<double>(text, end, value);
}

char *print_shortest_float(char *to, char *end, double value, bool is_float32, bool is_scientific)
{
    const auto format = is_scientific ? std::chars_format::scientific : std::chars_format::fixed;
    return is_float32 ? std::to_chars(to, end, static_cast<float>(value), format).ptr
                      : std::to_chars(to, end, value, format).ptr;
}

char *print_general_float(char *to, char *end, double value, int precision)
{
    return std::to_chars(to, end, value, std::chars_format::general, precision).ptr;
}
