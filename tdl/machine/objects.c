#include "tdl/machine/objects.h"

#include <stdlib.h>

#include "base/array.h"
#include "tdl/machine/machine.h"
#include "tdl/meanings.h"

/* Definitions last for the whole run, so making one is charged far above its time. */
enum { STEPS_OF_A_DEFINITION = 100 };

const char *objects_string(struct machine *machine, const struct cell *value)
{
    struct cell text;
    if (machine_spend(machine, STEPS_OF_A_DEFINITION) || machine_print(machine, value, &text))
        return NULL;
    char *string = machine_allocate(machine, (size_t)text.length + 1);
    if (!string)
        return NULL;
    machine->steps -= text.length;
    memcpy(string, text_of_cell(&text).bytes, text.length);
    /* A NUL byte would cut the name short. */
    for (char *nul = memchr(string, 0, text.length); nul;
         nul = memchr(nul, 0, text.length - (size_t)(nul - string)))
        *nul = ' ';
    string[text.length] = '\0';
    return string;
}

const char *objects_name(const struct definitions *definitions, const struct cell *handle)
{
    switch (handle->kind) {
    case CELL_CONTAINER:
        return definitions->containers[handle->integer].name;
    case CELL_CHANNEL:
        return definitions->channels[handle->integer].name;
    case CELL_VALUE:
        return definitions->values[handle->integer].label;
    default:
        return definitions->communicators[handle->integer].name;
    }
}

/* The first definition with a key keeps it. Gives `id`, or 0 after an error. */
static uint32_t remember(struct machine *machine, struct dictionary *index, const struct cell *keys,
                         size_t count, uint32_t id)
{
    struct cell value = cell_integer(id);
    if (!id || dictionary_find(index, keys, count))
        return id;
    return dictionary_put(index, keys, count, &value, &machine->budget, machine->error) ? 0 : id;
}

static uint32_t make_container(struct machine *machine, enum role role, uint32_t parent,
                               const struct cell *name)
{
    struct container container = blank_container;
    struct cell number = cell_parse_integer(text_of_cell(name));
    container.name = objects_string(machine, name);
    container.role = role;
    container.parent = parent;
    container.number = number.kind == CELL_INTEGER ? number.integer : NO_NUMBER;
    return container.name ? define_container(machine->definitions, 0, &container, machine->error) : 0;
}

/* 7 and "7" are one container, since a user would not tell their rows apart. */
uint32_t objects_find_container(struct machine *machine, enum role role, uint32_t parent,
                                const struct cell *key)
{
    struct dictionary *index = &machine->objects.containers;
    struct cell keys[] = {cell_integer((int64_t)parent * ROLE_COUNT + role), *key}, names[] = {keys[0], *key};
    const struct cell *found = dictionary_find(index, keys, 2);
    if (LIKELY(found))
        return (uint32_t)found->integer;
    if (machine_will_define(machine) || machine_print(machine, key, &names[1]))
        return 0;
    found = dictionary_find(index, names, 2);
    uint32_t id = found ? (uint32_t)found->integer : make_container(machine, role, parent, &names[1]);
    return remember(machine, index, keys, 2, remember(machine, index, names, 2, id));
}

int objects_resolve(struct machine *machine, const struct cell *key, enum role role, uint32_t *id)
{
    if (key->kind != CELL_TEXT && !cell_is_whole(key))
        return machine_refuse(machine, "the container is %s", cell_kind_names[key->kind]);
    *id = objects_find_container(machine, role, 0, key);
    return *id ? 0 : -1;
}

int objects_container(struct machine *machine, struct cell *cell)
{
    uint32_t id = (uint32_t)cell->integer;
    if (cell->kind != CELL_CONTAINER && objects_resolve(machine, cell, ROLE_THREAD, &id))
        return -1;
    *cell = cell_handle(CELL_CONTAINER, id);
    return 0;
}

uint32_t objects_define_channel(struct machine *machine, uint32_t id, const struct channel *channel)
{
    struct objects *objects = &machine->objects;
    struct cell keys[] = {cell_integer(channel->kind), cell_text(text_of(channel->name))};
    const struct channel *former = &machine->definitions->channels[id];
    struct channel meant = *channel;
    bool is_renamed = strcmp(former->name, channel->name) != 0;
    if (id && is_renamed && meant.identity == former->identity)
        meant.identity = "";
    if ((!id || is_renamed || former->number != channel->number) && !machine->gives_meanings &&
        meanings_complete_channel(&machine->meanings, &meant, machine->error))
        return 0;
    id = define_channel(machine->definitions, id, &meant, machine->error);
    if (id && ARRAY_RESERVE(objects->habits, objects->habit_capacity, id + 1)) {
        fail_memory(machine->error);
        return 0;
    }
    return remember(machine, &objects->channels, keys, 2, id);
}

