#include "tdl/machine/emit.h"

#include "tdl/machine/machine.h"

enum {
    /* Past so many labels in one channel, the text of a point travels with it. */
    POINT_LABEL_LIMIT = 100000,
    /* Loops over lists do not pause, so one record could otherwise fill the memory. */
    BATCH_LIMIT = 256 << 20,
};

static ALWAYS_INLINE const struct cell *clause(const struct linked_event *linked, enum clause which)
{
    return linked->clauses[which];
}

static NEVER_INLINE int convert_time(struct machine *machine, const struct cell *cell, int64_t *time)
{
    char room[2 * NUMBER_ROOM];
    if (cell->kind != CELL_TIME && !cell_is_number(cell))
        return machine_refuse(machine, "the time is %s", cell_kind_names[cell->kind]);
    if (clock_convert(&machine->program->clock, cell, time) && *time <= TIME_LIMIT && *time >= -TIME_LIMIT)
        return 0;
    struct text text = cell_print(cell, room);
    return machine_refuse(machine, "the time %.*s overflows; is the unit really %s?", TEXT_ARGUMENTS(text),
                          machine->program->clock.unit);
}

static ALWAYS_INLINE int take_time(struct machine *machine, const struct cell *cell, int64_t *time)
{
    *time = cell->integer;
    if (LIKELY((uint64_t)cell->integer <= TIME_LIMIT &&
               (cell->kind == CELL_TIME ||
                (cell->kind == CELL_INTEGER && machine->program->counts_nanoseconds))))
        return 0;
    return convert_time(machine, cell, time);
}

static ALWAYS_INLINE int take_time_or(struct machine *machine, const struct cell *cell, int64_t fallback,
                                      int64_t *time)
{
    *time = fallback;
    return cell->kind == CELL_MISSING ? 0 : take_time(machine, cell, time);
}

static ALWAYS_INLINE int take_container(struct machine *machine, const struct cell *cell, enum role role,
                                        uint32_t *id)
{
    *id = (uint32_t)cell->integer;
    return LIKELY(cell->kind == CELL_CONTAINER) ? 0 : objects_resolve(machine, cell, role, id);
}

static ALWAYS_INLINE int take_any_container(struct machine *machine, const struct cell *cell, enum role role,
                                            uint32_t *id)
{
    return cell->kind == CELL_MISSING ? 0 : take_container(machine, cell, role, id);
}

static NEVER_INLINE int refuse_channel(struct machine *machine, const struct cell *cell,
                                       enum channel_kind kind)
{
    if (cell->kind != CELL_CHANNEL)
        return machine_refuse(machine, "the channel is %s", cell_kind_names[cell->kind]);
    return machine_refuse(machine, "`%s` is no %s channel", objects_name(machine->definitions, cell),
                          channel_kind_names[kind]);
}

static ALWAYS_INLINE int take_channel(struct machine *machine, const struct linked_event *linked,
                                      enum channel_kind kind, struct event *event)
{
    const struct cell *cell = clause(linked, CLAUSE_CHANNEL);
    event->channel = (uint32_t)cell->integer;
    if (LIKELY(cell->kind == CELL_CHANNEL && machine->definitions->channels[event->channel].kind == kind))
        return 0;
    return refuse_channel(machine, cell, kind);
}

static int find_value(struct machine *machine, const struct cell *cell, struct event *event)
{
    struct cell key = *cell;
    if (cell->kind == CELL_TEXT || (cell->kind == CELL_INTEGER && cell->integer >= 0)) {
        event->value = objects_find_value(machine, event->channel, cell);
        return event->value ? 0 : -1;
    }
    if (cell->kind == CELL_MISSING)
        return machine_refuse(machine, "the value is missing");
    if (!cell_is_whole(cell) && machine_print(machine, cell, &key))
        return -1;
    event->value = objects_find_value(machine, event->channel, &key);
    if (UNLIKELY(event->value && cell_is_whole(&key) && key.integer < 0)) {
        /* -1 and 2^64 - 1 are one number to a value. Unless the trace labels it, the second to come goes by
         * its text. */
        const struct value *value = &machine->definitions->values[event->value];
        if (value->flags & VALUE_UNNAMED && (value->label[0] == '-') != (key.kind == CELL_INTEGER))
            event->value =
                machine_print(machine, cell, &key) ? 0 : objects_find_value(machine, event->channel, &key);
    }
    return event->value ? 0 : -1;
}

