/* The lines of the text form that define things, and the unique names, or symbols, that they give them. */
#ifndef FORMATS_TEXT_DEFINITIONS_H
#define FORMATS_TEXT_DEFINITIONS_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/names.h"
#include "model/feed.h"

struct symbols {
    struct text *items; /* by id */
    size_t capacity;
};

struct text_definitions {
    struct feed feed;
    struct buffer *out; /* also marked as failed when memory runs out */
    struct symbols symbols[DEFINITION_KIND_COUNT];
    struct names taken;
    struct map repeats; /* how often each of `taken` was requested again */
    struct buffer scratch;
    uint64_t line_count;
};

void text_definitions_init(struct text_definitions *defined, const struct definitions *definitions,
                           struct buffer *out);
void text_definitions_release(struct text_definitions *defined);

/* The name of a definition that has been fed, or "-" for id 0. */
static inline struct text text_definitions_symbol(const struct text_definitions *defined,
                                                  enum definition_kind kind, uint32_t id)
{
    const struct symbols *symbols = &defined->symbols[kind];
    return id && id < symbols->capacity && symbols->items[id].bytes ? symbols->items[id] : text_of("-");
}

/* Appends `text` as UTF-8 without controls or outer blanks, in a way that can be undone. */
void text_definitions_escape(struct buffer *out, struct text text);

#endif
