#define DEFINING_FAILURES
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Sets "HEAD: TAIL", or HEAD alone. Any argument may point into the error itself. A long head
 * is cut at half the room, so that the cause survives. */
static PRINTF_LIKE(3, 0) void compose_error(struct error *error, const char *tail, const char *format,
                                            va_list arguments)
{
    char text[sizeof error->text];
    if (vsnprintf(text, *tail ? sizeof text / 2 : sizeof text, format, arguments) < 0)
        text[0] = '\0';
    size_t length = strlen(text);
    if (*tail) {
        text[length++] = ':';
        text[length++] = ' ';
        size_t kept = strnlen(tail, sizeof text - 1 - length);
        memcpy(text + length, tail, kept);
        length += kept;
    }
    memcpy(error->text, text, length);
    error->text[length] = '\0';
}

int fail(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose_error(error, "", format, arguments);
    va_end(arguments);
    error->kind = ERROR_FAILED;
    return -1;
}

int fail_usage(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose_error(error, "", format, arguments);
    va_end(arguments);
    error->kind = ERROR_USAGE;
    return -1;
}

int fail_errno(struct error *error, const char *format, ...)
{
    int number = errno;
    va_list arguments;
    va_start(arguments, format);
    compose_error(error, strerror(number), format, arguments);
    va_end(arguments);
    error->kind = number == EPIPE ? ERROR_CLOSED_PIPE : ERROR_FAILED;
    return -1;
}

int fail_memory(struct error *error)
{
    return fail(error, "out of memory");
}

int fail_at(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose_error(error, error->text, format, arguments);
    va_end(arguments);
    return -1;
}
