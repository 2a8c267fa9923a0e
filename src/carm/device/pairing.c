#include "carm/device/pairing.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/names.h"
#include "carm/device/kernel_name.h"

/* A kernel has a name at each of these levels of detail, within that of its function. */
enum detail { DETAIL_FUNCTION, DETAIL_OUTLINE, DETAIL_SPELLING, DETAIL_COUNT };
enum { IN_FIRST_RUN = 1, IN_SECOND_RUN = 2, IN_BOTH_RUNS = 3, IS_VAGUE = 4, IS_POOLED = 8 };

struct namer {
    struct names names;
    uint8_t *flags; /* by name */
    size_t capacity;
    struct buffer scratch;
};

/* Gives false when memory runs out. */
static bool name_kernel(struct namer *namer, const char *label, uint32_t names[DETAIL_COUNT])
{
    struct kernel_name name = kernel_name_parse(text_of(label));
    uint64_t function = names[DETAIL_FUNCTION] = names_add(&namer->names, 0, name.function);
    namer->scratch.length = 0;
    kernel_name_outline(&name, &namer->scratch);
    names[DETAIL_OUTLINE] = names_add(&namer->names, 2 * function, buffer_text(&namer->scratch));
    namer->scratch.length = 0;
    kernel_name_spell(&name, &namer->scratch);
    names[DETAIL_SPELLING] = names_add(&namer->names, 2 * function + 1, buffer_text(&namer->scratch));
    if (!function || !names[DETAIL_OUTLINE] || !names[DETAIL_SPELLING] || namer->scratch.failed ||
        ARRAY_RESERVE(namer->flags, namer->capacity, namer->names.count + 1))
        return false;
    namer->flags[names[DETAIL_SPELLING]] |= name.arguments.length ? 0 : IS_VAGUE;
    return true;
}

enum pass { PASS_MARK, PASS_POOL, PASS_CHOOSE, PASS_COUNT };

/* A spelling that both runs have is a key. Another falls back on its outline. But where one run hides a
 * template's arguments, all instances of that function share a key, and only their order tells them apart. */
static int visit_kernels(struct namer *namer, struct pairing *run, unsigned side, enum pass pass)
{
    for (uint32_t id = 1; id <= run->definitions->value_count; id++) {
        const struct value *value = &run->definitions->values[id];
        uint32_t names[DETAIL_COUNT];
        if (value_device_work(value) != WORK_KERNEL)
            continue;
        if (!name_kernel(namer, value->label, names))
            return -1;
        uint8_t *spelling = &namer->flags[names[DETAIL_SPELLING]];
        uint8_t *function = &namer->flags[names[DETAIL_FUNCTION]];
        bool is_shared = (*spelling & IN_BOTH_RUNS) == IN_BOTH_RUNS;
        if (pass == PASS_MARK)
            *spelling |= side ? IN_SECOND_RUN : IN_FIRST_RUN;
        else if (pass == PASS_POOL)
            *function |= !is_shared && (*spelling & IS_VAGUE) ? IS_POOLED : 0;
        else if (*function & IS_POOLED)
            run->keys[id] = names[DETAIL_FUNCTION];
        else
            run->keys[id] = names[is_shared ? DETAIL_SPELLING : DETAIL_OUTLINE];
    }
    return 0;
}

struct process {
    const struct container *container;
    uint32_t id;
};

static int compare_processes(const void *left, const void *right)
{
    const struct process *a = left;
    const struct process *b = right;
    if (a->container->number != b->container->number)
        return a->container->number < b->container->number ? -1 : 1;
    int order = text_compare_naturally(text_of(a->container->name), text_of(b->container->name));
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* Streams that lie in no process count as those of one, container 0. */
static uint32_t owner_of(const struct definitions *definitions, uint32_t container)
{
    uint32_t process = process_of(definitions, container);
    return definitions->containers[process].role == ROLE_PROCESS ? process : 0;
}

static int rank_processes(struct pairing *run)
{
    const struct definitions *definitions = run->definitions;
    struct process *processes = calloc((size_t)definitions->container_count + 1, sizeof *processes);
    if (!processes)
        return -1;
    for (uint32_t id = 1; id <= definitions->container_count; id++) {
        uint32_t owner = owner_of(definitions, id);
        if (definitions->containers[id].role == ROLE_STREAM && !run->ranks[owner]++)
            processes[run->process_count++] = (struct process){&definitions->containers[owner], owner};
    }
    qsort(processes, run->process_count, sizeof *processes, compare_processes);
    for (uint32_t rank = 0; rank < run->process_count; rank++)
        run->ranks[processes[rank].id] = rank;
    for (uint32_t id = 1; id <= definitions->container_count; id++)
        run->ranks[id] = run->ranks[owner_of(definitions, id)];
    free(processes);
    return 0;
}

int pair_runs(struct pairing runs[2], struct error *error)
{
    struct namer namer = {0};
    bool failed = false;
    for (struct pairing *run = runs; run < runs + 2 && !failed; run++) {
        run->keys = calloc((size_t)run->definitions->value_count + 1, sizeof *run->keys);
        run->ranks = calloc((size_t)run->definitions->container_count + 1, sizeof *run->ranks);
        failed = !run->keys || !run->ranks || rank_processes(run);
    }
    for (enum pass pass = 0; pass < PASS_COUNT && !failed; pass++)
        failed = visit_kernels(&namer, &runs[0], 0, pass) || visit_kernels(&namer, &runs[1], 1, pass);
    names_release(&namer.names);
    free(namer.flags);
    buffer_release(&namer.scratch);
    return failed ? fail_memory(error) : 0;
}

void pairing_release(struct pairing *run)
{
    free(run->keys);
    free(run->ranks);
}
