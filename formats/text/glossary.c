#include "formats/text/glossary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/escape.h"

/* The words for the bits of each kind's flags, lowest first. */
static const char *const container_flags[] = {"placed", "joins_child", "unnamed", NULL};
static const char *const channel_flags[] = {"verbatim",      "state_records", "one_sided", "unnamed",
                                            "communicators", "derived",       NULL};
static const char *const value_flags[] = {"wiring", "unnamed", NULL};

static void spell_out(struct buffer *out, unsigned char byte)
{
    static const char plain[] = "\\\t\n\r", letters[] = "\\tnr";
    const char *found = byte ? strchr(plain, byte) : NULL;
    if (found)
        buffer_printf(out, "\\%c", letters[found - plain]);
    else
        buffer_printf(out, "\\x%02x", byte);
}

/* `ends` are the characters that may not stand at either end, and `reserved` those that may not at all. */
static void escape(struct buffer *out, struct text text, const char *ends, const char *reserved)
{
    for (size_t at = 0; at < text.length;) {
        size_t start = at;
        uint32_t character = text_next_character(text, &at);
        bool is_ascii = character < 0x80;
        bool is_outer = start == 0 || at == text.length;
        if (character_is_invisible(character) || character == '\\' || (!is_ascii && at - start == 1) ||
            (is_ascii && (strchr(reserved, (int)character) || (is_outer && strchr(ends, (int)character))))) {
            while (start < at)
                spell_out(out, (unsigned char)text.bytes[start++]);
        } else {
            buffer_append(out, text.bytes + start, at - start);
        }
    }
}

void glossary_escape(struct buffer *out, struct text text)
{
    escape(out, text, " ", "");
}

/* A channel's term also stands before the = of a field. */
static void append_name(struct buffer *out, enum definition_kind kind, const char *name)
{
    if (strcmp(name, "-") == 0)
        spell_out(out, '-');
    else if (kind == DEFINITION_CHANNEL)
        escape(out, text_of(name), " @+", "=");
    else
        glossary_escape(out, text_of(name));
}

/* Takes the term in `scratch`, with a number after it if it is taken. Gives its number, or 0. */
static uint32_t take_term(struct glossary *glossary, uint64_t scope)
{
    struct buffer *term = &glossary->scratch;
    size_t length = term->length;
    uint32_t first = names_find(&glossary->taken, scope, buffer_text(term));
    while (!term->failed && (term->length == 0 || names_find(&glossary->taken, scope, buffer_text(term)))) {
        uint64_t *repeats = map_insert(&glossary->repeats, scope, first);
        if (!repeats)
            return 0;
        term->length = length;
        buffer_printf(term, "#%" PRIu64, ++*repeats + (length > 0));
    }
    return term->failed ? 0 : names_add(&glossary->taken, scope, buffer_text(term));
}

/* A thread's name often tells nothing without that of its process. */
static bool needs_parent(const struct definitions *definitions, const struct container *container)
{
    const struct container *parent = &definitions->containers[container->parent];
    return (container->role == ROLE_THREAD || container->role == ROLE_STREAM) &&
           parent->role == ROLE_PROCESS && !(container->flags & CONTAINER_PLACED) &&
           !strstr(container->name, parent->name);
}

static void coin_term(struct glossary *glossary, enum definition_kind kind, uint32_t id, const char *name)
{
    const struct definitions *definitions = glossary->feed.definitions;
    glossary->scratch.length = 0;
    if (kind == DEFINITION_CONTAINER && needs_parent(definitions, &definitions->containers[id])) {
        struct text parent = glossary_term(glossary, kind, definitions->containers[id].parent);
        buffer_printf(&glossary->scratch, "%.*s/", TEXT_ARGUMENTS(parent));
    }
    append_name(&glossary->scratch, kind, name);
    uint64_t channel = kind == DEFINITION_VALUE ? definitions->values[id].channel : 0;
    uint32_t number = take_term(glossary, channel * DEFINITION_KIND_COUNT + kind);
    struct terms *terms = &glossary->terms[kind];
    if (!number || ARRAY_RESERVE(terms->items, terms->capacity, (size_t)id + 1))
        glossary->out->failed = true;
    else
        terms->items[id] = names_text(&glossary->taken, number);
}

