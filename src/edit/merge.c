#include "edit/merge.h"

#include <stdlib.h>

#include "base/array.h"
#include "edit/merge/merger.h"
#include "edit/merge/undo_filter.h"
#include "stages/order.h"

/* A clock that reads more than this counts from 1970: it is the first of January 2000. */
#define LEAST_DATE INT64_C(946684800000000000)

void merge_destroy(struct merge *merge)
{
    if (!merge)
        return;
    definitions_destroy(merge->source.definitions);
    definitions_destroy(merge->draft);
    arena_release(&merge->arena);
    spool_destroy(merge->spool);
    buffer_release(&merge->bytes);
    free(merge->parts);
    free(merge->groups);
    free(merge->members);
    free(merge->ranks);
    for (size_t kind = 0; kind < DEFINITION_KIND_COUNT; kind++)
        definition_index_release(&merge->indexes[kind]);
    map_release(&merge->numbers);
    free(merge->claims);
    map_release(&merge->latest_claims);
    undo_cut_release(&merge->undo_cut);
    free(merge->run_starts);
    batch_release(&merge->decoded);
    free(merge);
}

static void merge_source_destroy(struct source *source)
{
    merge_destroy((struct merge *)source);
}

struct merge *merge_create(struct run *run, enum alignment alignment, struct error *error)
{
    struct merge *merge = calloc(1, sizeof *merge);
    if (!merge) {
        fail_memory(error);
        return NULL;
    }
    merge->alignment = alignment;
    merge->source = (struct source){.next = replay_next,
                                    .destroy = merge_source_destroy,
                                    .definitions = definitions_create(error),
                                    .run = run};
    merge->draft = definitions_create(error);
    merge->spool = merge->source.definitions && merge->draft ? spool_create(run, error) : NULL;
    if (merge->spool)
        return merge;
    merge_destroy(merge);
    return NULL;
}

/* These give false on overflow. */

static bool add_time(int64_t *time, int64_t amount)
{
    if (amount > 0 ? *time > INT64_MAX - amount : *time < INT64_MIN - amount)
        return false;
    *time += amount;
    return true;
}

static bool add_difference(int64_t *time, int64_t plus, int64_t minus)
{
    return minus != INT64_MIN && add_time(&plus, -minus) && add_time(time, plus);
}

static bool has_epoch(const struct part *part)
{
    return part->facts.flags & TRACE_HAS_EPOCH;
}

static enum alignment choose_alignment(const struct merge *merge, const struct part *part, int64_t offset)
{
    const struct part *first = &merge->parts[0];
    int64_t start = part->start;
    if (merge->alignment != ALIGN_AUTOMATIC || !add_time(&start, offset) || first->is_empty ||
        part->is_empty || (first->start > LEAST_DATE) == (start > LEAST_DATE))
        return merge->alignment;
    bool by_date = has_epoch(first) && has_epoch(part);
    report_note(merge->source.run->report,
                "of %s and %s, only one counts time from 1970; aligned on their %s", first->name, part->name,
                by_date ? "origins" : "starts");
    return by_date ? ALIGN_ORIGIN : ALIGN_START;
}

static int align(const struct merge *merge, struct part *part, int64_t offset, struct error *error)
{
    if (!has_epoch(part) && part->start > LEAST_DATE) {
        part->facts.flags |= TRACE_HAS_EPOCH;
        part->facts.epoch = 0;
    }
    const struct part *first = &merge->parts[0];
    enum alignment alignment = part == first ? ALIGN_NONE : choose_alignment(merge, part, offset);
    if (alignment == ALIGN_ORIGIN && has_epoch(first) != has_epoch(part))
        return fail(error, "%s does not record the date of its origin; use --align start, or --offset",
                    has_epoch(part) ? first->name : part->name);
    if (alignment == ALIGN_ORIGIN && !has_epoch(part))
        report_note(merge->source.run->report, "the traces record no dates, so each keeps its own clock");

    part->shift = offset;
    bool fits = true;
    if (alignment == ALIGN_ORIGIN && has_epoch(part))
        fits = add_difference(&part->shift, part->facts.epoch, first->facts.epoch);
    else if (alignment == ALIGN_START)
        fits = add_difference(&part->shift, first->start - first->shift, part->start);
    if (!fits || !add_time(&part->start, part->shift) || !add_time(&part->end, part->shift) ||
        part->start < -TIME_LIMIT || part->end > TIME_LIMIT)
        return fail(error, "%s: moving the trace takes its times beyond 146 years", part->name);
    return 0;
}

