#include "tdl/machine/properties.h"

#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"

struct channel_copy {
    struct channel channel;
    struct channel_habits habits;
};

/* A definition is changed as a copy, which then goes back through the model's checks. */
union copy {
    struct container container;
    struct channel_copy channel;
    struct value value;
    struct communicator communicator;
    struct trace_facts facts;
};

#define CONTAINER(name, storage, member) CELL_CONTAINER, name, storage, offsetof(struct container, member)
#define CHANNEL(name, storage, member) CELL_CHANNEL, name, storage, offsetof(struct channel_copy, member)
#define VALUE(name, storage, member) CELL_VALUE, name, storage, offsetof(struct value, member)
#define COMMUNICATOR(name, storage, member)                                                                  \
    CELL_COMMUNICATOR, name, storage, offsetof(struct communicator, member)
#define TRACE(name, storage, member) OWNER_TRACE, name, storage, offsetof(struct trace_facts, member)

const struct property properties[] = {
    {CONTAINER("id", STORE_SELF, name), 0, NULL},
    {CONTAINER("name", STORE_TEXT, name), 0, NULL},
    {CONTAINER("type", STORE_TEXT, type), 0, NULL},
    {CONTAINER("parent", STORE_ID, parent), CELL_CONTAINER, NULL},
    {CONTAINER("host", STORE_ID, host), CELL_CONTAINER, NULL},
    {CONTAINER("role", STORE_WORD, role), ROLE_COUNT, role_names},
    {CONTAINER("number", STORE_NUMBER, number), 0, NULL},
    {CONTAINER("placed", STORE_FLAG, flags), CONTAINER_PLACED, NULL},
    {CONTAINER("joins_child", STORE_FLAG, flags), CONTAINER_JOINS_CHILD, NULL},
    {CONTAINER("unnamed", STORE_FLAG, flags), CONTAINER_UNNAMED, NULL},

    {CHANNEL("id", STORE_SELF, channel), 0, NULL},
    {CHANNEL("name", STORE_TEXT, channel.name), 0, NULL},
    {CHANNEL("unit", STORE_TEXT, channel.unit), 0, NULL},
    {CHANNEL("description", STORE_TEXT, channel.description), 0, NULL},
    {CHANNEL("kind", STORE_WORD, channel.kind), CHANNEL_KIND_COUNT, channel_kind_names},
    {CHANNEL("number", STORE_NUMBER, channel.number), 0, NULL},
    {CHANNEL("precision", STORE_SMALL, channel.precision), 0, NULL},
    {CHANNEL("colour", STORE_SMALL, channel.colour), 0, NULL},
    {CHANNEL("priority", STORE_COUNT, channel.priority), 0, NULL},
    {CHANNEL("outside", STORE_WORD, channel.outside), ACTIVITY_COUNT, activity_names},
    {CHANNEL("verbatim", STORE_FLAG, channel.flags), CHANNEL_VERBATIM | CHANNEL_CODED, NULL},
    {CHANNEL("coded", STORE_FLAG, channel.flags), CHANNEL_CODED, NULL},
    {CHANNEL("regions", STORE_FLAG, channel.flags), CHANNEL_REGIONS, NULL},
    {CHANNEL("launches", STORE_FLAG, channel.flags), CHANNEL_LAUNCHES, NULL},
    {CHANNEL("requests", STORE_FLAG, channel.flags), CHANNEL_REQUESTS, NULL},
    {CHANNEL("identity", STORE_TEXT, channel.identity), 0, NULL},
    {CHANNEL("argument", STORE_WORD, channel.argument), ARGUMENT_COUNT, argument_names},
    {CHANNEL("state_records", STORE_FLAG, channel.flags), CHANNEL_ACTIVITIES, NULL},
    {CHANNEL("one_sided", STORE_FLAG, channel.flags), CHANNEL_ONE_SIDED, NULL},
    {CHANNEL("unnamed", STORE_FLAG, channel.flags), CHANNEL_UNNAMED, NULL},
    {CHANNEL("communicators", STORE_FLAG, channel.flags), CHANNEL_COMMUNICATORS, NULL},
    {CHANNEL("derived", STORE_FLAG, channel.flags), CHANNEL_DERIVED, NULL},
    {CHANNEL("cumulative", STORE_FLAG, habits.cumulative), 1, NULL},
    {CHANNEL("correlated", STORE_FLAG, habits.correlated), 1, NULL},
    {CHANNEL("chained", STORE_FLAG, habits.chained), 1, NULL},
    {CHANNEL("activity", STORE_WORD, habits.activity), ACTIVITY_COUNT, activity_names},

    {VALUE("id", STORE_SELF, label), 0, NULL},
    {VALUE("label", STORE_TEXT, label), 0, NULL},
    {VALUE("channel", STORE_ID, channel), CELL_CHANNEL, NULL},
    {VALUE("number", STORE_NUMBER, number), 0, NULL},
    {VALUE("colour", STORE_SMALL, colour), 0, NULL},
    {VALUE("activity", STORE_WORD, activity), ACTIVITY_COUNT, activity_names},
    {VALUE("paradigm", STORE_WORD, paradigm), PARADIGM_COUNT, paradigm_names},
    {VALUE("operation", STORE_TEXT, operation), 0, NULL},
    {VALUE("construct", STORE_CONSTRUCT, operation), CONSTRUCT_COUNT, construct_names},
    {VALUE("wiring", STORE_FLAG, flags), VALUE_WIRING, NULL},
    {VALUE("unnamed", STORE_FLAG, flags), VALUE_UNNAMED, NULL},

    {COMMUNICATOR("id", STORE_SELF, name), 0, NULL},
    {COMMUNICATOR("name", STORE_TEXT, name), 0, NULL},
    {COMMUNICATOR("application", STORE_ID, application), CELL_CONTAINER, NULL},
    {COMMUNICATOR("number", STORE_NUMBER, number), 0, NULL},
    {COMMUNICATOR("members", STORE_MEMBERS, members), 0, NULL},
    {COMMUNICATOR("joins", STORE_TRUTH, joins), 0, NULL},
    {COMMUNICATOR("side1", STORE_NUMBER, sides[0]), 0, NULL},
    {COMMUNICATOR("side2", STORE_NUMBER, sides[1]), 0, NULL},
    {COMMUNICATOR("leader1", STORE_NUMBER, leaders[0]), 0, NULL},
    {COMMUNICATOR("leader2", STORE_NUMBER, leaders[1]), 0, NULL},

    {TRACE("start", STORE_TIME, start), TRACE_HAS_START, NULL},
    {TRACE("end", STORE_TIME, end), TRACE_HAS_END, NULL},
    {TRACE("epoch", STORE_TIME, epoch), TRACE_HAS_EPOCH, NULL},
    {TRACE("format", STORE_TEXT, format), 0, NULL},
    {TRACE("whole", STORE_DIGEST, whole), 0, NULL},
    {TRACE("scattered", STORE_FLAG, flags), TRACE_SCATTERED, NULL},
    {0},
};