/* Lines are numbered so that sorting keeps their order. */
static void begin_line(struct glossary *glossary, const char *what)
{
    buffer_printf(glossary->out, "#%08" PRIu64 "\t%s", ++glossary->line_count, what);
}

static void add_string(struct glossary *glossary, const char *key, const char *string)
{
    buffer_printf(glossary->out, "\t%s=", key);
    glossary_escape(glossary->out, text_of(string));
}

static void begin_definition(struct glossary *glossary, const char *what, enum definition_kind kind,
                             uint32_t id, const char *name)
{
    if (id > glossary->feed.told[kind])
        coin_term(glossary, kind, id, name);
    struct text term = glossary_term(glossary, kind, id);
    begin_line(glossary, what);
    buffer_printf(glossary->out, "\t%.*s", TEXT_ARGUMENTS(term));
    glossary->scratch.length = 0;
    append_name(&glossary->scratch, kind, name);
    if (!text_equals(term, buffer_text(&glossary->scratch)))
        add_string(glossary, "name", name);
}

/* These leave out what is blank. */

static void add_text(struct glossary *glossary, const char *key, const char *string)
{
    if (*string)
        add_string(glossary, key, string);
}

static void add_choice(struct glossary *glossary, const char *key, const char *const *names, unsigned choice)
{
    if (choice)
        add_string(glossary, key, names[choice]);
}

static void add_number(struct glossary *glossary, const char *key, int64_t number, int64_t blank)
{
    if (number != blank)
        buffer_printf(glossary->out, "\t%s=%" PRId64, key, number);
}

static void add_colour(struct glossary *glossary, int32_t colour)
{
    if (colour != NO_COLOUR)
        buffer_printf(glossary->out, "\tcolour=%06" PRIx32, (uint32_t)colour);
}

static void add_term(struct glossary *glossary, const char *key, enum definition_kind kind, uint32_t id)
{
    if (id)
        buffer_printf(glossary->out, "\t%s=%.*s", key, TEXT_ARGUMENTS(glossary_term(glossary, kind, id)));
}

static void add_flags(struct glossary *glossary, const char *const *words, unsigned flags)
{
    for (; *words; words++, flags >>= 1) {
        if (flags & 1)
            buffer_printf(glossary->out, "\t%s", *words);
    }
}

static void tell_facts(struct glossary *glossary, const struct trace_facts *facts)
{
    begin_line(glossary, "trace");
    add_text(glossary, "format", facts->format);
    if (facts->flags & TRACE_HAS_START)
        buffer_printf(glossary->out, "\tstart=%" PRId64, facts->start);
    if (facts->flags & TRACE_HAS_END)
        buffer_printf(glossary->out, "\tend=%" PRId64, facts->end);
    if (facts->flags & TRACE_HAS_EPOCH)
        buffer_printf(glossary->out, "\tepoch=%" PRId64, facts->epoch);
    if (facts->whole)
        buffer_printf(glossary->out, "\twhole=%" PRIu64, facts->whole);
    if (facts->flags & TRACE_SCATTERED)
        buffer_append_string(glossary->out, "\tscattered");
}

static void tell_container(struct glossary *glossary, uint32_t id, const struct container *container)
{
    begin_definition(glossary, "container", DEFINITION_CONTAINER, id, container->name);
    add_choice(glossary, "role", role_names, container->role);
    add_text(glossary, "type", container->type);
    add_term(glossary, "parent", DEFINITION_CONTAINER, container->parent);
    add_term(glossary, "host", DEFINITION_CONTAINER, feed_host(&glossary->feed, id));
    add_number(glossary, "number", container->number, NO_NUMBER);
    add_flags(glossary, container_flags, container->flags);
}

