#include "base/split.h"

static struct text take_prefix(struct text *rest, size_t length)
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
        return take_prefix(rest, rest->length);
    struct text taken = take_prefix(rest, (size_t)(found - rest->bytes));
    take_prefix(rest, 1);
    return taken;
}

static size_t prefix_length(struct text text, bool of_space)
{
    size_t length = 0;
    while (length < text.length && ((unsigned char)text.bytes[length] <= ' ') == of_space)
        length++;
    return length;
}

struct text text_take_word(struct text *rest)
{
    take_prefix(rest, prefix_length(*rest, true));
    return take_prefix(rest, prefix_length(*rest, false));
}

struct text text_without_mark(struct text text)
{
    struct text mark = text_of("\xef\xbb\xbf");
    if (text_starts_with(text, mark))
        take_prefix(&text, mark.length);
    return text;
}
