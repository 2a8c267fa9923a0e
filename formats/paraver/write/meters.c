/* Keeps the meters that share a thread's row from overwriting each other, and the thread. */
#include "formats/paraver/write/mapping.h"

/* A copy of `type`, with its labels, under the meter's name. Gives 0 when memory runs out. */
static uint32_t copy_type(struct mapping *mapping, uint32_t type, const char *meter)
{
    struct legend *legend = &mapping->legend;
    struct event_type original = legend->types[type];
    original.label = arena_printf(&legend->arena, "%s of %s", original.label ? original.label : "", meter);
    original.number =
        mapping_free_number(mapping, original.shape == SHAPE_STACK ? CHANNEL_STATE : CHANNEL_GAUGE);
    uint32_t copy = original.label ? legend_add_type(legend, original.number, NULL, original.shape) : 0;
    if (!copy)
        return 0;
    legend->types[copy] = original;
    for (size_t i = 0, count = original.shape == SHAPE_STACK ? legend->label_count : 0; i < count; i++) {
        struct label label = legend->labels[i];
        label.type = copy;
        if (legend->labels[i].type == type && legend_add_label(legend, label))
            return 0;
    }
    return copy;
}

/* `taken` holds the types that each row has so far. */
static int claim_types(struct mapping *mapping, const struct rows *rows, const struct tracks *tracks,
                       bool of_meters, struct map *taken)
{
    for (uint32_t i = 1; i <= tracks->count; i++) {
        struct track_key track = tracks->items[i];
        uint32_t row = rows->row_of[track.container];
        uint32_t type = mapping->channels[track.channel].type;
        if (rows->is_meter[track.container] != of_meters || row == NO_ROW || !type)
            continue;
        uint64_t *users = map_insert(taken, row, type);
        if (!users)
            return -1;
        bool collides = (*users)++ || rows->survey->channels[track.channel].is_read_by_threads;
        if (!of_meters || !collides)
            continue;
        uint32_t copy = copy_type(mapping, type, mapping->definitions->containers[track.container].name);
        uint64_t *own = copy ? map_insert(&mapping->meter_types, track.container, type) : NULL;
        if (!own)
            return -1;
        *own = copy;
    }
    return 0;
}

int mapping_add_meters(struct mapping *mapping, const struct rows *rows)
{
    bool has_meters = false;
    for (uint32_t id = 1; id <= mapping->definitions->container_count; id++)
        has_meters |= rows->is_meter[id];
    struct map taken = {0};
    bool failed = false;
    for (int of_meters = false; has_meters && !failed && of_meters <= true; of_meters++)
        failed = claim_types(mapping, rows, &rows->survey->stacks, of_meters, &taken) ||
                 claim_types(mapping, rows, &rows->survey->readings, of_meters, &taken);
    map_release(&taken);
    return failed ? -1 : 0;
}
