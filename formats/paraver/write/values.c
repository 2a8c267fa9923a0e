/* The values of a mapping. */
#include "formats/paraver/extrae.h"
#include "formats/paraver/write/mapping.h"

enum numbering {
    NUMBERING_OWN,     /* the source's */
    NUMBERING_PALETTE, /* for the source's colours to show */
    NUMBERING_FRESH,
};

/* Gives -1 when memory runs out. 0 would leave a stack, and a .pcf has 32-bit numbers. */
static int own_numbers_fit(const struct channel *channel, const struct value *const *values, size_t count)
{
    int64_t lowest = channel->kind == CHANNEL_STATE ? 1 : -INT32_MAX;
    struct map seen = {0};
    int status = 1;
    for (size_t i = 0; i < count && status > 0; i++) {
        if (values[i]->number < lowest || values[i]->number > INT32_MAX)
            status = 0;
        else if (!map_insert(&seen, (uint64_t)values[i]->number, 0))
            status = -1;
    }
    status = status > 0 ? seen.count == count : status;
    map_release(&seen);
    return status;
}

/* Only the label tells a reader that a type which is not Extrae's is a stack. */
static int label_zero(struct legend *legend, uint32_t type)
{
    uint32_t number = legend->types[type].number;
    const char *text = extrae_type_label(number) || number == TYPE_USER_FUNCTION ? "End" : "End (stacked)";
    return legend_add_label(
        legend, (struct label){.type = type, .text = extrae_type_is_mpi(number) ? "Outside MPI" : text});
}

/* Gives 0 when memory runs out. */
static uint32_t derive_type(struct legend *legend, uint32_t number)
{
    uint32_t type = legend_add_type(legend, number, extrae_type_label(number), SHAPE_STACK);
    if (!type || label_zero(legend, type))
        return 0;
    legend->types[type].is_used = true;
    return type;
}

static int map_mpi_call(struct legend *legend, const struct value *value, struct mapped_value *mapped)
{
    struct text name = text_of(*value->operation ? value->operation : value->label);
    struct extrae_call call = extrae_mpi_call(name.bytes);
    mapped->type = derive_type(legend, call.type);
    if (!mapped->type)
        return -1;
    mapped->number = call.value;
    if (call.value)
        return legend_bind_text(legend, mapped->type, name, call.value);

    /* The MPI types share one view, so each gets a range of its own for what Extrae lacks. */
    int64_t first = MPI_VALUE_LIMIT * (int64_t)(call.type - MPI_TYPE_POINT_TO_POINT + 1);
    if (legend->types[mapped->type].next_value < first)
        legend->types[mapped->type].next_value = first;
    return legend_number_text(legend, mapped->type, name, &mapped->number);
}

static int map_construct(struct legend *legend, const struct value *value, struct mapped_value *mapped)
{
    const struct extrae_construct *construct = &extrae_constructs[value_construct(value)];
    if (construct->type) {
        mapped->construct_type = derive_type(legend, construct->type);
        mapped->construct_value = construct->value;
        if (!mapped->construct_type ||
            legend_bind_text(legend, mapped->construct_type, text_of(construct->label), construct->value))
            return -1;
    }
    if (!construct->function_type)
        return 0;
    int64_t number = 0;
    mapped->function_type = derive_type(legend, construct->function_type);
    if (!mapped->function_type ||
        legend_number_text(legend, mapped->function_type, text_of(value->label), &number))
        return -1;
    mapped->function_value = (uint32_t)number;
    return 0;
}

static int map_value(struct mapping *mapping, const struct value *value, enum numbering numbering,
                     struct mapped_value *mapped)
{
    const struct channel *channel = &mapping->definitions->channels[value->channel];
    if (channel->kind == CHANNEL_STATE && value->paradigm == PARADIGM_MPI)
        return map_mpi_call(&mapping->legend, value, mapped);
    if (mapping_add_type(mapping, value->channel))
        return -1;
    mapped->type = mapping->channels[value->channel].type;
    mapped->number = value->number;
    if (numbering == NUMBERING_PALETTE && palette_number(&mapping->palette, value, &mapped->number))
        return -1;
    struct text label = text_of(value->label);
    if (numbering == NUMBERING_FRESH
            ? legend_number_text(&mapping->legend, mapped->type, label, &mapped->number)
            : legend_bind_text(&mapping->legend, mapped->type, label, mapped->number))
        return -1;
    if (channel->kind != CHANNEL_STATE)
        return 0;
    if (label_zero(&mapping->legend, mapped->type) || map_construct(&mapping->legend, value, mapped))
        return -1;
    bool is_own_state = channel->priority > 0 && value->activity == ACTIVITY_UNKNOWN;
    return is_own_state ? palette_add_state(&mapping->palette, value, &mapped->state) : 0;
}

static int map_verbatim_value(struct mapping *mapping, const struct value *value, struct mapped_value *mapped)
{
    const struct mapped_channel *channel = &mapping->channels[value->channel];
    mapped->type = channel->type;
    mapped->number = value->number;
    if (channel->flags & CHANNEL_ACTIVITIES) {
        mapped->state = (uint32_t)value->number;
        if (value->number == NO_NUMBER)
            return palette_add_state(&mapping->palette, value, &mapped->state);
        return palette_add_verbatim_state(&mapping->palette, value);
    }
    if (value->number == NO_NUMBER)
        return legend_number_text(&mapping->legend, mapped->type, text_of(value->label), &mapped->number);
    if (value->flags & VALUE_UNNAMED)
        return 0;
    return legend_add_label(
        &mapping->legend, (struct label){.type = mapped->type, .value = value->number, .text = value->label});
}

int mapping_add_values(struct mapping *mapping, const struct value *const *values, size_t count)
{
    uint32_t id = values[0]->channel;
    bool is_verbatim = mapping->channels[id].flags & CHANNEL_VERBATIM;
    bool has_colours = false;
    for (size_t i = 0; i < count; i++)
        has_colours |= values[i]->colour != NO_COLOUR;
    enum numbering numbering = NUMBERING_PALETTE;
    if (!is_verbatim && (!has_colours || mapping->survey->channels[id].integer_bits)) {
        int fit = own_numbers_fit(&mapping->definitions->channels[id], values, count);
        if (fit < 0)
            return -1;
        numbering = fit ? NUMBERING_OWN : NUMBERING_FRESH;
    }
    for (size_t i = 0; i < count; i++) {
        struct mapped_value *mapped = &mapping->values[values[i] - mapping->definitions->values];
        if (is_verbatim ? map_verbatim_value(mapping, values[i], mapped)
                        : map_value(mapping, values[i], numbering, mapped))
            return -1;
        mapped->call = mapping_call_class(mapping, mapped->type);
    }
    return 0;
}
