#include "carm/bursts/channel_values.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"
#include "model/spell.h"

enum { LISTED_CHANNELS = 24, PATH_LIMIT = 1 << 21 };

const char user_function_name[] = "User function";

static bool can_follow(const struct channel *channel)
{
    return channel->kind != CHANNEL_COUNTER && channel->kind != CHANNEL_LINK;
}

static bool has_name(const struct channel *channel, struct text name)
{
    return text_equals_any_case(text_trim(text_of(channel->name)), name);
}

/* By its number; and the regions by the name that they have in a converted trace. */
static bool has_alias(const struct channel *channel, struct text name)
{
    int64_t number;
    if (text_equals_any_case(name, text_of(user_function_name)))
        return channel->flags & CHANNEL_REGIONS;
    return parse_integer(name, &number) && channel->number == number;
}

bool channel_answers_to(const struct channel *channel, const char *name)
{
    struct text wanted = text_trim(text_of(name));
    return has_name(channel, wanted) || has_alias(channel, wanted);
}

static void mark_channels(struct follower *follower, struct text name,
                          bool (*matches)(const struct channel *, struct text))
{
    const struct definitions *definitions = follower->definitions;
    for (uint32_t id = definitions->channel_count; id > 0; id--) {
        const struct channel *channel = &definitions->channels[id];
        if (matches(channel, name) && can_follow(channel)) {
            follower->follows[id] = true;
            follower->channel = id;
        }
    }
}

static void list_channels(const struct definitions *definitions, enum channel_kind kind, size_t *count,
                          struct buffer *out)
{
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        if (channel->kind != kind)
            continue;
        if (++*count <= LISTED_CHANNELS)
            buffer_printf(out, "%s'%.80s'", *count > 1 ? ", " : "", channel->name);
    }
}

static int fail_unknown_channel(const struct definitions *definitions, const char *name, struct error *error)
{
    struct buffer list = {0};
    size_t count = 0;
    list_channels(definitions, CHANNEL_STATE, &count, &list);
    list_channels(definitions, CHANNEL_EVENT, &count, &list);
    list_channels(definitions, CHANNEL_GAUGE, &count, &list);
    if (count > LISTED_CHANNELS)
        buffer_printf(&list, " and %zu more", count - LISTED_CHANNELS);
    fail(error, "the trace has no state, event or gauge named '%s'; it has %s", name,
         count ? buffer_string(&list) : "none at all");
    buffer_release(&list);
    return -1;
}

int follower_init(struct follower *follower, const char *name, struct labels *labels,
                  const struct definitions *definitions, uint32_t row_count, struct error *error)
{
    *follower = (struct follower){
        .follows = calloc((size_t)definitions->channel_count + 1, sizeof *follower->follows),
        .rows = calloc((size_t)row_count + 1, sizeof *follower->rows),
        .label_of_value = calloc((size_t)definitions->value_count + 1, sizeof *follower->label_of_value),
        .definitions = definitions,
        .labels = labels,
    };
    if (!follower->follows || !follower->rows || !follower->label_of_value)
        return fail_memory(error);

    struct text wanted = text_trim(text_of(name));
    mark_channels(follower, wanted, has_name);
    if (!follower->channel)
        mark_channels(follower, wanted, has_alias);
    return follower->channel ? 0 : fail_unknown_channel(definitions, name, error);
}

void follower_release(struct follower *follower)
{
    free(follower->follows);
    free(follower->rows);
    free(follower->label_of_value);
    map_release(&follower->path_of_step);
}

const char *guess_region_channel(const struct definitions *definitions)
{
    const char *guess = NULL;
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        if (channel->flags & CHANNEL_REGIONS && can_follow(channel))
            return channel->name;
        if (!guess && channel->kind == CHANNEL_STATE && !(channel->flags & CHANNEL_CODED))
            guess = channel->name;
    }
    return guess;
}

bool follower_has_codes(const struct follower *follower)
{
    const struct definitions *definitions = follower->definitions;
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        if (follower->follows[definitions->values[id].channel])
            return true;
    }
    return false;
}

int follower_keep_paths(struct follower *follower, struct burst_store *store, struct error *error)
{
    if (ARRAY_RESERVE(store->paths, store->path_capacity, 1))
        return fail_memory(error);
    store->path_count = 1;
    follower->paths = store;
    return 0;
}

