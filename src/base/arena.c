#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 1 << 10, LARGEST_BLOCK = 256 << 10 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

/* Blocks grow with the arena, so that many small arenas stay small. */
static int add_block(struct arena *arena, size_t needed)
{
    size_t size = arena->total < LARGEST_BLOCK ? arena->total + SMALLEST_BLOCK : LARGEST_BLOCK;
    if (size < needed)
        size = needed;
    struct arena_block *block = size <= SIZE_MAX / 2 ? malloc(sizeof *block + size) : NULL;
    if (!block)
        return -1;
    block->older = arena->blocks;
    block->size = size;
    *arena = (struct arena){block, block->bytes, block->bytes + size, arena->total + size};
    return 0;
}

static char *arena_take(struct arena *arena, size_t size, size_t alignment)
{
    size_t padding = (0 - (uintptr_t)arena->next) & (alignment - 1);
    size_t room = arena->blocks ? (size_t)(arena->end - arena->next) : 0;
    if (room <= padding || room - padding < size) {
        if (add_block(arena, size))
            return NULL;
        padding = 0;
    }
    char *bytes = arena->next + padding;
    arena->next = bytes + size;
    return bytes;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    char *bytes = arena_take(arena, size, alignof(max_align_t));
    return bytes ? memset(bytes, 0, size) : NULL;
}

char *arena_copy(struct arena *arena, struct text text)
{
    char *copy = arena_take(arena, text.length + 1, 1);
    if (!copy)
        return NULL;
    if (text.length)
        memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    return copy;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : arena_take(arena, (size_t)length + 1, 1);
    if (text && vsnprintf(text, (size_t)length + 1, format, again) < 0)
        text = NULL;
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->blocks;
    if (!kept)
        return;
    free_blocks(kept->older);
    kept->older = NULL;
    *arena = (struct arena){kept, kept->bytes, kept->bytes + kept->size, kept->size};
}

void arena_release(struct arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (struct arena){0};
}
