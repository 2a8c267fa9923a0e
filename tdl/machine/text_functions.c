/* Functions on text. They work on bytes, and change the case of ASCII letters only. */
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"
#include "tdl/syntax/lexer.h"

static int as_text(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    *result = arguments[0];
    return 0;
}

static int length(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    *result = arguments[0];
    if (result->kind != CELL_LIST && machine_print(machine, result, result))
        return -1;
    *result = cell_integer(result->length);
    return 0;
}

static int change_case(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    unsigned first = strcmp(machine->call->function->name, "lower") == 0 ? 'A' : 'a';
    if (machine_copy_text(machine, text_of_cell(&arguments[0]), result))
        return -1;
    char *bytes = (char *)result->bytes;
    for (uint32_t i = 0; i < result->length; i++)
        if ((unsigned char)bytes[i] - first < 26)
            bytes[i] ^= 0x20;
    return 0;
}

static int trim(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    *result = cell_text(text_trim(text_of_cell(&arguments[0])));
    return 0;
}

/* A search may compare the whole part at every place. */
static ALWAYS_INLINE int find_part(struct machine *machine, struct text text, struct text part,
                                   ptrdiff_t *offset)
{
    enum { SHORT_TEXT = 32 };
    if (part.length == 1 && text.length < SHORT_TEXT) {
        size_t i = 0;
        while (i < text.length && text.bytes[i] != part.bytes[0])
            i++;
        *offset = i < text.length ? (ptrdiff_t)i : -1;
        return 0;
    }
    if (machine_spend(machine, (int64_t)(text.length * (part.length / 256))))
        return -1;
    *offset = text_find(text, part);
    return 0;
}

static int contains(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    ptrdiff_t offset = 0;
    if (find_part(machine, text_of_cell(&arguments[0]), text_of_cell(&arguments[1]), &offset))
        return -1;
    *result = cell_integer(offset >= 0);
    return 0;
}

static int starts_with(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    *result = cell_integer(text_starts_with(text_of_cell(&arguments[0]), text_of_cell(&arguments[1])));
    return 0;
}

static int ends_with(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    *result = cell_integer(text_ends_with(text_of_cell(&arguments[0]), text_of_cell(&arguments[1])));
    return 0;
}

static ptrdiff_t find_last(struct text text, struct text mark)
{
    ptrdiff_t offset = (ptrdiff_t)text.length - (ptrdiff_t)mark.length;
    while (offset >= 0 && memcmp(text.bytes + offset, mark.bytes, mark.length) != 0)
        offset--;
    return offset;
}

static ALWAYS_INLINE int part_at_mark(struct machine *machine, const struct cell *arguments, bool takes_after,
                                      bool at_last, struct cell *result)
{
    struct text text = text_of_cell(&arguments[0]), mark = text_of_cell(&arguments[1]);
    ptrdiff_t offset = 0;
    if (find_part(machine, text, mark, &offset))
        return -1;
    if (offset < 0)
        return 0;
    size_t begin = (size_t)(at_last ? find_last(text, mark) : offset), end = begin + mark.length;
    *result = cell_text(takes_after ? (struct text){text.bytes + end, text.length - end}
                                    : (struct text){text.bytes, begin});
    return 0;
}

static int before(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    return part_at_mark(machine, arguments, false, false, result);
}

static int after(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    return part_at_mark(machine, arguments, true, false, result);
}

static int before_last(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    return part_at_mark(machine, arguments, false, true, result);
}

static int after_last(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    return part_at_mark(machine, arguments, true, true, result);
}

/* A negative index counts from the end. */
static size_t clamp(const struct cell *index, size_t length)
{
    if (index->kind != CELL_INTEGER || index->integer > (int64_t)length)
        return length;
    if (index->integer >= 0)
        return (size_t)index->integer;
    return index->integer < -(int64_t)length ? 0 : (size_t)((int64_t)length + index->integer);
}

static int slice(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)machine;
    struct text text = text_of_cell(&arguments[0]);
    size_t begin = clamp(&arguments[1], text.length), end = clamp(&arguments[2], text.length);
    *result = cell_text((struct text){text.bytes + begin, end > begin ? end - begin : 0});
    return 0;
}

/* With a NULL `out`, only measures. */
static size_t write_replaced(struct text text, struct text old, struct text new, char *out)
{
    size_t length = 0;
    for (;;) {
        ptrdiff_t offset = old.length ? text_find(text, old) : -1;
        size_t kept = offset < 0 ? text.length : (size_t)offset;
        if (out)
            memcpy(out + length, text.bytes, kept);
        length += kept;
        if (offset < 0)
            return length;
        if (out)
            memcpy(out + length, new.bytes, new.length);
        length += new.length;
        text = (struct text){text.bytes + kept + old.length, text.length - kept - old.length};
    }
}

static int replace(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct text text = text_of_cell(&arguments[0]), old = text_of_cell(&arguments[1]),
                new = text_of_cell(&arguments[2]);
    ptrdiff_t offset = 0;
    if (find_part(machine, text, old, &offset))
        return -1;
    *result = arguments[0];
    if (offset < 0)
        return 0;
    char *bytes = machine_allocate(machine, write_replaced(text, old, new, NULL));
    if (!bytes)
        return -1;
    *result = cell_text((struct text){bytes, write_replaced(text, old, new, bytes)});
    return 0;
}

static int unescape(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct text text = text_of_cell(&arguments[0]);
    *result = arguments[0];
    if (!memchr(text.bytes, '\\', text.length))
        return 0;
    char *bytes = machine_allocate(machine, text.length);
    size_t length = 0;
    if (!bytes)
        return -1;
    lexer_unescape(text, bytes, &length);
    *result = cell_text((struct text){bytes, length});
    return 0;
}

static int hex_text(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    char digits[18], *first = digits + sizeof digits;
    uint64_t number = (uint64_t)arguments[0].integer;
    do {
        *--first = "0123456789abcdef"[number & 15];
        number >>= 4;
    } while (number);
    *--first = 'x';
    *--first = '0';
    return machine_copy_text(machine, (struct text){first, (size_t)(digits + sizeof digits - first)}, result);
}

const struct function text_functions[] = {
    {"text", "t", TYPE_TEXT, as_text},
    {"length", "s", TYPE_INTEGER, length},
    {"lower", "t", TYPE_TEXT, change_case},
    {"upper", "t", TYPE_TEXT, change_case},
    {"trim", "t", TYPE_TEXT, trim},
    {"contains", "tt", TYPE_INTEGER, contains},
    {"starts_with", "tt", TYPE_INTEGER, starts_with},
    {"ends_with", "tt", TYPE_INTEGER, ends_with},
    {"before", "tt", TYPE_TEXT, before},
    {"after", "tt", TYPE_TEXT, after},
    {"before_last", "tt", TYPE_TEXT, before_last},
    {"after_last", "tt", TYPE_TEXT, after_last},
    {"slice", "ti|i", TYPE_TEXT, slice},
    {"replace", "ttt", TYPE_TEXT, replace},
    {"unescape", "t", TYPE_TEXT, unescape},
    {"hex_text", "i", TYPE_TEXT, hex_text},
    {0},
};
