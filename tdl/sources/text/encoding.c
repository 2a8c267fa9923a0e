#include "tdl/sources/text/encoding.h"

#include <inttypes.h>
#ifdef HAVE_UNISTRING
#include <unistr.h>
#endif

#include "base/split.h"

/* Sets the encoding and the line ends, and gives the size of the byte-order mark. */
static size_t read_mark(struct recoder *recoder, struct text head)
{
    recoder->returns_end_lines = head.length > 4 && !memchr(head.bytes, '\n', head.length) &&
                                 memchr(head.bytes, '\r', head.length - 2);
    if (text_starts_with(head, text_of("\xff\xfe")))
        recoder->encoding = ENCODING_UTF16_LITTLE;
    else if (text_starts_with(head, text_of("\xfe\xff")))
        recoder->encoding = ENCODING_UTF16_BIG;
    return recoder->encoding == ENCODING_BYTES ? head.length - text_without_mark(head).length : 2;
}

/* Converts whole characters from the start of `in`, and moves it past them. Stops before one that is cut
 * short or invalid. Gives the size written. This is not iconv, which a static program cannot rely on: glibc
 * loads its UTF-16 converter at run time. */
static size_t convert_utf16(enum encoding encoding, struct text *in, char *out, size_t room)
{
#ifdef HAVE_UNISTRING
    uint16_t units[16 << 10];
    size_t count = in->length / 2 < room / 3 ? in->length / 2 : room / 3;
    count = count < COUNT_OF(units) ? count : COUNT_OF(units);
    const unsigned char *bytes = (const unsigned char *)in->bytes;
    bool is_big = encoding == ENCODING_UTF16_BIG;
    for (size_t i = 0; i < count; i++)
        units[i] = (uint16_t)(bytes[2 * i + !is_big] << 8 | bytes[2 * i + is_big]);
    const uint16_t *invalid = count ? u16_check(units, count) : NULL;
    count = invalid ? (size_t)(invalid - units) : count;
    /* With room for the result, the call allocates nothing. */
    if (count == 0 || !u16_to_u8(units, count, (uint8_t *)out, &room))
        return 0;
    *in = (struct text){in->bytes + 2 * count, in->length - 2 * count};
    return room;
#else
    (void)encoding, (void)in, (void)out, (void)room;
    return 0;
#endif
}

static void convert_line_ends(const struct recoder *recoder, char *bytes, size_t size)
{
    for (size_t i = 0; recoder->returns_end_lines && i < size; i++)
        if (bytes[i] == '\r')
            bytes[i] = '\n';
}

int encoding_check(const char *name, struct text head, struct error *error)
{
    struct recoder recoder = {0};
    const char *b = head.bytes;
    if (read_mark(&recoder, head) == 0 && head.length >= 4 && !b[0] != !b[1] && !b[0] == !b[2] &&
        !b[1] == !b[3])
        return fail(error,
                    "%s: starts with zero bytes as UTF-16 does, but has no byte-order mark; if it is text, "
                    "save it with a mark or as UTF-8",
                    name);
#ifndef HAVE_UNISTRING
    if (recoder.encoding != ENCODING_BYTES)
        return fail(error,
                    "%s: this build cannot read UTF-16; build with libunistring (Debian: libunistring-dev)",
                    name);
#endif
    return 0;
}

int recoder_open(struct recoder *recoder, struct input *input, struct error *error)
{
    struct text head;
    *recoder = (struct recoder){.input = input};
    if (input_peek(input, 4, &head, error) || encoding_check(input_name(input), head, error))
        return -1;
    input_skip(input, read_mark(recoder, head));
    return 0;
}

ssize_t recoder_read(struct recoder *recoder, char *bytes, size_t size, struct error *error)
{
    struct input *input = recoder->input;
    ssize_t length = 0;
    if (recoder->encoding == ENCODING_BYTES) {
        length = input_read(input, bytes, size, error);
    } else {
        /* Four bytes hold any character. */
        struct text view;
        if (input_peek(input, 4, &view, error))
            return -1;
        size_t shown = view.length;
        length = (ssize_t)convert_utf16(recoder->encoding, &view, bytes, size);
        if (length == 0 && shown > 0)
            return fail(error, "%s: byte %" PRIu64 ": a UTF-16 character is invalid or cut short",
                        input_name(input), input_offset(input));
        input_skip(input, shown - view.length);
    }
    convert_line_ends(recoder, bytes, length > 0 ? (size_t)length : 0);
    return length;
}

void recode_head(struct text head, struct buffer *out)
{
    struct recoder recoder = {0};
    size_t mark = read_mark(&recoder, head), room = 2 * head.length + RECODER_SMALLEST_READ, length = 0;
    char *bytes = buffer_room(out, room);
    if (!bytes)
        return;
    head = (struct text){head.bytes + mark, head.length - mark};
    if (recoder.encoding == ENCODING_BYTES) {
        length = head.length;
        memcpy(bytes, head.bytes, length);
    } else {
        for (size_t size = 1; size > 0; length += size)
            size = convert_utf16(recoder.encoding, &head, bytes + length, room - length);
    }
    convert_line_ends(&recoder, bytes, length);
    out->length += length;
}