uint32_t objects_find_channel(struct machine *machine, enum channel_kind kind, const struct cell *name)
{
    struct cell keys[] = {cell_integer(kind), *name};
    const struct cell *found = dictionary_find(&machine->objects.channels, keys, 2);
    if (LIKELY(found))
        return (uint32_t)found->integer;
    if (machine_will_define(machine))
        return 0;
    struct channel channel = blank_channel;
    channel.name = objects_string(machine, name);
    channel.kind = kind;
    channel.priority = kind == CHANNEL_STATE;
    return remember(machine, &machine->objects.channels, keys, 2,
                    channel.name ? objects_define_channel(machine, 0, &channel) : 0);
}

/* An activity that a description sets wins over what a label implies. Its channel's default does not. */
static int add_meaning(struct machine *machine, uint32_t id, struct value *value, bool states_activity)
{
    const struct value *former = &machine->definitions->values[id];
    bool is_relabelled = !id || strcmp(former->label, value->label) != 0;
    bool yields = machine->program->yields_to_mpi || value->activity == ACTIVITY_UNKNOWN;
    if (machine->gives_meanings || value->channel > machine->definitions->channel_count ||
        machine->definitions->channels[value->channel].kind != CHANNEL_STATE ||
        !(is_relabelled || (states_activity && yields && value->paradigm == PARADIGM_MPI)))
        return 0;
    struct value meaning;
    if (id && is_relabelled && value->paradigm) {
        if (meaning_of_label(&machine->meanings, former->label, &meaning, machine->error))
            return -1;
        if (meaning.paradigm == value->paradigm)
            value->paradigm = PARADIGM_NONE;
    }
    if (meaning_of_label(&machine->meanings, value->label, &meaning, machine->error))
        return -1;
    if (!value->paradigm) {
        value->paradigm = meaning.paradigm;
        value->operation = meaning.operation;
    }
    bool is_default = !states_activity && value->activity == machine->objects.habits[value->channel].activity;
    if (meaning.activity && meaning.paradigm == value->paradigm &&
        (is_default || !value->activity || (yields && meaning.paradigm == PARADIGM_MPI)))
        value->activity = meaning.activity;
    return 0;
}

uint32_t objects_define_value(struct machine *machine, uint32_t id, const struct value *given,
                              bool states_activity)
{
    struct value value = *given;
    if (add_meaning(machine, id, &value, states_activity))
        return 0;
    struct cell by_label[] = {cell_integer(value.channel), cell_text(text_of(value.label))};
    struct cell by_number[] = {by_label[0], cell_integer(value.number)};
    bool is_new = id == 0;
    id = define_value(machine->definitions, id, &value, machine->error);
    if (!id)
        return 0;
    struct channel_habits *habits = &machine->objects.habits[value.channel];
    habits->label_count += is_new;
    habits->has_numbers |= value.number != NO_NUMBER;
    if (value.number != NO_NUMBER)
        id = remember(machine, &machine->objects.values, by_number, 2, id);
    return value.flags & VALUE_UNNAMED ? id : remember(machine, &machine->objects.values, by_label, 2, id);
}

uint32_t objects_find_value(struct machine *machine, uint32_t channel, const struct cell *key)
{
    struct cell keys[] = {cell_integer(channel), cell_is_whole(key) ? cell_integer(key->integer) : *key};
    const struct cell *found = dictionary_find(&machine->objects.values, keys, 2);
    if (LIKELY(found))
        return (uint32_t)found->integer;
    if (machine_will_define(machine))
        return 0;
    struct value value = blank_value;
    value.label = objects_string(machine, key);
    value.channel = channel;
    value.activity = machine->objects.habits[channel].activity;
    if (cell_is_whole(key)) {
        value.number = key->integer;
        value.flags = VALUE_UNNAMED;
    }
    return remember(machine, &machine->objects.values, keys, 2,
                    value.label ? objects_define_value(machine, 0, &value, false) : 0);
}

void objects_release_indexes(struct objects *objects, struct dictionary_budget *budget)
{
    dictionary_release(&objects->containers, budget);
    dictionary_release(&objects->channels, budget);
    dictionary_release(&objects->values, budget);
}

void objects_release(struct objects *objects)
{
    free(objects->habits);
    free(objects->lanes);
}
