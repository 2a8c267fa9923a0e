/* Names alone cannot distinguish the parts of one run from two runs of one program. An input shares the
 * containers of earlier ones unless both have events on the same channel at the same time. */
#include "base/array.h"
#include "edit/merge/merger.h"

/* A part's use of one channel in one of the draft's containers. */
struct claim {
    int64_t first, last;
    size_t part;
    size_t previous; /* from 1; 0 for none */
};

struct placing {
    struct merge *merge;
    const struct definitions *input;
    struct part *part;
    const struct usages *usages;
    uint32_t *ids;
    struct error *error;
};

static void set_key(const struct placing *placing, uint32_t id)
{
    const struct container *container = &placing->input->containers[id];
    int64_t numbers[] = {placing->part->group, placing->ids[container->parent], container->role,
                         container->flags, container->number};
    struct definition_index *index = &placing->merge->indexes[DEFINITION_CONTAINER];
    definition_index_set_key(index, container->name, numbers, COUNT_OF(numbers));
    buffer_append_string(&index->key, container->type);
}

/* Looks the input's containers up in its group. Gives whether any is there. */
static bool find_containers(const struct placing *placing)
{
    struct definition_index *index = &placing->merge->indexes[DEFINITION_CONTAINER];
    definition_index_begin_round(index);
    bool found = false;
    for (uint32_t id = 1; id <= placing->input->container_count; id++) {
        uint32_t parent = placing->input->containers[id].parent;
        set_key(placing, id);
        placing->ids[id] = !parent || placing->ids[parent] ? definition_index_take(index) : 0;
        found |= placing->ids[id] != 0;
    }
    return found;
}

static bool has_event(const struct placing *placing, uint32_t container, enum event_kind kind)
{
    const struct usage *life = usages_find(placing->usages, container, 0);
    return life && life->kinds & 1U << kind;
}

static bool is_destroyed(const struct placing *placing, uint32_t container)
{
    while (container && !has_event(placing, container, EVENT_DESTROY))
        container = placing->input->containers[container].parent;
    return container != 0;
}

/* A create rules out all earlier use, and a destroy or a state that stays open all later use.
 * A cut may have separated a container's create from records that come before it. */
static struct claim claim_of(const struct placing *placing, const struct usage *usage)
{
    bool is_stack = !(usage->kinds & (1U << EVENT_SET | 1U << EVENT_RESET));
    bool stays_open = usage->ends_inside || (is_stack && usage->depth > 0);
    bool has_lifetimes = !placing->part->is_cut;
    int64_t shift = placing->part->shift;
    return (struct claim){
        .first = has_lifetimes && has_event(placing, usage->container, EVENT_CREATE) ? INT64_MIN
                                                                                     : usage->first + shift,
        .last = stays_open || (has_lifetimes && is_destroyed(placing, usage->container))
                    ? INT64_MAX
                    : usage->last + shift,
        .part = placing->merge->part_count,
    };
}

static bool have_one_whole(const struct part *a, const struct part *b)
{
    return a->facts.whole && a->facts.whole == b->facts.whole && a->shift == b->shift &&
           a->facts.epoch == b->facts.epoch;
}

static bool clashes(const struct placing *placing, const struct usage *usage)
{
    const struct merge *merge = placing->merge;
    const uint64_t *latest = map_find(&merge->latest_claims, placing->ids[usage->container],
                                      placing->part->ids[DEFINITION_CHANNEL][usage->channel]);
    if (!latest)
        return false;
    struct claim own = claim_of(placing, usage);
    for (size_t number = *latest; number; number = merge->claims[number - 1].previous) {
        const struct claim *other = &merge->claims[number - 1];
        if (own.first < other->last && other->first < own.last &&
            !have_one_whole(placing->part, &merge->parts[other->part]))
            return true;
    }
    return false;
}

enum fit { FIT_UNRELATED, FIT_CLASHES, FIT_JOINS };

