#include "formats/paraver/write/legend.h"

#include <stdlib.h>

#include "base/array.h"

int legend_init(struct legend *legend)
{
    legend->type_count = FIRST_EVENT_TYPE;
    return ARRAY_RESERVE(legend->types, legend->type_capacity, FIRST_EVENT_TYPE);
}

void legend_release(struct legend *legend)
{
    free(legend->types);
    map_release(&legend->type_indexes);
    free(legend->labels);
    hash_index_release(&legend->label_indexes);
    names_release(&legend->texts);
    free(legend->text_values);
    arena_release(&legend->arena);
}

uint32_t legend_find_type(const struct legend *legend, uint32_t number)
{
    const uint64_t *index = map_find(&legend->type_indexes, number, 0);
    return index ? (uint32_t)*index : 0;
}

uint32_t legend_add_type(struct legend *legend, uint32_t number, const char *label, enum shape shape)
{
    if (ARRAY_RESERVE(legend->types, legend->type_capacity, legend->type_count + 1))
        return 0;
    uint64_t *index = map_insert(&legend->type_indexes, number, 0);
    if (!index)
        return 0;
    if (!*index) {
        *index = legend->type_count++;
        legend->types[*index] =
            (struct event_type){.number = number, .shape = shape, .precision = -1, .next_value = 1};
    }
    if (!legend->types[*index].label)
        legend->types[*index].label = label;
    return (uint32_t)*index;
}

const struct label *legend_find_label(const struct legend *legend, uint32_t type, int64_t value)
{
    uint64_t hash = hash_mix(type, (uint64_t)value);
    size_t probes = 0;
    for (uint32_t number; (number = hash_index_next(&legend->label_indexes, hash, &probes));) {
        if (legend->labels[number - 1].type == type && legend->labels[number - 1].value == value)
            return &legend->labels[number - 1];
    }
    return NULL;
}

int legend_add_label(struct legend *legend, struct label label)
{
    if (legend_find_label(legend, label.type, label.value))
        return 0;
    if (ARRAY_RESERVE(legend->labels, legend->label_capacity, legend->label_count + 1))
        return -1;
    if (hash_index_add(&legend->label_indexes, hash_mix(label.type, (uint64_t)label.value),
                       (uint32_t)legend->label_count + 1))
        return -1;
    legend->labels[legend->label_count++] = label;
    return 0;
}

const int64_t *legend_find_text(const struct legend *legend, uint32_t type, struct text text)
{
    uint32_t name = names_find(&legend->texts, type, text);
    return name ? &legend->text_values[name] : NULL;
}

int legend_bind_text(struct legend *legend, uint32_t type, struct text text, int64_t value)
{
    size_t known = legend->texts.count;
    uint32_t name = names_add(&legend->texts, type, text);
    if (!name || ARRAY_RESERVE(legend->text_values, legend->text_capacity, (size_t)name + 1))
        return -1;
    if (legend->texts.count > known)
        legend->text_values[name] = value;
    return legend_add_label(
        legend, (struct label){.type = type, .value = value, .text = names_text(&legend->texts, name).bytes});
}

int legend_number_text(struct legend *legend, uint32_t type, struct text text, int64_t *value)
{
    const int64_t *known = legend_find_text(legend, type, text);
    if (known) {
        *value = *known;
        return 0;
    }
    do
        *value = legend->types[type].next_value++;
    while (legend_find_label(legend, type, *value));
    return legend_bind_text(legend, type, text, *value);
}
