#include "formats/paje/lines.h"

#include "base/escape.h"
#include "model/definitions.h"

enum { COLOUR_DECIMALS = 3 };

void paje_word(struct paje_lines *lines, struct text word)
{
    buffer_append(&lines->text, " ", 1);
    buffer_append(&lines->text, word.bytes, word.length);
}

void paje_decimal(struct paje_lines *lines, struct decimal number)
{
    char digits[NUMBER_ROOM];
    paje_word(lines, (struct text){digits, (size_t)(print_decimal(digits, number) - digits)});
}

void paje_text(struct paje_lines *lines, struct text text)
{
    struct buffer *out = &lines->text;
    buffer_append(out, " \"", 2);
    size_t start = out->length;
    escape_label(out, text);
    if (out->failed)
        return;
    for (size_t i = start; i < out->length; i++) {
        if (out->bytes[i] == '"')
            out->bytes[i] = '\'';
    }
    lines->altered_names += !text_equals(text, (struct text){out->bytes + start, out->length - start});
    /* pj_dump misreads an empty string, and refuses a name that is also an alias. */
    uint64_t number;
    bool needs_blank =
        text.length == 0 ||
        (text.bytes[0] == '_' && parse_unsigned((struct text){text.bytes + 1, text.length - 1}, &number));
    buffer_append_string(out, needs_blank ? " \"" : "\"");
}

void paje_name(struct paje_lines *lines, const char *name)
{
    paje_text(lines, text_of(name));
}

void paje_colour(struct paje_lines *lines, int32_t colour, uint32_t seed)
{
    uint64_t bits = colour == NO_COLOUR ? hash_mix(seed, 1) : (uint64_t)colour;
    for (int shift = 16; shift >= 0; shift -= 8) {
        char digits[NUMBER_ROOM];
        int64_t thousandths = (int64_t)((bits >> shift & 0xff) * 1000 + 127) / 255;
        buffer_append_string(&lines->text, shift == 16 ? " \"" : " ");
        buffer_append(&lines->text, digits,
                      (size_t)(print_fixed(digits, thousandths, COLOUR_DECIMALS) - digits));
    }
    buffer_append_string(&lines->text, "\"");
}
