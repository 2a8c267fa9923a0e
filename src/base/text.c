#include "base/text.h"

#include "base/digits.h"

bool text_starts_with(struct text text, struct text prefix)
{
    return text.length >= prefix.length && text_equals((struct text){text.bytes, prefix.length}, prefix);
}

bool text_ends_with(struct text text, struct text suffix)
{
    if (suffix.length == 0 || text.length < suffix.length)
        return suffix.length == 0;
    return memcmp(text.bytes + text.length - suffix.length, suffix.bytes, suffix.length) == 0;
}

static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool text_equals_any_case(struct text a, struct text b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++) {
        if (lower_case(a.bytes[i]) != lower_case(b.bytes[i]))
            return false;
    }
    return true;
}

ptrdiff_t text_find(struct text text, struct text part)
{
    if (part.length == 0 || part.length > text.length)
        return part.length ? -1 : 0;
    const char *stop = text.bytes + (text.length - part.length) + 1;
    for (const char *at = text.bytes; (at = memchr(at, part.bytes[0], (size_t)(stop - at))); at++) {
        if (memcmp(at, part.bytes, part.length) == 0)
            return at - text.bytes;
    }
    return -1;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

struct text text_trim(struct text text)
{
    while (text.length && is_blank(text.bytes[text.length - 1]))
        text.length--;
    while (text.length && is_blank(text.bytes[0]))
        text = (struct text){text.bytes + 1, text.length - 1};
    return text;
}

/* Moves *at past a run of digits, and gives the run without its leading zeros. */
static struct text take_number(struct text text, size_t *at)
{
    while (*at < text.length && text.bytes[*at] == '0')
        ++*at;
    size_t first = *at;
    while (*at < text.length && is_digit(text.bytes[*at]))
        ++*at;
    return (struct text){text.bytes + first, *at - first};
}

static int compare_by_length(struct text a, struct text b)
{
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return a.length ? memcmp(a.bytes, b.bytes, a.length) : 0;
}

int text_compare_naturally(struct text a, struct text b)
{
    size_t i = 0;
    size_t j = 0;
    while (i < a.length && j < b.length) {
        int order;
        if (is_digit(a.bytes[i]) && is_digit(b.bytes[j]))
            order = compare_by_length(take_number(a, &i), take_number(b, &j));
        else
            order = (unsigned char)a.bytes[i++] - (unsigned char)b.bytes[j++];
        if (order)
            return order;
    }
    if (i < a.length || j < b.length)
        return i < a.length ? 1 : -1;
    /* Texts that differ only in leading zeros still need an order. */
    return compare_by_length(a, b);
}
