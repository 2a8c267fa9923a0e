#include "formats/paraver/write/mapping.h"

#include <float.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/number.h"

enum { SCALE_LIMIT = 18 };

/* Ranges that Extrae does not use. */
static const uint32_t first_own_types[CHANNEL_KIND_COUNT] = {
    [CHANNEL_STATE] = 1001, [CHANNEL_EVENT] = 2001, [CHANNEL_GAUGE] = 3001, [CHANNEL_LINK] = 4001};

/* Every decimal that occurs, as far as the largest number then fits 64 bits. */
static int32_t scale_of(const struct channel_use *use)
{
    const double limit = 9e18;
    double largest = use->digits ? decimal_to_double((struct decimal){1, use->digits}) : 0;
    if (use->decimals == 0 && largest + use->swing < limit)
        return 0;
    largest = (largest > (double)use->integer_bits ? largest : (double)use->integer_bits) + use->swing + 1;

    int32_t scale = use->decimals < SCALE_LIMIT ? use->decimals : SCALE_LIMIT;
    while (scale > -DBL_MAX_10_EXP && largest * decimal_to_double((struct decimal){1, scale}) >= limit)
        scale--;
    return scale;
}

static const char *label_of(struct legend *legend, const struct channel *channel, int32_t scale)
{
    struct buffer label = {0};
    bool is_own_argument = channel->argument && channel->number == NO_NUMBER;
    buffer_append_string(&label, is_own_argument ? extrae_argument_labels[channel->argument] : channel->name);
    if (channel->kind == CHANNEL_COUNTER && *channel->description)
        buffer_printf(&label, " [%s]", channel->description);
    else if (*channel->unit && !channel->argument)
        buffer_printf(&label, " (%s)", channel->unit);
    if (scale < 0)
        buffer_printf(&label, " (times 1e%d)", (int)-scale);
    const char *copy = label.failed ? NULL : arena_copy(&legend->arena, buffer_text(&label));
    buffer_release(&label);
    return copy;
}

static bool is_free(const struct legend *legend, int64_t number)
{
    return number > 0 && number <= INT32_MAX && !legend_find_type(legend, (uint32_t)number) &&
           !extrae_type_label((uint32_t)number);
}

uint32_t mapping_free_number(struct mapping *mapping, enum channel_kind kind)
{
    uint32_t *next = &mapping->next_own_types[kind];
    while (!is_free(&mapping->legend, *next))
        ++*next;
    return *next;
}

static uint32_t choose_number(struct mapping *mapping, const struct channel *channel)
{
    const struct legend *legend = &mapping->legend;
    if (is_free(legend, extrae_type_wanted(channel)))
        return (uint32_t)extrae_type_wanted(channel);
    if (channel->kind == CHANNEL_COUNTER) {
        uint32_t number = extrae_counter_type(*channel->identity ? channel->identity : channel->name);
        while (!is_free(legend, number))
            number = number < TYPE_FIRST_NATIVE_COUNTER ? TYPE_FIRST_NATIVE_COUNTER : number + 1;
        return number;
    }
    return mapping_free_number(mapping, channel->kind);
}

static bool keeps_number(const struct channel *channel)
{
    return channel->flags & CHANNEL_VERBATIM && channel->number >= 0 && channel->number <= UINT32_MAX;
}

enum call_class mapping_call_class(const struct mapping *mapping, uint32_t type)
{
    uint32_t number = mapping->legend.types[type].number;
    if (number == MPI_TYPE_COLLECTIVE)
        return CALL_COLLECTIVE;
    return extrae_type_is_mpi(number) ? CALL_MPI : CALL_NONE;
}

