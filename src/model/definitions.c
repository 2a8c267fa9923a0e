#include "model/definitions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"

enum { LARGEST_COLOUR = 0xffffff };

const struct container blank_container = {.name = "", .type = "", .number = NO_NUMBER};
const struct channel blank_channel = {.name = "",
                                      .unit = "",
                                      .description = "",
                                      .identity = "",
                                      .number = NO_NUMBER,
                                      .precision = -1,
                                      .colour = NO_COLOUR};
const struct value blank_value = {.label = "", .operation = "", .number = NO_NUMBER, .colour = NO_COLOUR};
const struct communicator blank_communicator = {.name = "", .number = NO_NUMBER};

const char *const role_names[ROLE_COUNT] = {
    [ROLE_NONE] = "none",       [ROLE_NODE] = "node",
    [ROLE_CPU] = "cpu",         [ROLE_APPLICATION] = "application",
    [ROLE_PROCESS] = "process", [ROLE_THREAD] = "thread",
    [ROLE_STREAM] = "stream",   [ROLE_RESOURCE] = "resource",
};

const char *const activity_names[ACTIVITY_COUNT] = {
    [ACTIVITY_UNKNOWN] = "unknown",
    [ACTIVITY_IDLE] = "idle",
    [ACTIVITY_RUNNING] = "running",
    [ACTIVITY_NOT_CREATED] = "not_created",
    [ACTIVITY_RECEIVING] = "receiving",
    [ACTIVITY_SENDING] = "sending",
    [ACTIVITY_SYNCHRONIZING] = "synchronizing",
    [ACTIVITY_PROBING] = "probing",
    [ACTIVITY_SCHEDULING] = "scheduling",
    [ACTIVITY_WAITING] = "waiting",
    [ACTIVITY_BLOCKED] = "blocked",
    [ACTIVITY_POSTING_SEND] = "posting_send",
    [ACTIVITY_POSTING_RECEIVE] = "posting_receive",
    [ACTIVITY_IO] = "io",
    [ACTIVITY_COLLECTIVE] = "collective",
    [ACTIVITY_UNTRACED] = "untraced",
    [ACTIVITY_OTHER] = "other",
    [ACTIVITY_EXCHANGING] = "exchanging",
    [ACTIVITY_TRANSFER] = "transfer",
    [ACTIVITY_INHERITED] = "inherited",
    [ACTIVITY_LAUNCHING] = "launching",
    [ACTIVITY_ALLOCATING] = "allocating",
};

const char *const construct_names[CONSTRUCT_COUNT] = {"none",   "parallel", "loop", "sections",
                                                      "single", "barrier",  "task"};
const char *const paradigm_names[PARADIGM_COUNT] = {"none", "user", "mpi",  "openmp", "threads",
                                                    "cuda", "hip",  "nccl", "io"};
const char *const argument_names[ARGUMENT_COUNT] = {"none", "sent", "received", "is_root", "communicator"};

const char *const channel_kind_names[CHANNEL_KIND_COUNT] = {
    [CHANNEL_STATE] = "state", [CHANNEL_EVENT] = "event", [CHANNEL_COUNTER] = "counter",
    [CHANNEL_GAUGE] = "gauge", [CHANNEL_LINK] = "link",
};

static const struct {
    const char *name;
    uint32_t limit;
} kinds[] = {
    [DEFINITION_CONTAINER] = {"container", CONTAINER_LIMIT},
    [DEFINITION_CHANNEL] = {"channel", CHANNEL_LIMIT},
    [DEFINITION_VALUE] = {"value", VALUE_LIMIT},
    [DEFINITION_COMMUNICATOR] = {"communicator", COMMUNICATOR_LIMIT},
};

struct definitions *definitions_create(struct error *error)
{
    struct definitions *definitions = calloc(1, sizeof *definitions);
    if (!definitions || ARRAY_RESERVE(definitions->containers, definitions->container_capacity, 1) ||
        ARRAY_RESERVE(definitions->channels, definitions->channel_capacity, 1) ||
        ARRAY_RESERVE(definitions->values, definitions->value_capacity, 1) ||
        ARRAY_RESERVE(definitions->communicators, definitions->communicator_capacity, 1)) {
        definitions_destroy(definitions);
        fail_memory(error);
        return NULL;
    }
    definitions->facts.format = "";
    definitions->containers[0] = blank_container;
    definitions->channels[0] = blank_channel;
    definitions->values[0] = blank_value;
    definitions->communicators[0] = blank_communicator;
    return definitions;
}

