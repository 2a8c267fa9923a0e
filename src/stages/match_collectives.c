#include <stdlib.h>

#include "base/array.h"
#include "base/map.h"
#include "model/spell.h"
#include "spill/backlog.h"
#include "stages/collectives.h"
#include "stages/stage.h"

struct instance_key {
    uint64_t instance;
    uint32_t communicator;
};

struct matcher {
    struct stage stage;
    struct batch in;
    struct backlog backlog; /* a collective is a hole until its root is known */
    struct error *error;
    uint32_t *latest_calls; /* by container: a value */
    struct field *fields;
    size_t field_capacity;

    struct {
        struct event event; /* with container 0 while there is none */
        struct collective collective;
    } gathered;

    struct map communicators; /* by application and number: the id */
    struct map counts;        /* by communicator and process: its collectives so far */
    /* By communicator and instance, until all members have come: how many have, above the root. */
    struct map instances;
    struct map holes; /* by communicator, the member's turn and instance: an address */
    /* A ring of the latest instances, since some members may never come. */
    struct instance_key *recent;
    uint64_t oldest, instance_count;
};

enum { TURN_SHIFT = 32, RECENT_LIMIT = 1 << 16, HOLE_LIMIT = 1 << 17 };

/* Gives `root`, which may be 0, to the members of an instance that have waited for it. */
static int fill_holes(struct matcher *matcher, const struct collective *latest, uint64_t turns, uint32_t root)
{
    for (uint64_t turn = 0; turn < turns; turn++) {
        uint64_t key = turn << TURN_SHIFT | latest->communicator;
        const uint64_t *address = map_find(&matcher->holes, key, latest->instance);
        if (!address)
            continue;
        struct collective spare;
        struct collective *member =
            backlog_reach(&matcher->backlog, *address, &spare, sizeof spare, matcher->error);
        if (!member)
            return -1;
        /* Where a cut has put the members' counts out of step, their operations tend to differ. */
        member->root = member->operation == latest->operation ? root : 0;
        if (backlog_fill(&matcher->backlog, *address, member, sizeof *member, matcher->error))
            return -1;
        map_remove(&matcher->holes, key, latest->instance);
    }
    return 0;
}

/* Notes a new instance, after giving up on the oldest if too many wait. Their members get no root. */
static int make_room(struct matcher *matcher, const struct collective *newest)
{
    size_t hole_limit = HOLE_LIMIT + (size_t)matcher->stage.source.definitions->container_count;
    while (matcher->instance_count - matcher->oldest == RECENT_LIMIT || matcher->holes.count > hole_limit) {
        struct instance_key key = matcher->recent[matcher->oldest++ % RECENT_LIMIT];
        const uint64_t *instance = map_find(&matcher->instances, key.communicator, key.instance);
        if (!instance)
            continue;
        struct collective given_up = {.communicator = key.communicator, .instance = key.instance};
        if (!(uint32_t)*instance && fill_holes(matcher, &given_up, *instance >> TURN_SHIFT, 0))
            return -1;
        map_remove_found(&matcher->instances, instance);
    }
    matcher->recent[matcher->instance_count++ % RECENT_LIMIT] =
        (struct instance_key){newest->instance, newest->communicator};
    return 0;
}

static int add_collective(struct matcher *matcher, const struct event *event)
{
    const struct definitions *definitions = matcher->stage.source.definitions;
    const struct event *copy = batch_copy(&matcher->backlog.open.batch, event);
    if (!copy)
        return fail_memory(matcher->error);
    struct collective *collective = event_collective(copy);
    uint32_t members = definitions->communicators[collective->communicator].member_count;
    if (members == 0)
        return 0;
    uint64_t *count =
        map_insert(&matcher->counts, collective->communicator, process_of(definitions, event->container));
    if (!count)
        return fail_memory(matcher->error);
    collective->instance = *count = collective->instance ? collective->instance : *count + 1;
    if (!collective_has_root(collective->operation))
        return 0;

    if (!map_find(&matcher->instances, collective->communicator, collective->instance) &&
        make_room(matcher, collective))
        return -1;
    uint64_t *instance = map_insert(&matcher->instances, collective->communicator, collective->instance);
    if (!instance)
        return fail_memory(matcher->error);
    uint64_t turn = *instance >> TURN_SHIFT;
    uint32_t known_root = (uint32_t)*instance;
    collective->root = collective->root ? collective->root : known_root;
    *instance = (turn + 1) << TURN_SHIFT | collective->root;
    bool is_last = turn + 1 >= members;
    if (is_last)
        map_remove(&matcher->instances, collective->communicator, collective->instance);
    if (collective->root || is_last)
        return known_root ? 0 : fill_holes(matcher, collective, turn, collective->root);
    uint64_t *hole =
        map_insert(&matcher->holes, turn << TURN_SHIFT | collective->communicator, collective->instance);
    if (!hole)
        return fail_memory(matcher->error);
    *hole = backlog_open_hole(&matcher->backlog, collective);
    return 0;
}

static int end_gathering(struct matcher *matcher)
{
    struct event *event = &matcher->gathered.event;
    if (!event->container)
        return 0;
    const struct value *call =
        &matcher->stage.source.definitions->values[matcher->latest_calls[event->container]];
    matcher->gathered.collective.operation = collective_of_call(call->operation);
    int status = add_collective(matcher, event);
    event->container = 0;
    return status;
}

