#include "formats/otf2/catalogue.h"

#include <stdlib.h>

#include "base/array.h"

/* An entry's key is an id. Its subkey is an OTF2_Type for a name, or else one of these. */
enum section {
    SECTION_LOCATION = 256, /* its index */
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

struct intercomm {
    uint32_t sides[2];
};

union entry {
    uint64_t number;
    const void *pointer;
};

static OTF2_CallbackCode put(struct catalogue *catalogue, unsigned section, uint64_t id, union entry entry)
{
    uint64_t *slot = catalogue->failed ? NULL : map_insert(&catalogue->entries, id, section);
    if (!slot) {
        catalogue->failed = true;
        return OTF2_CALLBACK_INTERRUPT;
    }
    *slot = entry.number;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode put_number(struct catalogue *catalogue, unsigned section, uint64_t id,
                                    uint64_t number)
{
    return put(catalogue, section, id, (union entry){.number = number});
}

static OTF2_CallbackCode put_pointer(struct catalogue *catalogue, unsigned section, uint64_t id,
                                     const void *pointer)
{
    union entry entry = {0};
    entry.pointer = pointer;
    return put(catalogue, section, id, entry);
}

static const void *find_pointer(const struct catalogue *catalogue, unsigned section, uint64_t id)
{
    const uint64_t *slot = map_find(&catalogue->entries, id, section);
    return slot ? (union entry){.number = *slot}.pointer : NULL;
}

static uint32_t find_id(const struct catalogue *catalogue, unsigned section, uint64_t id)
{
    const uint64_t *slot = map_find(&catalogue->entries, id, section);
    return slot ? (uint32_t)*slot : OTF2_UNDEFINED_UINT32;
}

static void *keep(struct catalogue *catalogue, const void *bytes, size_t size)
{
    void *copy = arena_allocate(&catalogue->arena, size + 1);
    if (!copy)
        catalogue->failed = true;
    else if (size > 0)
        memcpy(copy, bytes, size);
    return copy;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset,
                                  uint64_t length SINCE_OTF2_3(, uint64_t date))
{
    struct catalogue *catalogue = data;
    (void)length SINCE_OTF2_3(, (void)date);
    catalogue->resolution = resolution;
    catalogue->offset = offset;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    return put_pointer(data, OTF2_TYPE_STRING, id, keep(data, text, strlen(text)));
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events, OTF2_LocationGroupRef group)
{
    struct catalogue *catalogue = data;
    (void)name, (void)type;
    if (id == OTF2_UNDEFINED_LOCATION)
        return OTF2_CALLBACK_SUCCESS;
    uint32_t place = find_id(catalogue, SECTION_LOCATION, id);
    if (place == OTF2_UNDEFINED_UINT32) {
        if (ARRAY_RESERVE(catalogue->locations, catalogue->location_capacity,
                          catalogue->location_count + 1)) {
            catalogue->failed = true;
            return OTF2_CALLBACK_INTERRUPT;
        }
        place = (uint32_t)catalogue->location_count++;
    }
    catalogue->locations[place] = (struct location){id, group, place, events == 0};
    return put_number(catalogue, SECTION_LOCATION, id, place);
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t count,
                                  const uint64_t *members)
{
    (void)name;
    bool has_ranks = type == OTF2_GROUP_TYPE_COMM_GROUP || type == OTF2_GROUP_TYPE_COMM_SELF;
    if (!has_ranks && type != OTF2_GROUP_TYPE_COMM_LOCATIONS && type != OTF2_GROUP_TYPE_LOCATIONS)
        return OTF2_CALLBACK_SUCCESS;
    struct rank_group group = {keep(data, members, count * sizeof *members), count, type, paradigm,
                               (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0};
    const struct rank_group *kept = keep(data, &group, sizeof group);
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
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
    return put_pointer(data, SECTION_INTERCOMM, id, keep(data, &intercomm, sizeof intercomm));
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
    struct metric_class class = {keep(data, members, count * sizeof *members), count};
    return put_pointer(data, SECTION_CLASS, id, keep(data, &class, sizeof class));
}

static OTF2_CallbackCode on_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef class,
                                     OTF2_LocationRef recorder, OTF2_MetricScope scope_type, uint64_t scope)
{
    (void)recorder, (void)scope_type, (void)scope;
    return put_number(data, SECTION_INSTANCE, id, class);
}

static OTF2_ErrorCode read_entries(struct catalogue *catalogue, OTF2_Reader *reader, uint64_t count)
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
    return libotf2_read_globals(reader, callbacks, catalogue, count);
}

static int compare_locations(const void *first, const void *second)
{
    const struct location *a = first;
    const struct location *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static void sort_locations(struct catalogue *catalogue)
{
    if (catalogue->location_count > 0)
        qsort(catalogue->locations, catalogue->location_count, sizeof(struct location), compare_locations);
    for (size_t i = 0; i < catalogue->location_count; i++)
        (void)put_number(catalogue, SECTION_LOCATION, catalogue->locations[i].id, i);
}

static uint64_t side_key(uint32_t communicator, const struct location *location)
{
    return (uint64_t)communicator << 32U | location->group;
}

static void note_first_side(struct catalogue *catalogue, uint32_t communicator)
{
    const struct intercomm *intercomm = find_pointer(catalogue, SECTION_INTERCOMM, communicator);
    const struct rank_group *group = catalogue_group(catalogue, intercomm->sides[0]);
    for (uint32_t rank = 0; group && rank < group->count; rank++) {
        const struct location *member = catalogue_member(catalogue, group, rank);
        if (member)
            (void)put_number(catalogue, SECTION_FIRST_SIDE, side_key(communicator, member), 1);
    }
}

/* The ids are collected first, because a map cannot be walked while it grows. */
static void note_sides(struct catalogue *catalogue)
{
    uint32_t *ids = NULL;
    size_t count = 0;
    size_t capacity = 0;
    uint64_t id = 0;
    uint64_t section = 0;
    for (size_t cursor = 0; map_next(&catalogue->entries, &cursor, &id, &section);) {
        if (section != SECTION_INTERCOMM)
            continue;
        if (ARRAY_RESERVE(ids, capacity, count + 1))
            catalogue->failed = true;
        else
            ids[count++] = (uint32_t)id;
    }
    for (size_t i = 0; i < count; i++)
        note_first_side(catalogue, ids[i]);
    free(ids);
}

OTF2_ErrorCode catalogue_fill(struct catalogue *catalogue, OTF2_Reader *reader, uint64_t count)
{
    OTF2_ErrorCode code = read_entries(catalogue, reader, count);
    sort_locations(catalogue);
    note_sides(catalogue);
    return code;
}

void catalogue_release(struct catalogue *catalogue)
{
    free(catalogue->locations);
    map_release(&catalogue->entries);
    arena_release(&catalogue->arena);
}

void catalogue_add_name(struct catalogue *catalogue, OTF2_Type type, uint64_t id, const char *name)
{
    (void)put_pointer(catalogue, type, id, name);
}

const char *catalogue_name(const struct catalogue *catalogue, OTF2_Type type, uint64_t id)
{
    return find_pointer(catalogue, type, id);
}

const struct rank_group *catalogue_group(const struct catalogue *catalogue, uint32_t id)
{
    const struct rank_group *group = find_pointer(catalogue, SECTION_GROUP, id);
    return group ? group : find_pointer(catalogue, SECTION_LOCATION_GROUP, id);
}

const struct metric_class *catalogue_metric(const struct catalogue *catalogue, uint32_t id)
{
    const struct metric_class *class = find_pointer(catalogue, SECTION_CLASS, id);
    return class ? class : find_pointer(catalogue, SECTION_CLASS, find_id(catalogue, SECTION_INSTANCE, id));
}

static const struct location *location_at(const struct catalogue *catalogue, const struct rank_group *group,
                                          uint64_t index)
{
    if (!group || index >= group->count)
        return NULL;
    uint32_t place = find_id(catalogue, SECTION_LOCATION, group->members[index]);
    return place == OTF2_UNDEFINED_UINT32 ? NULL : &catalogue->locations[place];
}

static const struct location *location_in_world(const struct catalogue *catalogue,
                                                const struct rank_group *group, uint64_t index)
{
    return location_at(catalogue, find_pointer(catalogue, SECTION_WORLD, group->paradigm), index);
}

const struct location *catalogue_member(const struct catalogue *catalogue, const struct rank_group *group,
                                        uint32_t rank)
{
    if (group->type != OTF2_GROUP_TYPE_COMM_GROUP)
        return location_at(catalogue, group, rank);
    return rank < group->count ? location_in_world(catalogue, group, group->members[rank]) : NULL;
}

/* In an intercommunicator, ranks are those of the other side. */
static uint32_t group_of_peers(const struct catalogue *catalogue, const struct location *self,
                               uint32_t communicator)
{
    uint32_t group = find_id(catalogue, SECTION_COMM, communicator);
    if (group != OTF2_UNDEFINED_GROUP)
        return group;
    const struct intercomm *intercomm = find_pointer(catalogue, SECTION_INTERCOMM, communicator);
    if (!intercomm)
        return OTF2_UNDEFINED_GROUP;
    bool is_first = map_find(&catalogue->entries, side_key(communicator, self), SECTION_FIRST_SIDE) != NULL;
    return intercomm->sides[is_first ? 1 : 0];
}

const struct location *catalogue_peer(const struct catalogue *catalogue, const struct location *self,
                                      uint32_t communicator, uint32_t rank)
{
    const struct rank_group *group =
        catalogue_group(catalogue, group_of_peers(catalogue, self, communicator));
    if (!group)
        return NULL;
    if (group->type == OTF2_GROUP_TYPE_COMM_SELF)
        return rank == 0 ? self : NULL;
    if (group->type == OTF2_GROUP_TYPE_COMM_GROUP && group->has_global_ranks)
        return location_in_world(catalogue, group, rank);
    return catalogue_member(catalogue, group, rank);
}

uint32_t catalogue_window_communicator(const struct catalogue *catalogue, uint32_t window)
{
    return find_id(catalogue, SECTION_WINDOW, window);
}
