/* A borrowed run of bytes, with no terminator. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct text {
    const char *bytes;
    size_t length;
};

/* For "%.*s". */
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).bytes

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline bool text_equals(struct text a, struct text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equals(text, text_of(string));
}

bool text_starts_with(struct text text, struct text prefix);
bool text_ends_with(struct text text, struct text suffix);
bool text_equals_any_case(struct text a, struct text b);
/* The offset of the first `part` in `text`, or -1. */
ptrdiff_t text_find(struct text text, struct text part);
/* Without blanks, tabs and line ends at either side. */
struct text text_trim(struct text text);
/* As strcmp, but runs of digits compare by value: rank-2 comes before rank-10. */
int text_compare_naturally(struct text a, struct text b);

#endif
