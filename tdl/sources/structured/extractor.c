#include "tdl/sources/structured/extractor.h"

#include <stdlib.h>

#include "base/array.h"

enum { SHOWN_KEY_LENGTH = 60 };

/* A record or a row whose end has not come yet. */
struct open_object {
    struct object object;
    struct open_object *owner; /* of a row: the object with the list. Of a record: the one around it */
    bool is_row;
    enum { HOLDS_NONE, HOLDS_PLACE, IS_QUEUED } progress;
    int64_t position;
    size_t path_length;
    uint32_t nesting;
};

/* A path that leads to the current value: a field's in an object, or with no object a record's. */
struct path_match {
    const struct path_node *node;
    struct open_object *object;
};

/* A value that has been entered, and the sizes of the extractor's stacks before it was. */
struct walk_level {
    size_t first_match, first_object, path_length;
    uint64_t element_count;
    bool is_array;
};

void extractor_init(struct extractor *extractor, const struct source_plan *source, const struct run *run)
{
    *extractor = (struct extractor){.source = source, .queue.run = run};
    notation_init(&extractor->notation, source->declaration->source, NULL, NULL);
}

void extractor_release(struct extractor *extractor)
{
    for (size_t i = 0; i < extractor->object_capacity && extractor->objects[i]; i++) {
        object_release(&extractor->objects[i]->object);
        free(extractor->objects[i]);
    }
    free((void *)extractor->objects);
    free(extractor->matches);
    free(extractor->levels);
    buffer_release(&extractor->path);
    buffer_release(&extractor->packed);
    buffer_release(&extractor->misfit.cause);
    record_queue_release(&extractor->queue);
}

static struct text path_up_to(const struct extractor *extractor, size_t length)
{
    if (extractor->label)
        return text_of(extractor->label);
    return (struct text){buffer_text(&extractor->path).bytes, length};
}

struct text extractor_path(const struct extractor *extractor)
{
    const struct open_object *record = extractor->record;
    return path_up_to(extractor, record && record->progress == HOLDS_NONE ? record->path_length
                                                                          : extractor->path.length);
}

/* The first candidate that fits, or else the one that comes nearest. */
static enum fit pack_candidate(struct extractor *extractor, const struct open_object *record,
                               struct buffer *out, const struct candidate **chosen)
{
    const struct object *object = &record->object;
    enum fit nearest = FIT_DONE;
    for (size_t i = 0; i < object->plan->candidate_count; i++) {
        const struct candidate *candidate = &object->plan->candidates[i];
        if (candidate->yields && record->progress != HOLDS_NONE)
            continue;
        enum fit fit = object->ruled_out & candidate_bit(i)
                           ? FIT_OTHER_KIND
                           : object_pack(object, candidate, &extractor->notation, out, NULL);
        if (fit == FIT_DONE || fit > nearest)
            *chosen = candidate;
        if (fit == FIT_DONE || fit == FIT_WRONG)
            return fit;
        nearest = fit > nearest ? fit : nearest;
    }
    return nearest;
}

static void pack_record(struct extractor *extractor, const struct open_object *record, struct buffer *out)
{
    struct packed_head head = {.position = record->position, .nesting = record->nesting};
    const struct candidate *candidate = NULL;
    size_t start = out->length;
    if (!buffer_room(out, sizeof head))
        return;
    out->length += sizeof head;
    enum fit fit =
        record->object.is_too_large ? FIT_WRONG : pack_candidate(extractor, record, out, &candidate);
    if (fit == FIT_DONE && !candidate) {
        out->length = start;
        return;
    }
    if (fit == FIT_DONE) {
        head.record = candidate->record_index;
    } else {
        struct misfit *misfit = &extractor->misfit;
        misfit->described = NULL;
        misfit->cause.length = 0;
        if (candidate)
            object_pack(&record->object, candidate, &extractor->notation, out, misfit);
        else
            buffer_printf(&misfit->cause, "a value is larger than %d MB, or the record's fields than %d MB",
                          VALUE_SIZE_LIMIT >> 20, OBJECT_SIZE_LIMIT >> 20);
        head.kind = fit == FIT_WRONG ? PACKED_MALFORMED : PACKED_UNMATCHED;
        head.described = misfit->described;
        struct cell cause = cell_text(buffer_text(&misfit->cause));
        pack_cell(out, &cause);
    }
    struct cell path = cell_text(path_up_to(extractor, record->path_length));
    pack_cell(out, &path);
    head.size = (uint32_t)(out->length - start);
    if (!out->failed)
        memcpy(out->bytes + start, &head, sizeof head);
}