/* The shards of a large run all have the same ids, which are then kept once. */
static int keep_ids(struct merge *merge, struct part *part, enum definition_kind kind, const uint32_t *ids,
                    struct error *error)
{
    size_t size = ((size_t)part->counts[kind] + 1) * sizeof *ids;
    if (part > merge->parts && part[-1].counts[kind] == part->counts[kind] &&
        memcmp(part[-1].ids[kind], ids, size) == 0) {
        part->ids[kind] = part[-1].ids[kind];
        return 0;
    }
    uint32_t *kept = arena_allocate(&merge->arena, size);
    if (!kept)
        return fail_memory(error);
    part->ids[kind] = memcpy(kept, ids, size);
    return 0;
}

static int unify_kind(struct merge *merge, const struct definitions *input, struct part *part,
                      const struct usages *usages, enum definition_kind kind, struct error *error)
{
    part->counts[kind] = definitions_count(input, kind);
    uint32_t *ids = calloc((size_t)part->counts[kind] + 1, sizeof *ids);
    if (!ids)
        return fail_memory(error);
    int status;
    if (kind == DEFINITION_CHANNEL || kind == DEFINITION_VALUE)
        status = unify_items(merge, input, part, kind, ids, error);
    else if (kind == DEFINITION_CONTAINER)
        status = groups_place(merge, input, part, usages, ids, error);
    else
        status = unify_communicators(merge, input, part, ids, error);
    status = status ? status : keep_ids(merge, part, kind, ids, error);
    free(ids);
    return status;
}

static int add_part(struct merge *merge, struct whole_trace *input, const char *name, int64_t offset,
                    struct usages *usages, struct error *error)
{
    static const enum definition_kind kinds[] = {DEFINITION_CHANNEL, DEFINITION_VALUE, DEFINITION_CONTAINER,
                                                 DEFINITION_COMMUNICATOR};
    if (ARRAY_RESERVE(merge->parts, merge->part_capacity, merge->part_count + 1))
        return fail_memory(error);
    struct part *part = &merge->parts[merge->part_count];
    *part = (struct part){.name = arena_copy(&merge->arena, text_of(name)), .position = merge->part_count};
    if (gather_part(merge, input, part, usages, error))
        return -1;
    part->facts.format = arena_copy(&merge->arena, text_of(part->facts.format));
    if (!part->name || !part->facts.format)
        return fail_memory(error);
    if (align(merge, part, offset, error))
        return -1;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (unify_kind(merge, input->stage.source.definitions, part, usages, kinds[i], error))
            return -1;
    }
    merge->part_count++;
    return 0;
}

int merge_add(struct merge *merge, struct source *input, const char *name, int64_t offset,
              struct error *error)
{
    struct whole_trace *whole = whole_trace_create(input, error);
    if (!whole)
        return -1;
    struct usages usages = {0};
    int status = add_part(merge, whole, name, offset, &usages, error);
    usages_release(&usages);
    source_destroy(&whole->stage.source);
    return status;
}

static int define_merged_facts(const struct merge *merge, struct error *error)
{
    const struct part *first = &merge->parts[0];
    struct trace_facts facts = first->facts;
    facts.flags &= TRACE_HAS_EPOCH;
    for (const struct part *part = first; part < first + merge->part_count; part++) {
        facts.whole = part->facts.whole == facts.whole && merge->group_count == 1 ? facts.whole : 0;
        facts.format = strcmp(part->facts.format, facts.format) == 0 ? facts.format : "merged";
        if (part->is_empty)
            continue;
        facts.start = facts.flags & TRACE_HAS_START && facts.start < part->start ? facts.start : part->start;
        facts.end = facts.flags & TRACE_HAS_END && facts.end > part->end ? facts.end : part->end;
        facts.flags |= TRACE_HAS_START | TRACE_HAS_END;
    }
    return define_facts(merge->source.definitions, &facts, error);
}

struct source *merge_finish(struct merge *merge, struct error *error)
{
    if (define_merged_facts(merge, error) || roots_define(merge, error) || replay_begin(merge, error)) {
        merge_destroy(merge);
        return NULL;
    }
    bool shares_containers = merge_shares_containers(merge);
    struct source *ordered = order_events(&merge->source, error);
    return shares_containers ? undo_filter(ordered, error) : ordered;
}