static ALWAYS_INLINE int take_value(struct machine *machine, const struct cell *cell, struct event *event)
{
    event->value = (uint32_t)cell->integer;
    if (LIKELY(cell->kind == CELL_VALUE &&
               machine->definitions->values[event->value].channel == event->channel))
        return 0;
    return find_value(machine, cell, event);
}

/* Any 64 bits. `id` starts as 0. */
static ALWAYS_INLINE int take_id(struct machine *machine, const struct cell *cell, uint64_t *id)
{
    if (cell->kind == CELL_MISSING)
        return 0;
    *id = (uint64_t)cell->integer;
    return LIKELY(cell_is_whole(cell))
               ? 0
               : machine_refuse(machine, "expected an integer, not %s", cell_kind_names[cell->kind]);
}

static ALWAYS_INLINE int take_size(struct machine *machine, const struct cell *cell, int64_t *size)
{
    if (LIKELY(cell->kind != CELL_UNSIGNED))
        return take_id(machine, cell, (uint64_t *)size);
    machine_count(machine, FINDING_REPAIRED, "sizes are 2^63 bytes or more, and are taken as 0", 1);
    *size = 0;
    return 0;
}

/* It keeps its bits, so that halves still pair by it. */
static ALWAYS_INLINE int take_tag(struct machine *machine, const struct cell *cell, int64_t *tag)
{
    if (UNLIKELY(cell->kind == CELL_UNSIGNED))
        machine_count(machine, FINDING_LEFT_OUT, "tags are 2^63 or more, and are stored as negative numbers",
                      1);
    return take_id(machine, cell, (uint64_t *)tag);
}

static uint32_t communicator_of(const struct linked_event *linked)
{
    const struct cell *cell = clause(linked, CLAUSE_COMMUNICATOR);
    return cell->kind == CELL_COMMUNICATOR ? (uint32_t)cell->integer : 0;
}

static ALWAYS_INLINE int fill_state(struct machine *machine, const struct linked_event *linked,
                                    enum event_kind kind, struct event *event)
{
    const struct cell *value = clause(linked, CLAUSE_VALUE);
    if (take_channel(machine, linked, CHANNEL_STATE, event))
        return -1;
    if (kind == EVENT_POP && value->kind == CELL_MISSING)
        event->flags |= EVENT_ENDS_TOP;
    else if (kind != EVENT_RESET && take_value(machine, value, event))
        return -1;
    if (!machine->program->tracks_stacks || kind == EVENT_INTERVAL)
        return 0;
    struct state_stack *stack = open_states_find(&machine->open_states, event, machine->error);
    return stack ? state_stack_follow(stack, event, machine->error) : -1;
}

static ALWAYS_INLINE int fill_interval(struct machine *machine, const struct linked_event *linked,
                                       struct event *event)
{
    int64_t *end = interval_end(event);
    bool by_end = linked->plan.clauses[CLAUSE_END] != NO_REGISTER;
    if (take_time(machine, clause(linked, by_end ? CLAUSE_END : CLAUSE_DURATION), end))
        return -1;
    struct cell sum = cell_make(CELL_TIME, *end + event->time);
    if (!by_end && take_time(machine, &sum, end))
        return -1;
    if (*end < event->time)
        return machine_refuse(machine, "the interval ends before it starts");
    return fill_state(machine, linked, EVENT_INTERVAL, event);
}

static void fill_point_number(const struct cell *number, struct event *event)
{
    *point_number(event) = number->integer;
    event->flags |= number->kind == CELL_UNSIGNED ? EVENT_UNSIGNED : 0;
}

static const struct cell *known_value(const struct machine *machine, uint32_t channel, const struct cell *key)
{
    struct cell keys[] = {cell_integer(channel), key->kind == CELL_TEXT ? *key : cell_integer(key->integer)};
    return dictionary_find(&machine->objects.values, keys, 2);
}