void definitions_destroy(struct definitions *definitions)
{
    if (!definitions)
        return;
    free(definitions->containers);
    free(definitions->channels);
    free(definitions->values);
    free(definitions->communicators);
    free(definitions->changes);
    arena_release(&definitions->arena);
    free(definitions);
}

static int check_defined(enum definition_kind kind, uint32_t id, uint32_t count, struct error *error)
{
    return id <= count ? 0 : fail(error, "%s %" PRIu32 " is not defined", kinds[kind].name, id);
}

static int check_container_id(const struct definitions *definitions, uint32_t id, struct error *error)
{
    return check_defined(DEFINITION_CONTAINER, id, definitions->container_count, error);
}

static int check_choice(const char *what, unsigned choice, unsigned count, struct error *error)
{
    return choice < count ? 0 : fail(error, "%u is no %s", choice, what);
}

static int check_colour(int32_t colour, struct error *error)
{
    return colour == NO_COLOUR ? 0 : check_choice("colour", (unsigned)colour, LARGEST_COLOUR + 1, error);
}

/* Replaces *string by one that the definitions own: `former` if they are equal, so that
 * afterwards equal strings are equal pointers. */
static int keep_string(struct definitions *definitions, const char **string, const char *former,
                       struct error *error)
{
    struct text text = text_of(*string ? *string : "");
    if (text.length > NAME_LENGTH_LIMIT)
        return fail(error, "a name has %zu bytes; the limit is %d", text.length, NAME_LENGTH_LIMIT);
    *string = text_is(text, former) ? former : arena_copy(&definitions->arena, text);
    return *string ? 0 : fail_memory(error);
}

void definitions_watch(struct definitions *definitions, struct watcher *watcher)
{
    watcher->next = definitions->watchers;
    definitions->watchers = watcher;
}

void definitions_unwatch(struct definitions *definitions, struct watcher *watcher)
{
    struct watcher **link = &definitions->watchers;
    while (*link != watcher)
        link = &(*link)->next;
    *link = watcher->next;
}

static void announce_change(const struct definitions *definitions)
{
    for (struct watcher *watcher = definitions->watchers; watcher; watcher = watcher->next)
        watcher->before_change(watcher);
}

static int log_change(struct definitions *definitions, enum definition_kind kind, uint32_t id,
                      struct error *error)
{
    if (definitions->change_count >= DEFINITION_CHANGE_LIMIT)
        return fail(error, "definitions are added or amended more than %d times", DEFINITION_CHANGE_LIMIT);
    if (ARRAY_RESERVE(definitions->changes, definitions->change_capacity, definitions->change_count + 1))
        return fail_memory(error);
    definitions->changes[definitions->change_count++] = (struct definition_change){kind, id};
    return 0;
}

/* One of the four arrays. */
struct kind_array {
    enum definition_kind kind;
    void *items_address;
    size_t item_size;
    uint32_t *count;
    size_t *capacity;
};

/* Stores `item` at `id`, or at a new id if that is 0, and logs the change. Gives the id, or 0. */
static uint32_t store_item(struct definitions *definitions, struct kind_array kind_array, uint32_t id,
                           const void *item, struct error *error)
{
    announce_change(definitions);
    uint32_t place = id ? id : *kind_array.count + 1;
    if (place > kinds[kind_array.kind].limit) {
        fail(error, "the trace has more than %" PRIu32 " %ss", kinds[kind_array.kind].limit,
             kinds[kind_array.kind].name);
        return 0;
    }
    if (array_grow(kind_array.items_address, kind_array.capacity, (size_t)place + 1, kind_array.item_size)) {
        fail_memory(error);
        return 0;
    }
    if (log_change(definitions, kind_array.kind, place, error))
        return 0;
    if (!id)
        *kind_array.count = place;
    char *items;
    memcpy((void *)&items, kind_array.items_address, sizeof items);
    memcpy(items + place * kind_array.item_size, item, kind_array.item_size);
    return place;
}

static int check_container(const struct definitions *definitions, uint32_t id,
                           const struct container *container, struct error *error)
{
    if (check_container_id(definitions, id, error) ||
        check_container_id(definitions, container->parent, error) ||
        check_container_id(definitions, container->host, error) ||
        check_choice("role", container->role, ROLE_COUNT, error))
        return -1;
    if (id && container->parent >= id)
        return fail(error, "the parent of container '%s' must be defined before it",
                    definitions->containers[id].name);
    unsigned depth = 1;
    for (uint32_t above = container->parent; above; above = definitions->containers[above].parent) {
        if (++depth > CONTAINER_DEPTH_LIMIT)
            return fail(error, "containers nest more than %d deep", CONTAINER_DEPTH_LIMIT);
    }
    return 0;
}

