#include "formats/text/definitions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/escape.h"

/* The words for the bits of each kind's flags, lowest first. */
static const char *const container_flags[] = {"placed", "joins_child", "unnamed", NULL};
static const char *const channel_flags[] = {"verbatim",      "state_records", "one_sided", "unnamed",
                                            "communicators", "derived",       "coded",     "regions",
                                            "launches",      "requests",      NULL};
static const char *const value_flags[] = {"wiring", "unnamed", NULL};

static void escape_byte(struct buffer *out, unsigned char byte)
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
                escape_byte(out, (unsigned char)text.bytes[start++]);
        } else {
            buffer_append(out, text.bytes + start, at - start);
        }
    }
}

void text_definitions_escape(struct buffer *out, struct text text)
{
    escape(out, text, " ", "");
}

/* A channel's symbol also stands before the = of a field. */
static void append_name(struct buffer *out, enum definition_kind kind, const char *name)
{
    if (strcmp(name, "-") == 0)
        escape_byte(out, '-');
    else if (kind == DEFINITION_CHANNEL)
        escape(out, text_of(name), " @+", "=");
    else
        text_definitions_escape(out, text_of(name));
}

/* Reserves the symbol in `scratch`, with a number after it if it is taken. Gives its number, or 0. */
static uint32_t reserve_symbol(struct text_definitions *defined, uint64_t scope)
{
    struct buffer *symbol = &defined->scratch;
    size_t length = symbol->length;
    uint32_t first = names_find(&defined->taken, scope, buffer_text(symbol));
    while (!symbol->failed &&
           (symbol->length == 0 || names_find(&defined->taken, scope, buffer_text(symbol)))) {
        uint64_t *repeats = map_insert(&defined->repeats, scope, first);
        if (!repeats)
            return 0;
        symbol->length = length;
        buffer_printf(symbol, "#%" PRIu64, ++*repeats + (length > 0));
    }
    return symbol->failed ? 0 : names_add(&defined->taken, scope, buffer_text(symbol));
}

static void assign_symbol(struct text_definitions *defined, enum definition_kind kind, uint32_t id,
                          const char *name)
{
    const struct definitions *definitions = defined->feed.definitions;
    defined->scratch.length = 0;
    if (kind == DEFINITION_CONTAINER) {
        /* A thread's name often means nothing without that of its process. */
        const struct container *container = &definitions->containers[id];
        const struct container *parent = &definitions->containers[container->parent];
        if ((container->role == ROLE_THREAD || container->role == ROLE_STREAM) &&
            parent->role == ROLE_PROCESS && !(container->flags & CONTAINER_PLACED) &&
            !strstr(container->name, parent->name))
            buffer_printf(&defined->scratch, "%.*s/",
                          TEXT_ARGUMENTS(text_definitions_symbol(defined, kind, container->parent)));
    }
    append_name(&defined->scratch, kind, name);
    uint64_t channel = kind == DEFINITION_VALUE ? definitions->values[id].channel : 0;
    uint32_t number = reserve_symbol(defined, channel * DEFINITION_KIND_COUNT + kind);
    struct symbols *symbols = &defined->symbols[kind];
    if (!number || ARRAY_RESERVE(symbols->items, symbols->capacity, (size_t)id + 1))
        defined->out->failed = true;
    else
        symbols->items[id] = names_text(&defined->taken, number);
}

/* Lines are numbered so that sorting keeps their order. */
static void begin_line(struct text_definitions *defined, const char *what)
{
    buffer_printf(defined->out, "#%08" PRIu64 "\t%s", ++defined->line_count, what);
}

static void add_string(struct text_definitions *defined, const char *key, const char *string)
{
    buffer_printf(defined->out, "\t%s=", key);
    text_definitions_escape(defined->out, text_of(string));
}

static void begin_definition(struct text_definitions *defined, const char *what, enum definition_kind kind,
                             uint32_t id, const char *name)
{
    if (id > defined->feed.told[kind])
        assign_symbol(defined, kind, id, name);
    struct text symbol = text_definitions_symbol(defined, kind, id);
    begin_line(defined, what);
    buffer_printf(defined->out, "\t%.*s", TEXT_ARGUMENTS(symbol));
    defined->scratch.length = 0;
    append_name(&defined->scratch, kind, name);
    if (!text_equals(symbol, buffer_text(&defined->scratch)))
        add_string(defined, "name", name);
}

/* These leave out what is blank. */

static void add_text(struct text_definitions *defined, const char *key, const char *string)
{
    if (*string)
        add_string(defined, key, string);
}

static void add_choice(struct text_definitions *defined, const char *key, const char *const *names,
                       unsigned choice)
{
    if (choice)
        add_string(defined, key, names[choice]);
}

static void add_number(struct text_definitions *defined, const char *key, int64_t number, int64_t blank)
{
    if (number != blank)
        buffer_printf(defined->out, "\t%s=%" PRId64, key, number);
}

static void add_colour(struct text_definitions *defined, int32_t colour)
{
    if (colour != NO_COLOUR)
        buffer_printf(defined->out, "\tcolour=%06" PRIx32, (uint32_t)colour);
}

static void add_symbol(struct text_definitions *defined, const char *key, enum definition_kind kind,
                       uint32_t id)
{
    if (id)
        buffer_printf(defined->out, "\t%s=%.*s", key,
                      TEXT_ARGUMENTS(text_definitions_symbol(defined, kind, id)));
}

