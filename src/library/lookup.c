#include "library/trace.h"

static const struct definitions *definitions_of(const tv_trace *trace)
{
    static const struct definitions none;
    return trace && trace->source ? trace->source->definitions : &none;
}

static const struct container *find_container(const tv_trace *trace, uint32_t id)
{
    const struct definitions *definitions = definitions_of(trace);
    return id > 0 && id <= definitions->container_count ? &definitions->containers[id] : NULL;
}

static const struct channel *find_channel(const tv_trace *trace, uint32_t id)
{
    const struct definitions *definitions = definitions_of(trace);
    return id > 0 && id <= definitions->channel_count ? &definitions->channels[id] : NULL;
}

const char *tv_container_name(const tv_trace *trace, uint32_t container)
{
    const struct container *found = find_container(trace, container);
    return found ? found->name : NULL;
}

const char *tv_container_role(const tv_trace *trace, uint32_t container)
{
    const struct container *found = find_container(trace, container);
    return found ? role_names[found->role] : NULL;
}

uint32_t tv_container_parent(const tv_trace *trace, uint32_t container)
{
    const struct container *found = find_container(trace, container);
    return found ? found->parent : 0;
}

const char *tv_channel_name(const tv_trace *trace, uint32_t channel)
{
    const struct channel *found = find_channel(trace, channel);
    return found ? found->name : NULL;
}

const char *tv_channel_kind(const tv_trace *trace, uint32_t channel)
{
    const struct channel *found = find_channel(trace, channel);
    return found ? channel_kind_names[found->kind] : NULL;
}

const char *tv_channel_unit(const tv_trace *trace, uint32_t channel)
{
    const struct channel *found = find_channel(trace, channel);
    return found ? found->unit : NULL;
}

const char *tv_value_label(const tv_trace *trace, uint32_t value)
{
    const struct definitions *definitions = definitions_of(trace);
    return value > 0 && value <= definitions->value_count ? definitions->values[value].label : NULL;
}
