#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 128 };

/* With no room left, buffer_room refuses later appends without looking at `failed`. */
static char *give_up(struct buffer *buffer)
{
    buffer->failed = true;
    buffer->capacity = buffer->length;
    return NULL;
}

char *buffer_grow(struct buffer *buffer, size_t size)
{
    if (buffer->failed || size > SIZE_MAX / 4 || buffer->length > SIZE_MAX / 4)
        return give_up(buffer);
    size_t capacity = buffer->capacity ? buffer->capacity : FIRST_CAPACITY;
    while (capacity <= buffer->length + size)
        capacity *= 2;
    char *bytes = realloc(buffer->bytes, capacity);
    if (!bytes)
        return give_up(buffer);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return bytes + buffer->length;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    char *room = size ? buffer_room(buffer, size) : NULL;
    if (!room)
        return;
    memcpy(room, bytes, size);
    buffer->length += size;
}

void buffer_append_string(struct buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    char *room = buffer_room(buffer, 0);
    if (!room)
        return;
    va_list again;
    va_copy(again, arguments);
    size_t size = buffer->capacity - buffer->length;
    int length = vsnprintf(room, size, format, arguments);
    if (length >= 0 && (size_t)length >= size) {
        room = buffer_room(buffer, (size_t)length);
        length = room ? vsnprintf(room, (size_t)length + 1, format, again) : -1;
    }
    va_end(again);
    if (length < 0)
        give_up(buffer);
    else
        buffer->length += (size_t)length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(struct buffer *buffer)
{
    char *end = buffer->failed ? NULL : buffer_room(buffer, 0);
    if (!end)
        return "";
    *end = '\0';
    return buffer->bytes;
}

void buffer_release(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
