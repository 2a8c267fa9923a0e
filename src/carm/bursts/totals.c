#include "carm/bursts/totals.h"

#include <stdlib.h>

#include "carm/bursts/store.h"
#include "carm/bursts/work.h"

struct measure {
    double count, time;
};

/* Bursts taken together: those of one path, or all that count towards one total. */
struct group {
    struct total total;
    uint64_t slots;
    struct measure measures[]; /* by slot */
};

/* Each array of groups has two items for a key: Running, then waiting. Unused ones are NULL. */
struct summing {
    const struct analysis *analysis;
    bool mask;
    struct group **of_path, **of_region, *overall[2];
    size_t path_count, region_count;
    struct arena arena;
};

static struct group *need_group(struct summing *summing, struct group **place)
{
    if (UNLIKELY(!*place)) {
        size_t slots = families_slot_count(summing->analysis->families);
        *place = arena_allocate(&summing->arena, sizeof **place + slots * sizeof(struct measure));
    }
    return *place;
}

static int add_burst(void *context, const struct stored_burst *stored, struct error *error)
{
    struct summing *summing = context;
    const struct burst *burst = &stored->burst;
    if (burst->flags & (summing->mask ? BURST_FILLER | BURST_MASKED : BURST_FILLER))
        return 0;
    bool waiting = burst->flags & BURST_WAITING;
    struct group *group = need_group(summing, &summing->of_path[2 * (size_t)stored->path + waiting]);
    if (!group)
        return fail_memory(error);

    double time = (double)burst->duration;
    group->total.bursts++;
    group->total.time += time;
    group->total.estimated |= !plan_covers(stored->plan, &summing->analysis->plan);
    work_add(&group->total.work, &burst->work);
    group->slots |= stored->plan->slots;
    for (uint64_t rest = stored->plan->slots; rest; rest &= rest - 1) {
        unsigned slot = trailing_zeros(rest);
        group->measures[slot].count += stored->counts[slot];
        group->measures[slot].time += time;
    }
    return 0;
}

typedef void group_merger(const struct analysis *analysis, struct group *whole, const struct group *part);

static void pool_measures(const struct analysis *analysis, struct group *whole, const struct group *part)
{
    (void)analysis;
    whole->slots |= part->slots;
    for (uint64_t rest = part->slots; rest; rest &= rest - 1) {
        unsigned slot = trailing_zeros(rest);
        whole->measures[slot].count += part->measures[slot].count;
        whole->measures[slot].time += part->measures[slot].time;
    }
}

/* A counter that was never measured in the part gets its rate from the whole. */
static unsigned estimate_work(const struct analysis *analysis, const struct group *whole,
                              const struct group *part, struct work *work)
{
    double counts[SLOT_LIMIT];
    for (uint64_t rest = whole->slots; rest; rest &= rest - 1) {
        unsigned slot = trailing_zeros(rest);
        const struct measure *measure = &(part->slots >> slot & 1 ? part : whole)->measures[slot];
        counts[slot] = measure->count * (part->total.time / measure->time);
    }

    struct plan plan;
    plan_make(&plan, analysis->families, whole->slots, analysis->plan.access_bytes);
    plan_drop_partial(&plan, &analysis->plan, analysis->families);
    plan_apply(&plan, counts, work);
    return plan.flags;
}

/* Parts are estimated one by one, since a set may have covered them in unequal shares. */
static void add_work(const struct analysis *analysis, struct group *whole, const struct group *part)
{
    struct total *total = &whole->total;
    struct work work = part->total.work;
    total->measured |=
        part->total.estimated ? estimate_work(analysis, whole, part, &work) : analysis->plan.flags;
    total->estimated |= part->total.estimated;
    total->bursts += part->total.bursts;
    total->time += part->total.time;
    work_add(&total->work, &work);
}

static int merge_into(struct summing *summing, struct group **whole, const struct group *part,
                      group_merger *merge)
{
    if (!need_group(summing, whole))
        return -1;
    merge(summing->analysis, *whole, part);
    return 0;
}

static int merge_into_regions(struct summing *summing, uint32_t path, bool waiting, group_merger *merge)
{
    const struct region_path *paths = summing->analysis->store->paths;
    const struct group *part = summing->of_path[2 * (size_t)path + waiting];
    if (!paths || path == 0)
        return merge_into(summing, &summing->of_region[2 * (size_t)path + waiting], part, merge);

    for (path = paths[path].distinct; path; path = path_outside(paths, path)) {
        if (merge_into(summing, &summing->of_region[2 * (size_t)paths[path].region + waiting], part, merge))
            return -1;
    }
    return 0;
}

static int merge_paths(struct summing *summing, group_merger *merge)
{
    for (size_t i = 0; i < 2 * summing->path_count; i++) {
        const struct group *part = summing->of_path[i];
        if (part && (merge_into(summing, &summing->overall[i % 2], part, merge) ||
                     merge_into_regions(summing, (uint32_t)(i / 2), i % 2, merge)))
            return -1;
    }
    return 0;
}

static int compare_totals(const void *left, const void *right)
{
    const struct total *a = left;
    const struct total *b = right;
    if (a->waiting != b->waiting)
        return a->waiting - b->waiting;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return a->region < b->region ? -1 : 1;
}

static struct total total_of(const struct group *group, size_t index)
{
    struct total total = group ? group->total : (struct total){0};
    total.region = (uint32_t)(index / 2);
    total.waiting = index % 2;
    return total;
}

static int collect_totals(const struct summing *summing, struct totals *totals)
{
    totals->running = total_of(summing->overall[0], 0);
    totals->waiting = total_of(summing->overall[1], 1);
    totals->regions = calloc(2 * summing->region_count, sizeof *totals->regions);
    if (!totals->regions)
        return -1;
    for (size_t i = 0; summing->analysis->region_name && i < 2 * summing->region_count; i++) {
        if (summing->of_region[i])
            totals->regions[totals->count++] = total_of(summing->of_region[i], i);
    }
    qsort(totals->regions, totals->count, sizeof *totals->regions, compare_totals);
    return 0;
}

static int sum_totals(struct summing *summing, struct totals *totals, struct error *error)
{
    const struct burst_store *store = summing->analysis->store;
    summing->region_count = summing->analysis->regions.count + 1;
    summing->path_count = store->paths ? store->path_count : summing->region_count;
    summing->of_path = arena_allocate(&summing->arena, 2 * summing->path_count * sizeof(struct group *));
    summing->of_region = arena_allocate(&summing->arena, 2 * summing->region_count * sizeof(struct group *));
    if (!summing->of_path || !summing->of_region)
        return fail_memory(error);
    if (store_walk(store, add_burst, summing, error))
        return -1;
    if (merge_paths(summing, pool_measures) || merge_paths(summing, add_work) ||
        collect_totals(summing, totals))
        return fail_memory(error);
    return 0;
}

int totals_compute(struct totals *totals, const struct analysis *analysis, bool mask, struct error *error)
{
    struct summing summing = {.analysis = analysis, .mask = mask};
    *totals = (struct totals){0};
    int status = sum_totals(&summing, totals, error);
    arena_release(&summing.arena);
    return status;
}

void totals_release(struct totals *totals)
{
    free(totals->regions);
    *totals = (struct totals){0};
}
