/* Appends numbers as a stream stores them. */
#ifndef FORMATS_STREAM_NUMBERS_H
#define FORMATS_STREAM_NUMBERS_H

#include "base/buffer.h"
#include "model/varint.h"

static inline void put_unsigned(struct buffer *out, uint64_t value)
{
    char bytes[VARINT_ROOM];
    buffer_append(out, bytes, (size_t)(varint_put(bytes, value) - bytes));
}

static inline void put_signed(struct buffer *out, int64_t value)
{
    char bytes[VARINT_ROOM];
    buffer_append(out, bytes, (size_t)(varint_put_signed(bytes, value) - bytes));
}

#endif
