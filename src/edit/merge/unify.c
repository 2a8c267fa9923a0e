/* Channels and values are the same if their names are. Codes are kept where they can
 * be: one that is taken by something else is replaced by the next that is free. */
#include <inttypes.h>

#include "base/array.h"
#include "base/bits.h"
#include "edit/merge/merger.h"

/* From the closest likeness to the loosest. All of an input's definitions try one before any tries
 * the next. */
enum likeness { BY_NAME_AND_NUMBER, BY_NAME, BY_NUMBER, BY_NUMBER_OF_UNNAMED, LIKENESS_COUNT };

/* What channels and values have in common. */
struct item {
    struct text name;
    const char *unit;
    int64_t number;
    int64_t scope;    /* 0 for a channel, and its channel for a value */
    int64_t class[2]; /* must be equal in any likeness */
    bool is_coded, is_unnamed;
};

struct unifier {
    struct merge *merge;
    const struct definitions *input;
    enum definition_kind kind;
    const uint32_t *channel_ids;
    uint32_t count;
    uint32_t *ids;
    uint64_t renumbered;
    struct error *error;
};

static struct item item_of_channel(const struct channel *channel)
{
    struct item item = {.name = text_of(channel->precision <= 0 ? channel->identity : ""),
                        .unit = "",
                        .number = channel->number,
                        .class = {CHANNEL_COUNTER, -1},
                        .is_coded = channel->flags & CHANNEL_CODED,
                        .is_unnamed = channel->flags & CHANNEL_UNNAMED};
    /* A hardware counter is the same whichever tool describes it. */
    if (item.name.length > 0)
        return item;
    item.name = text_of(channel->flags & CHANNEL_ACTIVITIES ? "" : channel->name);
    item.unit = channel->unit;
    unsigned distinguishing = CHANNEL_ACTIVITIES | CHANNEL_ONE_SIDED | CHANNEL_COMMUNICATORS |
                              CHANNEL_DERIVED | CHANNEL_LAUNCHES |
                              (channel->kind == CHANNEL_COUNTER ? 0 : CHANNEL_CODED);
    item.class[0] = (int64_t)(channel->flags & distinguishing) * CHANNEL_KIND_COUNT + channel->kind;
    item.class[1] = channel->precision;
    return item;
}

static struct item item_of(const struct unifier *unifier, uint32_t id)
{
    if (unifier->kind == DEFINITION_CHANNEL)
        return item_of_channel(&unifier->input->channels[id]);
    const struct value *value = &unifier->input->values[id];
    const struct channel *channel = &unifier->input->channels[value->channel];
    bool is_end = value_is_end(channel, value);
    return (struct item){.name = text_of(is_end ? "" : value->label),
                         .unit = "",
                         .number = value->number,
                         .scope = unifier->channel_ids[value->channel],
                         .class = {value->flags & VALUE_WIRING, is_end},
                         .is_coded = channel->flags & CHANNEL_CODED,
                         .is_unnamed = value->flags & VALUE_UNNAMED};
}

static void set_key(struct definition_index *index, const struct item *item, enum likeness likeness)
{
    int64_t numbers[] = {likeness, item->scope, item->class[0], item -> class[1],
                         likeness == BY_NAME ? 0 : item -> number};
    definition_index_set_key(index, item->unit, numbers, COUNT_OF(numbers));
    if (likeness <= BY_NAME)
        buffer_append(&index->key, item->name.bytes, item->name.length);
}

/* A number with no name is whatever has that number. */
static bool may_seek(const struct item *item, enum likeness likeness)
{
    if (likeness <= BY_NAME)
        return likeness == BY_NAME_AND_NUMBER || !(item->is_coded && item->is_unnamed);
    return item->is_coded && (likeness == BY_NUMBER) == item->is_unnamed;
}

static bool may_be_found(const struct item *item, enum likeness likeness)
{
    return likeness <= BY_NAME || (item->is_coded && (likeness == BY_NUMBER || item->is_unnamed));
}

/* Adds the input's definition, or with `target` gives its name to one that had none. */
static uint32_t define_item(const struct unifier *unifier, uint32_t id, uint32_t target, int64_t number)
{
    struct definitions *merged = unifier->merge->source.definitions;
    if (unifier->kind == DEFINITION_CHANNEL) {
        struct channel channel = unifier->input->channels[id];
        channel.number = number;
        return define_channel(merged, target, &channel, unifier->error);
    }
    struct value value = unifier->input->values[id];
    value.channel = unifier->channel_ids[value.channel];
    value.number = number;
    return define_value(merged, target, &value, unifier->error);
}

static bool is_unnamed(const struct unifier *unifier, uint32_t target)
{
    const struct definitions *merged = unifier->merge->source.definitions;
    return unifier->kind == DEFINITION_CHANNEL ? merged->channels[target].flags & CHANNEL_UNNAMED
                                               : merged->values[target].flags & VALUE_UNNAMED;
}

static int seek_all(struct unifier *unifier, enum likeness likeness)
{
    struct definition_index *index = &unifier->merge->indexes[unifier->kind];
    for (uint32_t id = 1; id <= unifier->count; id++) {
        struct item item = item_of(unifier, id);
        if (unifier->ids[id] || !may_seek(&item, likeness))
            continue;
        set_key(index, &item, likeness);
        uint32_t target = definition_index_take(index);
        if (target && likeness == BY_NUMBER_OF_UNNAMED) {
            target = is_unnamed(unifier, target) ? target : 0;
            if (target && !define_item(unifier, id, target, item.number))
                return -1;
        }
        unifier->ids[id] = target;
    }
    return 0;
}