_Static_assert(sizeof(enum role) == sizeof(uint32_t) && sizeof(unsigned) == sizeof(uint32_t),
               "words and flags are stored as 32 bits");

unsigned property_type(const struct property *property)
{
    switch (property->storage) {
    case STORE_TEXT:
    case STORE_WORD:
    case STORE_CONSTRUCT:
        return TYPE_TEXT;
    case STORE_ID:
        return 1U << property->detail;
    case STORE_TIME:
        return TYPE_TIME;
    case STORE_MEMBERS:
        return TYPE_LIST;
    default:
        return TYPE_INTEGER;
    }
}

/* Id 0 gives a blank. */
static union copy copy_of(const struct machine *machine, enum cell_kind owner, uint32_t id)
{
    const struct definitions *definitions = machine->definitions;
    switch (owner) {
    case CELL_CONTAINER:
        return (union copy){.container = id ? definitions->containers[id] : blank_container};
    case CELL_CHANNEL:
        return (union copy){.channel = {id ? definitions->channels[id] : blank_channel,
                                        id ? machine->objects.habits[id] : (struct channel_habits){0}}};
    case CELL_VALUE:
        return (union copy){.value = id ? definitions->values[id] : blank_value};
    case CELL_COMMUNICATOR:
        return (union copy){.communicator = id ? definitions->communicators[id] : blank_communicator};
    default:
        return (union copy){.facts = definitions->facts};
    }
}

/* Gives the id, which is 1 for the trace, or 0 after an error. */
static uint32_t put_back(struct machine *machine, enum cell_kind owner, uint32_t id, const union copy *copy,
                         bool states_activity)
{
    switch (owner) {
    case CELL_CONTAINER:
        return define_container(machine->definitions, id, &copy->container, machine->error);
    case CELL_CHANNEL:
        id = objects_define_channel(machine, id, &copy->channel.channel);
        if (id)
            machine->objects.habits[id] = copy->channel.habits;
        return id;
    case CELL_VALUE:
        return objects_define_value(machine, id, &copy->value, states_activity);
    case CELL_COMMUNICATOR:
        return define_communicator(machine->definitions, id, &copy->communicator, machine->error);
    default:
        return define_facts(machine->definitions, &copy->facts, machine->error) == 0;
    }
}