/* False if the field is no argument. */
static bool gather(struct matcher *matcher, const struct event *event, const struct field *field)
{
    const struct definitions *definitions = matcher->stage.source.definitions;
    const struct channel *channel = &definitions->channels[field->channel];
    if (!channel->argument || field->type == FIELD_TEXT)
        return false;
    struct collective *collective = &matcher->gathered.collective;
    if (!matcher->gathered.event.container) {
        matcher->gathered.event = (struct event){.time = event->time,
                                                 .container = event->container,
                                                 .size = sizeof matcher->gathered,
                                                 .kind = EVENT_COLLECTIVE};
        *collective = (struct collective){.duration = NO_DURATION};
    }
    int64_t number = field->type == FIELD_VALUE ? definitions->values[field->number].number : field->number;
    if (channel->argument == ARGUMENT_SENT) {
        collective->sent = number;
    } else if (channel->argument == ARGUMENT_RECEIVED) {
        collective->received = number;
    } else if (channel->argument == ARGUMENT_IS_ROOT) {
        collective->root = number ? event->container : 0;
    } else if (channel->flags & CHANNEL_COMMUNICATORS) {
        collective->communicator = (uint64_t)number <= definitions->communicator_count ? (uint32_t)number : 0;
    } else {
        uint32_t application = definitions->containers[process_of(definitions, event->container)].parent;
        const uint64_t *id = map_find(&matcher->communicators, application, (uint64_t)number);
        id = id ? id : map_find(&matcher->communicators, 0, (uint64_t)number);
        collective->communicator = id ? (uint32_t)*id : 0;
    }
    return true;
}

/* Passes an event on, less the arguments that it holds. */
static int add_event(struct matcher *matcher, const struct event *event)
{
    struct field own = event->kind == EVENT_POINT ? point_as_field(event) : (struct field){0};
    bool is_argument = gather(matcher, event, &own);
    if (ARRAY_RESERVE(matcher->fields, matcher->field_capacity, event->field_count))
        return -1;
    size_t count = 0;
    for (size_t i = 0; i < event->field_count; i++) {
        if (!gather(matcher, event, &event_fields(event)[i]))
            matcher->fields[count++] = event_fields(event)[i];
    }
    if (count == 0 && (is_argument || (event->field_count && !event->channel && event->kind == EVENT_POINT)))
        return 0;
    struct event *copy = batch_copy_with_fields(&matcher->backlog.open.batch, event, matcher->fields, count);
    if (!copy)
        return -1;
    if (is_argument)
        copy->channel = copy->value = 0;
    return 0;
}

static int match_batch(struct matcher *matcher)
{
    const struct value *values = matcher->stage.source.definitions->values;
    const struct event *gathered = &matcher->gathered.event;
    FOR_EACH_EVENT(event, &matcher->in)
    {
        bool is_call = values[event->value].paradigm == PARADIGM_MPI;
        /* Arguments may come just before their call's entry, and so just after the exit of another. */
        bool leaves_call =
            is_call && event->kind == EVENT_POP && values[event->value].activity == ACTIVITY_COLLECTIVE;
        if ((leaves_call || event->time != gathered->time || event->container != gathered->container) &&
            end_gathering(matcher))
            return -1;
        if (is_call && event->kind == EVENT_PUSH)
            matcher->latest_calls[event->container] = event->value;
        if (event->kind == EVENT_COLLECTIVE ? add_collective(matcher, event)
                                            : add_event(matcher, event) && fail_memory(matcher->error))
            return -1;
    }
    return 0;
}

static int matcher_next(struct source *source, struct batch *batch, struct error *error)
{
    struct matcher *matcher = (struct matcher *)source;
    struct backlog *backlog = &matcher->backlog;
    matcher->error = error;
    int status = backlog_take(backlog, batch, error);
    if (status || backlog->sealed)
        return status;
    status = source_next(matcher->stage.input, &matcher->in, error);
    if (status < 0 || (status ? match_batch(matcher) : end_gathering(matcher)) ||
        backlog_push(backlog, error))
        return -1;
    backlog->sealed = status == 0;
    return 1;
}

static void matcher_release(struct stage *stage)
{
    struct matcher *matcher = (struct matcher *)stage;
    batch_release(&matcher->in);
    backlog_release(&matcher->backlog);
    free(matcher->latest_calls);
    free(matcher->fields);
    free(matcher->recent);
    map_release(&matcher->communicators);
    map_release(&matcher->counts);
    map_release(&matcher->instances);
    map_release(&matcher->holes);
}

struct source *match_collectives(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct matcher), matcher_next, matcher_release, 0};
    struct matcher *matcher = stage_create(&class, input, error);
    if (!matcher)
        return NULL;
    struct source *source = &matcher->stage.source;
    const struct definitions *definitions = source->definitions;
    matcher->backlog = (struct backlog){.run = source->run, .memory = run_share(source->run, SHARE_BACKLOG)};
    matcher->latest_calls = calloc(definitions->container_count + (size_t)1, sizeof *matcher->latest_calls);
    matcher->recent = calloc(RECENT_LIMIT, sizeof *matcher->recent);
    bool lacks_memory = !matcher->latest_calls || !matcher->recent;
    for (uint32_t id = 1; id <= definitions->communicator_count && !lacks_memory; id++) {
        const struct communicator *communicator = &definitions->communicators[id];
        uint64_t *slot =
            map_insert(&matcher->communicators, communicator->application, (uint64_t)communicator->number);
        lacks_memory = !slot;
        if (slot)
            *slot = id;
    }
    if (!lacks_memory)
        return source;
    source_destroy(source);
    fail_memory(error);
    return NULL;
}
