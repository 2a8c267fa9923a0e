#include "layout/placement.h"

#include <stdlib.h>

enum { USE_OWN_DATA = USE_STATES | USE_GAUGES | USE_OTHER_DATA, USE_ROW = USE_OWN_DATA | USE_LINKS };

/* A parent's id is below its children's, so ascending loops inherit and descending ones gather. */
struct tree {
    const struct container *containers;
    struct lineage *lineages;
    uint32_t count;
};

int container_compare(const struct container *a, const struct container *b)
{
    if (a == b)
        return 0;
    if (a->number != b->number) {
        if (a->number == NO_NUMBER || b->number == NO_NUMBER)
            return a->number == NO_NUMBER ? 1 : -1;
        return a->number < b->number ? -1 : 1;
    }
    int order = text_compare_naturally(text_of(a->name), text_of(b->name));
    if (order)
        return order;
    return a < b ? -1 : 1;
}

static void adopt(const struct tree *tree, uint32_t id)
{
    const struct container *container = &tree->containers[id];
    struct lineage *parent = &tree->lineages[container->parent];
    if (!parent->first_child)
        parent->first_child = id;
    if (container->role == ROLE_THREAD &&
        (!parent->first_thread || container_compare(container, &tree->containers[parent->first_thread]) < 0))
        parent->first_thread = id;
}

/* A host may come later in the tree, so this follows once every ancestor is known. */
static void locate(const struct tree *tree, uint32_t id)
{
    const struct container *container = &tree->containers[id];
    const struct container *host = &tree->containers[container->host];
    const struct lineage *parent = &tree->lineages[container->parent];
    struct lineage *lineage = &tree->lineages[id];
    lineage->cpu = container->role == ROLE_CPU ? id : parent->cpu;
    if (container->role == ROLE_NODE)
        return;
    if (host->role == ROLE_CPU) {
        lineage->cpu = container->host;
        lineage->node = host->host ? host->host : tree->lineages[container->host].node;
    } else {
        lineage->node = container->host ? container->host : parent->node;
    }
}

static uint32_t container_to_join(const struct tree *tree, uint32_t id)
{
    const struct container *container = &tree->containers[id];
    const struct lineage *lineage = &tree->lineages[id];
    if (container->flags & CONTAINER_JOINS_CHILD)
        return lineage->first_child;
    /* A message to a process reaches its first thread. */
    return container->role == ROLE_PROCESS && !(lineage->uses & USE_OWN_DATA) ? lineage->first_thread : 0;
}

static void claim_row(const struct tree *tree, uint32_t id)
{
    const struct container *container = &tree->containers[id];
    struct lineage *lineage = &tree->lineages[id];
    bool has_data = lineage->uses & USE_ROW;
    lineage->shown_on = container_to_join(tree, id);
    if (!lineage->shown_on) {
        lineage->shown_on = id;
        lineage->has_row =
            has_data || (container->flags & CONTAINER_PLACED && container->role == ROLE_THREAD);
    } else if (has_data) {
        struct lineage *joined = &tree->lineages[lineage->shown_on];
        joined->uses |= lineage->uses & USE_ROW;
        joined->first = lineage->first < joined->first ? lineage->first : joined->first;
    }
}

static bool is_thread(enum role role, const struct lineage *lineage)
{
    if (role == ROLE_THREAD || role == ROLE_STREAM)
        return true;
    if (lineage->is_resource || (role != ROLE_PROCESS && role != ROLE_NONE))
        return false;
    if (lineage->uses & USE_STATES)
        return true;
    bool is_meter = role == ROLE_NONE && (lineage->uses & USE_ROW) == USE_GAUGES;
    return lineage->threads == 0 && !is_meter;
}

static void gather(const struct tree *tree, uint32_t id)
{
    struct lineage *lineage = &tree->lineages[id];
    struct lineage *parent = &tree->lineages[tree->containers[id].parent];
    lineage->shown_on = tree->lineages[lineage->shown_on].shown_on;
    lineage->is_thread = lineage->has_row && is_thread(tree->containers[id].role, lineage);
    lineage->threads += lineage->is_thread;
    parent->threads += lineage->threads;
    if (lineage->threads && lineage->height >= parent->height)
        parent->height = lineage->height + 1;
}

/* Without a process, the level below the frame gives the tasks. */
static void assign_task(const struct tree *tree, uint32_t id)
{
    const struct container *container = &tree->containers[id];
    const struct lineage *parent = &tree->lineages[container->parent];
    struct lineage *lineage = &tree->lineages[id];
    bool encloses_all = lineage->threads == tree->lineages[0].threads && !lineage->is_thread &&
                        lineage->height >= (container->parent ? 2U : 1U);
    lineage->is_frame =
        container->role == ROLE_NONE ? encloses_all && parent->is_frame : container->role <= ROLE_APPLICATION;
    if (lineage->process) {
        lineage->task = lineage->process;
    } else if (!parent->is_frame) {
        lineage->task = parent->task;
        lineage->shares_by_parent = parent->shares_by_parent;
    } else {
        lineage->shares_by_parent = container->role == ROLE_THREAD || container->role == ROLE_STREAM;
        lineage->task = lineage->shares_by_parent ? container->parent : id;
    }
}

struct lineage *lineages_create(const struct definitions *definitions, const struct survey *survey)
{
    uint32_t count = definitions->container_count;
    struct tree tree = {definitions->containers, calloc(count + 1, sizeof(struct lineage)), count};
    if (!tree.lineages)
        return NULL;
    tree.lineages[0] = (struct lineage){.end = INT64_MAX, .is_frame = true};
    for (uint32_t id = 1; id <= count; id++) {
        const struct container_use *use = &survey->containers[id];
        const struct container *container = &tree.containers[id];
        const struct lineage *parent = &tree.lineages[container->parent];
        enum role role = container->role;
        tree.lineages[id] = (struct lineage){
            .application = role == ROLE_APPLICATION ? id : parent->application,
            .process = role == ROLE_PROCESS ? id : parent->process,
            .node = role == ROLE_NODE ? id : parent->node,
            .end = use->destroyed < parent->end ? use->destroyed : parent->end,
            .uses = use->flags,
            .first = use->first,
            .is_resource = role == ROLE_RESOURCE || (role == ROLE_NONE && parent->is_resource),
        };
        adopt(&tree, id);
    }
    for (uint32_t id = 1; id <= count; id++)
        locate(&tree, id);
    /* If nothing has data, the leaves get the rows. */
    bool has_row = false;
    for (uint32_t id = 1; id <= count; id++) {
        claim_row(&tree, id);
        has_row |= tree.lineages[id].has_row;
    }
    for (uint32_t id = 1; id <= count && !has_row; id++)
        tree.lineages[id].has_row = !tree.lineages[id].first_child;
    for (uint32_t id = count; id > 0; id--)
        gather(&tree, id);
    for (uint32_t id = 1; id <= count; id++)
        assign_task(&tree, id);
    return tree.lineages;
}