static struct cell get_member(const union copy *copy, const struct property *property, uint32_t id)
{
    const void *member = (const char *)copy + property->offset;
    switch (property->storage) {
    case STORE_TEXT:
        return *(const char *const *)member ? cell_text(text_of(*(const char *const *)member))
                                            : cell_missing();
    case STORE_ID:
        return cell_handle(property->detail, *(const uint32_t *)member);
    case STORE_NUMBER:
        return *(const int64_t *)member == NO_NUMBER ? cell_missing()
                                                     : cell_integer(*(const int64_t *)member);
    case STORE_SMALL:
        return *(const int32_t *)member < 0 ? cell_missing() : cell_integer(*(const int32_t *)member);
    case STORE_COUNT:
        return cell_integer(*(const uint32_t *)member);
    case STORE_WORD:
        return cell_text(text_of(property->words[*(const uint32_t *)member]));
    case STORE_FLAG:
        return cell_integer((*(const uint32_t *)member & property->detail) == property->detail);
    case STORE_CONSTRUCT:
        return cell_text(text_of(construct_names[value_construct(&copy->value)]));
    case STORE_TRUTH:
        return cell_integer(*(const bool *)member);
    case STORE_TIME:
        return copy->facts.flags & property->detail ? cell_make(CELL_TIME, *(const int64_t *)member)
                                                    : cell_missing();
    case STORE_DIGEST:
        return cell_unsigned(*(const uint64_t *)member);
    default:
        return cell_integer(id);
    }
}

static int refuse_value(struct machine *machine, const struct property *property, const struct cell *value)
{
    char room[2 * NUMBER_ROOM];
    struct text text = cell_print(value, room);
    return machine_refuse(machine, "the property `%s` cannot be %.*s", property->name, TEXT_ARGUMENTS(text));
}

static int set_members(struct machine *machine, struct communicator *communicator, const struct cell *list)
{
    uint32_t count = list->kind == CELL_LIST ? list->length : 0;
    uint32_t *members = machine_allocate(machine, count * sizeof *members);
    if (!members || machine_spend(machine, 4 * (int64_t)count))
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        struct cell member = list->items[i];
        if (member.kind != CELL_MISSING && objects_container(machine, &member))
            return -1;
        members[i] = member.kind == CELL_MISSING ? 0 : (uint32_t)member.integer;
    }
    communicator->members = members;
    communicator->member_count = count;
    return 0;
}

static int set_word(struct machine *machine, const struct property *property, const struct cell *value,
                    uint32_t *member)
{
    *member = cell_word(value, property->words, property->detail);
    if (*member < property->detail)
        return 0;
    *member = 0;
    return value->kind == CELL_MISSING ? 0 : refuse_value(machine, property, value);
}

/* Short for an operation of OpenMP. */
static int set_construct(struct machine *machine, struct value *target, const struct property *property,
                         const struct cell *value)
{
    uint32_t construct = CONSTRUCT_NONE;
    if (set_word(machine, property, value, &construct))
        return -1;
    if (construct || value_construct(target)) {
        target->paradigm = construct ? PARADIGM_OPENMP : PARADIGM_NONE;
        target->operation = construct ? construct_names[construct] : "";
    }
    return 0;
}

static int set_time(struct machine *machine, union copy *copy, const struct property *property,
                    const struct cell *value)
{
    int64_t *member = (int64_t *)((char *)copy + property->offset);
    *member = 0;
    copy->facts.flags &= ~property->detail;
    if (value->kind == CELL_MISSING)
        return 0;
    copy->facts.flags |= property->detail;
    bool fits = clock_convert(&machine->program->clock, value, member) && *member <= INT64_MAX / 2 &&
                *member >= -(INT64_MAX / 2);
    return fits ? 0 : refuse_value(machine, property, value);
}

static int set_integer(struct machine *machine, void *member, const struct property *property,
                       const struct cell *value)
{
    bool missing = value->kind == CELL_MISSING,
         wide = property->storage == STORE_NUMBER || property->storage == STORE_DIGEST;
    if (!missing && (!cell_is_whole(value) || (!wide && (value->integer < 0 || value->integer > INT32_MAX))))
        return refuse_value(machine, property, value);
    int64_t blank = property->storage == STORE_NUMBER ? NO_NUMBER : -(property->storage == STORE_SMALL);
    if (wide)
        *(int64_t *)member = missing ? blank : value->integer;
    else
        *(int32_t *)member = (int32_t)(missing ? blank : value->integer);
    return 0;
}

