#include "view/packed.h"

#include <stdint.h>
#include <stdlib.h>
#include <zlib.h>

void append_base64(struct buffer *out, struct text text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *next = buffer_room(out, (text.length + 2) / 3 * 4);
    if (!next)
        return;
    for (size_t at = 0; at < text.length; at += 3) {
        size_t size = text.length - at < 3 ? text.length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < size; i++)
            group |= (uint32_t)(unsigned char)text.bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    out->length = (size_t)(next - out->bytes);
}

void append_packed(struct buffer *out, const char *kind, struct text content)
{
    uLongf size = compressBound(content.length);
    Bytef *packed = malloc(size);
    if (packed &&
        compress2(packed, &size, (const Bytef *)content.bytes, content.length, Z_BEST_SPEED) == Z_OK) {
        buffer_printf(out, "<script type=\"application/octet-stream\" class=\"%s\">", kind);
        append_base64(out, (struct text){(const char *)packed, size});
        buffer_append_string(out, "</script>\n");
    } else {
        out->failed = true;
    }
    free(packed);
}