/* The number of the input that took it, from 1, or 0. */
static uint64_t owner_of(const struct unifier *unifier, int64_t scope, int64_t number)
{
    const uint64_t *owner = map_find(&unifier->merge->numbers, (uint64_t)scope, (uint64_t)number);
    return owner ? *owner : 0;
}

static int add_item(struct unifier *unifier, uint32_t id, const struct item *item, int64_t number)
{
    struct merge *merge = unifier->merge;
    unifier->ids[id] = define_item(unifier, id, 0, number);
    if (!unifier->ids[id])
        return -1;
    /* The number of a channel that is not coded is only a wish. */
    if (number != NO_NUMBER && (item->is_coded || unifier->kind == DEFINITION_VALUE)) {
        uint64_t *owner = map_insert(&merge->numbers, (uint64_t)item->scope, (uint64_t)number);
        if (!owner)
            return fail_memory(unifier->error);
        *owner = merge->part_count + 1;
    }
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        set_key(&merge->indexes[unifier->kind], item, likeness);
        if (may_be_found(item, likeness))
            definition_index_add(&merge->indexes[unifier->kind], unifier->ids[id]);
    }
    return 0;
}

static int add_the_rest(struct unifier *unifier)
{
    struct item latest = {.scope = -1};
    for (uint32_t id = 1; id <= unifier->count; id++) {
        if (unifier->ids[id])
            continue;
        struct item item = item_of(unifier, id);
        int64_t number = item.number > 0 && item.number < INT32_MAX ? item.number : 1;
        /* Going on from the latest spares a search through the same run of taken numbers. */
        number = item.scope == latest.scope && latest.number > number ? latest.number : number;
        while (owner_of(unifier, item.scope, number))
            number++;
        if (add_item(unifier, id, &item, number))
            return -1;
        latest = (struct item){.scope = item.scope, .number = number};
        unifier->renumbered++;
    }
    return 0;
}

int unify_items(struct merge *merge, const struct definitions *input, const struct part *part,
                enum definition_kind kind, uint32_t *ids, struct error *error)
{
    struct unifier unifier = {merge, input, kind, part->ids[DEFINITION_CHANNEL], part->counts[kind],
                              NULL,  0,     error};
    unifier.ids = ids;
    struct definition_index *index = &merge->indexes[kind];
    definition_index_begin_round(index);
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        if (seek_all(&unifier, likeness))
            return -1;
    }
    for (uint32_t id = 1; id <= unifier.count; id++) {
        struct item item = item_of(&unifier, id);
        uint64_t owner = owner_of(&unifier, item.scope, item.number);
        bool clashes = owner && owner <= merge->part_count;
        if (ids[id] || (clashes && item.is_coded))
            continue;
        if (add_item(&unifier, id, &item, clashes && kind == DEFINITION_VALUE ? NO_NUMBER : item.number))
            return -1;
    }
    if (add_the_rest(&unifier))
        return -1;
    if (unifier.renumbered)
        report_note(
            merge->source.run->report,
            "%s: %s whose numbers mean something else in an earlier input, and were renumbered: %" PRIu64,
            part->name, kind == DEFINITION_CHANNEL ? "event types" : "values", unifier.renumbered);
    return index->key.failed ? fail_memory(error) : 0;
}

/* Gives the id of the draft's communicator, or 0. `members` has room for the input's. */
static uint32_t unify_communicator(struct merge *merge, const struct part *part,
                                   struct communicator communicator, uint32_t *members, struct error *error)
{
    const uint32_t *containers = part->ids[DEFINITION_CONTAINER];
    uint64_t digest = communicator.member_count;
    for (uint32_t rank = 0; rank < communicator.member_count; rank++) {
        members[rank] = containers[communicator.members[rank]];
        digest = hash_mix(digest, members[rank]);
    }
    communicator.members = members;
    communicator.application = containers[communicator.application];
    int64_t numbers[] = {
        part->group,           communicator.application, communicator.number,     (int64_t)digest,
        communicator.sides[0], communicator.sides[1],    communicator.leaders[0], communicator.leaders[1]};
    struct definition_index *index = &merge->indexes[DEFINITION_COMMUNICATOR];
    definition_index_set_key(index, communicator.name, numbers, COUNT_OF(numbers));
    uint32_t id = definition_index_take(index);
    if (id)
        return id;
    id = define_communicator(merge->draft, 0, &communicator, error);
    if (id)
        definition_index_add(index, id);
    return id;
}

int unify_communicators(struct merge *merge, const struct definitions *input, const struct part *part,
                        uint32_t *ids, struct error *error)
{
    struct definition_index *index = &merge->indexes[DEFINITION_COMMUNICATOR];
    definition_index_begin_round(index);
    for (uint32_t id = 1; id <= input->communicator_count; id++) {
        const struct communicator *communicator = &input->communicators[id];
        if (ARRAY_RESERVE(merge->ranks, merge->rank_capacity, communicator->member_count))
            return fail_memory(error);
        ids[id] = unify_communicator(merge, part, *communicator, merge->ranks, error);
        if (!ids[id])
            return -1;
    }
    return index->key.failed ? fail_memory(error) : 0;
}