static int fill_point(struct machine *machine, const struct linked_event *linked, struct event *event)
{
    const struct cell *value = clause(linked, CLAUSE_VALUE), *number = clause(linked, CLAUSE_NUMBER);
    *point_number(event) = 0;
    if (linked->plan.clauses[CLAUSE_CHANNEL] == NO_REGISTER)
        return 0;
    if (take_channel(machine, linked, CHANNEL_EVENT, event))
        return -1;
    const struct channel_habits *habits = &machine->objects.habits[event->channel];
    if (cell_is_whole(number) || linked->plan.clauses[CLAUSE_VALUE] == NO_REGISTER) {
        fill_point_number(cell_is_whole(number) ? number : &(struct cell){.integer = 1}, event);
    } else if (cell_is_whole(value) || value->kind == CELL_TIME || value->kind == CELL_COMMUNICATOR) {
        const struct cell *known = habits->has_numbers ? known_value(machine, event->channel, value) : NULL;
        if (known)
            event->value = (uint32_t)known->integer;
        else
            fill_point_number(value, event);
    } else if (value->kind == CELL_DECIMAL ||
               (value->kind == CELL_TEXT && habits->label_count >= POINT_LABEL_LIMIT &&
                !known_value(machine, event->channel, value))) {
        /* An earlier process may yet define the label. */
        if (machine->leader && !machine->head_start && value->kind == CELL_TEXT)
            return -1;
        event->channel = 0;
        return emit_attach(machine, clause(linked, CLAUSE_CHANNEL), value, false);
    } else {
        return take_value(machine, value, event);
    }
    return 0;
}

/* Two lanes that take each word differently, so that keys agree by chance once in 2^128. */
static ALWAYS_INLINE void mix_into_key(uint64_t key[2], uint64_t word)
{
    key[0] = hash_mix(key[0], word);
    key[1] = hash_mix(key[1] + word * UINT64_C(0xc2b2ae3d27d4eb4f), word >> 32);
}

static void hash_key(const struct linked_event *linked, uint64_t key[2])
{
    for (uint32_t i = 0; i < linked->plan.key_count; i++) {
        const struct cell *part = linked->keys[i];
        if (part->kind != CELL_TEXT) {
            mix_into_key(key, part->kind == CELL_MISSING ? UINT64_C(1) << 63 : (uint64_t)part->integer);
            /* Its bits alone would make 1.5 the same as 15, and 2^64 - 1 the same as -1. */
            if (part->kind == CELL_DECIMAL || part->kind == CELL_UNSIGNED)
                mix_into_key(key, part->kind == CELL_DECIMAL ? (uint64_t)part->exponent : 0);
            continue;
        }
        struct text text = text_of_cell(part);
        for (; text.length > DICTIONARY_SHORT_TEXT; text.bytes += 8, text.length -= 8)
            mix_into_key(key, load_little(text.bytes, 8));
        mix_into_key(key, dictionary_pack_text(text.bytes, text.length));
    }
}

static ALWAYS_INLINE void fill_key(const struct linked_event *linked, enum event_kind kind,
                                   const struct event *event, struct link *link)
{
    const struct cell *first = linked->keys[0], *second = linked->keys[1];
    if (linked->plan.key_count == 2 && cell_is_whole(first) && cell_is_whole(second)) {
        link->key[0] = (uint64_t)first->integer;
        link->key[1] = (uint64_t)second->integer;
    } else if (linked->plan.key_count) {
        link->key[1] = 1;
        hash_key(linked, link->key);
    } else {
        uint64_t sender = kind == EVENT_SEND ? event->container : link->peer;
        uint64_t receiver = kind == EVENT_SEND ? link->peer : event->container;
        link->key[0] = sender << 32 | receiver;
        link->key[1] = (uint64_t)link->tag + ((uint64_t)link->communicator << 40);
    }
}

static ALWAYS_INLINE int fill_link(struct machine *machine, const struct linked_event *linked,
                                   enum event_kind kind, struct event *event)
{
    struct link *link = event_link(event);
    const struct cell *value = clause(linked, CLAUSE_VALUE);
    *link = (struct link){.communicator = communicator_of(linked)};
    if (take_channel(machine, linked, CHANNEL_LINK, event) ||
        (value->kind != CELL_MISSING && take_value(machine, value, event)) ||
        take_time_or(machine, clause(linked, CLAUSE_PHYSICAL), event->time, &link->physical) ||
        take_size(machine, clause(linked, CLAUSE_SIZE), &link->size) ||
        take_tag(machine, clause(linked, CLAUSE_TAG), &link->tag) ||
        take_id(machine, clause(linked, CLAUSE_POSTING), &link->posting) ||
        take_any_container(machine, clause(linked, CLAUSE_PEER), ROLE_THREAD, &link->peer) ||
        take_any_container(machine, clause(linked, CLAUSE_PEER_CPU), ROLE_CPU, &link->peer_cpu) ||
        take_any_container(machine, clause(linked, CLAUSE_OWNER), ROLE_THREAD, &link->owner) ||
        take_id(machine, clause(linked, CLAUSE_REQUEST), &link->request) ||
        take_id(machine, clause(linked, CLAUSE_PEER_REQUEST), &link->peer_request))
        return -1;
    if (!link->peer && !linked->plan.key_count)
        return machine_refuse(machine, "the other end of the message is missing");
    if (kind != EVENT_MESSAGE) {
        fill_key(linked, kind, event, link);
        return 0;
    }
    if (take_time(machine, clause(linked, CLAUSE_ARRIVAL), &link->arrival.logical))
        return -1;
    return take_time_or(machine, clause(linked, CLAUSE_PHYSICAL_ARRIVAL), link->arrival.logical,
                        &link->arrival.physical);
}