static void add_flags(struct text_definitions *defined, const char *const *words, unsigned flags)
{
    for (; *words; words++, flags >>= 1) {
        if (flags & 1)
            buffer_printf(defined->out, "\t%s", *words);
    }
}

static void write_facts(struct text_definitions *defined, const struct trace_facts *facts)
{
    begin_line(defined, "trace");
    add_text(defined, "format", facts->format);
    if (facts->flags & TRACE_HAS_START)
        buffer_printf(defined->out, "\tstart=%" PRId64, facts->start);
    if (facts->flags & TRACE_HAS_END)
        buffer_printf(defined->out, "\tend=%" PRId64, facts->end);
    if (facts->flags & TRACE_HAS_EPOCH)
        buffer_printf(defined->out, "\tepoch=%" PRId64, facts->epoch);
    if (facts->whole)
        buffer_printf(defined->out, "\twhole=%" PRIu64, facts->whole);
    if (facts->flags & TRACE_SCATTERED)
        buffer_append_string(defined->out, "\tscattered");
}

static void write_container(struct text_definitions *defined, uint32_t id, const struct container *container)
{
    begin_definition(defined, "container", DEFINITION_CONTAINER, id, container->name);
    add_choice(defined, "role", role_names, container->role);
    add_text(defined, "type", container->type);
    add_symbol(defined, "parent", DEFINITION_CONTAINER, container->parent);
    add_symbol(defined, "host", DEFINITION_CONTAINER, feed_host(&defined->feed, id));
    add_number(defined, "number", container->number, NO_NUMBER);
    add_flags(defined, container_flags, container->flags);
}

static void write_channel(struct text_definitions *defined, uint32_t id, const struct channel *channel)
{
    begin_definition(defined, channel_kind_names[channel->kind], DEFINITION_CHANNEL, id, channel->name);
    add_text(defined, "unit", channel->unit);
    add_text(defined, "description", channel->description);
    add_number(defined, "number", channel->number, NO_NUMBER);
    add_number(defined, "precision", channel->precision, blank_channel.precision);
    add_colour(defined, channel->colour);
    add_number(defined, "priority", channel->priority, 0);
    add_choice(defined, "outside", activity_names, channel->outside);
    add_text(defined, "identity", channel->identity);
    add_choice(defined, "argument", argument_names, channel->argument);
    add_flags(defined, channel_flags, channel->flags);
}

static void write_value(struct text_definitions *defined, uint32_t id, const struct value *value)
{
    const struct channel *channel = &defined->feed.definitions->channels[value->channel];
    begin_definition(defined, "value", DEFINITION_VALUE, id, value->label);
    add_symbol(defined, channel_kind_names[channel->kind], DEFINITION_CHANNEL, value->channel);
    add_number(defined, "number", value->number, NO_NUMBER);
    add_colour(defined, value->colour);
    add_choice(defined, "activity", activity_names, value->activity);
    add_choice(defined, "paradigm", paradigm_names, value->paradigm);
    add_text(defined, "operation", value->operation);
    add_flags(defined, value_flags, value->flags);
}

static void write_communicator(struct text_definitions *defined, uint32_t id,
                               const struct communicator *communicator)
{
    begin_definition(defined, "communicator", DEFINITION_COMMUNICATOR, id, communicator->name);
    add_symbol(defined, "application", DEFINITION_CONTAINER, communicator->application);
    add_number(defined, "number", communicator->number, NO_NUMBER);
    if (communicator->joins)
        buffer_append_string(defined->out, "\tjoins");
    add_number(defined, "side1", communicator->sides[0], 0);
    add_number(defined, "leader1", communicator->leaders[0], 0);
    add_number(defined, "side2", communicator->sides[1], 0);
    add_number(defined, "leader2", communicator->leaders[1], 0);
    if (communicator->member_count > 0)
        buffer_append_string(defined->out, "\tmembers:");
    for (uint32_t rank = 0; rank < communicator->member_count; rank++) {
        struct text member =
            text_definitions_symbol(defined, DEFINITION_CONTAINER, communicator->members[rank]);
        buffer_printf(defined->out, "\t%.*s", TEXT_ARGUMENTS(member));
    }
}

static void write_definition(struct feed *feed, enum definition_kind kind, uint32_t id)
{
    struct text_definitions *defined = (struct text_definitions *)feed;
    const struct definitions *definitions = feed->definitions;
    if (kind == DEFINITION_FACTS)
        write_facts(defined, &definitions->facts);
    else if (kind == DEFINITION_CONTAINER)
        write_container(defined, id, &definitions->containers[id]);
    else if (kind == DEFINITION_CHANNEL)
        write_channel(defined, id, &definitions->channels[id]);
    else if (kind == DEFINITION_VALUE)
        write_value(defined, id, &definitions->values[id]);
    else
        write_communicator(defined, id, &definitions->communicators[id]);
    buffer_append_string(defined->out, "\n");
}

void text_definitions_init(struct text_definitions *defined, const struct definitions *definitions,
                           struct buffer *out)
{
    *defined =
        (struct text_definitions){.feed = {.definitions = definitions, .tell = write_definition}, .out = out};
}

void text_definitions_release(struct text_definitions *defined)
{
    for (size_t kind = 0; kind < DEFINITION_KIND_COUNT; kind++)
        free(defined->symbols[kind].items);
    names_release(&defined->taken);
    map_release(&defined->repeats);
    buffer_release(&defined->scratch);
}