static void fill_held_place(struct extractor *extractor, struct open_object *record)
{
    extractor->packed.length = 0;
    pack_record(extractor, record, &extractor->packed);
    extractor->queue.tail.failed |= extractor->packed.failed;
    record_queue_fill(&extractor->queue, buffer_text(&extractor->packed));
    record->progress = IS_QUEUED;
}

/* Another record begins inside this one. */
static void put_before_inner(struct extractor *extractor, struct open_object *record)
{
    if (record->progress == HOLDS_NONE) {
        record_queue_hold(&extractor->queue);
        record->progress = HOLDS_PLACE;
    }
    if (record->progress == HOLDS_PLACE && object_is_complete(&record->object))
        fill_held_place(extractor, record);
}

static void add_row(struct extractor *extractor, const struct open_object *row)
{
    const struct object_plan *plan = row->object.plan;
    struct object *owner = &row->owner->object;
    struct row_list *list = &owner->lists[plan->list];
    owner->is_too_large |=
        row->object.is_too_large || list->cells.length > OBJECT_SIZE_LIMIT || list->cells.failed;
    if (owner->is_too_large || list->misfit.cause.length)
        return;
    enum fit fit = object_pack(&row->object, plan->candidates, &extractor->notation, &list->cells, NULL);
    list->rows += fit == FIT_DONE;
    owner->is_too_large = list->cells.failed;
    if (fit > FIT_OTHER_KIND)
        object_pack(&row->object, plan->candidates, &extractor->notation, &list->cells, &list->misfit);
}

static void close_level(struct extractor *extractor, bool is_whole)
{
    const struct walk_level *level = &extractor->levels[--extractor->depth];
    while (extractor->object_count > level->first_object) {
        struct open_object *object = extractor->objects[--extractor->object_count];
        if (object->is_row && is_whole)
            add_row(extractor, object);
        if (object->is_row)
            continue;
        extractor->record = object->owner;
        extractor->nesting--;
        if (object->progress == HOLDS_PLACE)
            fill_held_place(extractor, object);
        else if (object->progress == HOLDS_NONE && is_whole)
            pack_record(extractor, object, &extractor->queue.tail);
    }
    extractor->match_count = level->first_match;
    extractor->path.length = level->path_length;
}

void extractor_leave(struct extractor *extractor)
{
    close_level(extractor, true);
}

void extractor_abandon(struct extractor *extractor, size_t depth)
{
    while (extractor->depth > depth)
        close_level(extractor, false);
}

static bool is_wanted(const struct path_node *node, const struct open_object *object)
{
    return node && (!object || node->users & ~object->object.ruled_out);
}

static void add_match(struct extractor *extractor, size_t first, const struct path_node *node,
                      struct open_object *object)
{
    for (; is_wanted(node, object); node = node->any_depth) {
        for (size_t i = first; node->is_any_depth && i < extractor->match_count; i++)
            if (extractor->matches[i].node == node)
                return;
        if (ARRAY_RESERVE(extractor->matches, extractor->match_capacity, extractor->match_count + 1)) {
            extractor->queue.tail.failed = true;
            return;
        }
        extractor->matches[extractor->match_count++] = (struct path_match){node, object};
    }
}