static int set_member(struct machine *machine, union copy *copy, const struct property *property,
                      const struct cell *value)
{
    void *member = (char *)copy + property->offset;
    uint32_t *word = member;
    switch (property->storage) {
    case STORE_TEXT:
        *(const char **)member = value->kind == CELL_MISSING ? "" : objects_string(machine, value);
        return *(const char **)member ? 0 : -1;
    case STORE_ID:
        *word = value->kind == property->detail ? (uint32_t)value->integer : 0;
        return *word || value->kind == CELL_MISSING ? 0 : refuse_value(machine, property, value);
    case STORE_WORD:
        return set_word(machine, property, value, word);
    case STORE_CONSTRUCT:
        return set_construct(machine, &copy->value, property, value);
    case STORE_FLAG:
        *word = cell_is_true(value) ? *word | property->detail : *word & ~property->detail;
        return 0;
    case STORE_TRUTH:
        *(bool *)member = cell_is_true(value);
        return 0;
    case STORE_TIME:
        return set_time(machine, copy, property, value);
    case STORE_MEMBERS:
        return set_members(machine, &copy->communicator, value);
    case STORE_SELF:
        return machine_refuse(machine, "an id cannot be set");
    default:
        return set_integer(machine, member, property, value);
    }
}

/* The trace has no handle; the compiler passes an integer for it. */
static const struct property *property_of(struct machine *machine, const struct cell *owner)
{
    const struct property_choice *choice = machine->call->detail;
    const struct property *property =
        choice->by_owner[OWNER_TRACE] ? choice->by_owner[OWNER_TRACE] : choice->by_owner[owner->kind];
    if (!property)
        machine_refuse(machine, "%s has no property `%s`",
                       owner->kind ? cell_kind_names[owner->kind] : "what is missing", choice->name);
    return property;
}

static int get_property(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct property *property = property_of(machine, &arguments[0]);
    /* A cut swaps the trace's facts between batches, while helpers run. */
    if (!property || (machine->head_start && property->owner == OWNER_TRACE))
        return -1;
    union copy copy = copy_of(machine, property->owner, (uint32_t)arguments[0].integer);
    if (property->storage == STORE_MEMBERS) {
        struct cell *items = machine_allocate(machine, copy.communicator.member_count * sizeof *items);
        if (!items)
            return -1;
        for (uint32_t i = 0; i < copy.communicator.member_count; i++)
            items[i] = cell_handle(CELL_CONTAINER, copy.communicator.members[i]);
        *result = cell_list(items, copy.communicator.member_count);
        return 0;
    }
    *result = get_member(&copy, property, (uint32_t)arguments[0].integer);
    return 0;
}

static int set_property(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    const struct property *property = property_of(machine, &arguments[0]);
    if (!property || machine_will_define(machine))
        return -1;
    uint32_t id = (uint32_t)arguments[0].integer;
    union copy copy = copy_of(machine, property->owner, id);
    if (set_member(machine, &copy, property, &arguments[1]))
        return -1;
    if (property->owner == CELL_CHANNEL &&
        copy.channel.channel.kind != machine->definitions->channels[id].kind)
        return machine_refuse(machine, "a channel keeps its kind");
    if (property->owner == CELL_CONTAINER && strcmp(property->name, "name") == 0)
        copy.container.flags &= ~(unsigned)CONTAINER_UNNAMED;
    if (property->owner == CELL_CHANNEL && strcmp(property->name, "name") == 0)
        copy.channel.channel.flags &= ~(unsigned)CHANNEL_UNNAMED;
    if (property->owner == CELL_VALUE && strcmp(property->name, "label") == 0)
        copy.value.flags &= ~(unsigned)VALUE_UNNAMED;
    return put_back(machine, property->owner, id, &copy, property->words == activity_names) ? 0 : -1;
}

static int make_definition(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    enum { STEPS_OF_MAKING = 100 };
    const struct making *making = machine->call->detail;
    union copy copy = copy_of(machine, making->owner, 0);
    if (machine_will_define(machine) || machine_spend(machine, STEPS_OF_MAKING))
        return -1;
    for (uint32_t i = 0; i < machine->call->count; i++)
        if (arguments[i].kind != CELL_MISSING &&
            set_member(machine, &copy, making->properties[i], &arguments[i]))
            return -1;
    *result = cell_handle(making->owner, put_back(machine, making->owner, 0, &copy, true));
    return result->kind == CELL_MISSING ? -1 : 0;
}

const struct function property_commands[] = {
    {"get", "a", 0, get_property},
    {"set", "AA", 0, set_property},
    {"new", "A*", 0, make_definition},
    {0},
};
