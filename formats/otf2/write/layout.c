#include "formats/otf2/write/layout.h"

#include <stdlib.h>

static const struct definitions *definitions_of(const struct layout *layout)
{
    return layout->global_defs->definitions;
}

static bool is_meter(const struct layout *layout, uint32_t row)
{
    return !layout->steps->rows->items[row].is_thread && !layout->steps->row_acts[row];
}

static void plan_processes(struct layout *layout)
{
    const struct rows *rows = layout->steps->rows;
    for (uint32_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        uint32_t owner =
            layout->process_of_container[definitions_of(layout)->containers[row->container].parent];
        uint32_t index = layout->process_count;
        /* Paraver lists a process's meters apart. Here they go back to it. */
        if (!row->is_thread && owner)
            index = owner - 1;
        else if (i > 0 && row[-1].application == row->application && row[-1].task == row->task)
            index = layout->process_of_row[i - 1];
        layout->process_of_row[i] = index;

        struct process *process = &layout->processes[index];
        if (index == layout->process_count) {
            *process = (struct process){i, NO_RANK};
            layout->process_count++;
        }
        if (process->rank == NO_RANK && !is_meter(layout, i))
            *process = (struct process){i, layout->rank_count++};
        if (row->task_container && row->is_thread)
            layout->process_of_container[row->task_container] = index + 1;
    }
}

/* NULL unless it has a rank. */
static const struct process *process_of_member(const struct layout *layout, uint32_t container)
{
    uint32_t number = layout->process_of_container[container];
    uint32_t row = container ? layout->steps->rows->row_of[container] : NO_ROW;
    if (number == 0 && row != NO_ROW)
        number = layout->process_of_row[row] + 1;
    return number && layout->processes[number - 1].rank != NO_RANK ? &layout->processes[number - 1] : NULL;
}

uint32_t layout_row_of_member(const struct layout *layout, uint32_t container)
{
    const struct process *process = process_of_member(layout, container);
    process = process ? process : process_of_member(layout, process_of(definitions_of(layout), container));
    return process ? process->first_row : NO_ROW;
}

/* Lists the members' ranks in the world, each once. Gives their count, or -1. */
static int64_t list_members(struct layout *layout, uint32_t id)
{
    const struct communicator *communicator = &definitions_of(layout)->communicators[id];
    uint32_t count = 0;
    for (uint32_t i = 0; i < communicator->member_count; i++) {
        const struct process *process = process_of_member(layout, communicator->members[i]);
        if (!process)
            continue;
        uint64_t *rank = map_insert(&layout->ranks, id, (uint64_t)(process - layout->processes));
        if (!rank)
            return -1;
        if (*rank == 0 || *rank == count + 1U) {
            layout->members[count++] = process->rank;
            *rank = count;
        }
    }
    return count;
}

static bool is_world(const struct layout *layout, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (layout->members[i] != i)
            return false;
    }
    return count == layout->rank_count;
}

int layout_plan(struct layout *layout, const struct sorted_steps *steps, struct global_defs *global_defs)
{
    const struct definitions *definitions = global_defs->definitions;
    size_t rows = steps->rows->count + 1U;
    *layout = (struct layout){
        .steps = steps,
        .global_defs = global_defs,
        .process_of_row = calloc(rows, sizeof(uint32_t)),
        .process_of_container = calloc(definitions->container_count + 1U, sizeof(uint32_t)),
        .event_counts = calloc(rows, sizeof(uint64_t)),
        .processes = calloc(rows, sizeof(struct process)),
        .communicators = calloc(definitions->communicator_count + 1U, sizeof(OTF2_CommRef)),
        .world = OTF2_UNDEFINED_COMM,
        .members = calloc(rows, sizeof(uint64_t)),
    };
    if (!layout->process_of_row || !layout->process_of_container || !layout->event_counts ||
        !layout->processes || !layout->communicators || !layout->members)
        return -1;
    plan_processes(layout);
    for (uint32_t id = 1; id <= definitions->communicator_count; id++) {
        int64_t count = list_members(layout, id);
        if (count < 0)
            return -1;
        global_defs->omissions->counts[OMITTED_INTERCOMMUNICATORS] += definitions->communicators[id].joins;
        layout->communicators[id] = count > 0 ? layout->communicator_count++ : OTF2_UNDEFINED_COMM;
        if (layout->world == OTF2_UNDEFINED_COMM && is_world(layout, (uint32_t)count))
            layout->world = layout->communicators[id];
    }
    /* A world of our own comes after the source's communicators. */
    if (layout->world == OTF2_UNDEFINED_COMM)
        layout->world = layout->communicator_count;
    return 0;
}

void layout_release(struct layout *layout)
{
    free(layout->process_of_row);
    free(layout->process_of_container);
    free(layout->event_counts);
    free(layout->processes);
    free(layout->communicators);
    free(layout->members);
    map_release(&layout->ranks);
}

