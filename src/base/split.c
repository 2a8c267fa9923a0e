#include "base/split.h"

static struct text take(struct text *rest, size_t length)
{
    struct text taken = {rest->bytes, length};
    if (length) {
        rest->bytes += length;
        rest->length -= length;
    }
    return taken;
}

struct text text_take_until(struct text *rest, char separator)
{
    const char *found = rest->length ? memchr(rest->bytes, separator, rest->length) : NULL;
    if (!found)
        return take(rest, rest->length);
    struct text taken = take(rest, (size_t)(found - rest->bytes));
    take(rest, 1);
    return taken;
}

static size_t span(struct text text, bool of_space)
{
    size_t length = 0;
    while (length < text.length && ((unsigned char)text.bytes[length] <= ' ') == of_space)
        length++;
    return length;
}

struct text text_take_word(struct text *rest)
{
    take(rest, span(*rest, true));
    return take(rest, span(*rest, false));
}

struct text text_without_mark(struct text text)
{
    struct text mark = text_of("\xef\xbb\xbf");
    if (text_starts_with(text, mark))
        take(&text, mark.length);
    return text;
}
