#include "formats/otf2/read/registry.h"

#include <stdlib.h>

#include "base/array.h"

/* An entry's key is an id. Its subkey is an OTF2_Type for a name, or else one of these. */
enum section {
    SECTION_LOCATION = 256, /* its index */
    SECTION_MAIN_LOCATION,  /* by location group: the index of its first thread, or else location */
    SECTION_GROUP,
    /* EZTrace gives one id to a group of locations and to a group of ranks. */
    SECTION_LOCATION_GROUP,
    SECTION_WORLD, /* by paradigm: the locations that its ranks stand for */
    SECTION_COMM,  /* its group */
    SECTION_INTERCOMM,
    SECTION_WINDOW, /* its communicator */
    SECTION_CLASS,
    SECTION_INSTANCE, /* its class */
    /* The key is an intercommunicator and a location group that is on its first side. */
    SECTION_FIRST_SIDE,
};

/* OTF2 3.2's COMM_LOCATION_GROUPS. Older libraries lack the name, but pass the number on. */
enum { GROUP_OF_PROCESSES = 7 };

struct intercomm {
    uint32_t sides[2];
};

union entry {
    uint64_t number;
    const void *pointer;
};

static OTF2_CallbackCode put_entry(struct registry *registry, unsigned section, uint64_t id,
                                   union entry entry)
{
    uint64_t *slot = registry->failed ? NULL : map_insert(&registry->entries, id, section);
    if (!slot) {
        registry->failed = true;
        return OTF2_CALLBACK_INTERRUPT;
    }
    *slot = entry.number;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode put_number(struct registry *registry, unsigned section, uint64_t id, uint64_t number)
{
    return put_entry(registry, section, id, (union entry){.number = number});
}

static OTF2_CallbackCode put_pointer(struct registry *registry, unsigned section, uint64_t id,
                                     const void *pointer)
{
    union entry entry = {0};
    entry.pointer = pointer;
    return put_entry(registry, section, id, entry);
}

static const void *find_pointer(const struct registry *registry, unsigned section, uint64_t id)
{
    const uint64_t *slot = map_find(&registry->entries, id, section);
    return slot ? (union entry){.number = *slot}.pointer : NULL;
}

static uint32_t find_id(const struct registry *registry, unsigned section, uint64_t id)
{
    const uint64_t *slot = map_find(&registry->entries, id, section);
    return slot ? (uint32_t)*slot : OTF2_UNDEFINED_UINT32;
}

static void *copy_to_registry(struct registry *registry, const void *bytes, size_t size)
{
    void *copy = arena_allocate(&registry->arena, size + 1);
    if (!copy)
        registry->failed = true;
    else if (size > 0)
        memcpy(copy, bytes, size);
    return copy;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset,
                                  uint64_t length SINCE_OTF2_3(, uint64_t date))
{
    struct registry *registry = data;
    (void)length SINCE_OTF2_3(, (void)date);
    registry->resolution = resolution;
    registry->offset = offset;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    return put_pointer(data, OTF2_TYPE_STRING, id, copy_to_registry(data, text, strlen(text)));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events, OTF2_LocationGroupRef group)
{
    struct registry *registry = data;
    (void)name;
    if (id == OTF2_UNDEFINED_LOCATION)
        return OTF2_CALLBACK_SUCCESS;
    uint32_t place = find_id(registry, SECTION_LOCATION, id);
    if (place == OTF2_UNDEFINED_UINT32) {
        if (ARRAY_RESERVE(registry->locations, registry->location_capacity, registry->location_count + 1)) {
            registry->failed = true;
            return OTF2_CALLBACK_INTERRUPT;
        }
        place = (uint32_t)registry->location_count++;
    }
    registry->locations[place] =
        (struct location){id, group, place, events == 0, type == OTF2_LOCATION_TYPE_CPU_THREAD};
    return put_number(registry, SECTION_LOCATION, id, place);
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t count,
                                  const uint64_t *members)
{
    (void)name;
    bool has_ranks = type == OTF2_GROUP_TYPE_COMM_GROUP || type == OTF2_GROUP_TYPE_COMM_SELF;
    bool is_world = type == OTF2_GROUP_TYPE_COMM_LOCATIONS || type == GROUP_OF_PROCESSES;
    if (!has_ranks && !is_world && type != OTF2_GROUP_TYPE_LOCATIONS)
        return OTF2_CALLBACK_SUCCESS;
    struct rank_group group = {copy_to_registry(data, members, count * sizeof *members), count, type,
                               paradigm, (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0};
    const struct rank_group *kept = copy_to_registry(data, &group, sizeof group);
    if (is_world)
        (void)put_pointer(data, SECTION_WORLD, paradigm, kept);
    return put_pointer(data, has_ranks ? SECTION_GROUP : SECTION_LOCATION_GROUP, id, kept);
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                 OTF2_CommRef parent SINCE_OTF2_3(, OTF2_CommFlag flags))
{
    (void)name, (void)parent SINCE_OTF2_3(, (void)flags);
    return put_number(data, SECTION_COMM, id, group);
}

#if OTF2_VERSION_MAJOR >= 3
static OTF2_CallbackCode on_intercomm(void *data, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef first,
                                      OTF2_GroupRef second, OTF2_CommRef common, OTF2_CommFlag flags)
{
    (void)name, (void)common, (void)flags;
    struct intercomm intercomm = {{first, second}};
    return put_pointer(data, SECTION_INTERCOMM, id, copy_to_registry(data, &intercomm, sizeof intercomm));
}
#endif

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name,
                                   OTF2_CommRef communicator SINCE_OTF2_3(, OTF2_RmaWinFlag flags))
{
    (void)name SINCE_OTF2_3(, (void)flags);
    return put_number(data, SECTION_WINDOW, id, communicator);
}

static OTF2_CallbackCode on_class(void *data, OTF2_MetricRef id, uint8_t count,
                                  const OTF2_MetricMemberRef *members, OTF2_MetricOccurrence occurrence,
                                  OTF2_RecorderKind recorder)
{
    (void)occurrence, (void)recorder;
    struct metric_class class = {copy_to_registry(data, members, count * sizeof *members), count};
    return put_pointer(data, SECTION_CLASS, id, copy_to_registry(data, &class, sizeof class));
}

static OTF2_CallbackCode on_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef class,
                                     OTF2_LocationRef recorder, OTF2_MetricScope scope_type, uint64_t scope)
{
    (void)recorder, (void)scope_type, (void)scope;
    return put_number(data, SECTION_INSTANCE, id, class);
}

