#include "tdl/sources/text/encoding.h"

#include "base/split.h"

/* Sets the encoding, and gives the size of the byte-order mark. */
static size_t recognise(struct recoder *recoder, struct text head)
{
    const unsigned char *b = (const unsigned char *)head.bytes;
    bool little_mark = text_starts_with(head, text_of("\xff\xfe")),
         big_mark = text_starts_with(head, text_of("\xfe\xff"));
    if (little_mark || (head.length >= 4 && b[0] && !b[1] && b[2] && !b[3]))
        recoder->encoding = ENCODING_UTF16_LITTLE;
    else if (big_mark || (head.length >= 4 && !b[0] && b[1] && !b[2] && b[3]))
        recoder->encoding = ENCODING_UTF16_BIG;
    recoder->returns_end_lines =
        head.length > 4 && !memchr(b, '\n', head.length) && memchr(b, '\r', head.length - 2);
    if (little_mark || big_mark)
        return 2;
    return head.length - text_without_mark(head).length;
}

static uint32_t unit_at(enum encoding encoding, const char *bytes)
{
    bool big = encoding == ENCODING_UTF16_BIG;
    return (uint32_t)(unsigned char)bytes[!big] << 8 | (unsigned char)bytes[big];
}

static char *put_utf8(char *out, uint32_t character)
{
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned extra = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[extra] | character >> 6 * extra);
    while (extra--)
        *out++ = (char)(0x80 | (character >> 6 * extra & 0x3f));
    return out;
}

/* `in` has at least four bytes unless they are the last. Consumes from it, and gives the size written. */
static size_t from_utf16(enum encoding encoding, struct text *in, char *out, size_t room)
{
    enum { HIGH = 0xd800, LOW = 0xdc00, SURROGATE_MASK = 0xfc00, REPLACEMENT = 0xfffd };
    char *next = out;
    bool last = in->length < 4;
    while (in->length >= (last ? 1 : 4) && (size_t)(next - out) + 4 <= room) {
        size_t size = in->length < 2 ? 1 : 2;
        uint32_t character = size == 2 ? unit_at(encoding, in->bytes) : REPLACEMENT;
        if (!last && (character & SURROGATE_MASK) == HIGH &&
            (unit_at(encoding, in->bytes + 2) & SURROGATE_MASK) == LOW) {
            character = 0x10000 + ((character - HIGH) << 10) + unit_at(encoding, in->bytes + 2) - LOW;
            size = 4;
        }
        next = put_utf8(next, (character & ~UINT32_C(0x7ff)) == HIGH ? REPLACEMENT : character);
        *in = (struct text){in->bytes + size, in->length - size};
    }
    return (size_t)(next - out);
}

static void end_lines(const struct recoder *recoder, char *bytes, size_t size)
{
    for (size_t i = 0; recoder->returns_end_lines && i < size; i++)
        if (bytes[i] == '\r')
            bytes[i] = '\n';
}

int recoder_open(struct recoder *recoder, struct input *input, struct error *error)
{
    struct text head;
    *recoder = (struct recoder){.input = input};
    if (input_peek(input, 4, &head, error))
        return -1;
    input_skip(input, recognise(recoder, head));
    return 0;
}

ssize_t recoder_read(struct recoder *recoder, char *bytes, size_t size, struct error *error)
{
    ssize_t length = 0;
    if (recoder->encoding == ENCODING_BYTES) {
        length = input_read(recoder->input, bytes, size, error);
    } else {
        struct text view;
        if (input_peek(recoder->input, 4, &view, error))
            return -1;
        size_t shown = view.length;
        length = (ssize_t)from_utf16(recoder->encoding, &view, bytes, size);
        input_skip(recoder->input, shown - view.length);
    }
    end_lines(recoder, bytes, length > 0 ? (size_t)length : 0);
    return length;
}

void recode_head(struct text head, struct buffer *out)
{
    struct recoder recoder = {0};
    size_t mark = recognise(&recoder, head), room = 2 * head.length + 8, length = 0;
    char *bytes = buffer_room(out, room);
    head = (struct text){head.bytes + mark, head.length - mark};
    if (bytes && recoder.encoding == ENCODING_BYTES) {
        length = head.length;
        memcpy(bytes, head.bytes, length);
    }
    while (bytes && recoder.encoding != ENCODING_BYTES && head.length)
        length += from_utf16(recoder.encoding, &head, bytes + length, room - length);
    end_lines(&recoder, bytes, length);
    out->length += length;
}