int mapping_add_type(struct mapping *mapping, uint32_t id)
{
    const struct channel *channel = &mapping->definitions->channels[id];
    const struct channel_use *use = &mapping->survey->channels[id];
    struct mapped_channel *mapped = &mapping->channels[id];
    if (mapped->type)
        return 0;
    bool is_verbatim = channel->flags & CHANNEL_VERBATIM;
    const char *label = is_verbatim ? channel->name : label_of(&mapping->legend, channel, mapped->scale);
    uint32_t number = keeps_number(channel) ? (uint32_t)channel->number : choose_number(mapping, channel);
    bool is_unlabelled = is_verbatim && channel->flags & CHANNEL_UNNAMED;
    enum shape shape = channel->kind == CHANNEL_GAUGE ? SHAPE_LEVEL : SHAPE_POINTS;
    if (channel->kind == CHANNEL_STATE)
        shape = is_verbatim && use->is_flat ? SHAPE_FLAT : SHAPE_STACK;
    else if (channel->kind == CHANNEL_COUNTER)
        shape = SHAPE_COUNTER;
    mapped->type = legend_add_type(&mapping->legend, number, is_unlabelled ? NULL : label, shape);
    if (!label || !mapped->type)
        return -1;

    struct event_type *type = &mapping->legend.types[mapped->type];
    mapped->call = mapping_call_class(mapping, mapped->type);
    type->is_used |= use->used;
    /* Values given to labels must not collide with the plain numbers of the same type. */
    bool has_small_integers = mapped->scale == 0 && use->integer_bits < INT32_MAX / 2;
    type->next_value = has_small_integers ? (int64_t)use->integer_bits + 1 : 1;
    if (channel->precision > 0 || (is_verbatim && channel->precision == 0))
        type->precision = channel->precision;
    else if (mapped->scale > 0)
        type->precision = mapped->scale;
    return 0;
}

static int compare_channels(const void *left, const void *right)
{
    const struct channel *a = *(const struct channel *const *)left;
    const struct channel *b = *(const struct channel *const *)right;
    /* Those that must keep their number go first, and then those that prefer one. */
    int order = (keeps_number(b) + (extrae_type_wanted(b) != NO_NUMBER)) -
                (keeps_number(a) + (extrae_type_wanted(a) != NO_NUMBER));
    order = order ? order : text_compare_naturally(text_of(a->name), text_of(b->name));
    if (order)
        return order;
    return a < b ? -1 : 1;
}

static int compare_values(const void *left, const void *right)
{
    const struct value *a = *(const struct value *const *)left;
    const struct value *b = *(const struct value *const *)right;
    if (a->channel != b->channel)
        return a->channel < b->channel ? -1 : 1;
    int order = text_compare_naturally(text_of(a->label), text_of(b->label));
    if (order)
        return order;
    return a < b ? -1 : 1;
}

/* The definitions to write, sorted. */
struct listing {
    const struct channel **channels;
    const struct value **values;
    size_t channel_count, value_count;
    size_t *first_values; /* by channel id, and one more */
};

static int map_channel(struct mapping *mapping, const struct listing *listing, const struct channel *channel)
{
    uint32_t id = (uint32_t)(channel - mapping->definitions->channels);
    size_t first = listing->first_values[id];
    size_t count = listing->first_values[id + 1] - first;
    struct mapped_channel *mapped = &mapping->channels[id];
    mapped->flags = channel->flags;
    mapped->scale = channel->flags & CHANNEL_VERBATIM || channel->precision > 0
                        ? 0
                        : scale_of(&mapping->survey->channels[id]);
    mapped->is_plain = mapped->scale == 0 && !(channel->flags & CHANNEL_COMMUNICATORS);

    /* A state channel gets its type with its first value that is not an MPI call. A link's value is only
     * worth an event where it distinguishes messages. */
    bool needs_type = channel->kind != CHANNEL_STATE;
    if (channel->kind == CHANNEL_LINK)
        needs_type = count > 1;
    else if (channel->flags & CHANNEL_VERBATIM)
        needs_type = !(channel->flags & CHANNEL_ACTIVITIES);
    if (needs_type && mapping_add_type(mapping, id))
        return -1;
    if (count == 0 || (channel->kind == CHANNEL_LINK && !mapped->type))
        return 0;
    return mapping_add_values(mapping, listing->values + first, count);
}