static bool same_container(const struct container *a, const struct container *b)
{
    return a->name == b->name && a->type == b->type && a->parent == b->parent && a->host == b->host &&
           a->role == b->role && a->flags == b->flags && a->number == b->number;
}

uint32_t define_container(struct definitions *definitions, uint32_t id, const struct container *container,
                          struct error *error)
{
    if (check_container(definitions, id, container, error))
        return 0;
    struct container kept = *container;
    const struct container *former = &definitions->containers[id];
    /* Neighbours mostly share their type, and so can share its string. */
    const char *likely_type = id ? former->type : definitions->containers[definitions->container_count].type;
    if (keep_string(definitions, &kept.name, former->name, error) ||
        keep_string(definitions, &kept.type, likely_type, error))
        return 0;
    if (id && same_container(&kept, former))
        return id;
    struct kind_array kind_array = {DEFINITION_CONTAINER, (void *)&definitions->containers, sizeof kept,
                                    &definitions->container_count, &definitions->container_capacity};
    return store_item(definitions, kind_array, id, &kept, error);
}

static bool same_channel(const struct channel *a, const struct channel *b)
{
    return a->name == b->name && a->unit == b->unit && a->description == b->description &&
           a->kind == b->kind && a->flags == b->flags && a->number == b->number &&
           a->precision == b->precision && a->colour == b->colour && a->priority == b->priority &&
           a->outside == b->outside && a->identity == b->identity && a->argument == b->argument;
}

uint32_t define_channel(struct definitions *definitions, uint32_t id, const struct channel *channel,
                        struct error *error)
{
    if (check_defined(DEFINITION_CHANNEL, id, definitions->channel_count, error) ||
        check_choice("kind of channel", channel->kind, CHANNEL_KIND_COUNT, error) ||
        check_choice("activity", channel->outside, ACTIVITY_COUNT, error) ||
        check_choice("argument", channel->argument, ARGUMENT_COUNT, error) ||
        check_colour(channel->colour, error))
        return 0;
    struct channel kept = *channel;
    const struct channel *former = &definitions->channels[id];
    if (keep_string(definitions, &kept.name, former->name, error) ||
        keep_string(definitions, &kept.identity, former->identity, error) ||
        keep_string(definitions, &kept.unit, former->unit, error) ||
        keep_string(definitions, &kept.description, former->description, error))
        return 0;
    if (id && same_channel(&kept, former))
        return id;
    struct kind_array kind_array = {DEFINITION_CHANNEL, (void *)&definitions->channels, sizeof kept,
                                    &definitions->channel_count, &definitions->channel_capacity};
    return store_item(definitions, kind_array, id, &kept, error);
}

enum device_work value_device_work(const struct value *value)
{
    static const char *const operations[WORK_COUNT] = {"", "kernel", "copy", "async_copy"};
    if (value->paradigm < PARADIGM_CUDA || value->paradigm > PARADIGM_NCCL)
        return WORK_NONE;
    for (unsigned work = WORK_KERNEL; work < WORK_COUNT; work++) {
        if (strcmp(value->operation, operations[work]) == 0)
            return work;
    }
    return WORK_NONE;
}

enum activity value_activity(const struct value *value)
{
    enum device_work work = value->activity ? WORK_NONE : value_device_work(value);
    if (work == WORK_KERNEL)
        return value->paradigm == PARADIGM_NCCL ? ACTIVITY_COLLECTIVE : ACTIVITY_RUNNING;
    return work ? ACTIVITY_TRANSFER : value->activity;
}

enum construct value_construct(const struct value *value)
{
    unsigned construct = value->paradigm == PARADIGM_OPENMP ? CONSTRUCT_COUNT - 1 : CONSTRUCT_NONE;
    while (construct && strcmp(value->operation, construct_names[construct]) != 0)
        construct--;
    return construct;
}