static bool path_holds(const struct region_path *paths, uint32_t path, uint32_t region)
{
    for (path = paths[path].distinct; path; path = path_outside(paths, path)) {
        if (paths[path].region == region)
            return true;
    }
    return false;
}

/* Puts the path that goes from `parent` into the label shown. */
static int extend_path(struct follower *follower, uint32_t parent, struct shown *shown, struct error *error)
{
    struct burst_store *store = follower->paths;
    uint64_t *path = map_insert(&follower->path_of_step, parent, shown->label);
    if (!path || ARRAY_RESERVE(store->paths, store->path_capacity, store->path_count + 1))
        return fail_memory(error);
    if (!*path) {
        if (store->path_count == PATH_LIMIT)
            return fail(error, "regions nest in more than %d ways, too many for inclusive totals",
                        PATH_LIMIT);
        *path = store->path_count++;
        bool recurs = path_holds(store->paths, parent, shown->label);
        uint32_t distinct = recurs ? store->paths[parent].distinct : (uint32_t)*path;
        store->paths[*path] = (struct region_path){parent, shown->label, distinct};
    }
    shown->path = (uint32_t)*path;
    return 0;
}

static int update_path(struct follower *follower, const struct event *event, struct shown *shown,
                       struct error *error)
{
    if (!follower->paths) {
        shown->path = shown->label;
        return 0;
    }
    bool is_stack = follower->follows[event->channel];
    if (is_stack && event->kind == EVENT_POP) {
        shown->path = follower->paths->paths[shown->path].parent;
        return 0;
    }
    return extend_path(follower, is_stack && event->kind == EVENT_PUSH ? shown->path : 0, shown, error);
}

/* These give false when memory runs out. */
static bool show_number(struct follower *follower, double number, struct shown *shown)
{
    bool labelled = follower->labels_numbers && number != 0;
    shown->number = number;
    shown->label = labelled ? labels_add_number(follower->labels, number) : 0;
    return !labelled || shown->label;
}

static bool show_value(struct follower *follower, uint32_t id, struct shown *shown)
{
    if (!id)
        return show_number(follower, 0, shown);
    const struct value *value = &follower->definitions->values[id];
    const struct channel *channel = &follower->definitions->channels[value->channel];
    bool numbered = value->number != NO_NUMBER && channel->flags & CHANNEL_CODED;
    if (value_is_end(channel, value))
        return show_number(follower, 0, shown);

    if (!follower->label_of_value[id])
        follower->label_of_value[id] = labels_add(follower->labels, text_of(value->label), value->colour);
    shown->label = follower->label_of_value[id];
    shown->number = numbered ? (double)value->number : id;
    return shown->label != 0;
}

static bool show_field(struct follower *follower, const struct event *event, const struct field *field,
                       struct shown *shown)
{
    switch (field->type) {
    case FIELD_VALUE:
        return show_value(follower, (uint32_t)field->number, shown);
    case FIELD_TEXT:
        if (field->text.length == 0)
            return show_number(follower, 0, shown);
        shown->label = labels_add(follower->labels, field_text(event, field), NO_COLOUR);
        shown->number = shown->label;
        return shown->label != 0;
    case FIELD_UNSIGNED:
        return show_number(follower, (double)(uint64_t)field->number, shown);
    default:
        return show_number(follower, decimal_to_double(field_amount(follower->definitions, field)), shown);
    }
}

static bool show_event(struct follower *follower, const struct event *event,
                       const struct activities *activities, struct shown *shown)
{
    if (event->kind != EVENT_POINT)
        return show_value(follower, activities_top(activities, event->container, event->channel), shown);
    struct field said = point_as_field(event);
    return show_field(follower, event, &said, shown);
}

int follower_apply(struct follower *follower, uint32_t row, const struct event *event,
                   const struct activities *activities, struct error *error)
{
    struct shown *shown = &follower->rows[row];
    if (follower->follows[event->channel]) {
        if (!show_event(follower, event, activities, shown))
            return fail_memory(error);
        return update_path(follower, event, shown, error);
    }

    const struct field *fields = event_fields(event);
    for (size_t i = 0; i < event->field_count; i++) {
        if (!follower->follows[fields[i].channel])
            continue;
        if (!show_field(follower, event, &fields[i], shown))
            return fail_memory(error);
        return update_path(follower, event, shown, error);
    }
    return 0;
}