static void follow_paths(struct extractor *extractor, const struct walk_level *parent, struct text key)
{
    size_t first = extractor->match_count;
    for (size_t i = parent->first_match; i < first; i++) {
        const struct path_node *node = extractor->matches[i].node, *step = node->elements;
        struct open_object *object = extractor->matches[i].object;
        while (parent->is_array && step && step->index != parent->element_count)
            step = step->next;
        add_match(extractor, first, parent->is_array ? step : path_member(node, key), object);
        if (!node->has_wildcards)
            continue;
        add_match(extractor, first, parent->is_array ? node->any_element : node->any_member, object);
        if (node->is_any_depth)
            add_match(extractor, first, node, object);
    }
}

static struct open_object *open_object(struct extractor *extractor, const struct object_plan *plan,
                                       struct scalar key)
{
    size_t count = extractor->object_count;
    struct open_object *object = NULL;
    if (ARRAY_RESERVE(extractor->objects, extractor->object_capacity, count + 1) == 0) {
        if (!extractor->objects[count])
            extractor->objects[count] = calloc(1, sizeof *object);
        object = extractor->objects[count];
    }
    if (!object || object_begin(&object->object, plan)) {
        extractor->queue.tail.failed = true;
        return NULL;
    }
    extractor->object_count++;
    if (plan->key_slot != NO_SLOT)
        object_set(&object->object, plan->key_slot, key);
    add_match(extractor, extractor->match_count, &plan->root, object);
    return object;
}

static bool opening_takes(const struct opening *opening, enum node_kind kind)
{
    return kind == NODE_ARRAY ? opening->takes_arrays : kind != NODE_ATTRIBUTE || opening->takes_attributes;
}

static void open_rows(struct extractor *extractor, struct path_match match, struct scalar key,
                      enum node_kind kind)
{
    for (const struct opening *opening = match.node->openings; opening; opening = opening->next) {
        const struct object_plan *plan = opening->object;
        bool is_left = plan->user & ~match.object->object.ruled_out && opening_takes(opening, kind);
        for (size_t i = 0; i < plan->taken_key_count && is_left && scalar_has_text(&key); i++)
            is_left = !text_equals(plan->taken_keys[i], (struct text){key.bytes, key.length});
        struct open_object *row = is_left ? open_object(extractor, plan, key) : NULL;
        if (row) {
            row->is_row = true;
            row->owner = match.object;
        }
    }
}

static void extend_path(struct extractor *extractor, struct scalar key)
{
    char *at = buffer_room(&extractor->path, SHOWN_KEY_LENGTH + NUMBER_ROOM);
    if (!at)
        return;
    if (key.kind == SCALAR_INTEGER) {
        *at = '[';
        at = print_integer(at + 1, key.integer);
        *at++ = ']';
    } else if (key.length) {
        size_t length = key.length < SHOWN_KEY_LENGTH ? key.length : SHOWN_KEY_LENGTH;
        *at = extractor->source->declaration->source->structure->separator;
        at += extractor->path.length > 0;
        at = (char *)memcpy(at, key.bytes, length) + length;
    }
    extractor->path.length = (size_t)(at - extractor->path.bytes);
}

/* Where the paths of several records lead here, that of the earliest record counts. */
static void open_record(struct extractor *extractor, size_t first, struct scalar key, enum node_kind kind)
{
    const struct object_plan *plan = NULL;
    bool is_on_path = false;
    for (size_t i = first; i < extractor->match_count; i++) {
        const struct opening *opening = extractor->matches[i].node->openings;
        is_on_path |= !extractor->matches[i].object;
        extractor->has_met_path |= opening != NULL;
        if (!extractor->matches[i].object && opening && opening_takes(opening, kind) &&
            (!plan || opening->object->candidates->record_index < plan->candidates->record_index))
            plan = opening->object;
    }
    if (is_on_path && !extractor->label)
        extend_path(extractor, key);
    if (plan && extractor->record)
        put_before_inner(extractor, extractor->record);
    struct open_object *record = plan ? open_object(extractor, plan, key) : NULL;
    if (!record)
        return;
    record->owner = extractor->record;
    record->is_row = false;
    record->progress = HOLDS_NONE;
    record->position = extractor->position;
    record->path_length = extractor->path.length;
    record->nesting = extractor->nesting++;
    extractor->record = record;
}