static int check_value(const struct definitions *definitions, uint32_t id, const struct value *value,
                       struct error *error)
{
    if (check_defined(DEFINITION_VALUE, id, definitions->value_count, error) ||
        check_defined(DEFINITION_CHANNEL, value->channel, definitions->channel_count, error) ||
        check_choice("activity", value->activity, ACTIVITY_COUNT, error) ||
        check_choice("paradigm", value->paradigm, PARADIGM_COUNT, error) ||
        check_colour(value->colour, error))
        return -1;
    if (!value->channel)
        return fail(error, "a value has no channel");
    if (id && value->channel != definitions->values[id].channel)
        return fail(error, "value '%s' cannot move to another channel", definitions->values[id].label);
    return 0;
}

static bool same_value(const struct value *a, const struct value *b)
{
    return a->label == b->label && a->flags == b->flags && a->number == b->number && a->colour == b->colour &&
           a->activity == b->activity && a->paradigm == b->paradigm && a->operation == b->operation;
}

uint32_t define_value(struct definitions *definitions, uint32_t id, const struct value *value,
                      struct error *error)
{
    struct value kept = *value;
    if (check_value(definitions, id, value, error) ||
        keep_string(definitions, &kept.operation, definitions->values[id].operation, error) ||
        keep_string(definitions, &kept.label, definitions->values[id].label, error))
        return 0;
    if (id && same_value(&kept, &definitions->values[id]))
        return id;
    struct kind_array kind_array = {DEFINITION_VALUE, (void *)&definitions->values, sizeof kept,
                                    &definitions->value_count, &definitions->value_capacity};
    return store_item(definitions, kind_array, id, &kept, error);
}

static int check_communicator(const struct definitions *definitions, uint32_t id,
                              const struct communicator *communicator, struct error *error)
{
    if (check_defined(DEFINITION_COMMUNICATOR, id, definitions->communicator_count, error) ||
        check_container_id(definitions, communicator->application, error))
        return -1;
    if (communicator->member_count > MEMBER_LIMIT)
        return fail(error, "a communicator has more than %d members", MEMBER_LIMIT);
    for (uint32_t rank = 0; rank < communicator->member_count; rank++) {
        if (check_container_id(definitions, communicator->members[rank], error))
            return -1;
    }
    return 0;
}

/* As keep_string. */
static int keep_members(struct definitions *definitions, struct communicator *kept,
                        const struct communicator *former, struct error *error)
{
    size_t size = kept->member_count * sizeof *kept->members;
    if (size == 0) {
        kept->members = NULL;
    } else if (kept->member_count == former->member_count &&
               memcmp(kept->members, former->members, size) == 0) {
        kept->members = former->members;
    } else {
        uint32_t *members = arena_allocate(&definitions->arena, size);
        if (!members)
            return fail_memory(error);
        kept->members = memcpy(members, kept->members, size);
    }
    return 0;
}

static bool same_communicator(const struct communicator *a, const struct communicator *b)
{
    return a->name == b->name && a->application == b->application && a->number == b->number &&
           a->members == b->members && a->joins == b->joins &&
           memcmp(a->sides, b->sides, sizeof a->sides) == 0 &&
           memcmp(a->leaders, b->leaders, sizeof a->leaders) == 0;
}

uint32_t define_communicator(struct definitions *definitions, uint32_t id,
                             const struct communicator *communicator, struct error *error)
{
    if (check_communicator(definitions, id, communicator, error))
        return 0;
    struct communicator kept = *communicator;
    /* A new one is often a duplicate of the last, and then shares its members. */
    const struct communicator *former =
        &definitions->communicators[id ? id : definitions->communicator_count];
    if (keep_string(definitions, &kept.name, former->name, error) ||
        keep_members(definitions, &kept, former, error))
        return 0;
    if (id && same_communicator(&kept, former))
        return id;
    struct kind_array kind_array = {DEFINITION_COMMUNICATOR, (void *)&definitions->communicators, sizeof kept,
                                    &definitions->communicator_count, &definitions->communicator_capacity};
    return store_item(definitions, kind_array, id, &kept, error);
}

int define_facts(struct definitions *definitions, const struct trace_facts *facts, struct error *error)
{
    struct trace_facts kept = *facts;
    const struct trace_facts *former = &definitions->facts;
    if (keep_string(definitions, &kept.format, former->format, error))
        return -1;
    if (kept.flags == former->flags && kept.start == former->start && kept.end == former->end &&
        kept.epoch == former->epoch && kept.whole == former->whole && kept.format == former->format)
        return 0;
    announce_change(definitions);
    if (log_change(definitions, DEFINITION_FACTS, 0, error))
        return -1;
    definitions->facts = kept;
    return 0;
}
