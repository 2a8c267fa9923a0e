/* A failure in words. Fallible calls return -1 or NULL and fill one of these. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/compiler.h"

enum error_kind {
    ERROR_FAILED,      /* bad input, or a failed read or write */
    ERROR_USAGE,       /* the request itself is wrong */
    ERROR_CLOSED_PIPE, /* the reader of our output left; nothing to tell */
};

struct error {
    enum error_kind kind;
    char text[4096]; /* "place: cause", with no final newline */
};

/* Each returns -1, so that a caller can write `return fail(...)`. */
int fail(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
int fail_usage(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends ": " and the text of errno. EPIPE gives ERROR_CLOSED_PIPE. */
int fail_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
int fail_memory(struct error *error);
/* Puts "PLACE: " before the cause that `error` already holds. */
int fail_at(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
