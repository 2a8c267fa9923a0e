#include "formats/paje/types.h"

#include <stdlib.h>

#include "base/names.h"

static bool stands_for_root(const struct container *container)
{
    return !container->parent && strcmp(container->name, "0") == 0 && strcmp(container->type, "0") == 0;
}

static void begin_definition(struct paje_lines *lines, enum paje_record record, uint32_t alias,
                             uint32_t parent, const char *name)
{
    paje_begin(lines, record);
    paje_alias(lines, alias);
    paje_alias(lines, parent);
    /* No type but the root's may be named 0. */
    paje_name(lines, record != PAJE_VALUE && strcmp(name, "0") == 0 ? "0 " : name);
}

static int define_container_type(struct paje_types *types, struct names *known, uint32_t id)
{
    const struct container *container = &types->definitions->containers[id];
    const char *fallback = container->role == ROLE_NONE ? "container" : role_names[container->role];
    const char *name = *container->type ? container->type : fallback;
    uint32_t parent = types->of_container[container->parent];
    bool joins_child = container->flags & CONTAINER_JOINS_CHILD;
    uint32_t type = names_add(known, (uint64_t)parent << 32 | (uint64_t)container->role << 1 | joins_child,
                              text_of(name));
    types->of_container[id] = type;
    if (type > types->count) {
        types->count = type;
        begin_definition(types->lines, PAJE_CONTAINER_TYPE, type, parent, name);
        paje_word(types->lines, text_of(role_names[container->role]));
        paje_unsigned(types->lines, joins_child);
    }
    return type ? 0 : -1;
}

int paje_types_init(struct paje_types *types, const struct definitions *definitions, struct paje_lines *lines,
                    struct error *error)
{
    *types = (struct paje_types){.definitions = definitions, .lines = lines};
    types->of_container = calloc((size_t)definitions->container_count + 1, sizeof *types->of_container);
    struct names known = {0};
    bool failed = !types->of_container;
    for (uint32_t id = 1; !failed && id <= definitions->container_count; id++)
        failed = !stands_for_root(&definitions->containers[id]) && define_container_type(types, &known, id);
    names_release(&known);
    return failed ? fail_memory(error) : 0;
}

void paje_types_release(struct paje_types *types)
{
    free(types->of_container);
    map_release(&types->of_use);
    map_release(&types->values);
}

uint32_t paje_type_of(struct paje_types *types, struct paje_use use)
{
    const uint32_t *of = types->of_container;
    uint64_t what = (uint64_t)use.definition << 56 | (uint64_t)use.channel << 28 | of[use.owner];
    uint64_t ends = (uint64_t)of[use.start] << 32 | of[use.end];
    uint64_t *type = map_find(&types->of_use, what, ends);
    if (LIKELY(type))
        return (uint32_t)*type;
    type = map_insert(&types->of_use, what, ends);
    if (!type) {
        types->lines->text.failed = true;
        return 0;
    }
    *type = ++types->count;

    struct paje_lines *lines = types->lines;
    const struct channel *channel = &types->definitions->channels[use.channel];
    begin_definition(lines, use.definition, types->count, of[use.owner], channel->name);
    if (use.definition == PAJE_STATE_TYPE) {
        paje_unsigned(lines, channel->priority);
        paje_word(lines, text_of(activity_names[channel->outside]));
        paje_unsigned(lines, (channel->flags & CHANNEL_DERIVED) != 0);
    } else if (use.definition == PAJE_VARIABLE_TYPE) {
        paje_colour(lines, channel->colour, use.channel);
        paje_word(lines, text_of(channel_kind_names[channel->kind]));
        paje_name(lines, channel->unit);
        paje_name(lines, channel->identity);
    } else if (use.definition == PAJE_LINK_TYPE) {
        paje_alias(lines, of[use.start]);
        paje_alias(lines, of[use.end]);
        paje_unsigned(lines, (channel->flags & CHANNEL_ONE_SIDED) != 0);
        paje_unsigned(lines, (channel->flags & CHANNEL_LAUNCHES) != 0);
    }
    return types->count;
}

uint32_t paje_value_of(struct paje_types *types, uint32_t type, uint32_t channel, uint32_t value)
{
    const struct definitions *definitions = types->definitions;
    uint32_t alias = value ? value : definitions->value_count + 1;
    if (LIKELY(map_find(&types->values, type, alias)))
        return alias;
    struct paje_lines *lines = types->lines;
    const struct value *defined = &definitions->values[value];
    lines->text.failed |= !map_insert(&types->values, type, alias);
    begin_definition(lines, PAJE_VALUE, alias, type,
                     value ? defined->label : definitions->channels[channel].name);
    paje_colour(lines, defined->colour, alias);
    paje_word(lines, text_of(paradigm_names[defined->paradigm]));
    paje_name(lines, defined->operation);
    paje_word(lines, text_of(activity_names[defined->activity]));
    paje_unsigned(lines, (defined->flags & VALUE_WIRING) != 0);
    return alias;
}
