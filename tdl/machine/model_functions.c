/* Functions that find definitions, and that look at open states. */
#include "base/array.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"

static int found(enum cell_kind kind, uint32_t id, struct cell *result)
{
    *result = cell_handle(kind, id);
    return id ? 0 : -1;
}

/* The table below starts with a function for each role, in their order. */
static int container_of_role(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    enum role role = (enum role)(machine->call->function - model_functions);
    if (arguments[1].kind != CELL_MISSING && arguments[1].kind != CELL_CONTAINER)
        return machine_refuse(machine, "a parent is a container, as in thread(tid, process(pid))");
    uint32_t parent = arguments[1].kind == CELL_CONTAINER ? (uint32_t)arguments[1].integer : 0;
    return found(CELL_CONTAINER, objects_find_container(machine, role, parent, &arguments[0]), result);
}

static int set_lanes(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct objects *objects = &machine->objects;
    size_t id = (size_t)arguments[0].integer;
    enum lane_use use = cell_is_true(&arguments[1]) ? LANES_NESTED : LANES_FLAT;
    *result = arguments[0];
    if (id < objects->lane_capacity && objects->lanes[id] == use)
        return 0;
    if (machine_will_define(machine))
        return -1;
    if (ARRAY_RESERVE(objects->lanes, objects->lane_capacity, id + 1))
        return fail_memory(machine->error);
    objects->lanes[id] = use;
    return 0;
}

static int find_value(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct cell key = arguments[1];
    if (!cell_is_whole(&key) && machine_print(machine, &key, &key))
        return -1;
    return found(CELL_VALUE, objects_find_value(machine, (uint32_t)arguments[0].integer, &key), result);
}

static int find_channel(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    unsigned kind = cell_word(&arguments[0], channel_kind_names, CHANNEL_KIND_COUNT);
    if (kind < CHANNEL_KIND_COUNT)
        return found(CELL_CHANNEL, objects_find_channel(machine, kind, &arguments[1]), result);
    return machine_refuse(machine,
                          "a channel is a \"state\", an \"event\", a \"counter\", a \"gauge\" or a \"link\"");
}

/* depth, top and entered */
static int look_at_stack(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct state_stack *stack = open_states_get(&machine->open_states, (uint32_t)arguments[1].integer,
                                                      (uint32_t)arguments[0].integer);
    const struct open_state *top = state_stack_top(stack);
    unsigned type = machine->call->function->type;
    if (type == TYPE_INTEGER)
        *result = cell_integer(top ? stack->depth : 0);
    else if (top && type == TYPE_VALUE)
        *result = cell_handle(CELL_VALUE, top->value);
    else if (top)
        *result = cell_make(CELL_TIME, top->since);
    return 0;
}

const struct function model_functions[] = {
    [ROLE_NONE] = {"container", "a|A", TYPE_CONTAINER, container_of_role},
    [ROLE_NODE] = {"node", "a|A", TYPE_CONTAINER, container_of_role},
    [ROLE_CPU] = {"cpu", "a|A", TYPE_CONTAINER, container_of_role},
    [ROLE_APPLICATION] = {"application", "a|A", TYPE_CONTAINER, container_of_role},
    [ROLE_PROCESS] = {"process", "a|A", TYPE_CONTAINER, container_of_role},
    [ROLE_THREAD] = {"thread", "a|A", TYPE_CONTAINER, container_of_role},
    [ROLE_STREAM] = {"stream", "a|A", TYPE_CONTAINER, container_of_role},
    [ROLE_RESOURCE] = {"resource", "a|A", TYPE_CONTAINER, container_of_role},
    {"lanes", "c|A", TYPE_CONTAINER, set_lanes},
    {"value", "ha", TYPE_VALUE, find_value},
    {"channel", "tt", TYPE_CHANNEL, find_channel},
    {"depth", "hc", TYPE_INTEGER, look_at_stack},
    {"top", "hc", TYPE_VALUE, look_at_stack},
    {"entered", "hc", TYPE_TIME, look_at_stack},
    {0},
};