static void tell_channel(struct glossary *glossary, uint32_t id, const struct channel *channel)
{
    begin_definition(glossary, channel_kind_names[channel->kind], DEFINITION_CHANNEL, id, channel->name);
    add_text(glossary, "unit", channel->unit);
    add_text(glossary, "description", channel->description);
    add_number(glossary, "number", channel->number, NO_NUMBER);
    add_number(glossary, "precision", channel->precision, blank_channel.precision);
    add_colour(glossary, channel->colour);
    add_number(glossary, "priority", channel->priority, 0);
    add_choice(glossary, "outside", activity_names, channel->outside);
    add_flags(glossary, channel_flags, channel->flags);
}

static void tell_value(struct glossary *glossary, uint32_t id, const struct value *value)
{
    const struct channel *channel = &glossary->feed.definitions->channels[value->channel];
    begin_definition(glossary, "value", DEFINITION_VALUE, id, value->label);
    add_term(glossary, channel_kind_names[channel->kind], DEFINITION_CHANNEL, value->channel);
    add_number(glossary, "number", value->number, NO_NUMBER);
    add_colour(glossary, value->colour);
    add_choice(glossary, "activity", activity_names, value->activity);
    add_choice(glossary, "construct", construct_names, value->construct);
    add_flags(glossary, value_flags, value->flags);
}

static void tell_communicator(struct glossary *glossary, uint32_t id, const struct communicator *communicator)
{
    begin_definition(glossary, "communicator", DEFINITION_COMMUNICATOR, id, communicator->name);
    add_term(glossary, "application", DEFINITION_CONTAINER, communicator->application);
    add_number(glossary, "number", communicator->number, NO_NUMBER);
    if (communicator->joins)
        buffer_append_string(glossary->out, "\tjoins");
    add_number(glossary, "side1", communicator->sides[0], 0);
    add_number(glossary, "leader1", communicator->leaders[0], 0);
    add_number(glossary, "side2", communicator->sides[1], 0);
    add_number(glossary, "leader2", communicator->leaders[1], 0);
    if (communicator->member_count > 0)
        buffer_append_string(glossary->out, "\tmembers:");
    for (uint32_t rank = 0; rank < communicator->member_count; rank++) {
        struct text member = glossary_term(glossary, DEFINITION_CONTAINER, communicator->members[rank]);
        buffer_printf(glossary->out, "\t%.*s", TEXT_ARGUMENTS(member));
    }
}

static void tell(struct feed *feed, enum definition_kind kind, uint32_t id)
{
    struct glossary *glossary = (struct glossary *)feed;
    const struct definitions *definitions = feed->definitions;
    if (kind == DEFINITION_FACTS)
        tell_facts(glossary, &definitions->facts);
    else if (kind == DEFINITION_CONTAINER)
        tell_container(glossary, id, &definitions->containers[id]);
    else if (kind == DEFINITION_CHANNEL)
        tell_channel(glossary, id, &definitions->channels[id]);
    else if (kind == DEFINITION_VALUE)
        tell_value(glossary, id, &definitions->values[id]);
    else
        tell_communicator(glossary, id, &definitions->communicators[id]);
    buffer_append_string(glossary->out, "\n");
}

void glossary_init(struct glossary *glossary, const struct definitions *definitions, struct buffer *out)
{
    *glossary = (struct glossary){.feed = {.definitions = definitions, .tell = tell}, .out = out};
}

void glossary_release(struct glossary *glossary)
{
    for (size_t kind = 0; kind < DEFINITION_KIND_COUNT; kind++)
        free(glossary->terms[kind].items);
    names_release(&glossary->taken);
    map_release(&glossary->repeats);
    buffer_release(&glossary->scratch);
}
