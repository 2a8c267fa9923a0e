/* The records that the Pajé writer uses, and the tokens that they are made of. */
#ifndef FORMATS_PAJE_LINES_H
#define FORMATS_PAJE_LINES_H

#include "base/buffer.h"
#include "base/number.h"

/* A record's id in the file. Further ids are those of layouts with user fields. */
enum paje_record {
    PAJE_PUSH,
    PAJE_POP,
    PAJE_EVENT,
    PAJE_SET_VARIABLE,
    PAJE_ADD_VARIABLE,
    PAJE_START_LINK,
    PAJE_END_LINK,
    PAJE_CREATE,
    PAJE_DESTROY,
    PAJE_CONTAINER_TYPE,
    PAJE_STATE_TYPE,
    PAJE_EVENT_TYPE,
    PAJE_VARIABLE_TYPE,
    PAJE_LINK_TYPE,
    PAJE_VALUE,
    PAJE_DERIVED_STEP,
    PAJE_RECORD_COUNT,
};

struct paje_lines {
    struct buffer text;
    uint64_t altered_names;
};

static inline void paje_put(struct paje_lines *lines, const char *prefix, size_t prefix_length,
                            uint64_t number)
{
    char *room = buffer_room(&lines->text, prefix_length + NUMBER_ROOM);
    if (UNLIKELY(!room))
        return;
    memcpy(room, prefix, prefix_length);
    lines->text.length += (size_t)(print_unsigned(room + prefix_length, number) - room);
}

/* A line starts with its newline and its id, and every further token with a blank. */
static inline void paje_begin(struct paje_lines *lines, uint32_t id)
{
    paje_put(lines, "\n", 1, id);
}

static inline void paje_unsigned(struct paje_lines *lines, uint64_t number)
{
    paje_put(lines, " ", 1, number);
}

/* Aliases are _1, _2 and so on, and 0 for the root. */
static inline void paje_alias(struct paje_lines *lines, uint32_t number)
{
    paje_put(lines, " _", number ? 2 : 1, number);
}

/* A token that needs no quotes. */
void paje_word(struct paje_lines *lines, struct text word);
void paje_decimal(struct paje_lines *lines, struct decimal number);
/* Any text, quoted. What Pajé cannot spell is replaced, and counted. */
void paje_name(struct paje_lines *lines, const char *name);
void paje_text(struct paje_lines *lines, struct text text);
/* Viewers want a colour for everything, so NO_COLOUR gives one that follows from `seed`. */
void paje_colour(struct paje_lines *lines, int32_t colour, uint32_t seed);

#endif