static enum fit try_group(const struct placing *placing)
{
    if (!find_containers(placing))
        return FIT_UNRELATED;
    bool has_data = false;
    bool shares_data = false;
    for (size_t i = 0; i < placing->usages->tracks.count; i++) {
        const struct usage *usage = &placing->usages->items[i];
        if (!usage->channel)
            continue;
        has_data = true;
        shares_data |= placing->ids[usage->container] != 0;
        if (clashes(placing, usage))
            return FIT_CLASHES;
    }
    return shares_data || !has_data ? FIT_JOINS : FIT_UNRELATED;
}

static int choose_group(const struct placing *placing)
{
    struct merge *merge = placing->merge;
    struct part *part = placing->part;
    const char *rival = NULL;
    for (part->group = 0; part->group < merge->group_count; part->group++) {
        enum fit fit = try_group(placing);
        if (fit == FIT_JOINS)
            return 0;
        if (fit == FIT_CLASHES && !rival)
            rival = merge->groups[part->group].name;
    }
    if (rival)
        report_note(merge->source.run->report,
                    "%s has containers of the same names as %s, at the same time; it is kept apart",
                    part->name, rival);
    if (ARRAY_RESERVE(merge->groups, merge->group_capacity, merge->group_count + 1))
        return fail_memory(placing->error);
    merge->groups[merge->group_count++] = (struct group){part->name, INT64_MAX, INT64_MIN, false};
    find_containers(placing);
    return 0;
}

static int add_container(const struct placing *placing, uint32_t id)
{
    struct merge *merge = placing->merge;
    struct container container = placing->input->containers[id];
    container.parent = placing->ids[container.parent];
    container.host = 0;
    uint32_t added = define_container(merge->draft, 0, &container, placing->error);
    if (!added)
        return -1;
    if (ARRAY_RESERVE(merge->members, merge->member_capacity, (size_t)added + 1))
        return fail_memory(placing->error);
    merge->members[added].group = placing->part->group;
    merge->groups[placing->part->group].is_placed |= container.flags & CONTAINER_PLACED;
    set_key(placing, id);
    definition_index_add(&merge->indexes[DEFINITION_CONTAINER], added);
    placing->ids[id] = added;
    return 0;
}

static int add_claim(const struct placing *placing, const struct usage *usage)
{
    struct merge *merge = placing->merge;
    uint32_t container = placing->ids[usage->container];
    merge->members[container].is_used |= usage->channel != 0;
    merge->members[container].is_created |= usage->kinds & 1U << EVENT_CREATE;
    if (!usage->channel)
        return 0;
    uint64_t *latest =
        map_insert(&merge->latest_claims, container, placing->part->ids[DEFINITION_CHANNEL][usage->channel]);
    if (!latest || ARRAY_RESERVE(merge->claims, merge->claim_capacity, merge->claim_count + 1))
        return fail_memory(placing->error);
    merge->claims[merge->claim_count] = claim_of(placing, usage);
    merge->claims[merge->claim_count].previous = *latest;
    *latest = ++merge->claim_count;
    return 0;
}

int groups_place(struct merge *merge, const struct definitions *input, struct part *part,
                 const struct usages *usages, uint32_t *ids, struct error *error)
{
    struct placing placing = {merge, input, part, usages, NULL, error};
    placing.ids = ids;
    if (choose_group(&placing))
        return -1;
    uint32_t count = input->container_count;
    for (uint32_t id = 1; id <= count; id++) {
        if (!ids[id] && add_container(&placing, id))
            return -1;
    }
    /* A host may come later than its guest. Nobody follows the changes of the draft. */
    for (uint32_t id = 1; id <= count; id++) {
        struct container *container = &merge->draft->containers[ids[id]];
        if (!container->host)
            container->host = ids[input->containers[id].host];
    }
    if (merge->indexes[DEFINITION_CONTAINER].key.failed)
        return fail_memory(error);
    for (size_t i = 0; i < usages->tracks.count; i++) {
        if (add_claim(&placing, &usages->items[i]))
            return -1;
    }
    struct group *group = &merge->groups[part->group];
    if (!part->is_empty) {
        group->start = part->start < group->start ? part->start : group->start;
        group->end = part->end > group->end ? part->end : group->end;
    }
    return 0;
}