struct address layout_address(const struct layout *layout, uint32_t communicator, uint32_t row, uint32_t peer)
{
    const uint64_t *rank = map_find(&layout->ranks, communicator, layout->process_of_row[peer]);
    if (rank && map_find(&layout->ranks, communicator, layout->process_of_row[row]))
        return (struct address){layout->communicators[communicator], (uint32_t)*rank - 1};
    return (struct address){layout->world, layout->processes[layout->process_of_row[peer]].rank};
}

/* Its members are in `members`. */
static void define_group(struct layout *layout, OTF2_GroupRef id, OTF2_GroupType type, OTF2_Paradigm paradigm,
                         uint32_t count)
{
    OTF2_StringRef name = string_of(layout->global_defs, "");
    DEFINE(layout->global_defs, Group, id, name, type, paradigm, OTF2_GROUP_FLAG_NONE, count,
           layout->members);
}

static void define_comm(struct layout *layout, OTF2_CommRef id, const char *name, OTF2_GroupRef group)
{
    OTF2_StringRef string = string_of(layout->global_defs, name);
    DEFINE(layout->global_defs, Comm, id, string, group,
           OTF2_UNDEFINED_COMM SINCE_OTF2_3(, OTF2_COMM_FLAG_NONE));
}

static void count_up(uint64_t *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        members[i] = i;
}

/* Group 0 has the location of each rank, and group 1 + c the ranks of communicator c. */
static void define_communicators(struct layout *layout)
{
    const struct definitions *definitions = definitions_of(layout);
    for (uint32_t i = 0; i < layout->process_count; i++) {
        if (layout->processes[i].rank != NO_RANK)
            layout->members[layout->processes[i].rank] = layout->processes[i].first_row;
    }
    define_group(layout, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, layout->rank_count);
    for (uint32_t id = 1; id <= definitions->communicator_count; id++) {
        OTF2_CommRef comm = layout->communicators[id];
        int64_t count = list_members(layout, id);
        if (count < 0)
            note_no_memory(layout->global_defs);
        if (count <= 0)
            continue;
        define_group(layout, 1 + comm, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, (uint32_t)count);
        define_comm(layout, comm, definitions->communicators[id].name, 1 + comm);
    }
    if (layout->world < layout->communicator_count)
        return;
    count_up(layout->members, layout->rank_count);
    define_group(layout, 1 + layout->world, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                 layout->rank_count);
    define_comm(layout, layout->communicator_count++, "MPI_COMM_WORLD", 1 + layout->world);
}

static void define_window(struct layout *layout)
{
    OTF2_CommRef comm = layout->communicator_count;
    uint32_t count = layout->steps->rows->count;
    count_up(layout->members, count);
    define_group(layout, 1 + comm, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_USER, count);
    define_group(layout, 2 + comm, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_USER, count);
    define_comm(layout, comm, "All locations", 2 + comm);
    OTF2_StringRef name = string_of(layout->global_defs, "Transfers");
    DEFINE(layout->global_defs, RmaWin, TRANSFER_WINDOW, name, comm SINCE_OTF2_3(, OTF2_RMA_WIN_FLAG_NONE));
}

void layout_define(struct layout *layout)
{
    const struct rows *rows = layout->steps->rows;
    /* Node 0 is the machine. */
    OTF2_StringRef machine = string_of(layout->global_defs, "machine");
    OTF2_StringRef class = string_of(layout->global_defs, "node");
    DEFINE(layout->global_defs, SystemTreeNode, 0, machine, machine, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    DEFINE(layout->global_defs, SystemTreeNodeDomain, 0, OTF2_SYSTEM_TREE_DOMAIN_MACHINE);
    for (uint32_t node = 1; node <= rows->node_count; node++) {
        OTF2_StringRef name = string_of(layout->global_defs, rows->nodes[node].name);
        DEFINE(layout->global_defs, SystemTreeNode, node, name, class, 0);
        DEFINE(layout->global_defs, SystemTreeNodeDomain, node, OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    }

    for (uint32_t i = 0; i < layout->process_count; i++) {
        const struct row *row = &rows->items[layout->processes[i].first_row];
        const char *name =
            row->task_container ? definitions_of(layout)->containers[row->task_container].name : row->name;
        OTF2_StringRef string = string_of(layout->global_defs, name);
        DEFINE(layout->global_defs, LocationGroup, i, string, OTF2_LOCATION_GROUP_TYPE_PROCESS,
               row->node SINCE_OTF2_3(, OTF2_UNDEFINED_LOCATION_GROUP));
    }

    /* OTF2 3.0 renamed it from GPU. */
    const OTF2_LocationType stream = 2;
    for (uint32_t i = 0; i < rows->count; i++) {
        const struct container *container = &definitions_of(layout)->containers[rows->items[i].container];
        OTF2_LocationType type = container->role == ROLE_STREAM ? stream : OTF2_LOCATION_TYPE_CPU_THREAD;
        OTF2_StringRef name = string_of(layout->global_defs, container->name);
        DEFINE(layout->global_defs, Location, i, name, is_meter(layout, i) ? OTF2_LOCATION_TYPE_METRIC : type,
               layout->event_counts[i], layout->process_of_row[i]);
    }

    if (layout->rank_count > 0)
        define_communicators(layout);
    if (layout->steps->has_transfers)
        define_window(layout);
}
