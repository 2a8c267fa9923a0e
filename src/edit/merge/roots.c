#include "base/array.h"
#include "edit/merge/merger.h"

/* Applications and nodes are ordered by number, so each group's come after those of the one before. */
enum { GROUP_NUMBER_SHIFT = 32 };

static int64_t number_in_group(uint32_t group, int64_t number)
{
    bool fits = number >= 0 && number <= UINT32_MAX;
    return fits ? (int64_t)group << GROUP_NUMBER_SHIFT | number : number;
}

static int add_container(struct merge *merge, uint32_t id, bool with_host, struct error *error)
{
    struct container container = merge->draft->containers[id];
    uint32_t group = merge->members[id].group;
    container.parent = container.parent || !merge->root_count ? final_id(merge, container.parent) : group + 1;
    container.host = with_host ? final_id(merge, container.host) : 0;
    if (container.role == ROLE_APPLICATION || container.role == ROLE_NODE)
        container.number = number_in_group(group, container.number);
    uint32_t target = with_host ? final_id(merge, id) : 0;
    return define_container(merge->source.definitions, target, &container, error) ? 0 : -1;
}

int roots_define(struct merge *merge, struct error *error)
{
    const struct definitions *draft = merge->draft;
    merge->root_count = merge->group_count > 1 ? (uint32_t)merge->group_count : 0;
    for (uint32_t group = 0; group < merge->root_count; group++) {
        struct container root = blank_container;
        root.name = merge->groups[group].name;
        root.type = "trace";
        root.role = ROLE_APPLICATION;
        root.number = number_in_group(group, 0);
        if (!define_container(merge->source.definitions, 0, &root, error))
            return -1;
    }
    for (uint32_t id = 1; id <= draft->container_count; id++) {
        if (add_container(merge, id, false, error))
            return -1;
    }
    for (uint32_t id = 1; id <= draft->container_count; id++) {
        if (add_container(merge, id, true, error))
            return -1;
    }
    for (uint32_t id = 1; id <= draft->communicator_count; id++) {
        struct communicator communicator = merge->draft->communicators[id];
        if (ARRAY_RESERVE(merge->ranks, merge->rank_capacity, communicator.member_count))
            return fail_memory(error);
        communicator.application = final_id(merge, communicator.application);
        for (uint32_t rank = 0; rank < communicator.member_count; rank++) {
            uint32_t member = communicator.members[rank];
            merge->ranks[rank] = final_id(merge, member);
            if (member && !communicator.application && merge->root_count)
                communicator.application = merge->members[member].group + 1;
        }
        communicator.members = merge->ranks;
        if (!define_communicator(merge->source.definitions, 0, &communicator, error))
            return -1;
    }
    return 0;
}

int roots_bound(const struct merge *merge, struct batch *batch, struct error *error)
{
    const struct trace_facts *facts = &merge->source.definitions->facts;
    for (uint32_t id = 1; id <= merge->draft->container_count; id++) {
        const struct member *member = &merge->members[id];
        const struct group *group = &merge->groups[member->group];
        if (member->is_used && !member->is_created && !group->is_placed && group->start > facts->start &&
            !batch_add(batch, EVENT_CREATE, group->start, final_id(merge, id)))
            return fail_memory(error);
    }
    for (uint32_t i = 0; i < merge->root_count; i++) {
        const struct group *group = &merge->groups[i];
        if (!group->is_placed && group->start <= group->end && group->end < facts->end &&
            !batch_add(batch, EVENT_DESTROY, group->end, i + 1))
            return fail_memory(error);
    }
    return 0;
}
