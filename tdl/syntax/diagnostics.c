#include "tdl/syntax/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>

enum { EXCERPT_WIDTH = 100, WORD_LIMIT = 64, ARENA_LIMIT = 256 << 20 };

static void run_guarded(struct diagnostics *diagnostics, void (*work)(struct diagnostics *, void *),
                        void *context)
{
    if (setjmp(diagnostics->give_up) == 0)
        work(diagnostics, context);
}

int diagnostics_run(struct arena *arena, void (*work)(struct diagnostics *, void *), void *context,
                    struct error *error)
{
    struct diagnostics diagnostics = {.arena = arena};
    run_guarded(&diagnostics, work, context);
    int status = 0;
    if (diagnostics.text.failed)
        status = fail_memory(error);
    else if (diagnostics.text.length)
        status = fail(error, "%s", buffer_string(&diagnostics.text) + 1);
    buffer_release(&diagnostics.text);
    return status;
}

/* The message, then the line or the part of it around the place, and a caret beneath. */
static void append_message(struct buffer *out, struct place place, const char *kind, const char *message)
{
    struct text text = place.script->text;
    size_t line_begin = place.offset;
    while (line_begin > 0 && text.bytes[line_begin - 1] != '\n')
        line_begin--;
    buffer_printf(out, "%s:%u:%zu: %s%s", place.script->name, place.line, place.offset - line_begin + 1, kind,
                  message);
    size_t begin = place.offset - line_begin > EXCERPT_WIDTH ? place.offset - EXCERPT_WIDTH / 2 : line_begin;
    size_t end = place.offset;
    while (end < text.length && end - begin < EXCERPT_WIDTH + 20 && !strchr("\r\n", text.bytes[end]))
        end++;
    buffer_printf(out, "\n%5u | ", place.line);
    for (size_t i = begin; i < end; i++)
        buffer_append(out, (unsigned char)text.bytes[i] < ' ' ? " " : &text.bytes[i], 1);
    buffer_append_string(out, "\n      | ");
    for (size_t i = begin; i < place.offset; i++)
        if ((text.bytes[i] & 0xc0) != 0x80)
            buffer_append_string(out, " ");
    buffer_append_string(out, "^");
    for (size_t i = 1; i < place.length && place.offset + i < end; i++)
        buffer_append_string(out, "~");
}

void diagnose(struct diagnostics *diagnostics, struct place place, const char *format, ...)
{
    /* A procedure is compiled at each call, and its errors are reported once. */
    for (unsigned i = 0; i < diagnostics->count; i++)
        if (diagnostics->places[i].script == place.script && diagnostics->places[i].offset == place.offset)
            return;
    char message[300];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    buffer_append_string(&diagnostics->text, "\n");
    append_message(&diagnostics->text, place, "", message);
    diagnostics->places[diagnostics->count++] = place;
    if (diagnostics->count == DIAGNOSTIC_LIMIT || diagnostics->text.length > 3200) {
        buffer_append_string(&diagnostics->text, "\nstopping here; there may be more errors");
        diagnostics_give_up(diagnostics);
    }
}

void diagnostics_warn(struct diagnostics *diagnostics, struct warning **list, struct place place,
                      const char *message)
{
    for (unsigned count = 1; *list; list = &(*list)->next, count++)
        if (count == DIAGNOSTIC_LIMIT ||
            ((*list)->place.script == place.script && (*list)->place.offset == place.offset))
            return;
    struct warning *warning = diagnostics_allocate(diagnostics, sizeof *warning);
    struct buffer text = {0};
    append_message(&text, place, "warning: ", message);
    *warning = (struct warning){place, message,
                                text.failed ? NULL : arena_copy(diagnostics->arena, buffer_text(&text))};
    buffer_release(&text);
    if (warning->text)
        *list = warning;
    else
        diagnostics->text.failed = true;
}

void diagnostics_give_up(struct diagnostics *diagnostics)
{
    longjmp(diagnostics->give_up, 1);
}

void *diagnostics_allocate(struct diagnostics *diagnostics, size_t size)
{
    if (diagnostics->arena->total + size > ARENA_LIMIT) {
        buffer_printf(&diagnostics->text, "\nthe description needs more than %d MB to compile",
                      ARENA_LIMIT >> 20);
        diagnostics_give_up(diagnostics);
    }
    void *bytes = arena_allocate(diagnostics->arena, size ? size : 1);
    if (!bytes) {
        diagnostics->text.failed = true;
        diagnostics_give_up(diagnostics);
    }
    return bytes;
}

char *diagnostics_copy(struct diagnostics *diagnostics, struct text text)
{
    return memcpy(diagnostics_allocate(diagnostics, text.length + 1), text.bytes, text.length);
}

char *diagnostics_dotted(struct diagnostics *diagnostics, const char *owner, const char *member)
{
    size_t size = strlen(owner) + strlen(member) + 2;
    char *name = diagnostics_allocate(diagnostics, size);
    (void)snprintf(name, size, "%s.%s", owner, member);
    return name;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, with letter case for free. */
static size_t edit_distance(struct text a, struct text b)
{
    size_t rows[3][WORD_LIMIT + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differs = (a.bytes[i - 1] | 0x20) != (b.bytes[j - 1] | 0x20);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] && a.bytes[i - 2] == b.bytes[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b.length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    struct text word = text_of(suggestion->word), other = text_of(candidate);
    if (word.length > WORD_LIMIT || other.length > WORD_LIMIT)
        return;
    size_t distance = edit_distance(word, other);
    if (distance <= (word.length + 2) / 3 && distance < word.length &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_hint(struct suggestion *suggestion)
{
    if (!suggestion->best)
        return "";
    (void)snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean `%s`?", suggestion->best);
    return suggestion->hint;
}
