/* Matrix Market: a banner, a size line, and entries by coordinates or in column-major order. */
#include "text/import/entry_list.h"
#include "text/import/field.h"
#include "text/import/formats.h"

constexpr int MAX_BANNER_TITLES = 16;

/* Moves past the banner's first word. A comment may start with that word too, but after a space.
 * The search continues below titles, or the entries would be read as a table. */
static bool find_banner(Tokenizer *tokenizer)
{
    static const char word[] = "MatrixMarket", words[] = "MatrixMarket matrix ";
    for (int title_count = 0; title_count < MAX_BANNER_TITLES && advance_to_line(tokenizer);
         title_count += !is_at_comment(tokenizer)) {
        const char *percent =
            memchr(tokenizer->position, '%',
                   (size_t)(find_line_end(tokenizer->position) - tokenizer->position));
        if (!percent)
            continue;
        const char *text = percent + strspn(percent, "% ");
        const char *expected = text[-1] == '%' ? word : words;
        if (strncasecmp(text, expected, strlen(expected)) == 0) {
            tokenizer->position = skip_blanks(text + strlen(word), BLANKS);
            tokenizer->has_field = !is_line_end(*tokenizer->position);
            return true;
        }
    }
    return false;
}

bool has_market_banner(const TextSource *source)
{
    Tokenizer tokenizer = get_head_tokenizer(source, BLANKS);
    return find_banner(&tokenizer);
}

/* Sets *index to the next word's index in `words`, which `description` lists for the user. */
static bool read_banner_word(Tokenizer *tokenizer, const char *const words[],
                             const char *description, int *index, Error *error)
{
    TextField field;
    if (!tokenizer->has_field)
        return FAIL(error, "the banner ends where %s should follow", description);
    return read_field(tokenizer, &field, error) &&
           ((*index = find_word(field, words)) >= 0 ||
            FAIL(error, "the banner says %s, but only %s can be read", format_excerpt(field).text,
                 description));
}

static bool read_banner(EntryListSpec *spec, Error *error)
{
    static const char *const objects[] = {"matrix", nullptr};
    static const char *const orders[] = {"coordinate", "array", nullptr};
    static const char *const types[] = {"pattern",          "real", "double", "integer",
                                        "unsigned-integer", nullptr};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             nullptr};
    int object, order, type, symmetry;
    if (!read_banner_word(&spec->start, objects, "matrix", &object, error) ||
        !read_banner_word(&spec->start, orders, "coordinate or array", &order, error) ||
        !read_banner_word(&spec->start, types, "integer, real or pattern", &type, error) ||
        !read_banner_word(&spec->start, symmetries,
                          "the symmetry general, symmetric, skew-symmetric or hermitian", &symmetry,
                          error))
        return false;
    spec->order = (ListOrder)order;
    spec->is_pattern = type == 0;
    spec->value_type = type == 1 || type == 2 ? TYPE_FLOAT64 : TYPE_INT64;
    /* Without complex entries, Hermitian means symmetric. */
    spec->symmetry = symmetry > LIST_SKEW_SYMMETRIC ? LIST_SYMMETRIC : (ListSymmetry)symmetry;
    return spec->order == LIST_COORDINATES || !spec->is_pattern ||
           FAIL(error, "a pattern needs the coordinate form");
}

static bool read_market_size(EntryListSpec *spec, Error *error)
{
    Tokenizer *line = &spec->start;
    const bool has_count = spec->order == LIST_COORDINATES;
    if (!advance_to_row(line))
        return FAIL(error, "the file ends before its size line");
    if (!read_integer_field(line, &spec->rows) || !read_integer_field(line, &spec->cols) ||
        (has_count && !read_integer_field(line, &spec->entry_count)) || line->has_field ||
        min64(min64(spec->rows, spec->cols), spec->entry_count) < 0)
        return FAIL(error, "expected the size line: counts of %s",
                    has_count ? "rows, columns and entries" : "rows and columns");
    return true;
}

bool import_market(const Importer *importer, Error *error)
{
    EntryListSpec spec = {.start = get_head_tokenizer(importer->source, BLANKS)};
    find_banner(&spec.start);
    if (!read_banner(&spec, error) || !read_market_size(&spec, error))
        return fail_with_location(importer->source, spec.start.line, 0, error);
    return import_entry_list(importer, spec, error);
}