unsigned extractor_enter(struct extractor *extractor, struct text key, enum node_kind kind)
{
    if (ARRAY_RESERVE(extractor->levels, extractor->level_capacity, extractor->depth + 1)) {
        extractor->queue.tail.failed = true;
        return 0;
    }
    size_t first = extractor->match_count;
    struct walk_level *level = &extractor->levels[extractor->depth];
    size_t mark = kind == NODE_ATTRIBUTE;
    struct scalar name = scalar_of_text(SCALAR_TEXT, (struct text){key.bytes + mark, key.length - mark});
    if (extractor->depth == 0) {
        add_match(extractor, first, extractor->source->paths, NULL);
        name.length = 0;
    } else {
        follow_paths(extractor, level - 1, key);
        if (level[-1].is_array)
            name = (struct scalar){.kind = SCALAR_INTEGER, .integer = (int64_t)level[-1].element_count++};
    }
    if (extractor->match_count == first)
        return 0;
    *level =
        (struct walk_level){first, extractor->object_count, extractor->path.length, 0, kind == NODE_ARRAY};
    extractor->depth++;
    open_record(extractor, first, name, kind);

    unsigned wants = WANTS_ENTRY;
    for (size_t i = first; i < extractor->match_count; i++) {
        struct path_match match = extractor->matches[i];
        wants |= match.node->wants;
        if (match.object && match.node->openings)
            open_rows(extractor, match, name, kind);
    }
    if (wants & WANTS_VALUE && (kind == NODE_OBJECT || kind == NODE_ARRAY))
        extractor_value(extractor,
                        (struct scalar){.kind = kind == NODE_OBJECT ? SCALAR_OBJECT : SCALAR_ARRAY});
    return wants;
}

/* Most constants differ in their length or their first byte, which spares a call. */
static bool is_constant(const struct expression *constant, struct text value)
{
    struct text text = text_of_cell(&constant->literal);
    return text.length == value.length &&
           (!text.length || (text.bytes[0] == value.bytes[0] && text_equals(text, value)));
}

static NEVER_INLINE void test_constants(struct object *object, const struct path_node *node,
                                        struct scalar value)
{
    for (const struct constant_test *test = node->tests; test; test = test->next) {
        const struct expression *constant = object->ruled_out & test->user ? NULL : test->constants;
        while (constant && !is_constant(constant, (struct text){value.bytes, value.length}))
            constant = constant->next;
        object->ruled_out |= constant ? 0 : test->user;
    }
}

static ALWAYS_INLINE void take_value(struct object *object, const struct path_node *node, struct scalar value)
{
    if (scalar_has_text(&value))
        object_set(object, node->slot, value);
    else
        object->slots[node->slot] = value;
    if (node->tests && value.kind == SCALAR_TEXT)
        test_constants(object, node, value);
}

void extractor_value(struct extractor *extractor, struct scalar value)
{
    for (size_t i = extractor->levels[extractor->depth - 1].first_match; i < extractor->match_count; i++)
        if (extractor->matches[i].node->slot != NO_SLOT)
            take_value(&extractor->matches[i].object->object, extractor->matches[i].node, value);
}

