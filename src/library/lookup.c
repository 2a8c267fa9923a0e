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

static const struct value *find_value(const tv_trace *trace, uint32_t id)
{
    const struct definitions *definitions = definitions_of(trace);
    return id > 0 && id <= definitions->value_count ? &definitions->values[id] : NULL;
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

int64_t tv_container_rank(const tv_trace *trace, uint32_t container)
{
    int64_t rank =
        find_container(trace, container) ? process_rank(definitions_of(trace), container) : NO_NUMBER;
    return rank == NO_NUMBER ? -1 : rank;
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
    const struct value *found = find_value(trace, value);
    return found ? found->label : NULL;
}

const char *tv_value_activity(const tv_trace *trace, uint32_t value)
{
    const struct value *found = find_value(trace, value);
    if (!found || find_channel(trace, found->channel)->kind != CHANNEL_STATE)
        return NULL;
    return activity_names[value_activity(found)];
}

uint32_t tv_communicator_size(const tv_trace *trace, uint32_t communicator)
{
    const struct definitions *definitions = definitions_of(trace);
    bool exists = communicator > 0 && communicator <= definitions->communicator_count;
    return exists ? definitions->communicators[communicator].member_count : 0;
}

uint32_t tv_communicator_member(const tv_trace *trace, uint32_t communicator, uint32_t rank)
{
    if (rank >= tv_communicator_size(trace, communicator))
        return 0;
    return definitions_of(trace)->communicators[communicator].members[rank];
}
