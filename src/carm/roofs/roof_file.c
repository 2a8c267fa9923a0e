#include "carm/roofs/roof_file.h"

#include <math.h>

#include "base/array.h"

/* Far more than any machine has, and few enough to compare each with each. */
enum { ROOF_LIMIT = 20000 };

int roof_file_each_line(const struct roof_file *file, line_visitor *read, void *context, struct error *error)
{
    const char *malformed = file->run->keep_going ? "malformed lines of roofs are left out" : NULL;
    struct input *input = input_from_memory(file->path, file->content, error);
    int status = input ? visit_lines(input, read, context, file->run->report, malformed, error) : -1;
    input_close(input);
    return status;
}

/* Names end up on terminals and in pages. */
static const char *copy_printable(struct arena *arena, struct text text)
{
    char *copy = arena_copy(arena, text);
    for (size_t i = 0; copy && i < text.length; i++)
        if ((unsigned char)copy[i] < ' ' || copy[i] == '\x7f')
            copy[i] = '?';
    return copy;
}

int roof_name(struct roof *roof, struct arena *arena, struct text machine, struct text isa,
              struct text precision, struct error *error)
{
    roof->isa = isa_from_name(isa);
    roof->precision = precision_from_name(precision);
    bool is_x86 = text_starts_with(isa, text_of("x86"));

    roof->machine = copy_printable(arena, machine);
    roof->isa_name = is_x86 && roof->isa != ISA_UNKNOWN ? isa_names[roof->isa] : copy_printable(arena, isa);
    roof->precision_name = roof->precision != PRECISION_UNKNOWN ? precision_names[roof->precision]
                                                                : copy_printable(arena, precision);
    if (!roof->machine || !roof->isa_name || !roof->precision_name)
        return fail_memory(error);
    if (roof->is_device)
        roof->arithmetic = arithmetic_from_names(roof->isa_name, roof->precision_name);
    return 0;
}

int roof_date(struct roof *roof, struct arena *arena, struct text date, struct error *error)
{
    roof->date = copy_printable(arena, date);
    return roof->date ? 0 : fail_memory(error);
}

bool roofs_are_alike(const struct roof *a, const struct roof *b)
{
    return a->threads == b->threads && strcmp(a->isa_name, b->isa_name) == 0 &&
           strcmp(a->precision_name, b->precision_name) == 0 && strcmp(a->machine, b->machine) == 0;
}

bool roofs_are_same(const struct roof *a, const struct roof *b)
{
    return a->loads == b->loads && a->stores == b->stores && a->frequency == b->frequency &&
           roofs_are_alike(a, b);
}

int roofs_put(struct roofs *roofs, const struct roof *roof, struct error *error)
{
    for (size_t i = 0; i < roofs->count; i++) {
        if (roofs_are_same(&roofs->items[i], roof)) {
            roofs->items[i] = *roof;
            return 0;
        }
    }
    if (roofs->count == ROOF_LIMIT)
        return fail(error, "more than %d configurations", ROOF_LIMIT);
    if (ARRAY_RESERVE(roofs->items, roofs->capacity, roofs->count + 1))
        return fail_memory(error);
    roofs->items[roofs->count++] = *roof;
    return 0;
}

void roofs_share_peaks(struct roofs *roofs)
{
    if (!roofs->count)
        return;
    const struct roof *end = roofs->items + roofs->count;
    for (struct roof *roof = roofs->items; roof < end; roof++) {
        memset(roof->peaks, 0, sizeof roof->peaks);
        for (const struct roof *other = roofs->items; roof->arithmetic && other < end; other++) {
            if (other->arithmetic && strcmp(other->machine, roof->machine) == 0)
                roof->peaks[other->arithmetic] = fmax(roof->peaks[other->arithmetic], other->peak);
        }
    }
}