/* Most values are plain members of one record, and need no level of their own. NULL if these may not be. */
static ALWAYS_INLINE const struct path_match *sole_match(const struct extractor *extractor,
                                                         const struct walk_level *level)
{
    const struct path_match *match = &extractor->matches[extractor->match_count - 1];
    if (level->is_array || !match->object || match->node->has_wildcards)
        return NULL;
    for (const struct path_match *other = &extractor->matches[level->first_match]; other < match; other++)
        if (other->node->wants & WANTS_MEMBERS)
            return NULL;
    return match;
}

const struct path_node *extractor_find_member(const struct extractor *extractor, struct text key)
{
    const struct path_match *match = sole_match(extractor, &extractor->levels[extractor->depth - 1]);
    const struct path_node *member = match ? path_member(match->node, key) : NULL;
    return member && match->object == extractor->record && member->slot != NO_SLOT && !member->openings
               ? member
               : NULL;
}

void extractor_member(struct extractor *extractor, const struct path_node *member, struct scalar value)
{
    take_value(&extractor->record->object, member, value);
}

static bool take_plain_member(struct extractor *extractor, const struct walk_level *level, struct text key,
                              struct scalar value)
{
    const struct path_match *match = sole_match(extractor, level);
    if (!match)
        return false;
    const struct path_node *member = path_member(match->node, key);
    if (!is_wanted(member, match->object))
        return true;
    if (member->slot != NO_SLOT && !member->openings)
        take_value(&match->object->object, member, value);
    return !member->openings;
}

void extractor_scalar(struct extractor *extractor, struct text key, struct scalar value)
{
    size_t depth = extractor->depth;
    if (value.kind == SCALAR_ABSENT && depth)
        extractor->levels[depth - 1].element_count++;
    if (value.kind == SCALAR_ABSENT ||
        (depth && take_plain_member(extractor, &extractor->levels[depth - 1], key, value)))
        return;
    if (extractor_enter(extractor, key, NODE_SCALAR)) {
        extractor_value(extractor, value);
        extractor_leave(extractor);
    }
}

bool extractor_may_fork(const struct extractor *extractor)
{
    if (extractor->depth == 0)
        return true;
    const struct walk_level *level = &extractor->levels[extractor->depth - 1];
    for (size_t i = level->first_match; i < extractor->match_count; i++)
        if (extractor->matches[i].object)
            return false;
    return level->is_array && (!extractor->record || extractor->record->progress != HOLDS_NONE);
}

void extractor_fork(struct extractor *fork, const struct extractor *extractor, uint64_t skipped)
{
    fork->depth = fork->match_count = fork->object_count = 0;
    fork->path.length = fork->queue.tail.length = fork->queue.place_count = 0;
    fork->record = NULL;
    fork->nesting = extractor->nesting;
    fork->has_met_path = false;
    if (extractor->depth == 0)
        return;
    const struct walk_level *level = &extractor->levels[extractor->depth - 1];
    size_t count = extractor->match_count - level->first_match;
    buffer_append(&fork->path, buffer_text(&extractor->path).bytes, extractor->path.length);
    fork->queue.tail.failed |= fork->path.failed || ARRAY_RESERVE(fork->levels, fork->level_capacity, 1) ||
                               ARRAY_RESERVE(fork->matches, fork->match_capacity, count);
    if (fork->queue.tail.failed)
        return;
    memcpy(fork->matches, extractor->matches + level->first_match, count * sizeof *fork->matches);
    fork->match_count = count;
    fork->levels[fork->depth++] =
        (struct walk_level){.element_count = level->element_count + skipped, .is_array = true};
}

bool extractor_join(struct extractor *extractor, const struct extractor *fork, uint64_t count)
{
    struct walk_level *level = extractor->depth ? &extractor->levels[extractor->depth - 1] : NULL;
    if (fork->queue.tail.failed || (level && fork->levels->element_count != level->element_count + count))
        return false;
    if (level)
        level->element_count += count;
    extractor->has_met_path |= fork->has_met_path;
    buffer_append(&extractor->queue.tail, buffer_text(&fork->queue.tail).bytes, fork->queue.tail.length);
    return true;
}
