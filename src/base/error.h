/* A failure in words. Fallible calls return -1 or NULL and fill one of these. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/compiler.h"

enum error_kind {
    ERROR_FAILED,      /* bad input, or a failed read or write */
    ERROR_USAGE,       /* the request itself is wrong */
    ERROR_CLOSED_PIPE, /* the reader of our output left; nothing to report */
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

/* A static analyser sees one file at a time, and has to be told that these give -1. */
#if defined __clang_analyzer__ && !defined DEFINING_FAILURES
static inline int as_failure(int result)
{
    (void)result;
    return -1;
}
#define fail(...) as_failure(fail(__VA_ARGS__))
#define fail_usage(...) as_failure(fail_usage(__VA_ARGS__))
#define fail_errno(...) as_failure(fail_errno(__VA_ARGS__))
#define fail_memory(...) as_failure(fail_memory(__VA_ARGS__))
#define fail_at(...) as_failure(fail_at(__VA_ARGS__))
#endif

#endif
