#include "layout/nodes.h"

#include <stdlib.h>

/* A node or a cpu that the source defines. */
struct part {
    const struct container *container;
    uint32_t node; /* a cpu's */
};

struct machine {
    struct rows *rows;
    const struct container *containers;
    const struct lineage *lineages;
    uint32_t container_count;

    struct part *parts;
    uint32_t *node_of;    /* by container id; that of 0 is for the rows that name no node */
    bool *makes_own_cpus; /* by node */
};

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left;
    const struct part *b = right;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return container_compare(a->container, b->container);
}

static bool is_placed_node(const struct container *container)
{
    return container->role == ROLE_NODE && container->flags & CONTAINER_PLACED;
}

/* A Paraver trace without resources stays so. */
static bool needs_default_node(const struct machine *machine, size_t node_count)
{
    for (uint32_t i = 0; i < machine->rows->count; i++) {
        const struct row *row = &machine->rows->items[i];
        if (!row->node && (!row->is_placed || node_count > 0))
            return true;
    }
    return false;
}

static int number_nodes(struct machine *machine)
{
    struct rows *rows = machine->rows;
    for (uint32_t i = 0; i < rows->count; i++)
        machine->node_of[rows->items[i].node] = rows->items[i].node != 0;
    uint32_t count = 0;
    for (uint32_t id = 1; id <= machine->container_count; id++) {
        if (machine->node_of[id] || is_placed_node(&machine->containers[id]))
            machine->parts[count++] = (struct part){&machine->containers[id], 0};
    }
    qsort(machine->parts, count, sizeof *machine->parts, compare_parts);

    rows->nodes = arena_allocate(&rows->arena, (count + 2) * sizeof *rows->nodes);
    if (!rows->nodes)
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        const struct container *node = machine->parts[i].container;
        machine->node_of[node - machine->containers] = ++rows->node_count;
        machine->makes_own_cpus[rows->node_count] = !is_placed_node(node);
        rows->nodes[rows->node_count].name = node->name;
    }
    if (needs_default_node(machine, count)) {
        machine->node_of[0] = ++rows->node_count;
        machine->makes_own_cpus[rows->node_count] = true;
        rows->nodes[rows->node_count].name = count ? "other" : "node";
    }
    return 0;
}

/* Gives the number of cpus that the source defines, which it leaves in `parts`. */
static uint32_t count_cpus(struct machine *machine)
{
    struct rows *rows = machine->rows;
    uint32_t count = 0;
    for (uint32_t id = 1; id <= machine->container_count; id++) {
        uint32_t node = machine->node_of[machine->lineages[id].node];
        if (machine->containers[id].role != ROLE_CPU || !node)
            continue;
        machine->parts[count++] = (struct part){&machine->containers[id], node};
        machine->makes_own_cpus[node] = false;
        rows->nodes[node].cpu_count++;
    }
    qsort(machine->parts, count, sizeof *machine->parts, compare_parts);

    for (uint32_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];
        row->node = machine->node_of[row->node];
        rows->nodes[row->node].cpu_count += machine->makes_own_cpus[row->node];
    }
    return count;
}

/* Fills each node's range anew, with `cpu_count` as the cursor. */
static uint32_t add_cpu(struct rows *rows, uint32_t node, const char *name)
{
    uint32_t cpu = rows->nodes[node].first_cpu + rows->nodes[node].cpu_count++;
    rows->cpus[cpu] = (struct cpu){name, node};
    return cpu;
}

static int give_cpu(const struct machine *machine, struct row *row)
{
    struct rows *rows = machine->rows;
    const struct node *node = &rows->nodes[row->node];
    if (!machine->makes_own_cpus[row->node]) {
        uint32_t cpu = rows->cpu_of[machine->lineages[row->container].cpu];
        row->cpu = rows->cpus[cpu].node == row->node ? cpu : 0;
        return 0;
    }
    const char *name = arena_printf(&rows->arena, "%u.%s", (unsigned)node->cpu_count + 1, node->name);
    if (!name)
        return -1;
    row->cpu = add_cpu(rows, row->node, name);
    return 0;
}

static int number_cpus(struct machine *machine)
{
    struct rows *rows = machine->rows;
    uint32_t defined = count_cpus(machine);
    for (uint32_t node = 1; node <= rows->node_count; node++) {
        rows->nodes[node].first_cpu = rows->cpu_count + 1;
        rows->cpu_count += rows->nodes[node].cpu_count;
        rows->nodes[node].cpu_count = 0;
    }
    rows->cpus = arena_allocate(&rows->arena, (rows->cpu_count + 1) * sizeof *rows->cpus);
    if (!rows->cpus)
        return -1;

    for (uint32_t i = 0; i < defined; i++) {
        const struct part *cpu = &machine->parts[i];
        rows->cpu_of[cpu->container - machine->containers] = add_cpu(rows, cpu->node, cpu->container->name);
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        if (give_cpu(machine, &rows->items[i]))
            return -1;
    }
    return 0;
}

int machine_lay_out(struct rows *rows, const struct definitions *definitions, const struct lineage *lineages)
{
    size_t size = (size_t)definitions->container_count + 2;
    struct machine machine = {
        .rows = rows,
        .containers = definitions->containers,
        .lineages = lineages,
        .container_count = definitions->container_count,
        .parts = calloc(size, sizeof(struct part)),
        .node_of = calloc(size, sizeof(uint32_t)),
        .makes_own_cpus = calloc(size, sizeof(bool)),
    };
    bool failed = !machine.parts || !machine.node_of || !machine.makes_own_cpus || number_nodes(&machine) ||
                  number_cpus(&machine);
    free(machine.parts);
    free(machine.node_of);
    free(machine.makes_own_cpus);
    return failed ? -1 : 0;
}
