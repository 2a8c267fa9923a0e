/* Growing bytes. A zeroed buffer is empty. A failed allocation sets `failed` and turns later
 * appends into nothing, so one check after many appends is enough. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/compiler.h"
#include "base/text.h"

struct buffer {
    char *bytes;
    size_t length, capacity;
    bool failed;
};

char *buffer_grow(struct buffer *buffer, size_t size);

/* Room for `size` more bytes at the end, or NULL. The caller then adds to `length`. */
static inline char *buffer_room(struct buffer *buffer, size_t size)
{
    return LIKELY(buffer->capacity - buffer->length > size) ? buffer->bytes + buffer->length
                                                            : buffer_grow(buffer, size);
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_append_string(struct buffer *buffer, const char *string);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* The content with a terminator, valid until the next change; "" after a failure. */
const char *buffer_string(struct buffer *buffer);
void buffer_release(struct buffer *buffer);

#endif