/* Formats with no record for a collective get its arguments on these channels. */
static int define_arguments(struct machine *machine)
{
    static const char *const names[ARGUMENT_COUNT] = {"", "Bytes sent", "Bytes received", "Root",
                                                      "Communicator"};
    unsigned defined = 1;
    for (uint32_t id = 1; id <= machine->definitions->channel_count; id++)
        defined |= 1U << machine->definitions->channels[id].argument;
    for (unsigned argument = 0; argument < ARGUMENT_COUNT; argument++) {
        struct channel channel = blank_channel;
        channel.name = names[argument];
        channel.kind = CHANNEL_EVENT;
        channel.argument = argument;
        channel.flags = argument == ARGUMENT_COMMUNICATOR ? CHANNEL_COMMUNICATORS : 0;
        if (!(defined >> argument & 1) &&
            (machine_will_define(machine) || !objects_define_channel(machine, 0, &channel)))
            return -1;
    }
    machine->objects.has_arguments = true;
    return 0;
}

static int refuse_word(struct machine *machine, const struct cell *word, const char *what)
{
    char room[2 * NUMBER_ROOM];
    struct text text = cell_print(word, room);
    return machine_refuse(machine, "`%.*s` is no %s", TEXT_ARGUMENTS(text), what);
}

static int fill_collective(struct machine *machine, const struct linked_event *linked, struct event *event)
{
    struct collective *collective = event_collective(event);
    const struct cell *word = clause(linked, CLAUSE_WORD), *end = clause(linked, CLAUSE_END);
    *collective = (struct collective){.communicator = communicator_of(linked)};
    if (word->kind != CELL_MISSING)
        collective->operation = cell_word(word, collective_operation_names, COLLECTIVE_OPERATION_COUNT);
    if (collective->operation == COLLECTIVE_OPERATION_COUNT)
        return refuse_word(machine, word, "collective operation");
    int64_t started = 0, ended = 0;
    if (take_time_or(machine, clause(linked, CLAUSE_PHYSICAL), event->time, &started) ||
        take_time_or(machine, end, started, &ended) ||
        take_size(machine, clause(linked, CLAUSE_SENT), &collective->sent) ||
        take_size(machine, clause(linked, CLAUSE_RECEIVED), &collective->received) ||
        take_id(machine, clause(linked, CLAUSE_INSTANCE), &collective->instance) ||
        take_id(machine, clause(linked, CLAUSE_REQUEST), &collective->request) ||
        take_any_container(machine, clause(linked, CLAUSE_ROOT), ROLE_THREAD, &collective->root) ||
        take_any_container(machine, clause(linked, CLAUSE_PEER), ROLE_THREAD, &collective->completer))
        return -1;
    if (started < event->time || ended < started)
        return machine_refuse(machine, "the collective ends before it starts, or starts before its call");
    collective->delay = started - event->time;
    collective->duration = end->kind == CELL_MISSING ? NO_DURATION : ended - started;
    if (collective->completer == event->container)
        collective->completer = 0;
    return machine->objects.has_arguments ? 0 : define_arguments(machine);
}