static OTF2_ErrorCode read_entries(struct registry *registry, OTF2_Reader *reader, uint64_t count)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    if (!callbacks)
        return OTF2_ERROR_MEM_ALLOC_FAILED;
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    SINCE_OTF2_3(OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_intercomm);)
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_instance);
    return libotf2_read_globals(reader, callbacks, registry, count);
}

static int compare_locations(const void *first, const void *second)
{
    const struct location *a = first;
    const struct location *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static uint64_t side_key(uint32_t communicator, const struct location *location)
{
    return (uint64_t)communicator << 32U | location->group;
}

static void note_first_side(struct registry *registry, uint32_t communicator)
{
    const struct intercomm *intercomm = find_pointer(registry, SECTION_INTERCOMM, communicator);
    const struct rank_group *group = registry_group(registry, intercomm->sides[0]);
    for (uint32_t rank = 0; group && rank < group->count; rank++) {
        const struct location *member = registry_member(registry, group, rank);
        if (member)
            (void)put_number(registry, SECTION_FIRST_SIDE, side_key(communicator, member), 1);
    }
}

/* The ids are collected first, because a map cannot be walked while it grows. */
static void note_sides(struct registry *registry)
{
    uint32_t *ids = NULL;
    size_t count = 0;
    size_t capacity = 0;
    uint64_t id = 0;
    uint64_t section = 0;
    for (size_t cursor = 0; map_next(&registry->entries, &cursor, &id, &section);) {
        if (section != SECTION_INTERCOMM)
            continue;
        if (ARRAY_RESERVE(ids, capacity, count + 1))
            registry->failed = true;
        else
            ids[count++] = (uint32_t)id;
    }
    for (size_t i = 0; i < count; i++)
        note_first_side(registry, ids[i]);
    free(ids);
}

OTF2_ErrorCode registry_fill(struct registry *registry, OTF2_Reader *reader, uint64_t count)
{
    OTF2_ErrorCode code = read_entries(registry, reader, count);
    if (registry->location_count > 0)
        qsort(registry->locations, registry->location_count, sizeof(struct location), compare_locations);
    for (size_t i = 0; i < registry->location_count; i++) {
        const struct location *location = &registry->locations[i];
        uint32_t first = find_id(registry, SECTION_MAIN_LOCATION, location->group);
        if (first == OTF2_UNDEFINED_UINT32 || (location->is_thread && !registry->locations[first].is_thread))
            (void)put_number(registry, SECTION_MAIN_LOCATION, location->group, i);
        (void)put_number(registry, SECTION_LOCATION, location->id, i);
    }
    note_sides(registry);
    return code;
}

void registry_release(struct registry *registry)
{
    free(registry->locations);
    map_release(&registry->entries);
    arena_release(&registry->arena);
}

void registry_add_name(struct registry *registry, OTF2_Type type, uint64_t id, const char *name)
{
    (void)put_pointer(registry, type, id, name);
}

const char *registry_name(const struct registry *registry, OTF2_Type type, uint64_t id)
{
    return find_pointer(registry, type, id);
}

const struct rank_group *registry_group(const struct registry *registry, uint32_t id)
{
    const struct rank_group *group = find_pointer(registry, SECTION_GROUP, id);
    return group ? group : find_pointer(registry, SECTION_LOCATION_GROUP, id);
}

const struct metric_class *registry_metric(const struct registry *registry, uint32_t id)
{
    const struct metric_class *class = find_pointer(registry, SECTION_CLASS, id);
    return class ? class : find_pointer(registry, SECTION_CLASS, find_id(registry, SECTION_INSTANCE, id));
}

static const struct location *location_at(const struct registry *registry, const struct rank_group *group,
                                          uint64_t index)
{
    if (!group || index >= group->count)
        return NULL;
    unsigned section = group->type == GROUP_OF_PROCESSES ? SECTION_MAIN_LOCATION : SECTION_LOCATION;
    uint32_t place = find_id(registry, section, group->members[index]);
    return place == OTF2_UNDEFINED_UINT32 ? NULL : &registry->locations[place];
}

static const struct location *location_in_world(const struct registry *registry,
                                                const struct rank_group *group, uint64_t index)
{
    return location_at(registry, find_pointer(registry, SECTION_WORLD, group->paradigm), index);
}

const struct location *registry_member(const struct registry *registry, const struct rank_group *group,
                                       uint32_t rank)
{
    if (group->type != OTF2_GROUP_TYPE_COMM_GROUP)
        return location_at(registry, group, rank);
    return rank < group->count ? location_in_world(registry, group, group->members[rank]) : NULL;
}

/* In an intercommunicator, ranks are those of the other side. */
static uint32_t group_of_peers(const struct registry *registry, const struct location *self,
                               uint32_t communicator)
{
    uint32_t group = find_id(registry, SECTION_COMM, communicator);
    if (group != OTF2_UNDEFINED_GROUP)
        return group;
    const struct intercomm *intercomm = find_pointer(registry, SECTION_INTERCOMM, communicator);
    if (!intercomm)
        return OTF2_UNDEFINED_GROUP;
    bool is_first = map_find(&registry->entries, side_key(communicator, self), SECTION_FIRST_SIDE) != NULL;
    return intercomm->sides[is_first ? 1 : 0];
}

const struct location *registry_peer(const struct registry *registry, const struct location *self,
                                     uint32_t communicator, uint32_t rank)
{
    const struct rank_group *group = registry_group(registry, group_of_peers(registry, self, communicator));
    if (!group)
        return NULL;
    if (group->type == OTF2_GROUP_TYPE_COMM_SELF)
        return rank == 0 ? self : NULL;
    if (group->type == OTF2_GROUP_TYPE_COMM_GROUP && group->has_global_ranks)
        return location_in_world(registry, group, rank);
    return registry_member(registry, group, rank);
}

uint32_t registry_window_communicator(const struct registry *registry, uint32_t window)
{
    return find_id(registry, SECTION_WINDOW, window);
}
