/* Integers in seven bits a byte, lowest first (LEB128). Signed ones go 0, -1, 1, -2, ... */
#ifndef MODEL_VARINT_H
#define MODEL_VARINT_H

#include <stdint.h>

#include "base/compiler.h"
#include "base/text.h"

enum { VARINT_ROOM = 10 };

static ALWAYS_INLINE char *varint_put(char *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (char)(value | 0x80);
    *out = (char)value;
    return out + 1;
}

static ALWAYS_INLINE char *varint_put_signed(char *out, int64_t value)
{
    return varint_put(out, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

/* Reading past the end, or a number that does not fit, sets `failed` and gives some number. So
 * one check after many reads is enough. */
struct cursor {
    const char *at, *end;
    bool failed;
};

static inline struct cursor cursor_over(struct text text)
{
    return (struct cursor){.at = text.bytes, .end = text.bytes + text.length};
}

static ALWAYS_INLINE unsigned cursor_byte(struct cursor *cursor)
{
    if (LIKELY(cursor->at < cursor->end))
        return (unsigned char)*cursor->at++;
    cursor->failed = true;
    return 0;
}

static ALWAYS_INLINE uint64_t cursor_unsigned(struct cursor *cursor)
{
    uint64_t byte = cursor_byte(cursor);
    if (byte < 0x80)
        return byte;
    uint64_t value = byte & 0x7f;
    for (unsigned shift = 7; shift < 63; shift += 7) {
        byte = cursor_byte(cursor);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    byte = cursor_byte(cursor);
    cursor->failed |= byte > 1;
    return value | byte << 63;
}

static ALWAYS_INLINE int64_t cursor_signed(struct cursor *cursor)
{
    uint64_t value = cursor_unsigned(cursor);
    return (int64_t)(value >> 1 ^ (0 - (value & 1)));
}

static ALWAYS_INLINE uint32_t cursor_up_to(struct cursor *cursor, uint32_t largest)
{
    uint64_t value = cursor_unsigned(cursor);
    if (LIKELY(value <= largest))
        return (uint32_t)value;
    cursor->failed = true;
    return 0;
}

static ALWAYS_INLINE int32_t cursor_between(struct cursor *cursor, int32_t least, int32_t largest)
{
    int64_t value = cursor_signed(cursor);
    if (LIKELY(value >= least && value <= largest))
        return (int32_t)value;
    cursor->failed = true;
    return 0;
}

/* A length, and as many bytes. */
static ALWAYS_INLINE struct text cursor_text(struct cursor *cursor)
{
    uint64_t length = cursor_unsigned(cursor);
    if (length > (uint64_t)(cursor->end - cursor->at)) {
        cursor->failed = true;
        length = 0;
    }
    struct text text = {cursor->at, (size_t)length};
    cursor->at += length;
    return text;
}

#endif