static int fill_request(struct machine *machine, const struct linked_event *linked, struct event *event)
{
    struct request *request = event_request(event);
    const struct cell *word = clause(linked, CLAUSE_WORD);
    *request = (struct request){.step = cell_word(word, request_step_names, REQUEST_STEP_COUNT)};
    if (request->step == REQUEST_STEP_COUNT)
        return refuse_word(machine, word, "step of a request");
    if (take_id(machine, clause(linked, CLAUSE_REQUEST), &request->id))
        return -1;
    if (!request->id)
        return machine_refuse(machine, "a request needs an id other than 0");
    if (request->step != REQUEST_SEND_POSTED) {
        bool has_more = clause(linked, CLAUSE_PEER)->kind || clause(linked, CLAUSE_SIZE)->kind ||
                        clause(linked, CLAUSE_TAG)->kind || clause(linked, CLAUSE_COMMUNICATOR)->kind;
        return has_more ? machine_refuse(machine, ONLY_POSTED_SENDS) : 0;
    }
    request->communicator = communicator_of(linked);
    if (take_size(machine, clause(linked, CLAUSE_SIZE), &request->size) ||
        take_tag(machine, clause(linked, CLAUSE_TAG), &request->tag))
        return -1;
    return take_any_container(machine, clause(linked, CLAUSE_PEER), ROLE_THREAD, &request->peer);
}

static ALWAYS_INLINE int fill_event(struct machine *machine, const struct linked_event *linked,
                                    enum event_kind kind, struct event *event)
{
    if (take_time(machine, clause(linked, CLAUSE_TIME), &event->time) ||
        take_container(machine, clause(linked, CLAUSE_CONTAINER), ROLE_THREAD, &event->container) ||
        take_any_container(machine, clause(linked, CLAUSE_CPU), ROLE_CPU, &event->cpu))
        return -1;
    if (clause(linked, CLAUSE_FLAGS)->kind == CELL_INTEGER)
        event->flags |= (uint8_t)clause(linked, CLAUSE_FLAGS)->integer;
    if (kind >= EVENT_PUSH && kind <= EVENT_RESET)
        return fill_state(machine, linked, kind, event);
    if (kind_is_link(kind))
        return fill_link(machine, linked, kind, event);
    if (kind >= EVENT_COLLECTIVE)
        return (kind == EVENT_REQUEST ? fill_request : fill_collective)(machine, linked, event);
    if (kind == EVENT_INTERVAL)
        return fill_interval(machine, linked, event);
    return kind == EVENT_POINT ? fill_point(machine, linked, event) : 0;
}

static NEVER_INLINE int grow_batch(struct machine *machine, size_t size)
{
    if (machine->batch->length > BATCH_LIMIT)
        return fail(machine->error, "one record gives more than %d MB of events", BATCH_LIMIT >> 20);
    return batch_grow(machine->batch, size) ? fail_memory(machine->error) : 0;
}

/* `kind` is a constant for the commonest ones. */
static ALWAYS_INLINE int emit_event(struct machine *machine, const struct linked_event *linked,
                                    enum event_kind kind)
{
    struct batch *batch = machine->batch;
    const struct pending *pending = &machine->pending;
    size_t size = sizeof(struct event) + event_body_size(kind), start = batch->length;
    if (kind == EVENT_SAMPLE && pending->readings.count + pending->attributes.count == 0)
        return 0;
    if (UNLIKELY(batch->capacity - start < size) && grow_batch(machine, size))
        return -1;
    struct event *event = (struct event *)(batch->bytes + start);
    CLAIM_AHEAD(event);
    *event =
        (struct event){.size = (uint32_t)size, .kind = (uint8_t)kind, .flags = (uint8_t)linked->plan.flags};
    if (UNLIKELY(fill_event(machine, linked, kind, event)))
        return -1;
    batch->length += size;
    if (pending->readings.count + pending->attributes.count == 0)
        return 0;
    bool takes_readings =
        kind == EVENT_SAMPLE || kind == EVENT_INTERVAL || linked->plan.clauses[CLAUSE_FLAGS];
    if (emit_fields(machine, event, takes_readings) == 0)
        return 0;
    batch->length = start;
    return -1;
}

#define EMITTER(name, kind)                                                                                  \
    static int name(struct machine *machine, const struct linked_event *linked)                              \
    {                                                                                                        \
        return emit_event(machine, linked, kind);                                                            \
    }

EMITTER(emit_push, EVENT_PUSH)
EMITTER(emit_pop, EVENT_POP)
EMITTER(emit_interval, EVENT_INTERVAL)
EMITTER(emit_sample, EVENT_SAMPLE)
EMITTER(emit_any, linked->plan.kind)

emitter *emitter_of(enum event_kind kind)
{
    static emitter *const common[EVENT_KIND_COUNT] = {[EVENT_PUSH] = emit_push,
                                                      [EVENT_POP] = emit_pop,
                                                      [EVENT_INTERVAL] = emit_interval,
                                                      [EVENT_SAMPLE] = emit_sample};
    return common[kind] ? common[kind] : emit_any;
}
