/* Memory that is freed all at once. A zeroed arena is empty. Calls give NULL when memory runs out. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>

#include "base/compiler.h"
#include "base/text.h"

struct arena {
    struct arena_block *blocks;
    char *next, *end;
    size_t total; /* bytes held */
};

/* Zeroed, and aligned for any type. */
MUST_CHECK void *arena_allocate(struct arena *arena, size_t size);
/* A copy with a terminator. */
MUST_CHECK char *arena_copy(struct arena *arena, struct text text);
MUST_CHECK char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
MUST_CHECK char *arena_vprintf(struct arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Forgets the content and keeps one block. */
void arena_reset(struct arena *arena);
void arena_release(struct arena *arena);

#endif