static int map_listed(struct mapping *mapping, const struct listing *listing)
{
    bool derives_states = false;
    /* State records come first, so that our own states keep clear of their numbers. */
    for (int records = true; records >= false; records--) {
        for (size_t i = 0; i < listing->channel_count; i++) {
            const struct channel *channel = listing->channels[i];
            derives_states |= channel->kind == CHANNEL_STATE && !(channel->flags & CHANNEL_VERBATIM);
            bool has_records = channel->flags & CHANNEL_ACTIVITIES;
            if (has_records == records && map_channel(mapping, listing, channel))
                return -1;
        }
    }
    return derives_states ? palette_add_extrae_states(&mapping->palette) : 0;
}

static int map_channels(struct mapping *mapping)
{
    const struct definitions *definitions = mapping->definitions;
    struct listing listing = {
        .channels = (const struct channel **)calloc(definitions->channel_count + 1, sizeof *listing.channels),
        .values = (const struct value **)calloc(definitions->value_count + 1, sizeof *listing.values),
        .first_values = calloc(definitions->channel_count + 2, sizeof *listing.first_values),
    };
    int status = -1;
    if (listing.channels && listing.values && listing.first_values) {
        for (uint32_t id = 1; id <= definitions->channel_count; id++) {
            if (mapping->survey->channels[id].used || definitions->channels[id].flags & CHANNEL_VERBATIM)
                listing.channels[listing.channel_count++] = &definitions->channels[id];
        }
        qsort((void *)listing.channels, listing.channel_count, sizeof *listing.channels, compare_channels);

        for (uint32_t id = 1; id <= definitions->value_count; id++) {
            const struct value *value = &definitions->values[id];
            mapping->values[id].is_wiring = value->flags & VALUE_WIRING;
            bool is_written = mapping->survey->values_used[id] && !mapping->values[id].is_wiring;
            if (is_written || definitions->channels[value->channel].flags & CHANNEL_VERBATIM) {
                listing.values[listing.value_count++] = value;
                listing.first_values[value->channel + 1]++;
            }
        }
        qsort((void *)listing.values, listing.value_count, sizeof *listing.values, compare_values);
        for (uint32_t id = 1; id <= definitions->channel_count; id++)
            listing.first_values[id + 1] += listing.first_values[id];
        status = map_listed(mapping, &listing);
    }
    free((void *)listing.channels);
    free((void *)listing.values);
    free(listing.first_values);
    return status;
}

/* Gives the number of the world to the first communicator that has all tasks, if there is one. */
static void map_world(struct mapping *mapping, const struct rows *rows)
{
    for (uint32_t i = 0; i < rows->count && rows->items[i].application == 1; i++)
        mapping->task_count = rows->items[i].task;
    for (uint32_t id = 1; id <= mapping->definitions->communicator_count; id++) {
        if (mapping->definitions->communicators[id].member_count >= mapping->task_count) {
            mapping->communicators[id] = WORLD_COMMUNICATOR;
            return;
        }
    }
    mapping->assumes_world = true;
}

/* Those of a Paraver trace keep their numbers, which its events refer to. Others count from 1. */
static void map_communicators(struct mapping *mapping, const struct rows *rows)
{
    const struct definitions *definitions = mapping->definitions;
    int64_t last = 0;
    for (uint32_t id = 1; id <= definitions->communicator_count; id++) {
        const struct communicator *communicator = &definitions->communicators[id];
        bool is_placed = definitions->containers[communicator->application].flags & CONTAINER_PLACED;
        mapping->communicators[id] = is_placed ? communicator->number : NO_NUMBER;
        if (mapping->communicators[id] > last && mapping->communicators[id] < INT32_MAX)
            last = mapping->communicators[id];
    }
    if (mapping->has_mpi && last == 0) {
        map_world(mapping, rows);
        last = WORLD_COMMUNICATOR;
    }
    for (uint32_t id = 1; id <= definitions->communicator_count; id++) {
        if (mapping->communicators[id] == NO_NUMBER)
            mapping->communicators[id] = ++last;
    }
}

