/* The values of a mapping. */
#include "formats/paraver/write/mapping.h"
#include "layout/activity.h"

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
    mapped->abilities = (uint8_t)dimemas_abilities(call);
    if (call.value)
        return legend_bind_text(legend, mapped->type, name, call.value);

    /* The MPI types share one view, so each gets a range of its own for what Extrae lacks. */
    int64_t first = MPI_VALUE_LIMIT * (int64_t)(call.type - MPI_TYPE_POINT_TO_POINT + 1);
    if (legend->types[mapped->type].next_value < first)
        legend->types[mapped->type].next_value = first;
    return legend_number_text(legend, mapped->type, name, &mapped->number);
}

/* A label such as EZTrace's "Sending" would be lost if the call's type took the place of its own. */
static bool names_its_call(const struct value *value)
{
    struct text call = text_of(value->operation);
    for (const char *at = value->label; strlen(at) >= call.length; at++) {
        if (text_equals_any_case((struct text){at, call.length}, call))
            return true;
    }
    return false;
}

static int map_function(struct legend *legend, uint32_t type, const struct value *value,
                        struct mapped_value *mapped)
{
    int64_t number = 0;
    mapped->function_type = derive_type(legend, type);
    if (!mapped->function_type ||
        legend_number_text(legend, mapped->function_type, text_of(value->label), &number))
        return -1;
    mapped->function_value = (uint32_t)number;
    return 0;
}

static int map_construct(struct legend *legend, const struct value *value, struct mapped_value *mapped)
{
    const struct extrae_construct *construct = &extrae_constructs[value_construct(value)];
    if (construct->type) {
        mapped->rule = construct->type == TYPE_WORKSHARING ? EXTRA_INSTANT
                       : construct->type == TYPE_PARALLEL  ? EXTRA_PARALLEL
                                                           : EXTRA_ALWAYS;
        mapped->extra_type = derive_type(legend, construct->type);
        mapped->extra_value = construct->value;
        if (!mapped->extra_type ||
            legend_bind_text(legend, mapped->extra_type, text_of(construct->label), construct->value))
            return -1;
    }
    return construct->function_type ? map_function(legend, construct->function_type, value, mapped) : 0;
}

static int map_gpu_event(struct mapping *mapping, const struct value *value, struct mapped_value *mapped)
{
    struct legend *legend = &mapping->legend;
    struct extrae_gpu_event event = extrae_gpu_event(value);
    if (!event.type)
        return 0;
    enum device_work work = value_device_work(value);
    if (work == WORK_KERNEL)
        return map_function(legend, event.type, value, mapped);
    if (event.type == TYPE_CUDA_COPY && mapping->has_mpi)
        event.type = TYPE_CUDA_COPY_OF_DIMEMAS;
    mapped->rule = work ? EXTRA_ALWAYS : EXTRA_OUTERMOST;
    mapped->extra_type = derive_type(legend, event.type);
    if (!mapped->extra_type)
        return -1;
    if (event.value) {
        const char *label = arena_printf(&legend->arena, "%s%s", paradigm_names[value->paradigm], event.name);
        mapped->extra_value = event.value;
        return label ? legend_bind_text(legend, mapped->extra_type, text_of(label), event.value) : -1;
    }
    int64_t number = 0;
    if (legend->types[mapped->extra_type].next_value < GPU_VALUE_LIMIT)
        legend->types[mapped->extra_type].next_value = GPU_VALUE_LIMIT;
    int status = legend_number_text(legend, mapped->extra_type, text_of(value->label), &number);
    mapped->extra_value = (uint32_t)number;
    return status;
}

/* Extrae's states beyond the usual ones are listed where they occur. */
static int map_state(struct mapping *mapping, const struct value *value, struct mapped_value *mapped)
{
    enum activity activity = value_activity(value);
    if (activity == ACTIVITY_UNKNOWN)
        return palette_add_state(&mapping->palette, value, &mapped->state);
    if (activity <= ACTIVITY_INHERITED)
        return 0;
    struct value state = blank_value;
    state.label = activity_looks[activity].label;
    state.colour = activity_looks[activity].colour;
    state.number = extrae_state_of(activity);
    return palette_add_verbatim_state(&mapping->palette, &state);
}

static int map_value(struct mapping *mapping, const struct value *value, enum numbering numbering,
                     struct mapped_value *mapped)
{
    const struct channel *channel = &mapping->definitions->channels[value->channel];
    if (channel->kind == CHANNEL_STATE && channel->priority > 0 && value->paradigm == PARADIGM_MPI &&
        map_state(mapping, value, mapped))
        return -1;
    if (channel->kind == CHANNEL_STATE && value->paradigm == PARADIGM_MPI) {
        if (map_mpi_call(&mapping->legend, value, mapped))
            return -1;
        if (names_its_call(value))
            return 0;
        mapped->extra_type = mapped->type;
        mapped->extra_value = (uint32_t)mapped->number;
    }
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
    if (label_zero(&mapping->legend, mapped->type) || map_construct(&mapping->legend, value, mapped) ||
        map_gpu_event(mapping, value, mapped))
        return -1;
    return channel->priority > 0 ? map_state(mapping, value, mapped) : 0;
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
        mapped->call = mapping_call_class(mapping, mapped->extra_type ? mapped->extra_type : mapped->type);
    }
    return 0;
}