/* A type that a channel has taken is left to it. */
static int reserve_type(struct legend *legend, uint32_t number, uint32_t *type)
{
    if (legend_find_type(legend, number))
        return 0;
    *type = legend_add_type(legend, number, NULL, SHAPE_POINTS);
    return *type ? 0 : -1;
}

static int reserve_mpi_types(struct mapping *mapping)
{
    struct legend *legend = &mapping->legend;
    /* Where the source names communicators, a call that has none is not known to be the world's. */
    bool assumes = !legend_find_type(legend, TYPE_LAST_COLLECTIVE_ARGUMENT);
    for (uint32_t argument = ARGUMENT_SENT; assumes && argument < ARGUMENT_COUNT; argument++) {
        uint32_t number = TYPE_FIRST_COLLECTIVE_ARGUMENT + argument - ARGUMENT_SENT;
        if (reserve_type(legend, number, &mapping->assumed_arguments[argument]))
            return -1;
    }
    for (uint32_t level = 0; level < CALLER_LEVELS; level++) {
        if (reserve_type(legend, TYPE_FIRST_CALLER + level, &mapping->callers[level]))
            return -1;
    }
    /* The messages of a Paraver trace get none, and prv2dim would overlook them beside others. */
    mapping->has_endpoints = true;
    for (uint32_t id = 1; id <= mapping->definitions->channel_count; id++) {
        const struct channel *channel = &mapping->definitions->channels[id];
        mapping->has_endpoints &= channel->kind != CHANNEL_LINK || !(channel->flags & CHANNEL_VERBATIM);
    }
    for (size_t i = 0; i < ENDPOINT_PARTS; i++) {
        if (reserve_type(legend, dimemas_endpoint_parts[i].type, &mapping->endpoint_types[i]))
            return -1;
        mapping->has_endpoints &= mapping->endpoint_types[i] != 0;
    }
    if (reserve_type(legend, TYPE_APPLICATION, &mapping->application) ||
        reserve_type(legend, TYPE_PARALLEL_FUNCTION_LINE, &mapping->waking) ||
        reserve_type(legend, TYPE_TASK_INSTANTIATION, &mapping->task_instantiation) ||
        reserve_type(legend, TYPE_TASK_ID, &mapping->task_id))
        return -1;
    return reserve_type(legend, TYPE_PAUSE, &mapping->pause);
}

struct mapping *mapping_create(const struct definitions *definitions, const struct rows *rows,
                               struct error *error)
{
    struct mapping *mapping = calloc(1, sizeof *mapping);
    if (mapping) {
        *mapping = (struct mapping){
            .definitions = definitions,
            .survey = rows->survey,
            .has_mpi = survey_has_mpi(rows->survey, definitions, CHANNEL_VERBATIM),
            .palette.legend = &mapping->legend,
            .channels = calloc(definitions->channel_count + 1, sizeof *mapping->channels),
            .values = calloc(definitions->value_count + 1, sizeof *mapping->values),
            .communicators = calloc(definitions->communicator_count + 1, sizeof *mapping->communicators),
        };
        memcpy(mapping->next_own_types, first_own_types, sizeof first_own_types);
    }
    if (!mapping || !mapping->channels || !mapping->values || !mapping->communicators ||
        legend_init(&mapping->legend) || map_channels(mapping) || mapping_add_meters(mapping, rows) ||
        (mapping->has_mpi && reserve_mpi_types(mapping))) {
        mapping_destroy(mapping);
        fail_memory(error);
        return NULL;
    }
    map_communicators(mapping, rows);
    return mapping;
}

void mapping_destroy(struct mapping *mapping)
{
    if (!mapping)
        return;
    palette_release(&mapping->palette);
    legend_release(&mapping->legend);
    free(mapping->channels);
    free(mapping->values);
    free(mapping->communicators);
    map_release(&mapping->meter_types);
    free(mapping);
}
